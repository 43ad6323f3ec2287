/* A world's static shapes and actors at one time. Each thread needs its own. */
#ifndef RFX_SCENE_WORLD_POSED_WORLD_H
#define RFX_SCENE_WORLD_POSED_WORLD_H

#include "scene/world/world.h"

typedef struct rfx_posed_world {
    const rfx_world *world;
    rfx_pose *poses; /* by actor */
    rfx_shapes shapes;
} rfx_posed_world;

/* Poses the world at time 0. Free it even after a failure. */
bool rfx_posed_world_init(rfx_posed_world *posed, const rfx_world *world, rfx_error *error);
void rfx_posed_world_free(rfx_posed_world *posed);

/* `seconds` moves actors along routes. `clip_seconds` is the time in clips with no stride. */
void rfx_posed_world_seek(rfx_posed_world *posed, double seconds, double clip_seconds);

#endif
