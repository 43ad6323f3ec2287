/* A rectangle of floats inside a margin, so that vectors and filters may run over its edges. */
#ifndef RFX_SCENE_SHADING_PLANE_H
#define RFX_SCENE_SHADING_PLANE_H

#include "base/arena.h"

enum { RFX_PLANE_MARGIN = 12 };

typedef struct rfx_plane {
    float *values; /* the top left one */
    int width, height, stride;
} rfx_plane;

/* A lit frame: premultiplied linear light, and what edge_luma makes of it. */
enum { RFX_PLANE_R, RFX_PLANE_G, RFX_PLANE_B, RFX_PLANE_A, RFX_PLANE_LUMA, RFX_LIGHT_PLANES };

bool rfx_planes_alloc(rfx_plane *planes, int count, int width, int height, rfx_arena *arena,
                      rfx_error *error);

/* Repeats the edges outward. */
void rfx_plane_extend(const rfx_plane *plane, int margin);

static inline float *rfx_plane_row(const rfx_plane *plane, int y)
{
    return plane->values + (ptrdiff_t)y * plane->stride;
}

#endif
