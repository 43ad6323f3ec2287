/* A number or a point that changes over time: {0s: 1, 2s: 5, ease: in-out}. */
#ifndef RFX_BASE_KEYFRAMES_H
#define RFX_BASE_KEYFRAMES_H

#include "base/arena.h"
#include "base/yaml.h"

typedef enum rfx_ease {
    RFX_EASE_SMOOTH,
    RFX_EASE_LINEAR,
    RFX_EASE_IN,
    RFX_EASE_OUT,
    RFX_EASE_IN_OUT
} rfx_ease;

typedef struct rfx_keyframe {
    double seconds, values[3];
} rfx_keyframe;

/* All zero has no keys. */
typedef struct rfx_keyframes {
    rfx_keyframe *keys; /* in order of time */
    size_t count;
    rfx_ease ease;
} rfx_keyframes;

/* Each value is read as `param`, a point or an exact number. */
bool rfx_read_keyframes(const rfx_yaml *yaml, const yaml_node_t *mapping, const rfx_param *param,
                        rfx_arena *arena, rfx_keyframes *frames);

/* There is at least one key. Before the first and after the last, it holds still. */
rfx_keyframe rfx_keyframes_at(const rfx_keyframes *frames, double seconds);

/* The last key's time, or 0. */
double rfx_keyframes_end(const rfx_keyframes *frames);

#endif
