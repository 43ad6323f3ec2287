/* A float image with a margin, so that SIMD loads and filters may run over its edges. */
#ifndef RFX_SCENE_SHADING_PLANE_H
#define RFX_SCENE_SHADING_PLANE_H

#include "base/arena.h"

enum { RFX_PLANE_MARGIN = 12 };

typedef struct rfx_plane {
    float *values; /* the top left pixel */
    int width, height, stride;
} rfx_plane;

/* A lit frame's planes: premultiplied linear RGBA, and its edge_luma. */
enum { RFX_PLANE_R, RFX_PLANE_G, RFX_PLANE_B, RFX_PLANE_A, RFX_PLANE_LUMA, RFX_LIGHT_PLANES };

bool rfx_planes_alloc(rfx_plane *planes, int count, int width, int height, rfx_arena *arena,
                      rfx_error *error);

/* Fills `margin` pixels of the margin by repeating the edges. */
void rfx_plane_extend(const rfx_plane *plane, int margin);

static inline float *rfx_plane_row(const rfx_plane *plane, int y)
{
    return plane->values + (ptrdiff_t)y * plane->stride;
}

#endif
