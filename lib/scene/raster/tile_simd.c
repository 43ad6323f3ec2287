/* Draws one tile: opaque triangles, the background, translucent triangles, then the copy out. */
#include "scene/raster/block_simd.h"

#include <stdlib.h>

/* Translucent triangles are shaded in runs, which bounds their fragments' memory. */
enum { TRANSLUCENT_RUN = 256 };

static int farther_first(const void *first, const void *second)
{
    const rfx_translucent_triangle *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return RFX_COMPARE(a->triangle.id, b->triangle.id);
}

static bool is_empty(const rfx_raster_frame *frame, int index)
{
    RFX_EACH (batch, frame->batches, frame->batch_count)
        if (batch->bins[index].count > 0)
            return false;
    return true;
}

static void clear_depths(const rfx_raster_frame *frame, rfx_tile *tile)
{
    memset(tile->nearness, 0, (size_t)frame->samples * RFX_TILE_AREA * sizeof(float));
}

INLINE void store_background(const rfx_render_pass *pass, rfx_tile *tile, uint32_t block,
                             int samples, rfx_sample_bits bits, bool is_split, Background behind)
{
    const real values[RFX_CHANNELS] = {behind.color.x, behind.color.y, behind.color.z,
                                       choose(behind.nearness > 0, R(1), R(0)), behind.alpha};
    for (int c = 0; c < RFX_CHANNELS; c++)
        if (is_channel_used(pass, c))
            set_samples(tile, block, samples, bits, is_split, c, values[c]);
    /* Ambient occlusion needs the floor's depth. It hides no translucent thing, being lowest. */
    if (pass->look.floor_shadow > 0)
        v_store_bits(nearness_at(tile, block, samples, 0), lanes_of_sample(bits, 0),
                     behind.nearness);
}

static void fill_background(const rfx_raster_frame *frame, rfx_tile *tile)
{
    const rfx_render_pass *pass = frame->pass;
    const Look look = pass->look;
    const Lens lens = frame->lens;
    const int samples = frame->samples;
    for (uint32_t block = 0; block < TILE_BLOCKS; block++) {
        const rfx_sample_bits bits = whole_pixels(ALL_LANES, samples) & ~tile->covered[block];
        if (!bits)
            continue;
        const Background behind = background_at(look, lens, pass->shadows, pass->has_sky,
                                                v_to_float(lane_x() + (tile->x + block_x(block))),
                                                v_to_float(lane_y() + (tile->y + block_y(block))));
        if (tile->is_split[block])
            store_background(pass, tile, block, RFX_MAX_SAMPLES, bits, true, behind);
        else
            store_background(pass, tile, block, samples, bits, false, behind);
    }
}

static bool draw_translucent(const rfx_raster_frame *frame, rfx_tile *tile)
{
    const size_t count = tile->translucent.count;
    if (count > 1)
        qsort(tile->translucent.items, count, sizeof *tile->translucent.items, farther_first);
    for (size_t first = 0; first < count; first += TRANSLUCENT_RUN) {
        if (!rfx_tile_cover_translucent(frame, first, RFX_MIN(count - first, TRANSLUCENT_RUN),
                                        tile))
            return false;
        rfx_tile_shade_translucent(frame, tile);
    }
    return true;
}

static bool draw_colors(const rfx_raster_frame *frame, int index, rfx_tile *tile)
{
    const bool is_plain = frame->pass->kind == RFX_PASS_PLAIN;
    if (frame->continues && is_empty(frame, index))
        return true;
    const bool was_blank = frame->is_blank[index];
    if ((frame->is_blank[index] = is_plain && !frame->is_chunked && is_empty(frame, index))) {
        for (int y = tile->y; !was_blank && y < tile->y + tile->height; y++)
            memset(rfx_picture_row(frame->target.picture, y) + tile->x, 0,
                   (size_t)tile->width * sizeof(rfx_pixel));
        return true;
    }
    memset(tile->covered, 0, TILE_BLOCKS * sizeof *tile->covered);
    if (!frame->continues) {
        clear_depths(frame, tile);
        memset(tile->is_split, 0, TILE_BLOCKS * sizeof *tile->is_split);
    }
    if (!rfx_tile_cover_opaque(frame, index, tile))
        return false;
    tile->holds_pixels = is_plain && !frame->is_chunked && tile->translucent.count == 0;
    if (!rfx_tile_shade_opaque(frame, tile))
        return false;
    if (!tile->holds_pixels && !frame->continues)
        fill_background(frame, tile);
    if (!draw_translucent(frame, tile))
        return false;
    rfx_tile_resolve(frame, tile);
    return true;
}

static float *shadow_block(const rfx_shadow_map *map, const rfx_tile *tile, uint32_t block)
{
    return rfx_plane_row(&map->plane, tile->y + block_y(block)) + tile->x + block_x(block);
}

static void load_depths(const rfx_shadow_map *map, const rfx_tile *tile, float *out)
{
    for (uint32_t block = 0; block < TILE_BLOCKS; block++)
        for (int row = 0; row < BLOCK_HEIGHT; row++, out += BLOCK_WIDTH)
            memcpy(out, shadow_block(map, tile, block) + (ptrdiff_t)row * map->plane.stride,
                   BLOCK_WIDTH * sizeof *out);
}

static bool draw_depths(const rfx_raster_frame *frame, int index, rfx_tile *tile)
{
    const rfx_shadow_map *map = frame->target.shadow_map;
    rfx_shadow_tile *state = &map->tiles[index];
    const bool is_overlay = frame->pass->is_overlay, has_triangles = !is_empty(frame, index);
    const bool keeps_depths = state->has_depths && (is_overlay || frame->continues);
    if (!has_triangles &&
        (frame->continues || (!state->is_overlaid && keeps_depths == state->has_depths)))
        return true;
    if (frame->continues && (is_overlay ? state->is_overlaid : state->has_depths)) {
        load_depths(map, tile, tile->nearness);
    } else if (!keeps_depths) {
        clear_depths(frame, tile);
        state->has_depths = has_triangles && !is_overlay;
        state->is_saved = false;
    } else {
        if (!state->saved && !(state->saved = malloc(RFX_TILE_AREA * sizeof(float))))
            return false;
        if (!state->is_saved)
            load_depths(map, tile, state->saved);
        state->is_saved = true;
        memcpy(tile->nearness, state->saved, RFX_TILE_AREA * sizeof(float));
    }
    state->is_overlaid = has_triangles && is_overlay;
    if (!rfx_tile_cover_opaque(frame, index, tile))
        return false;
    for (uint32_t first = 0; first < TILE_BLOCKS; first += BLOCK_HEIGHT) {
        real strip[BLOCK_HEIGHT];
        memcpy(strip, nearness_at(tile, first, 1, 0), sizeof strip);
        store_strip(shadow_block(map, tile, first), map->plane.stride, strip);
    }
    return true;
}

bool RFX_SIMD_NAME(rfx_tile_draw)(const rfx_raster_frame *frame, int index, rfx_tile *tile)
{
    tile->x = index % frame->tile_columns * RFX_TILE_WIDTH;
    tile->y = index / frame->tile_columns * RFX_TILE_HEIGHT;
    tile->width = RFX_MIN(frame->width - tile->x, RFX_TILE_WIDTH);
    tile->height = RFX_MIN(frame->height - tile->y, RFX_TILE_HEIGHT);
    return (frame->pass->kind == RFX_PASS_SHADOW ? draw_depths : draw_colors)(frame, index, tile);
}
