#include "project/time_base.h"

#include "project/options.h"

/* The option's row, but for a value that stands alone. */
static rfx_param param_named(const char *name)
{
    rfx_param param = *rfx_shared_param(name, &(rfx_scope){0});
    param.offset = 0;
    return param;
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
