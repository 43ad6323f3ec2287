/* A number, a point or a colour as a function of time: a constant, keyframes such as
 * {0s: 1, 2s: 5, ease: in-out}, or a formula such as "= 1 + 0.1 * bass". Layers, effects, scenes
 * and sound all change by these. */
#ifndef RFX_PARAM_VALUE_H
#define RFX_PARAM_VALUE_H

#include "base/arena.h"
#include "param/ease.h"
#include "param/formula.h"
#include "param/yaml.h"

typedef struct rfx_keyframe {
    double seconds, values[RFX_MAX_COMPONENTS];
    rfx_ease ease; /* into this key, in place of the value's */
    bool ease_given;
} rfx_keyframe;

/* What all of one film's formulas count in, and follow. */
typedef struct rfx_film_clock {
    rfx_time_base time_base; /* its fps is always given */
    const rfx_sound_levels *levels;
    double sound_offset; /* when a nested film starts, in the film whose levels those are */
} rfx_film_clock;

/* Where a shot, or a whole film, lies in its film. */
typedef struct rfx_clock {
    const rfx_film_clock *film;
    rfx_rational start, duration; /* it may have no duration */
} rfx_clock;

/* A stretch of a clock's time, without its end. That may be absent. */
typedef struct rfx_time_range {
    rfx_rational from, to;
} rfx_time_range;

/* All zero is the constant 0. */
typedef struct rfx_value {
    /* In order of time. A formula has instead its least and greatest values, for planning. */
    rfx_keyframe *keys;
    size_t count;
    rfx_ease ease;
    bool ease_given;
    bool ignores_rate;      /* a scene has it from its layer, and not from its own file */
    rfx_keyframe constant;  /* if it has no keys */
    const rfx_param *param; /* whose range it keeps to, if it has keys */

    struct rfx_value_formula {
        const rfx_formula *code; /* NULL for any other value, and then the rest is zero */
        const rfx_clock *clock;
        struct rfx_integral_cache *integrals; /* NULL once it is retimed, until it gets a clock */
        /* At `seconds` its clock reads (seconds - delay) * speed, and `time` is `lead` more. */
        double delay, speed, lead;
        double factor; /* of its result */
    } formula;
} rfx_value;

static inline bool rfx_value_is_formula(const rfx_value *value)
{
    return value->formula.code != NULL;
}

static inline bool rfx_value_is_constant(const rfx_value *value)
{
    return !value->count && !rfx_value_is_formula(value);
}

static inline rfx_ease rfx_value_ease_into(const rfx_value *value, const rfx_keyframe *key)
{
    return key->ease_given ? key->ease : value->ease;
}

/* Reads a mapping from times to values. `param` gives the values' type and range. */
bool rfx_value_read_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                         rfx_arena *arena, rfx_value *value);

/* Keyframes are constant before the first key and after the last. The result is always in range. */
rfx_keyframe rfx_value_at(const rfx_value *value, double seconds);

/* Integrates each component from time 0. Before that, the value is taken to be as at 0. */
rfx_keyframe rfx_value_integral(const rfx_value *value, double seconds);

/* The value that is farthest from 0, which is the worst case for planning. */
rfx_keyframe rfx_value_largest(const rfx_value *value);

/* The last key's time; or 0 for a constant or a formula. */
double rfx_value_end(const rfx_value *value);

/* Copies its keys and formula into `arena`, and shifts it later by `seconds`, which may be 0. */
bool rfx_value_delay(rfx_value *value, double seconds, rfx_arena *arena, rfx_error *error);

/* The value must own its keys for these. The first plays it `speed` times as fast, from `start`. */
void rfx_value_retime(rfx_value *value, double start, double speed);
void rfx_value_scale(rfx_value *value, double factor);

/* For a colour: whether it is opaque at all times. */
bool rfx_value_is_opaque(const rfx_value *value);

uint64_t rfx_value_hash(const rfx_value *value, uint64_t seed);

#endif
