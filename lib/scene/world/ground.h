/* The surfaces that objects stand on, indexed for height queries. */
#ifndef RFX_SCENE_WORLD_GROUND_H
#define RFX_SCENE_WORLD_GROUND_H

#include "base/list.h"
#include "scene/model/shape.h"

typedef struct rfx_ground_triangle {
    rfx_vec4 corners[3];
} rfx_ground_triangle;

/* A uniform grid in XZ over one object's triangles. */
typedef struct rfx_ground_grid {
    rfx_bounds bounds;
    double cell_size;
    size_t columns, rows;
    const rfx_ground_triangle *triangles;
    uint32_t *starts, *entries; /* cell i has entries[starts[i]] up to entries[starts[i + 1]] */
} rfx_ground_grid;

/* All zero is no ground. */
typedef struct rfx_ground {
    RFX_LIST(rfx_ground_grid) grids;
    rfx_arena arena;
} rfx_ground;

bool rfx_ground_add(rfx_ground *ground, const rfx_shape *shapes, size_t count, rfx_error *error);
void rfx_ground_free(rfx_ground *ground);

/* The height of the highest ground at the point's x and z; or minus infinity. */
double rfx_ground_height(const rfx_ground *ground, rfx_vec3 point);

/* How something lies on the ground under its four sides. */
typedef struct rfx_ground_fit {
    rfx_vec4 tilt; /* a quaternion, in the world */
    double rise;   /* from the ground under its middle */
} rfx_ground_fit;

/* `frame` is where it would stand upright, and `half` is half its width in x and its length in z.
 */
rfx_ground_fit rfx_ground_fit_under(const rfx_ground *ground, const rfx_mat4 *frame, rfx_vec3 half);

/* Adds to point.y the height of the highest ground at its x and z, if there is any. */
rfx_vec3 rfx_ground_raise(const rfx_ground *ground, rfx_vec3 point);
/* The same for a walker, who steps over a joint between two slabs or planks. */
rfx_vec3 rfx_ground_raise_over_gaps(const rfx_ground *ground, rfx_vec3 point);

#endif
