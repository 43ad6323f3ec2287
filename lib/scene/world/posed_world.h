/* A world's shapes, materials and cues at one time. Each thread needs its own. */
#ifndef RFX_SCENE_WORLD_POSED_WORLD_H
#define RFX_SCENE_WORLD_POSED_WORLD_H

#include "scene/world/world.h"

typedef struct rfx_posed_world {
    const rfx_world *world;
    rfx_arena arena;
    rfx_pose *poses;      /* by actor */
    rfx_mat4 *transforms; /* likewise */
    rfx_shapes shapes;
    rfx_material *materials; /* the varying ones */
    Gradient (*gradients)[RFX_DIRECTIONS];
    float *reveals; /* by cue; NULL if there are none */
} rfx_posed_world;

/* Poses the world at time 0. Free it even after a failure. */
bool rfx_posed_world_init(rfx_posed_world *posed, const rfx_world *world, rfx_error *error);
void rfx_posed_world_free(rfx_posed_world *posed);

/* `clip_seconds` is the time in the clips of actors with no script. `eye` is the camera's. */
void rfx_posed_world_seek(rfx_posed_world *posed, const rfx_scene_time *time, double clip_seconds,
                          rfx_vec3 eye);

/* For planning, when there is no camera yet. */
void rfx_posed_world_seek_alone(rfx_posed_world *posed, double seconds, double clip_seconds);

#endif
