#include "project/variants.h"

#include "param/yaml_vars.h"

#include <stdlib.h>

bool rfx_variants_expand(rfx_variants *variants, rfx_yaml *yaml, const rfx_strings *vars)
{
    *variants = (rfx_variants){0};
    return rfx_yaml_expand_vars(yaml, vars);
}

void rfx_variants_free(rfx_variants *variants)
{
    rfx_strings_free(&variants->files);
}

bool rfx_read_vars(const rfx_yaml *yaml, const yaml_node_t *vars, rfx_job *job)
{
    bool going = rfx_yaml_expect(yaml, vars, YAML_MAPPING_NODE, "set");
    for (size_t i = 0; going && i < rfx_yaml_count(vars); i++) {
        const rfx_param var = {.name = rfx_yaml_text(rfx_yaml_key(yaml, vars, i)),
                               .type = RFX_TYPE_TEXT};
        if (rfx_yaml_is_null(rfx_yaml_item(yaml, vars, i)))
            continue;
        if (rfx_yaml_is_comma_split(yaml, vars, i))
            return rfx_yaml_fail(yaml, vars, "set: " RFX_COMMA_ADVICE);
        rfx_text joined;
        const char *value = rfx_yaml_value(yaml, rfx_yaml_item(yaml, vars, i), &var, &joined);
        char *pair = value ? rfx_asprintf(yaml->error, "%s=%s", var.name, value) : NULL;
        going = pair && rfx_job_set(job, "set", pair, yaml->error);
        free(pair);
    }
    return going;
}
