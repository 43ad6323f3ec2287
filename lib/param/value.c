#include "param/value.h"

#include <math.h>
#include <strings.h>

const rfx_param rfx_ease_param = {
    .name = "ease",
    .type = RFX_TYPE_CHOICE,
    .choices = RFX_CHOICES("linear", "smooth", "in", "out", "in-out", "hold"),
    .help = "How the value moves from each key to the next"};
static const rfx_param KEY_TIME = {
    .name = "a key's time", .type = RFX_TYPE_TIME, .min = 0, .max = RFX_MAX_SECONDS};

static bool read_key(const rfx_yaml *yaml, const yaml_node_t *time, const yaml_node_t *node,
                     rfx_param param, rfx_keyframe *key)
{
    rfx_rational seconds;
    rfx_any_value read = {0};
    param.offset = 0;
    if (!rfx_yaml_store(yaml, time, &KEY_TIME, &seconds) ||
        !rfx_yaml_store(yaml, node, &param, &read))
        return false;
    *key = (rfx_keyframe){.seconds = rfx_rational_to_double(seconds)};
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
        if (!read_key(yaml, time, node, *param, &key))
            return false;
        if (!insert_key(value, key))
            return rfx_yaml_fail(yaml, time, "%s has two keys at %g s", param->name, key.seconds);
    }
    return value->count > 0 ||
           rfx_yaml_fail(yaml, mapping, "%s has no keys, such as {0s: ..., 2s: ...}", param->name);
}

static double eased(rfx_ease ease, double t)
{
    switch (ease) {
    case RFX_EASE_LINEAR:
        return t;
    case RFX_EASE_HOLD:
        return 0;
    case RFX_EASE_IN:
        return t * t;
    case RFX_EASE_OUT:
        return t * (2 - t);
    default:
        return t * t * (3 - 2 * t);
    }
}

/* The harmonic mean of the slopes on both sides. It is 0 at an end, a peak or a flat stretch, so
 * the curve never overshoots. */
static double slope_at(const rfx_value *value, size_t index, int component)
{
    if (index == 0 || index + 1 == value->count)
        return 0;
    const rfx_keyframe *key = &value->keys[index];
    const double before =
        (key->values[component] - key[-1].values[component]) / (key->seconds - key[-1].seconds);
    const double after =
        (key[1].values[component] - key->values[component]) / (key[1].seconds - key->seconds);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

rfx_keyframe rfx_value_at(const rfx_value *value, double seconds)
{
    if (value->count == 0)
        return value->constant;
    size_t index = 0;
    for (size_t past = value->count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(value->keys[middle].seconds <= seconds ? &index : &past) = middle;
    }
    rfx_keyframe now = value->keys[index];
    if (index + 1 == value->count || seconds <= now.seconds)
        return now;
    const rfx_keyframe *next = &value->keys[index + 1];
    const double span = next->seconds - now.seconds, t = (seconds - now.seconds) / span;
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++) {
        now.values[i] += (next->values[i] - now.values[i]) * eased(value->ease, t);
        if (value->ease == RFX_EASE_SMOOTH)
            now.values[i] +=
                span * t * (1 - t) *
                ((1 - t) * slope_at(value, index, i) - t * slope_at(value, index + 1, i));
    }
    return now;
}

/* Every ease is at most cubic between keys, so two-point Gauss quadrature is exact. */
rfx_keyframe rfx_value_integral(const rfx_value *value, double seconds)
{
    rfx_keyframe sum = {.seconds = 0};
    for (size_t next = 0; sum.seconds < seconds; next++) {
        const double end = next < value->count ? fmin(value->keys[next].seconds, seconds) : seconds;
        const double half = fmax(end - sum.seconds, 0) / 2, reach = half / sqrt(3);
        const rfx_keyframe early = rfx_value_at(value, end - half - reach);
        const rfx_keyframe late = rfx_value_at(value, end - half + reach);
        for (int i = 0; i < RFX_MAX_COMPONENTS; i++)
            sum.values[i] += half * (early.values[i] + late.values[i]);
        sum.seconds = fmax(end, sum.seconds);
    }
    return sum;
}

double rfx_value_end(const rfx_value *value)
{
    return value->count ? value->keys[value->count - 1].seconds : 0;
}

bool rfx_value_delay(rfx_value *value, double seconds, rfx_arena *arena, rfx_error *error)
{
    if (value->count && !(value->keys = rfx_arena_copy(arena, value->keys,
                                                       value->count * sizeof *value->keys, error)))
        return false;
    RFX_EACH (key, value->keys, value->count)
        key->seconds += seconds;
    return true;
}

bool rfx_value_is_opaque(const rfx_value *value)
{
    bool opaque = true;
    RFX_EACH (key, value->count ? value->keys : &value->constant, RFX_MAX(value->count, 1))
        opaque &= key->values[3] == 255;
    return opaque;
}
