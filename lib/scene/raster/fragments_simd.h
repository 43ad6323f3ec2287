/* Finds the pixels that triangles cover in a tile. Whether a block is covered, hidden or dissolved
 * is unpredictable, and the noise has a long latency. So blocks are queued, and then filtered in
 * short loops without branches. */
#ifndef RFX_SCENE_RASTER_FRAGMENTS_SIMD_H
#define RFX_SCENE_RASTER_FRAGMENTS_SIMD_H

#include "scene/raster/surface_simd.h"

enum {
    BLOCKS_ACROSS = RFX_TILE_WIDTH / BLOCK_WIDTH,
    BAND_ROWS = 64 / BLOCKS_ACROSS, /* rows of blocks that one 64-bit mask covers */
    QUEUED_BLOCKS = 48,
    QUEUE_CAPACITY = QUEUED_BLOCKS + 64 + 1,
    QUEUED_SURFACES = 24,
};

typedef struct fragment_queue {
    const rfx_render_pass *pass;
    rfx_tile *tile;
    float dissolve_inverse_w; /* the 1 / w where the dissolve starts */
    int block_count, surface_count;
    fragment_block blocks[QUEUE_CAPACITY];
    bool visible[QUEUE_CAPACITY], may_dissolve[QUEUE_CAPACITY];
    surface surfaces[QUEUED_SURFACES];
} fragment_queue;

INLINE void start_queue(fragment_queue *queue, const rfx_render_pass *pass, rfx_tile *tile)
{
    const Mirage *mirage = &pass->mirage;
    queue->pass = pass;
    queue->tile = tile;
    queue->dissolve_inverse_w =
        mirage->decay > 0 ? 1 / (mirage->start + RFX_DISSOLVE_START / mirage->decay) : -INFINITY;
    queue->block_count = queue->surface_count = 0;
}

/* Lists the flagged blocks, and returns how many. */
INLINE int list_blocks(fragment_queue *queue, const bool *flags, fragment_block **list)
{
    int count = 0;
    for (int i = 0; i < queue->block_count; i++) {
        list[count] = &queue->blocks[i];
        count += flags[i];
    }
    return count;
}

/* Distant triangles cover few of a block's pixels, so pack the live ones before the noise. */
static void dissolve(fragment_queue *queue)
{
    const Mirage mirage = queue->pass->mirage;
    fragment_block *blocks[QUEUE_CAPACITY];
    const int count = list_blocks(queue, queue->may_dissolve, blocks);
    real packed[3][QUEUE_CAPACITY + 1], noise[QUEUE_CAPACITY + 1];
    Cell cells[QUEUE_CAPACITY];

    int pixels = 0;
    for (int i = 0; i < count; i++) {
        const unsigned live = v_bits(blocks[i]->live);
        for (int axis = 0; axis < 3; axis++)
            v_store((float *)packed[axis] + pixels,
                    (vword)v_pack(interpolate(&blocks[i]->surface->point, axis, blocks[i]->weights),
                                  live));
        pixels += __builtin_popcount(live);
    }
    const int vectors = RFX_CEIL_DIV(pixels, LANES);
    for (int axis = 0; axis < 3; axis++)
        v_store((float *)packed[axis] + pixels, (vword){0});

    for (int i = 0; i < vectors; i++) {
        const Vec drifted = drifted_point(mirage, vec(packed[0][i], packed[1][i], packed[2][i]));
        packed[0][i] = drifted.x;
        packed[1][i] = drifted.y;
        packed[2][i] = drifted.z;
    }
    for (int i = 0; i < vectors; i++)
        cells[i] = cell_around(vec(packed[0][i], packed[1][i], packed[2][i]));
    for (int i = 0; i < vectors; i++)
        noise[i] = value_noise(cells[i], vec(packed[0][i], packed[1][i], packed[2][i]));
    noise[vectors] = R(0);

    pixels = 0;
    for (int i = 0; i < count; i++) {
        fragment_block *block = blocks[i];
        const unsigned live = v_bits(block->live);
        block->decay =
            decay_of(mirage, v_unpack(load_plane((float *)noise, pixels), live), block->depth);
        block->live &= survives(block->decay);
        queue->visible[block - queue->blocks] = v_any(block->live);
        pixels += __builtin_popcount(live);
    }
}

static void flush_blocks(fragment_queue *queue)
{
    /* Perspective correction: blocks were queued with 1 / w as depth, and weights over w. */
    for (int i = 0; i < queue->block_count; i++) {
        fragment_block *block = &queue->blocks[i];
        block->depth = 1.0f / block->depth;
        block->weights[0] *= block->depth;
        block->weights[1] *= block->depth;
    }
    dissolve(queue);
    fragment_block *survivors[QUEUE_CAPACITY];
    const int count = list_blocks(queue, queue->visible, survivors);
    for (int i = 0; i < count; i++)
        write_fragments(queue->pass, survivors[i], queue->tile);
    queue->block_count = 0;
}

static void flush(fragment_queue *queue)
{
    flush_blocks(queue);
    queue->surface_count = 0;
}

