/* Fragments of one material, packed so that every lane has work however small the triangles are. */
#ifndef RFX_SCENE_RASTER_FRAGMENTS_SIMD_H
#define RFX_SCENE_RASTER_FRAGMENTS_SIMD_H

#include "scene/raster/block_simd.h"

enum { FRAGMENTS = 256, FRAGMENT_ROOM = FRAGMENTS + 3 * 16 };

typedef float fragment_values[FRAGMENT_ROOM];

/* Only what the draw needs is set. */
typedef struct fragment_batch {
    const rfx_draw_call *draw;
    int count;
    bool glows;
    _Alignas(64) fragment_values point[3], normal[3], glow;
    fragment_values gradient_origin[3];
    fragment_values uvs[2][6];         /* as in Uv */
    fragment_values tangents[6], side; /* for a normal map */
    fragment_values sun;
    fragment_values color[4];               /* the vertices', then the material's, then shaded */
    fragment_values through[3], occludable; /* the rest of Shaded */
} fragment_batch;

/* Shades every fragment. With `to_pixels`, the first colour then holds finished pixels. */
#define rfx_fragments_shade RFX_SIMD_NAME(rfx_fragments_shade)
void rfx_fragments_shade(const rfx_raster_frame *frame, fragment_batch *batch, bool to_pixels);

INLINE Vec load_vec(fragment_values values[3], int first)
{
    return vec(load_real(values[0] + first), load_real(values[1] + first),
               load_real(values[2] + first));
}

INLINE void store_vec(fragment_values values[3], int first, Vec v)
{
    store_real(values[0] + first, v.x);
    store_real(values[1] + first, v.y);
    store_real(values[2] + first, v.z);
}

#endif
