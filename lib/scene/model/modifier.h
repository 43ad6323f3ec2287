/* What an object does to its shapes as they are drawn: it sways, bobs, flickers, or forms on cue. A
 * shape has a chain of these, from the outermost object that holds it to the innermost. */
#ifndef RFX_SCENE_MODEL_MODIFIER_H
#define RFX_SCENE_MODEL_MODIFIER_H

#include "scene/model/ambient_motion.h"

/* What has not yet formed wavers by up to this share of its radius. */
#define RFX_WAVER_SHARE 0.2

/* All zero does nothing. */
typedef struct rfx_modifier {
    const struct rfx_modifier *inner;
    /* In the shape's mesh's own space, so that copies of the shape can share it. */
    rfx_vec4 root, reach; /* the object's origin, and the way from there to its top */
    float sway;           /* as a share of that reach */
    float hertz, bob, flicker;
    uint32_t seed; /* added to the shape's, this gives one seed for all of a copy's shapes */
    uint32_t cue;  /* an index into the frame's reveals, plus 1; or 0 */
    float radius;  /* of what that cue reveals */
    bool ignores_mirage;
} rfx_modifier;

/* All zero is as it was. */
typedef struct rfx_modified {
    rfx_vec3 shift;
    Bend bend;
    double bend_length; /* the farthest that it moves a vertex, in the world */
    double dimming;     /* of its emitted light, from 0 to 1 */
    double unformed;    /* 1 - reveal */
    double radius;      /* of what forms; 0 if it has no cue */
    bool ignores_mirage;
} rfx_modified;

/* How far a chain's cues have revealed its shape, from 0 to 1. */
float rfx_modifier_reveal(const rfx_modifier *chain, const float *reveals);

/* `transform` takes the mesh to the world. */
rfx_modified rfx_modifier_apply(const rfx_modifier *chain, const rfx_mat4 *transform, uint32_t seed,
                                const rfx_ambient_loop *loop, const float *reveals);

/* The longest upright edge that bends smoothly, in the world; or infinity. */
double rfx_modifier_longest_edge(const rfx_modifier *chain, const rfx_mat4 *transform);

/* The farthest that it may move a vertex. */
double rfx_modifier_margin(const rfx_modifier *chain, const rfx_mat4 *transform);

#endif
