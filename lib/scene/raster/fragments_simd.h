/* Covering triangles' pixels in a tile. Whether a block is covered, hidden or dissolved is a coin
 * toss to the branch predictor, and the noise is one long chain of dependent steps. So blocks go
 * through a queue, in short loops that count the ones they keep and never branch on them. */
#ifndef RFX_SCENE_RASTER_FRAGMENTS_SIMD_H
#define RFX_SCENE_RASTER_FRAGMENTS_SIMD_H

#include "scene/raster/surface_simd.h"

enum {
    BLOCKS_ACROSS = RFX_TILE_WIDTH / BLOCK_WIDTH,
    BAND_ROWS = 64 / BLOCKS_ACROSS, /* rows of blocks that one 64-bit mask covers */
    QUEUED_BLOCKS = 48,
    QUEUE_ROOM = QUEUED_BLOCKS + 64 + 1,
    QUEUED_SURFACES = 24,
};

typedef struct fragment_queue {
    const rfx_exposure *exposure;
    rfx_tile *tile;
    float remote_below; /* the 1 / w where the dissolve starts */
    int block_count, surface_count;
    fragments blocks[QUEUE_ROOM];
    bool shows[QUEUE_ROOM], remote[QUEUE_ROOM]; /* remote: the dissolve can reach it */
    surface surfaces[QUEUED_SURFACES];
} fragment_queue;

INLINE void start_queue(fragment_queue *queue, const rfx_exposure *exposure, rfx_tile *tile)
{
    const Mirage *mirage = &exposure->mirage;
    queue->exposure = exposure;
    queue->tile = tile;
    queue->remote_below =
        mirage->decay > 0 ? 1 / (mirage->start + RFX_UNTOUCHED_DEPTH / mirage->decay) : -INFINITY;
    queue->block_count = queue->surface_count = 0;
}

/* Lists the flagged blocks, and returns how many. */
INLINE int list_blocks(fragment_queue *queue, const bool *flags, fragments **list)
{
    int count = 0;
    for (int i = 0; i < queue->block_count; i++) {
        list[count] = &queue->blocks[i];
        count += flags[i];
    }
    return count;
}

/* Far triangles cover few of a block's pixels, so the noise is read for live ones packed together.
 */
static void dissolve(fragment_queue *queue)
{
    const Mirage mirage = queue->exposure->mirage;
    fragments *blocks[QUEUE_ROOM];
    const int count = list_blocks(queue, queue->remote, blocks);
    real packed[3][QUEUE_ROOM + 1], noise[QUEUE_ROOM + 1];
    Cell cells[QUEUE_ROOM];

    int pixels = 0;
    for (int i = 0; i < count; i++) {
        const unsigned live = v_bits(blocks[i]->live);
        for (int axis = 0; axis < 3; axis++)
            v_store(
                (float *)packed[axis] + pixels,
                (vword)v_pack(value_of(&blocks[i]->surface->point, axis, blocks[i]->shares), live));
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
        fragments *block = blocks[i];
        const unsigned live = v_bits(block->live);
        block->decay =
            decay_of(mirage, v_unpack(load_plane((float *)noise, pixels), live), block->depth);
        block->live &= survives(block->decay);
        queue->shows[block - queue->blocks] = v_any(block->live);
        pixels += __builtin_popcount(live);
    }
}

static void flush_blocks(fragment_queue *queue)
{
    /* Blocks are queued with 1 / w for their depth, and with their shares over w. */
    for (int i = 0; i < queue->block_count; i++) {
        fragments *block = &queue->blocks[i];
        block->depth = 1.0f / block->depth;
        block->shares[0] *= block->depth;
        block->shares[1] *= block->depth;
    }
    dissolve(queue);
    fragments *survivors[QUEUE_ROOM];
    const int count = list_blocks(queue, queue->shows, survivors);
    for (int i = 0; i < count; i++)
        put_in_tile(queue->exposure, survivors[i], queue->tile);
    queue->block_count = 0;
}

static void flush(fragment_queue *queue)
{
    flush_blocks(queue);
    queue->surface_count = 0;
}

