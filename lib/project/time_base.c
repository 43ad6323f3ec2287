#include "project/time_base.h"

#include "project/project.h"

static rfx_param param_named(const char *name)
{
    return rfx_param_standalone(rfx_shared_param(name, &(rfx_scope){0}));
}

static bool read_key(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *name,
                     rfx_rational *value)
{
    const rfx_param param = param_named(name);
    const yaml_node_t *node = rfx_yaml_get(yaml, mapping, name);
    *value = (rfx_rational){0};
    return !node || rfx_yaml_store(yaml, node, &param, value);
}

bool rfx_time_base_read(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_time_base *base)
{
    return read_key(yaml, mapping, "fps", &base->fps) && read_key(yaml, mapping, "bpm", &base->bpm);
}

static rfx_rational given_or(const rfx_settings *job, const char *name, rfx_rational value)
{
    const rfx_param param = param_named(name);
    const rfx_setting *setting = rfx_settings_find(job, name);
    /* The text was checked when it was given. */
    if (setting)
        rfx_param_store(&param, setting->text, &value, &(rfx_error){0});
    return value;
}

rfx_time_base rfx_time_base_choose(const rfx_settings *job, const rfx_time_base *file)
{
    const rfx_rational absent = {0};
    return (rfx_time_base){.fps = file ? file->fps : given_or(job, "fps", absent),
                           .bpm = given_or(job, "bpm", file ? file->bpm : absent)};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the document
static bool has_keys_that_need_base(const rfx_yaml *yaml, const yaml_node_t *node)
{
    for (size_t i = 0; i < rfx_yaml_count(node); i++)
        if ((node->type == YAML_MAPPING_NODE &&
             rfx_time_needs_base(rfx_yaml_text(rfx_yaml_key(yaml, node, i)))) ||
            has_keys_that_need_base(yaml, rfx_yaml_item(yaml, node, i)))
            return true;
    return false;
}

/* Adds those of the job's settings, and then of the batch's, that its base depends on. */
static bool add_deciding_settings(const rfx_yaml *yaml, const yaml_node_t *node,
                                  const rfx_settings *shared, rfx_job *job)
{
    const yaml_node_t *vars = rfx_yaml_get(yaml, node, "set");
    bool going = !vars || rfx_read_vars(yaml, vars, job);
    for (const char *const *name = RFX_CHOICES("fps", "bpm", "set"); *name; name++) {
        const rfx_param *param = rfx_shared_param(*name, &(rfx_scope){0});
        const yaml_node_t *value = rfx_yaml_get(yaml, node, *name);
        going = going && (!value || rfx_param_is_repeatable(param) ||
                          rfx_settings_read_node(yaml, value, param, &job->arena, &job->settings));
        RFX_EACH_SETTING (setting, shared)
            going =
                going && (setting->param != param ||
                          rfx_settings_append(&job->settings, *setting, &job->arena, yaml->error));
    }
    return going;
}

/* Other times are resolved later, by the project, so only keyframes need the film to be read twice.
 */
bool rfx_time_base_set_for_job(rfx_yaml *yaml, const yaml_node_t *node, const rfx_job *job,
                               const rfx_settings *shared)
{
    yaml->defers_times = true;
    if (!has_keys_that_need_base(yaml, node))
        return true;
    rfx_job bare = {.inputs = job->inputs};
    rfx_project project = {0};
    const bool found = add_deciding_settings(yaml, node, shared, &bare) &&
                       (job->effect || rfx_project_init(&project, &bare, yaml->error));
    yaml->time_base = job->effect ? rfx_time_base_choose(&bare.settings, NULL) : project.time_base;
    rfx_project_free(&project);
    rfx_arena_free(&bare.arena);
    return found;
}
