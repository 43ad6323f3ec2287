/* A number, a point or a colour that changes over time: {0s: 1, 2s: 5, ease: in-out}. */
#ifndef RFX_BASE_KEYFRAMES_H
#define RFX_BASE_KEYFRAMES_H

#include "base/arena.h"
#include "base/yaml.h"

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
    double seconds, values[RFX_MOST_NUMBERS];
} rfx_keyframe;

/* All zero has no keys. */
typedef struct rfx_keyframes {
    rfx_keyframe *keys; /* in order of time */
    size_t count;
    rfx_ease ease;
    bool ease_given;
} rfx_keyframes;

/* Each value is read as `param`, which takes keyframes. */
bool rfx_read_keyframes(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                        rfx_arena *arena, rfx_keyframes *frames);

/* There is at least one key. Before the first and after the last, it holds still. */
rfx_keyframe rfx_keyframes_at(const rfx_keyframes *frames, double seconds);

/* The area under each value, from time 0. */
rfx_keyframe rfx_keyframes_integral(const rfx_keyframes *frames, double seconds);

/* The last key's time, or 0. */
double rfx_keyframes_end(const rfx_keyframes *frames);

#endif
