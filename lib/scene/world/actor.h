/* What moves as a whole: by keyframes, by a script, or by playing a clip. */
#ifndef RFX_SCENE_WORLD_ACTOR_H
#define RFX_SCENE_WORLD_ACTOR_H

#include "scene/world/keyed.h"
#include "scene/world/script.h"

/* An object's own transform. The values are those at time 0. */
typedef struct rfx_placement {
    rfx_point_option at;
    double turn, tilt, roll, scale;
    rfx_settings keyed;
} rfx_placement;

/* When an object shows, and how far it has formed. */
typedef struct rfx_cue {
    rfx_rational from, to; /* each may be absent */
    double reveal;
    rfx_settings keyed;
} rfx_cue;

/* From 0 to 1. */
double rfx_cue_reveal_at(const rfx_cue *cue, const rfx_scene_time *time);

/* Its transform is parent * outer * at * copy * rotation and scale * fit. A script's frame stands
 * in for the first four. */
typedef struct rfx_actor {
    const rfx_model *model;  /* posed for each frame; NULL for a rigid actor */
    const rfx_shape *shapes; /* a rigid actor's shapes */
    size_t shape_count;
    const rfx_animation *clip;     /* may be NULL */
    double clip_phase;             /* from 0 to 1, so that a crowd is out of step */
    const rfx_material *material;  /* replaces the model's, unless NULL */
    const rfx_modifier *modifiers; /* of the model's shapes */
    uint32_t seed;                 /* added to its shapes' */

    uint32_t parents_before; /* how many places earlier its parent is in the list; 0 for none */
    rfx_trs outer, copy;
    rfx_placement placement;
    rfx_mat4 fit;
    rfx_script script;

    size_t grounds;     /* how many of the world's were listed before it */
    bool on_ground;     /* for one with no script, whose routes lie there already */
    rfx_vec3 footprint; /* half its width and length, if it tilts with the ground; else 0 */
} rfx_actor;

/* One that stands at the origin. */
rfx_actor rfx_actor_at_rest(void);

rfx_trs rfx_placement_get_position(const rfx_placement *placement);
rfx_trs rfx_placement_get_rotation_and_scale(const rfx_placement *placement);

/* Without its parent's and its `fit`. `eye` is the camera's. */
rfx_mat4 rfx_actor_transform_at(const rfx_actor *actor, const rfx_ground *ground,
                                const rfx_scene_time *time, rfx_vec3 eye);

/* Whether it ever leaves its first pose, whatever its parent does. */
static inline bool rfx_actor_moves(const rfx_actor *actor)
{
    return actor->clip || actor->script.count || actor->placement.keyed.count;
}

static inline size_t rfx_actor_count_shapes(const rfx_actor *actor)
{
    return actor->model ? actor->model->instance_count : actor->shape_count;
}

#endif