/* A bit for each block in the band from row `top`, set unless it is wholly outside an edge. */
INLINE uint64_t touched_blocks(const triangle_setup *setup, int top)
{
    const int first = setup->left / BLOCK_WIDTH, last = setup->right / BLOCK_WIDTH;
    const int rows = RFX_MIN((setup->bottom - top) / BLOCK_HEIGHT + 1, BAND_ROWS);
    uint64_t touched = 0;
    for (int column = first; column <= last; column += LANES) {
        const vint columns = v_lane_numbers() + column, x = columns * BLOCK_WIDTH - setup->left;
        vint best[3]; /* each edge function's maximum over the block */
        for (int k = 0; k < 3; k++) {
            const edge_function edge = setup->edges[k];
            best[k] = x * edge.dx + (edge.start + (top - setup->top) * edge.dy +
                                     RFX_MAX(edge.dx, 0) * (BLOCK_WIDTH - 1) +
                                     RFX_MAX(edge.dy, 0) * (BLOCK_HEIGHT - 1));
        }
        for (int row = 0; row < BAND_ROWS; row++) {
            const uint64_t bits = v_bits((best[0] | best[1] | best[2] | (columns > last)) >= 0);
            touched |= (row < rows ? bits : 0) << (row * BLOCKS_ACROSS + column);
            for (int k = 0; k < 3; k++)
                best[k] += setup->edges[k].dy * BLOCK_HEIGHT;
        }
    }
    return touched;
}

INLINE real plane_at(plane values, real x, real y)
{
    return values.start + y * values.dy + x * values.dx;
}

/* `depth_only` is a compile-time constant. Such blocks skip the queue and go into the tile. */
INLINE void queue_band(fragment_queue *queue, surface *surf, int top, bool depth_only)
{
    const triangle_setup *setup = &surf->setup;
    const vint id = (vint)v_splat(surf->id);
    int count = queue->block_count;
    for (uint64_t touched = touched_blocks(setup, top); touched; touched &= touched - 1) {
        const int bit = __builtin_ctzll(touched);
        const int left = bit % BLOCKS_ACROSS * BLOCK_WIDTH,
                  upper = top + bit / BLOCKS_ACROSS * BLOCK_HEIGHT;
        const vint x = lane_x() + (left - setup->left), y = lane_y() + (upper - setup->top);
        vint outside = {0};
        for (int k = 0; k < 3; k++)
            outside |= setup->edges[k].start + x * setup->edges[k].dx + y * setup->edges[k].dy;
        const real screen_weights[2] = {plane_at(setup->weights[0], v_to_float(x), v_to_float(y)),
                                        plane_at(setup->weights[1], v_to_float(x), v_to_float(y))};
        if (depth_only) {
            float *depths = queue->tile->inverse_depth;
            const int offset = block_at(left, upper);
            update_plane(depths, offset, outside >= 0,
                         maximum(interpolate(&surf->inverses, 1, screen_weights),
                                 load_plane(depths, offset)));
            continue;
        }

        fragment_block *block = &queue->blocks[count];
        const real inverse_depth = interpolate(&surf->inverses, 1, screen_weights),
                   inverse_w = interpolate(&surf->inverses, 0, screen_weights);
        const mask live =
            (outside >= 0) & is_nearer(queue->tile, block_at(left, upper), inverse_depth, id);
        block->live = live;
        block->inverse_depth = inverse_depth;
        block->depth = inverse_w;
        block->decay = R(0);
        for (int k = 0; k < 2; k++)
            block->weights[k] = screen_weights[k] * setup->corners[k + 1]->inverse_w;
        block->surface = surf;
        block->offset = block_at(left, upper);
        queue->may_dissolve[count] = v_any(live & (inverse_w < queue->dissolve_inverse_w));
        queue->visible[count++] = v_any(live);
    }
    queue->block_count = count;
}

/* The tile's corner is at (tile_x, tile_y). Blocks are written in the order they are queued. */
static void queue_triangle(fragment_queue *queue, const rfx_draw_call *draw,
                           const rfx_raster_vertex *vertices, const rfx_bin_entry *triangle,
                           int tile_x, int tile_y)
{
    surface *surf = &queue->surfaces[queue->surface_count];
    if (!setup_triangle(vertices, triangle, draw->two_sided, tile_x, tile_y, &surf->setup))
        return;
    const rfx_raster_vertex *a = surf->setup.corners[0], *b = surf->setup.corners[1],
                            *c = surf->setup.corners[2];
    surf->draw = draw;
    surf->id = triangle->id;
    surf->inverses = make_varying((rfx_vec4){a->inverse_w, a->inverse_depth},
                                  (rfx_vec4){b->inverse_w, b->inverse_depth},
                                  (rfx_vec4){c->inverse_w, c->inverse_depth});
    surf->point = make_varying(a->point, b->point, c->point);
    surf->has_attributes = false;

    for (int top = surf->setup.top & -BLOCK_HEIGHT; top <= surf->setup.bottom;
         top += BAND_ROWS * BLOCK_HEIGHT) {
        if (draw->depth_only)
            queue_band(queue, surf, top, true);
        else
            queue_band(queue, surf, top, false);
        if (queue->block_count >= QUEUED_BLOCKS)
            flush_blocks(queue);
    }
    if (++queue->surface_count == QUEUED_SURFACES)
        flush(queue);
}

#endif
