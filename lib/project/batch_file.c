#include "project/batch_file.h"
#include "effect/scanline.h"
#include "project/film_file.h"
#include "project/then.h"
#include "project/time_base.h"
#include "source/text_style.h"

#include <string.h>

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

/* A list stands for an option that is repeated: once for each input, or each audio file. */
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

static const rfx_node_kind *effect_of(const rfx_job *job)
{
    return job->effect ? job->effect : &rfx_still_effect;
}

static bool is_job_key_group(const rfx_group *group)
{
    return group->scope != RFX_OF_BATCH && group->params != rfx_cache_params;
}

static bool check_keys(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_job *job)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("effect", "input"),
                          job->effect ? RFX_KEY_LISTED : RFX_KEY_UNLISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("film", "set", "shot"),
                          job->effect ? RFX_KEY_UNLISTED : RFX_KEY_LISTED);
    rfx_key_set_add_effect(&keys, effect_of(job));
    rfx_key_set_add_layer(&keys,
                          !job->effect        ? NULL
                          : job->inputs.count ? job->inputs.items[0]
                                              : "",
                          effect_of(job));
    for (size_t i = 0; rfx_group_at(i); i++)
        if (is_job_key_group(rfx_group_at(i)))
            rfx_key_set_add_tables(&keys, RFX_TABLES(rfx_group_at(i)->params), RFX_KEY_LISTED);
    return rfx_yaml_check_key_set(yaml, node, "a job", &keys);
}

/* A key that both the effect and a group have is the effect's. */
static bool read_table(const rfx_yaml *yaml, const yaml_node_t *node, const rfx_param *table,
                       rfx_scope scope, rfx_job *job)
{
    for (const rfx_param *param = table; param->name; param++) {
        const yaml_node_t *value = rfx_yaml_get(yaml, node, param->name);
        const rfx_param *own = rfx_param_find(effect_of(job)->info.params, param->name);
        if (value && (!own || own == param) && !read_key(yaml, value, param, scope, job))
            return false;
    }
    return true;
}

static bool read_keys(const rfx_yaml *yaml, const yaml_node_t *node, rfx_job *job)
{
    bool going = check_keys(yaml, node, job) &&
                 read_table(yaml, node, effect_of(job)->info.params, RFX_OF_LAYER, job);
    const rfx_group *group;
    for (size_t i = 0; going && (group = rfx_group_at(i)); i++)
        going =
            !is_job_key_group(group) || read_table(yaml, node, group->params, group->scope, job);
    if (going && rfx_has_unquoted_null_format(yaml, node))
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
