/* The depth test, for the samples of one surface in one block. */
#ifndef RFX_SCENE_RASTER_DEPTH_SIMD_H
#define RFX_SCENE_RASTER_DEPTH_SIMD_H

#include "scene/raster/surface_simd.h"

typedef enum cover_mode {
    COVER_DEPTHS,      /* writes depths only */
    COVER_OPAQUE,      /* also lists fragment blocks */
    COVER_TRANSLUCENT, /* only lists them */
    COVER_QUEUED,      /* for one triangle: any of those, once its holes and its mask are known */
} cover_mode;

/* Throughout, `samples` is a compile-time constant. */
INLINE void sample_depths(const rfx_surface *surface, position at, int samples, real depths[])
{
    const rfx_screen_plane plane = surface->nearness;
    const real centre = plane_at(plane, at);
    for (int s = 0; s < samples; s++)
        depths[s] =
            samples > 1
                ? centre + (plane.dx * sample_x(samples, s) + plane.dy * sample_y(samples, s))
                : centre;
}

/* At equal depths the lower id wins, so that the order of drawing changes no pixel. */
static rfx_sample_bits ties_won(const rfx_tile *tile, uint32_t block, uint32_t id,
                                rfx_sample_bits ties)
{
    rfx_sample_bits won = 0;
    for (uint32_t i = tile->newest[block]; ties && i != RFX_NO_INDEX;
         i = tile->blocks.items[i].link) {
        const rfx_fragment_block *earlier = &tile->blocks.items[i];
        if (id < tile->surfaces.items[earlier->surface].id)
            won |= ties & earlier->samples;
        ties &= ~earlier->samples;
    }
    return won;
}

/* The samples that are not covered have negative `depths`. */
INLINE void commit_block(rfx_tile *tile, cover_mode mode, int samples, uint32_t surface,
                         uint32_t block, const real depths[], uint32_t glow)
{
    rfx_sample_bits won = 0;
    unsigned any_tie = 0;
    for (int s = 0; s < samples; s++) {
        float *stored = nearness_at(tile, block, samples, s);
        const real nearest = load_real(stored);
        won |= bits_of_sample(v_greater_bits(depths[s], nearest), s);
        any_tie |= v_equal_bits(depths[s], nearest);
        if (mode != COVER_TRANSLUCENT)
            store_real(stored, maximum(depths[s], nearest));
    }
    if (mode == COVER_DEPTHS)
        return;
    if (mode == COVER_OPAQUE && __builtin_expect(any_tie != 0, 0)) {
        rfx_sample_bits ties = 0;
        for (int s = 0; s < samples; s++)
            ties |= bits_of_sample(
                v_equal_bits(depths[s], load_real(nearness_at(tile, block, samples, s))), s);
        won |= ties_won(tile, block, tile->surfaces.items[surface].id, ties & ~won);
    }
    /* Whether any sample won is unpredictable, so append without a branch. */
    const uint32_t count = (uint32_t)tile->blocks.count, newest = tile->newest[block];
    tile->blocks.items[count] = (rfx_fragment_block){won, surface, block, newest, glow};
    tile->newest[block] = newest + ((count - newest) & -(uint32_t)(won != 0));
    tile->blocks.count = count + (won != 0);
}

/* The samples that are not hidden, or not yet. */
INLINE rfx_sample_bits candidates(rfx_tile *tile, uint32_t block, int samples, const real depths[])
{
    rfx_sample_bits hidden = 0;
    for (int s = 0; s < samples; s++)
        hidden |= bits_of_sample(
            v_greater_bits(load_real(nearness_at(tile, block, samples, s)), depths[s]), s);
    return whole_pixels(ALL_LANES, samples) & ~hidden;
}

#endif
