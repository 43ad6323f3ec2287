#include "base/keyframes.h"

#include <math.h>
#include <strings.h>

const rfx_param rfx_ease_param = {
    .name = "ease",
    .type = RFX_TYPE_CHOICE,
    .choices = RFX_CHOICES("linear", "smooth", "in", "out", "in-out", "hold"),
    .help = "How the value moves from each key to the next"};
static const rfx_param KEY_TIME = {
    .name = "a key's time", .type = RFX_TYPE_TIME, .min = 0, .max = RFX_LONGEST_SECONDS};

static bool read_key(const rfx_yaml *yaml, const yaml_node_t *time, const yaml_node_t *value,
                     rfx_param param, rfx_keyframe *key)
{
    rfx_rational seconds;
    rfx_any_value read = {0};
    param.offset = 0;
    if (!rfx_yaml_store(yaml, time, &KEY_TIME, &seconds) ||
        !rfx_yaml_store(yaml, value, &param, &read))
        return false;
    *key = (rfx_keyframe){.seconds = rfx_to_double(seconds)};
    rfx_numbers_of(&param, &read, key->values);
    return true;
}

/* False if another has its time. */
static bool insert_key(rfx_keyframes *frames, rfx_keyframe key)
{
    size_t at = frames->count++;
    for (; at > 0 && frames->keys[at - 1].seconds > key.seconds; at--)
        frames->keys[at] = frames->keys[at - 1];
    frames->keys[at] = key;
    return at == 0 || frames->keys[at - 1].seconds < key.seconds;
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
        if (rfx_yaml_is_null(value))
            continue;
        if (strchr(rfx_yaml_text(time), ':') && value->type == YAML_SCALAR_NODE &&
            !rfx_yaml_text(value)[0])
            return rfx_yaml_fail(yaml, time, "%s: put a space after the colon", param->name);
        if (rfx_yaml_is_comma_split(yaml, mapping, i))
            return rfx_yaml_fail(yaml, time, "%s: " RFX_COMMA_ADVICE, param->name);
        if (strcasecmp(rfx_yaml_text(time), rfx_ease_param.name) == 0) {
            frames->ease_given = true;
            if (!rfx_yaml_store(yaml, value, &rfx_ease_param, &frames->ease))
                return false;
            continue;
        }
        rfx_keyframe key;
        if (!read_key(yaml, time, value, *param, &key))
            return false;
        if (!insert_key(frames, key))
            return rfx_yaml_fail(yaml, time, "%s has two keys at %g s", param->name, key.seconds);
    }
    return frames->count > 0 ||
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
    for (size_t past = frames->count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(frames->keys[middle].seconds <= seconds ? &index : &past) = middle;
    }
    rfx_keyframe now = frames->keys[index];
    if (index + 1 == frames->count || seconds <= now.seconds)
        return now;
    const rfx_keyframe *next = &frames->keys[index + 1];
    const double span = next->seconds - now.seconds, t = (seconds - now.seconds) / span;
    for (int i = 0; i < RFX_MOST_NUMBERS; i++) {
        now.values[i] += (next->values[i] - now.values[i]) * eased(frames->ease, t);
        if (frames->ease == RFX_EASE_SMOOTH)
            now.values[i] +=
                span * t * (1 - t) *
                ((1 - t) * slope_at(frames, index, i) - t * slope_at(frames, index + 1, i));
    }
    return now;
}

/* Between two keys every ease is at most a cubic, which two Gauss points measure exactly. */
rfx_keyframe rfx_keyframes_integral(const rfx_keyframes *frames, double seconds)
{
    rfx_keyframe sum = {.seconds = 0};
    for (size_t next = 0; sum.seconds < seconds; next++) {
        const double end =
            next < frames->count ? fmin(frames->keys[next].seconds, seconds) : seconds;
        const double half = fmax(end - sum.seconds, 0) / 2, reach = half / sqrt(3);
        const rfx_keyframe early = rfx_keyframes_at(frames, end - half - reach);
        const rfx_keyframe late = rfx_keyframes_at(frames, end - half + reach);
        for (int i = 0; i < RFX_MOST_NUMBERS; i++)
            sum.values[i] += half * (early.values[i] + late.values[i]);
        sum.seconds = fmax(end, sum.seconds);
    }
    return sum;
}

double rfx_keyframes_end(const rfx_keyframes *frames)
{
    return frames->count ? frames->keys[frames->count - 1].seconds : 0;
}
