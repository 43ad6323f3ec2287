/* A world's fixtures and actors at one moment, for one thread. */
#ifndef RFX_SCENE_WORLD_POSED_WORLD_H
#define RFX_SCENE_WORLD_POSED_WORLD_H

#include "scene/world/world.h"

typedef struct rfx_posed_world {
    const rfx_world *world;
    rfx_pose *poses; /* by actor */
    rfx_shapes shapes;
} rfx_posed_world;

/* At time 0. `posed` is all zero. After a failure too, free it. */
bool rfx_posed_world_init(rfx_posed_world *posed, const rfx_world *world, rfx_error *error);
void rfx_posed_world_free(rfx_posed_world *posed);

/* Routes go by `seconds`, and the clips that play by the clock by `clip_seconds`. */
void rfx_posed_world_seek(rfx_posed_world *posed, double seconds, double clip_seconds);

#endif
