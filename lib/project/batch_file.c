#include "project/batch_file.h"
#include "project/then.h"

#include "effect/scanline.h"
#include "project/film_file.h"
#include "project/time_base.h"
#include "source/text_style.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TABLES = 32 };

static const rfx_param INPUT = {.name = "input", .type = RFX_TYPE_PATHS};
static const rfx_param FILM = {.name = "film", .type = RFX_TYPE_PATH};

static bool check_subject(const rfx_yaml *yaml, const yaml_node_t *node)
{
    const yaml_node_t *effect = rfx_yaml_get(yaml, node, "effect"),
                      *input = rfx_yaml_get(yaml, node, INPUT.name);
    const bool named = rfx_yaml_get(yaml, node, FILM.name)
                           ? !effect && !input
                           : effect && (input || rfx_yaml_get(yaml, node, "text"));
    if (!named || (input && input->type == YAML_SEQUENCE_NODE && !rfx_yaml_count(input)))
        return rfx_yaml_fail(
            yaml, node,
            "a job needs either an effect and an input, or a film; a text may be the input");
    return !effect || effect->type == YAML_SCALAR_NODE ||
           rfx_yaml_fail(yaml, effect, "a job has one effect; put a chain in a film");
}

static rfx_job *start_job(const rfx_yaml *yaml, const yaml_node_t *node)
{
    const yaml_node_t *effect = rfx_yaml_get(yaml, node, "effect"),
                      *film = rfx_yaml_get(yaml, node, FILM.name),
                      *files = film ? film : rfx_yaml_get(yaml, node, INPUT.name);
    rfx_arena arena = {0};
    rfx_settings paths = {0};
    rfx_job *job = NULL;
    if (check_subject(yaml, node) &&
        (!files || rfx_settings_read_node(yaml, files, film ? &FILM : &INPUT, &arena, &paths))) {
        const char *first = paths.count ? paths.items->text : NULL;
        job = film ? rfx_job_create_film(first, yaml->error)
                   : rfx_job_create(rfx_yaml_text(effect), first, yaml->error);
        if (!job)
            rfx_yaml_prefix_error(yaml, film ? film : effect);
    }
    for (size_t i = 1; job && i < paths.count; i++)
        if (!rfx_job_add_input(job, paths.items[i].text, yaml->error))
            rfx_job_destroy(&job);
    rfx_arena_free(&arena);
    return job;
}

/* A list stands for an option that is repeated: once for each input, or each audio file. */
static bool read_then(const rfx_yaml *yaml, const yaml_node_t *value, rfx_job *job)
{
    const size_t first = job->settings.count;
    bool going = rfx_settings_read_node(yaml, value, rfx_then_params, &job->arena, &job->settings);
    for (size_t i = first; going && i < job->settings.count; i++) {
        rfx_setting *setting = &job->settings.items[i];
        going = (setting->text =
                     rfx_then_resolve_paths(setting->text, yaml->name, &job->arena, yaml->error));
    }
    return going;
}

static bool read_key(const rfx_yaml *yaml, const yaml_node_t *value, const rfx_param *param,
                     rfx_scope scope, rfx_job *job)
{
    if (strcmp(param->name, "set") == 0)
        return rfx_read_vars(yaml, value, job);
    if (param == rfx_then_params)
        return read_then(yaml, value, job);
    if (scope == RFX_OF_TEXT)
        return rfx_text_read_key(yaml, value, param, &job->arena, &job->settings);
    if (param == rfx_track_params && value->type == YAML_MAPPING_NODE)
        return rfx_read_track(yaml, value, &job->arena, &job->settings);
    const bool is_list = value->type == YAML_SEQUENCE_NODE && rfx_yaml_count(value);
    if (is_list && param->type == RFX_TYPE_PAIR && job->inputs.count < 2)
        return rfx_yaml_fail(
            yaml, value, "%s: in a batch a list has one item for each input; write a pair as '2,1'",
            param->name);
    const bool repeats =
        is_list && (scope == RFX_OF_TRACK || (scope != RFX_OF_FILM && job->inputs.count > 1)) &&
        (!rfx_param_is_tuple(param) || param->type == RFX_TYPE_PAIR ||
         param->type == RFX_TYPE_INDICES ||
         rfx_yaml_item(yaml, value, 0)->type == YAML_SEQUENCE_NODE);
    if (!repeats)
        return rfx_settings_read_node(yaml, value, param, &job->arena, &job->settings);
    bool going = true;
    for (size_t i = 0; going && i < rfx_yaml_count(value); i++) {
        const yaml_node_t *item = rfx_yaml_item(yaml, value, i);
        going = rfx_yaml_is_null(item) && param->initial
                    ? rfx_job_set(job, param->name, param->initial, yaml->error)
                    : rfx_settings_read_node(yaml, item, param, &job->arena, &job->settings);
    }
    return going;
}

static bool check_keys(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_job *job,
                       const rfx_param *const *tables)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("effect", "input"),
                          job->effect ? RFX_KEY_LISTED : RFX_KEY_UNLISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("film", "set", "shot"),
                          job->effect ? RFX_KEY_UNLISTED : RFX_KEY_LISTED);
    rfx_key_set_add_effect(&keys, job->effect ? job->effect : &rfx_still_effect);
    rfx_key_set_add_layer(&keys,
                          !job->effect        ? NULL
                          : job->inputs.count ? job->inputs.items[0]
                                              : "",
                          job->effect ? job->effect : &rfx_still_effect);
    rfx_key_set_add_tables(&keys, tables, RFX_KEY_LISTED);
    return rfx_yaml_check_key_set(yaml, node, "a job", &keys);
}

static bool read_keys(const rfx_yaml *yaml, const yaml_node_t *node, rfx_job *job)
{
    const rfx_param *tables[MOST_TABLES] = {job->effect ? job->effect->info.params
                                                        : rfx_still_effect.info.params};
    rfx_scope scopes[MOST_TABLES] = {RFX_OF_LAYER};
    for (size_t i = 0, count = 1; rfx_group_at(i); i++) {
        scopes[count] = rfx_group_at(i)->scope;
        if (scopes[count] != RFX_OF_BATCH && rfx_group_at(i)->params != rfx_cache_params)
            tables[count++] = rfx_group_at(i)->params;
    }
    bool going = check_keys(yaml, node, job, tables);
    for (size_t i = 0; going && tables[i]; i++) {
        for (const rfx_param *param = tables[i]; going && param->name; param++) {
            const yaml_node_t *value = rfx_yaml_get(yaml, node, param->name);
            const bool is_the_effects = i > 0 && rfx_param_find(tables[0], param->name);
            going = !value || is_the_effects || read_key(yaml, value, param, scopes[i], job);
        }
    }
    if (going && rfx_has_bare_null_format(yaml, node))
        rfx_drop_null_format(&job->settings);
    job->file = yaml->name;
    RFX_EACH_SETTING (setting, &job->settings)
        job->each_in_file += strcmp(setting->param->name, "each") == 0;
    return going;
}

rfx_job *rfx_read_job(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_settings *shared)
{
    rfx_job *job =
        rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "a job") ? start_job(yaml, node) : NULL;
    rfx_yaml timed = *yaml;
    if (job && shared &&
        !(rfx_time_base_set_for_job(&timed, node, job, shared) && read_keys(&timed, node, job) &&
          rfx_job_add_shared(job, shared, yaml->error)))
        rfx_job_destroy(&job);
    return job;
}
