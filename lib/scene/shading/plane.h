/* A float image with a margin, so that SIMD loads and filters may run over its edges. */
#ifndef RFX_SCENE_SHADING_PLANE_H
#define RFX_SCENE_SHADING_PLANE_H

#include "base/arena.h"
#include "scene/shading/uniforms.h"

enum { RFX_PLANE_MARGIN = 12 };

typedef struct rfx_plane {
    float *values; /* the top left pixel */
    int width, height, stride;
} rfx_plane;

/* A lit frame's planes. The first three hold pairs of 16-bit fractions: tone-mapped, premultiplied
 * RGBA, Shaded's `occludable`, and the blurriness. The rest have half the size: the light before
 * tone mapping, its alpha, and the nearness. */
enum {
    RFX_PLANE_RED_GREEN,
    RFX_PLANE_BLUE_OCCLUDABLE,
    RFX_PLANE_ALPHA_BLURRINESS,
    RFX_FULL_PLANES,
    RFX_PLANE_LIGHT = RFX_FULL_PLANES,
    RFX_PLANE_LIGHT_ALPHA = RFX_PLANE_LIGHT + 3,
    RFX_PLANE_NEARNESS,
    RFX_LIGHT_PLANES
};

/* The others are neither written nor read. */
static inline bool rfx_plane_is_used(int plane, const Look *look, bool opaque)
{
    const bool blurs = look->blur > 0;
    return plane == RFX_PLANE_ALPHA_BLURRINESS ? !opaque || blurs
           : plane == RFX_PLANE_LIGHT_ALPHA    ? !opaque && blurs
           : plane == RFX_PLANE_NEARNESS       ? look->occlusion > 0 || blurs
                                         : plane < RFX_PLANE_LIGHT || look->bloom > 0 || blurs;
}

bool rfx_planes_alloc(rfx_plane *planes, int count, int width, int height, rfx_arena *arena,
                      rfx_error *error);

/* With so much more margin on each side. */
bool rfx_planes_alloc_padded(rfx_plane *planes, int count, int width, int height, int margin,
                             rfx_arena *arena, rfx_error *error);

/* Fills `margin` pixels of the margin by repeating the edges. */
void rfx_plane_extend(const rfx_plane *plane, int margin);

static inline float *rfx_plane_row(const rfx_plane *plane, int y)
{
    return plane->values + (ptrdiff_t)y * plane->stride;
}

#endif