/* A bit for each block of the band that begins at row `top`, set unless an edge shuts it out. */
INLINE uint64_t touched_blocks(const triangle_setup *setup, int top)
{
    const int first = setup->left / BLOCK_WIDTH, last = setup->right / BLOCK_WIDTH;
    const int rows = RFX_MIN((setup->bottom - top) / BLOCK_HEIGHT + 1, BAND_ROWS);
    uint64_t touched = 0;
    for (int column = first; column <= last; column += LANES) {
        const vint columns = v_lane_numbers() + column, x = columns * BLOCK_WIDTH - setup->left;
        vint best[3]; /* each edge's function, at the pixel that suits it most */
        for (int k = 0; k < 3; k++) {
            const edge_function edge = setup->edges[k];
            best[k] = x * edge.across + (edge.at + (top - setup->top) * edge.down +
                                         RFX_MAX(edge.across, 0) * (BLOCK_WIDTH - 1) +
                                         RFX_MAX(edge.down, 0) * (BLOCK_HEIGHT - 1));
        }
        for (int row = 0; row < BAND_ROWS; row++) {
            const uint64_t bits = v_bits((best[0] | best[1] | best[2] | (columns > last)) >= 0);
            touched |= (row < rows ? bits : 0) << (row * BLOCKS_ACROSS + column);
            for (int k = 0; k < 3; k++)
                best[k] += setup->edges[k].down * BLOCK_HEIGHT;
        }
    }
    return touched;
}

INLINE real plane_at(plane values, real x, real y)
{
    return values.at + y * values.down + x * values.across;
}

/* `depth_only` is a constant. Such blocks have nothing to wait for, and go straight into the tile.
 */
INLINE void queue_band(fragment_queue *queue, surface *face, int top, bool depth_only)
{
    const triangle_setup *setup = &face->setup;
    const vint number = (vint)v_splat(face->number);
    int count = queue->block_count;
    for (uint64_t touched = touched_blocks(setup, top); touched; touched &= touched - 1) {
        const int bit = __builtin_ctzll(touched);
        const int left = bit % BLOCKS_ACROSS * BLOCK_WIDTH,
                  upper = top + bit / BLOCKS_ACROSS * BLOCK_HEIGHT;
        const vint x = lanes_across() + (left - setup->left),
                   y = lanes_down() + (upper - setup->top);
        vint outside = {0};
        for (int k = 0; k < 3; k++)
            outside |= setup->edges[k].at + x * setup->edges[k].across + y * setup->edges[k].down;
        const real on_screen[2] = {plane_at(setup->shares[0], v_to_float(x), v_to_float(y)),
                                   plane_at(setup->shares[1], v_to_float(x), v_to_float(y))};
        if (depth_only) {
            float *depths = queue->tile->inverse_depth;
            const int at = block_at(left, upper);
            update_plane(depths, at, outside >= 0,
                         greater(value_of(&face->inverses, 1, on_screen), load_plane(depths, at)));
            continue;
        }

        fragments *block = &queue->blocks[count];
        const real inverse_depth = value_of(&face->inverses, 1, on_screen),
                   inverse_w = value_of(&face->inverses, 0, on_screen);
        const mask live =
            (outside >= 0) & is_nearer(queue->tile, block_at(left, upper), inverse_depth, number);
        block->live = live;
        block->inverse_depth = inverse_depth;
        block->depth = inverse_w;
        block->decay = R(0);
        for (int k = 0; k < 2; k++)
            block->shares[k] = on_screen[k] * setup->corners[k + 1]->inverse_w;
        block->surface = face;
        block->at = block_at(left, upper);
        queue->remote[count] = v_any(live & (inverse_w < queue->remote_below));
        queue->shows[count++] = v_any(live);
    }
    queue->block_count = count;
}

/* The tile's corner is at (tile_x, tile_y). Blocks land in the order that they are queued. */
static void queue_triangle(fragment_queue *queue, const rfx_draw *draw, const rfx_vertex *vertices,
                           const rfx_binned *triangle, int tile_x, int tile_y)
{
    surface *face = &queue->surfaces[queue->surface_count];
    if (!set_up(vertices, triangle, draw->two_sided, tile_x, tile_y, &face->setup))
        return;
    const rfx_vertex *a = face->setup.corners[0], *b = face->setup.corners[1],
                     *c = face->setup.corners[2];
    face->draw = draw;
    face->number = triangle->number;
    face->inverses = varying_of((rfx_quad){a->inverse_w, a->inverse_depth},
                                (rfx_quad){b->inverse_w, b->inverse_depth},
                                (rfx_quad){c->inverse_w, c->inverse_depth});
    face->point = varying_of(a->point, b->point, c->point);
    face->dressed = false;

    for (int top = face->setup.top & -BLOCK_HEIGHT; top <= face->setup.bottom;
         top += BAND_ROWS * BLOCK_HEIGHT) {
        if (draw->depth_only)
            queue_band(queue, face, top, true);
        else
            queue_band(queue, face, top, false);
        if (queue->block_count >= QUEUED_BLOCKS)
            flush_blocks(queue);
    }
    if (++queue->surface_count == QUEUED_SURFACES)
        flush(queue);
}

#endif
