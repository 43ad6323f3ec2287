#include "param/value.h"

#include "base/hash.h"
#include "param/value_formula.h"

#include <math.h>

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

static rfx_keyframe keys_at(const rfx_value *value, double seconds)
{
    size_t index = 0;
    for (size_t past = value->count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(value->keys[middle].seconds <= seconds ? &index : &past) = middle;
    }
    rfx_keyframe now = value->keys[index];
    if (index + 1 == value->count || seconds <= now.seconds)
        return now;
    const rfx_keyframe *next = &value->keys[index + 1];
    const rfx_ease ease = rfx_value_ease_into(value, next);
    const double span = next->seconds - now.seconds, t = (seconds - now.seconds) / span,
                 gone = rfx_ease_at(ease, t);
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++) {
        now.values[i] += (next->values[i] - now.values[i]) * gone;
        if (ease == RFX_EASE_SMOOTH)
            now.values[i] +=
                span * t * (1 - t) *
                ((1 - t) * slope_at(value, index, i) - t * slope_at(value, index + 1, i));
    }
    if (gone > 1)
        rfx_param_clamp_components(value->param, now.values);
    return now;
}

rfx_keyframe rfx_value_at(const rfx_value *value, double seconds)
{
    if (rfx_value_is_formula(value))
        return rfx_value_formula_at(value, seconds);
    return value->count ? keys_at(value, seconds) : value->constant;
}

void rfx_value_add_integral(const rfx_value *value, double from, double to, rfx_keyframe *sum)
{
    const double half = fmax(to - from, 0) / 2, reach = half / sqrt(3);
    const rfx_keyframe early = rfx_value_at(value, to - half - reach);
    const rfx_keyframe late = rfx_value_at(value, to - half + reach);
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++)
        sum->values[i] += half * (early.values[i] + late.values[i]);
}

/* Both times lie between the key and the one before it. */
static void add_eased_integral(const rfx_keyframe *key, rfx_ease ease, double from, double to,
                               rfx_keyframe *sum)
{
    const double start = key[-1].seconds, span = key->seconds - start;
    const double area = span * (rfx_ease_integral(ease, (to - start) / span) -
                                rfx_ease_integral(ease, (from - start) / span));
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++)
        sum->values[i] +=
            key[-1].values[i] * (to - from) + (key->values[i] - key[-1].values[i]) * area;
}

rfx_keyframe rfx_value_integral(const rfx_value *value, double seconds)
{
    if (rfx_value_is_formula(value) && seconds > 0)
        return rfx_value_formula_integral(value, seconds);
    rfx_keyframe sum = {.seconds = 0};
    for (int i = 0; seconds < 0 && i < RFX_MAX_COMPONENTS; i++)
        sum.values[i] = seconds * rfx_value_at(value, 0).values[i];
    for (size_t next = 0; sum.seconds < seconds; next++) {
        const rfx_keyframe *keys = value->keys;
        const bool has_next = next < value->count;
        const double end =
            fmax(has_next ? fmin(keys[next].seconds, seconds) : seconds, sum.seconds);
        if (has_next && next > 0 && end > sum.seconds &&
            !rfx_ease_is_cubic(rfx_value_ease_into(value, &keys[next])))
            add_eased_integral(&keys[next], rfx_value_ease_into(value, &keys[next]), sum.seconds,
                               end, &sum);
        else
            rfx_value_add_integral(value, sum.seconds, end, &sum);
        sum.seconds = end;
    }
    return sum;
}

static double magnitude_of(const rfx_keyframe *key)
{
    double sum = 0;
    for (int i = 0; i < RFX_MAX_COMPONENTS; i++)
        sum += fabs(key->values[i]);
    return sum;
}

rfx_keyframe rfx_value_largest(const rfx_value *value)
{
    rfx_keyframe largest = value->count ? value->keys[0] : value->constant;
    for (size_t index = 1; index < value->count; index++) {
        const rfx_keyframe *key = &value->keys[index];
        rfx_keyframe peak = *key;
        const double beyond = rfx_ease_peak(rfx_value_ease_into(value, key)) - 1;
        for (int i = 0; i < RFX_MAX_COMPONENTS; i++)
            peak.values[i] += (key->values[i] - key[-1].values[i]) * beyond;
        rfx_param_clamp_components(value->param, peak.values);
        if (magnitude_of(key) > magnitude_of(&largest))
            largest = *key;
        if (beyond > 0 && magnitude_of(&peak) > magnitude_of(&largest))
            largest = peak;
    }
    return largest;
}

double rfx_value_end(const rfx_value *value)
{
    return value->count && !rfx_value_is_formula(value) ? value->keys[value->count - 1].seconds : 0;
}

bool rfx_value_delay(rfx_value *value, double seconds, rfx_arena *arena, rfx_error *error)
{
    const rfx_formula **code = &value->formula.code;
    if ((value->count && !(value->keys = rfx_arena_copy(
                               arena, value->keys, value->count * sizeof *value->keys, error))) ||
        (*code && !(*code = rfx_arena_copy(arena, *code, rfx_formula_size(*code), error))))
        return false;
    rfx_value_retime(value, seconds, 1);
    return true;
}

void rfx_value_retime(rfx_value *value, double start, double speed)
{
    RFX_EACH (key, value->keys, value->count)
        key->seconds = start + key->seconds / speed;
    if (rfx_value_is_formula(value)) {
        value->formula.delay = start + value->formula.delay / speed;
        value->formula.speed *= speed;
        if (start != 0 || speed != 1)
            value->formula.integrals = NULL;
    }
}

void rfx_value_scale(rfx_value *value, double factor)
{
    RFX_EACH (key, value->keys, value->count)
        key->values[0] *= factor;
    value->formula.factor *= factor;
}

bool rfx_value_is_opaque(const rfx_value *value)
{
    bool opaque = true;
    RFX_EACH (key, value->count ? value->keys : &value->constant, RFX_MAX(value->count, 1))
        opaque &= key->values[3] == 255;
    return opaque;
}

uint64_t rfx_value_hash(const rfx_value *value, uint64_t seed)
{
    uint64_t hash = rfx_hash_number(seed, 2u * value->ease + value->ease_given);
    RFX_EACH (key, value->keys, value->count) {
        hash = rfx_hash_bytes(hash, key, offsetof(rfx_keyframe, ease));
        hash = rfx_hash_number(hash, 2u * key->ease + key->ease_given);
    }
    return rfx_value_is_formula(value)
               ? rfx_hash_number(hash, rfx_formula_hash(value->formula.code))
               : hash;
}
