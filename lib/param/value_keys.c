/* Reads keyframes from YAML. */
#include "param/value_formula.h"

#include <strings.h>

static const rfx_param KEY_TIME = {
    .name = "a key's time", .type = RFX_TYPE_TIME, .min = 0, .max = RFX_MAX_SECONDS};

/* A value, or {value: V, ease: E}. */
static bool read_key(const rfx_yaml *yaml, const yaml_node_t *time, const yaml_node_t *node,
                     rfx_param param, rfx_keyframe *key)
{
    rfx_rational seconds;
    rfx_any_value read = {0};
    if (!rfx_yaml_store(yaml, time, &KEY_TIME, &seconds))
        return false;
    *key = (rfx_keyframe){.seconds = rfx_rational_to_double(seconds)};
    const yaml_node_t *ease = rfx_yaml_get(yaml, node, rfx_ease_param.name),
                      *value = node->type == YAML_MAPPING_NODE ? rfx_yaml_get(yaml, node, "value")
                                                               : node;
    if (value != node &&
        !(rfx_yaml_check_keys(yaml, node, "a key", RFX_TABLES(NULL),
                              RFX_CHOICES("value", "ease")) &&
          (value ||
           rfx_yaml_fail(yaml, node, "this key needs a value, as in {value: 1, ease: back}"))))
        return false;
    key->ease_given = ease != NULL;
    rfx_param_text joined;
    const char *text = rfx_yaml_value(yaml, value, &param, &joined);
    if (text && rfx_text_is_formula(&param, text))
        return rfx_yaml_fail(
            yaml, value, "%s: a formula goes in place of the keyframes, not in one", param.name);
    if (!text || !rfx_yaml_store(yaml, value, &param, &read) ||
        (ease && !rfx_yaml_store(yaml, ease, &rfx_ease_param, &key->ease)))
        return false;
    rfx_param_to_components(&param, &read, key->values);
    return true;
}

/* False if another key has the same time. */
static bool insert_key(rfx_value *value, rfx_keyframe key)
{
    size_t at = value->count++;
    for (; at > 0 && value->keys[at - 1].seconds > key.seconds; at--)
        value->keys[at] = value->keys[at - 1];
    value->keys[at] = key;
    return at == 0 || value->keys[at - 1].seconds < key.seconds;
}

bool rfx_value_read_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                         rfx_arena *arena, rfx_value *value)
{
    if (!rfx_yaml_expect(yaml, mapping, YAML_MAPPING_NODE, param->name) ||
        !RFX_NEW(arena, value->keys, rfx_yaml_count(mapping), yaml->error))
        return false;
    value->param = param;
    for (size_t i = 0; i < rfx_yaml_count(mapping); i++) {
        const yaml_node_t *time = rfx_yaml_key(yaml, mapping, i),
                          *node = rfx_yaml_item(yaml, mapping, i);
        if (rfx_yaml_is_null(node))
            continue;
        if (strchr(rfx_yaml_text(time), ':') && node->type == YAML_SCALAR_NODE &&
            !rfx_yaml_text(node)[0])
            return rfx_yaml_fail(yaml, time, "%s: put a space after the colon", param->name);
        if (rfx_yaml_is_comma_split(yaml, mapping, i))
            return rfx_yaml_fail(yaml, time, "%s: " RFX_COMMA_ADVICE, param->name);
        if (strcasecmp(rfx_yaml_text(time), rfx_ease_param.name) == 0) {
            value->ease_given = true;
            if (!rfx_yaml_store(yaml, node, &rfx_ease_param, &value->ease))
                return false;
            continue;
        }
        rfx_keyframe key;
        if (!read_key(yaml, time, node, rfx_param_standalone(param), &key))
            return false;
        if (!insert_key(value, key))
            return rfx_yaml_fail(yaml, time, "%s has two keys at %g s", param->name, key.seconds);
    }
    return value->count > 0 ||
           rfx_yaml_fail(yaml, mapping, "%s has no keys, such as {0s: ..., 2s: ...}", param->name);
}
