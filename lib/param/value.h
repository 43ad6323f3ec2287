/* A number, a point or a colour as a function of time: a constant, or keyframes such as
 * {0s: 1, 2s: 5, ease: in-out}. Layers, effects, scenes and sound all change by these. */
#ifndef RFX_PARAM_VALUE_H
#define RFX_PARAM_VALUE_H

#include "base/arena.h"
#include "param/yaml.h"

typedef enum rfx_ease {
    RFX_EASE_LINEAR,
    RFX_EASE_SMOOTH,
    RFX_EASE_IN,
    RFX_EASE_OUT,
    RFX_EASE_IN_OUT,
    RFX_EASE_HOLD
} rfx_ease;

extern const rfx_param rfx_ease_param;

typedef struct rfx_keyframe {
    double seconds, values[RFX_MAX_COMPONENTS];
} rfx_keyframe;

/* All zero is the constant 0. */
typedef struct rfx_value {
    rfx_keyframe *keys; /* in order of time */
    size_t count;
    rfx_ease ease;
    bool ease_given;
    bool ignores_rate;     /* a scene has it from its layer, and not from its own file */
    rfx_keyframe constant; /* if it has no keys */
} rfx_value;

/* Reads a mapping from times to values. `param` gives the values' type and range. */
bool rfx_value_read_keys(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                         rfx_arena *arena, rfx_value *value);

/* The value is constant before the first key and after the last. */
rfx_keyframe rfx_value_at(const rfx_value *value, double seconds);

/* Integrates each component from time 0. */
rfx_keyframe rfx_value_integral(const rfx_value *value, double seconds);

/* The last key's time, or 0. */
double rfx_value_end(const rfx_value *value);

/* Copies the keys into `arena`, and shifts them later by `seconds`. */
bool rfx_value_delay(rfx_value *value, double seconds, rfx_arena *arena, rfx_error *error);

/* For a colour: whether it is opaque at all times. */
bool rfx_value_is_opaque(const rfx_value *value);

#endif
