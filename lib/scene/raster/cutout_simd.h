/* Blocks whose depths cannot be written until their masks and the mirage's holes are known. Which
 * blocks need what is unpredictable, so they are queued, and filtered in loops without branches. */
#ifndef RFX_SCENE_RASTER_CUTOUT_SIMD_H
#define RFX_SCENE_RASTER_CUTOUT_SIMD_H

#include "scene/raster/depth_simd.h"
#include "scene/raster/dissolve_simd.h"

enum { QUEUED_BLOCKS = 64, QUEUE_ROOM = QUEUED_BLOCKS + LANES };

/* As in rfx_fragment_block. */
typedef struct queued_block {
    rfx_sample_bits samples;
    uint32_t surface, block, glow;
} queued_block;

typedef struct cutout_queue {
    int count;
    const rfx_draw_call *own; /* a draw whose mirage all the blocks have; or NULL for the pass's */
    Mirage mirage;
    queued_block blocks[QUEUE_ROOM];
    dissolve_planes surfaces[QUEUE_ROOM];
    const dissolve_planes *planes[QUEUE_ROOM]; /* by block */
    bool needs_noise[QUEUE_ROOM];
    dissolve_batch dissolve;
} cutout_queue;

static void apply_mask(const rfx_raster_frame *frame, const rfx_surface *surface,
                       queued_block *blocks, int count)
{
    const rfx_draw_call *draw = &frame->draws[surface->draw];
    const rfx_texture_map *map = &draw->material->maps[RFX_MAP_COLOR];
    const interpolator triangle = make_interpolator(frame, surface);
    const varying uvs = mesh_varying(frame, surface, MESH_UVS),
                  color = draw->has_color ? mesh_varying(frame, surface, MESH_COLOR)
                                          : (varying){.first = draw->material->color};
    const int samples = frame->samples;
    RFX_EACH (queued, blocks, count) {
        const position centre = block_position(surface, queued->block);
        for (int s = 0; s < samples; s++) {
            if (!lanes_of_sample(queued->samples, s))
                continue;
            const barycentrics at =
                barycentrics_at(&triangle, (position){centre.x + sample_x(samples, s),
                                                      centre.y + sample_y(samples, s)});
            real alpha = interpolate(&color, 3, at);
            if (map->texture)
                alpha *=
                    read_map(map->texture, map->texture->sampling, map->mapping,
                             interpolate_uv(&triangle, &uvs, map->mapping.uses_second_set != 0, at))
                        .channels[3];
            queued->samples &=
                ~bits_of_sample(~v_bits(alpha >= draw->material->cutoff) & ALL_LANES, s);
        }
    }
}

/* Applies masks, and settles the blocks that the noise leaves whole or takes whole. */
INLINE void settle_whole_blocks(const rfx_raster_frame *frame, const rfx_tile *tile,
                                cutout_queue *queue, int samples)
{
    block_quad quads[QUEUE_ROOM];
    int tested[QUEUE_ROOM], test_count = 0;
    dissolve_planes *planes = queue->surfaces;
    for (int first = 0, i = 0; first < queue->count; first = i, planes++) {
        const uint32_t index = queue->blocks[first].surface;
        const rfx_surface *surface = &tile->surfaces.items[index];
        *planes = make_dissolve_planes(frame, surface);
        const bool is_worth_testing = surface->may_dissolve & has_slow_noise(planes, samples);
        for (; i < queue->count && queue->blocks[i].surface == index; i++) {
            queue->planes[i] = planes;
            queue->needs_noise[i] = surface->may_dissolve;
            quads[test_count] = make_block_quad(planes, surface, queue->blocks[i].block, samples);
            tested[test_count] = i;
            test_count += is_worth_testing;
        }
        if (frame->draws[surface->draw].masked)
            apply_mask(frame, surface, queue->blocks + first, i - first);
    }
    for (int first = 0; first < test_count; first += LANES) {
        const int count = RFX_MIN(test_count - first, LANES);
        const quad_classes classes =
            classify_quads(frame, queue->mirage, quads + first, count, samples);
        for (int lane = 0; lane < count; lane++) {
            queue->needs_noise[tested[first + lane]] =
                !((classes.solid | classes.gone) >> lane & 1);
            queue->blocks[tested[first + lane]].samples &=
                (rfx_sample_bits)(classes.gone >> lane & 1) - 1;
        }
    }
}

