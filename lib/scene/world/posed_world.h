/* A world's fixtures and actors at one moment, for one thread. */
#ifndef RFX_SCENE_WORLD_POSED_WORLD_H
#define RFX_SCENE_WORLD_POSED_WORLD_H

#include "scene/world/world.h"

typedef struct rfx_troupe {
    const rfx_world *world;
    rfx_pose *poses; /* by actor */
    rfx_shapes shapes;
} rfx_troupe;

/* At time 0. `troupe` is all zero. After a failure too, free it. */
bool rfx_troupe_init(rfx_troupe *troupe, const rfx_world *world, rfx_error *error);
void rfx_troupe_free(rfx_troupe *troupe);

/* Routes go by `seconds`, and the clips that play by the clock by `clip_seconds`. */
void rfx_troupe_seek(rfx_troupe *troupe, double seconds, double clip_seconds);

#endif
