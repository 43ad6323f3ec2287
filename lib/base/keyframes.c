#include "base/keyframes.h"

#include <strings.h>

static const rfx_param EASE = {.name = "ease",
                               .type = RFX_TYPE_CHOICE,
                               .choices = RFX_CHOICES("smooth", "linear", "in", "out", "in-out")};
static const rfx_param KEY_TIME = {
    .name = "a key's time", .type = RFX_TYPE_TIME, .min = 0, .max = 1000000};

static bool read_key(const rfx_yaml *yaml, const yaml_node_t *time, const yaml_node_t *value,
                     rfx_param param, rfx_keyframe *key)
{
    rfx_rational seconds;
    union {
        rfx_rational number;
        rfx_point_option point;
    } read = {.point = {0}};
    param.offset = 0;
    if (!rfx_yaml_store(yaml, time, &KEY_TIME, &seconds) ||
        !rfx_yaml_store(yaml, value, &param, &read))
        return false;
    *key = (rfx_keyframe){.seconds = rfx_to_double(seconds)};
    if (param.type == RFX_TYPE_POINT)
        memcpy(key->values, read.point.coordinates, sizeof key->values);
    else
        key->values[0] = rfx_to_double(read.number);
    return true;
}

bool rfx_read_keyframes(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                        rfx_arena *arena, rfx_keyframes *frames)
{
    if (!rfx_yaml_expect(yaml, mapping, YAML_MAPPING_NODE, param->name) ||
        !RFX_NEW(arena, frames->keys, rfx_yaml_count(mapping), yaml->error))
        return false;
    for (size_t i = 0; i < rfx_yaml_count(mapping); i++) {
        const yaml_node_t *time = rfx_yaml_key(yaml, mapping, i),
                          *value = rfx_yaml_item(yaml, mapping, i);
        if (strcasecmp(rfx_yaml_text(time), EASE.name) == 0) {
            if (!rfx_yaml_store(yaml, value, &EASE, &frames->ease))
                return false;
            continue;
        }
        rfx_keyframe *key = &frames->keys[frames->count++];
        if (!read_key(yaml, time, value, *param, key))
            return false;
        if (key > frames->keys && key->seconds <= key[-1].seconds)
            return rfx_yaml_fail(yaml, time, "%s: keys must come in order of time", param->name);
    }
    return frames->count > 0 ||
           rfx_yaml_fail(yaml, mapping, "%s has no keys, such as {0s: ..., 2s: ...}", param->name);
}

static double eased(rfx_ease ease, double t)
{
    switch (ease) {
    case RFX_EASE_LINEAR:
        return t;
    case RFX_EASE_IN:
        return t * t;
    case RFX_EASE_OUT:
        return t * (2 - t);
    default:
        return t * t * (3 - 2 * t);
    }
}

/* The harmonic mean of the slopes on each side: 0 at an end, a turn or a hold, so it never
 * overshoots. */
static double slope_at(const rfx_keyframes *frames, size_t index, int component)
{
    if (index == 0 || index + 1 == frames->count)
        return 0;
    const rfx_keyframe *key = &frames->keys[index];
    const double before =
        (key->values[component] - key[-1].values[component]) / (key->seconds - key[-1].seconds);
    const double after =
        (key[1].values[component] - key->values[component]) / (key[1].seconds - key->seconds);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

rfx_keyframe rfx_keyframes_at(const rfx_keyframes *frames, double seconds)
{
    size_t index = 0;
    while (index + 1 < frames->count && frames->keys[index + 1].seconds <= seconds)
        index++;
    rfx_keyframe now = frames->keys[index];
    if (index + 1 == frames->count || seconds <= now.seconds)
        return now;
    const rfx_keyframe *next = &frames->keys[index + 1];
    const double span = next->seconds - now.seconds, t = (seconds - now.seconds) / span;
    for (int i = 0; i < 3; i++) {
        now.values[i] += (next->values[i] - now.values[i]) * eased(frames->ease, t);
        if (frames->ease == RFX_EASE_SMOOTH)
            now.values[i] +=
                span * t * (1 - t) *
                ((1 - t) * slope_at(frames, index, i) - t * slope_at(frames, index + 1, i));
    }
    return now;
}

double rfx_keyframes_end(const rfx_keyframes *frames)
{
    return frames->count ? frames->keys[frames->count - 1].seconds : 0;
}