/* Takes a block's holes out of its samples, and keeps its glows if it has any. */
INLINE void apply_noise(rfx_tile *tile, const dissolve_batch *batch, int first, unsigned lanes,
                        int samples, queued_block *queued)
{
    const size_t glow = tile->glows.count;
    rfx_sample_bits holes = 0, glowing = 0;
    for (int s = 0; s < samples; s++) {
        const real glows =
            v_choose_bits(lanes, v_unpack(load_real(batch->glows[s] + first), lanes), R(0));
        holes |= bits_of_sample(v_bits((vint)glows), s);
        glowing |= bits_of_sample(v_greater_bits(glows, R(0)), s);
        store_real(tile->glows.items + glow + s * LANES, glows);
    }
    const bool has_glow = glowing & queued->samples;
    queued->glow = (uint32_t)glow | (has_glow - 1u);
    queued->samples &= ~holes;
    tile->glows.count = glow + (size_t)(has_glow * samples * LANES);
}

INLINE void dissolve_blocks(const rfx_raster_frame *frame, rfx_tile *tile, cutout_queue *queue,
                            int samples)
{
    int listed[QUEUE_ROOM], count = 0;
    for (int i = 0; i < queue->count; i++) {
        listed[count] = i;
        count += queue->needs_noise[i];
    }
    const float limit = dissolving_inverse_w(frame, &queue->mirage);
    dissolve_batch *batch = &queue->dissolve;
    unsigned lanes[QUEUE_ROOM];
    for (int packed = 0, applied = 0; packed < count;) {
        int pixels = 0;
        for (; packed < count && pixels < DISSOLVE_PIXELS;
             pixels += __builtin_popcount(lanes[packed++])) {
            const queued_block *queued = &queue->blocks[listed[packed]];
            lanes[packed] = add_to_dissolve(
                batch, pixels, samples, queue->planes[listed[packed]],
                block_position(&tile->surfaces.items[queued->surface], queued->block),
                lanes_with_any(queued->samples), limit);
        }
        find_holes(frame, queue->mirage, batch, pixels, samples);
        for (pixels = 0; applied < packed; pixels += __builtin_popcount(lanes[applied++]))
            apply_noise(tile, batch, pixels, lanes[applied], samples,
                        &queue->blocks[listed[applied]]);
    }
}

/* The tile's glows must have room for every block's. */
INLINE void commit_cutouts(const rfx_raster_frame *frame, rfx_tile *tile, cover_mode mode,
                           cutout_queue *queue, int samples)
{
    settle_whole_blocks(frame, tile, queue, samples);
    dissolve_blocks(frame, tile, queue, samples);
    const queued_block *left[QUEUE_ROOM];
    int count = 0;
    RFX_EACH (queued, queue->blocks, queue->count) {
        left[count] = queued;
        count += queued->samples != 0;
    }
    for (int i = 0; i < count; i++) {
        const rfx_surface *surface = &tile->surfaces.items[left[i]->surface];
        real depths[RFX_MAX_SAMPLES];
        sample_depths(surface, block_position(surface, left[i]->block), samples, depths);
        for (int s = 0; s < samples; s++)
            depths[s] = v_choose_bits(lanes_of_sample(left[i]->samples, s), depths[s], R(-1));
        commit_block(tile, mode, samples, left[i]->surface, left[i]->block, depths, left[i]->glow);
    }
}

#endif
