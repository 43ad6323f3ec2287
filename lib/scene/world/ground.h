/* The surfaces that things stand on, and their height at any spot. */
#ifndef RFX_SCENE_WORLD_GROUND_H
#define RFX_SCENE_WORLD_GROUND_H

#include "base/list.h"
#include "scene/model/shape.h"

typedef struct rfx_facet {
    rfx_quad corners[3];
} rfx_facet;

/* A grid over one object's facets. */
typedef struct rfx_terrace {
    rfx_bounds bounds;
    double cell_size;
    size_t columns, rows;
    const rfx_facet *facets;
    uint32_t *starts, *listed; /* cell i holds listed[starts[i]] up to listed[starts[i + 1]] */
} rfx_terrace;

/* All zero is no ground. */
typedef struct rfx_ground {
    RFX_LIST(rfx_terrace) terraces;
    rfx_arena arena;
} rfx_ground;

bool rfx_add_ground(rfx_ground *ground, const rfx_shape *shapes, size_t count, rfx_error *error);
void rfx_ground_free(rfx_ground *ground);

/* `point`, raised by the height of the highest ground there, if there is any. */
rfx_vec rfx_on_ground(const rfx_ground *ground, rfx_vec point);

#endif
