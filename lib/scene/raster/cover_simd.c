/* Finds the samples that triangles cover in a tile, and tests their depths. */
#include "scene/raster/cutout_simd.h"
#include "scene/raster/setup_simd.h"

typedef struct cover_state {
    const rfx_raster_frame *frame;
    rfx_tile *tile;
    cover_mode mode;
    bool out_of_memory;
    cutout_queue queue;
} cover_state;

static void commit_queue(cover_state *state)
{
    if (state->queue.count &&
        !RFX_RESERVE(state->tile->glows, QUEUE_ROOM * RFX_MAX_SAMPLES * LANES))
        state->out_of_memory = true;
    else if (state->frame->samples > 1)
        commit_cutouts(state->frame, state->tile, state->mode, &state->queue, RFX_MAX_SAMPLES);
    else
        commit_cutouts(state->frame, state->tile, state->mode, &state->queue, 1);
    state->queue.count = 0;
}

static void use_mirage_of(cover_state *state, const rfx_draw_call *draw)
{
    cutout_queue *queue = &state->queue;
    const rfx_draw_call *own = draw->has_own_mirage ? draw : NULL;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal bits only cost time
    if (own && queue->own && memcmp(&own->mirage, &queue->own->mirage, sizeof own->mirage) == 0)
        return;
    commit_queue(state);
    queue->own = own;
    queue->mirage = mirage_for(state->frame->pass->mirage, draw->mirage);
}

/* A square of up to LANES blocks, one in each lane. Positions are from the triangle's corner. */
typedef struct block_square {
    vint edges[3]; /* what their corners add to the edge functions */
    real x, y;
    unsigned touched;
} block_square;

INLINE void find_touched(const triangle_edges *edges, int lane, int left, int top,
                         block_square *out)
{
    const vint lefts = lane_x() * BLOCK_WIDTH + left, tops = lane_y() * BLOCK_HEIGHT + top;
    const vint x = lefts - edges->left[lane], y = tops - edges->top[lane];
    vint missed = (edges->right[lane] - lefts) | (edges->bottom[lane] - tops);
    for (int k = 0; k < 3; k++) {
        out->edges[k] = x * edges->dx[k][lane] + y * edges->dy[k][lane];
        missed |= out->edges[k] + edges->best[k][lane];
    }
    out->x = v_to_float(x);
    out->y = v_to_float(y);
    out->touched = ~v_bits(missed) & ALL_LANES;
}

/* Visits the blocks that triangle `lane` may touch. */
INLINE void cover_triangle(cover_state *state, cover_mode mode, int samples,
                           const triangle_edges *edges, int lane, uint32_t index)
{
    rfx_tile *tile = state->tile;
    const rfx_surface surface = tile->surfaces.items[index];
    vint in_block[3][RFX_MAX_SAMPLES];
    for (int k = 0; k < 3; k++)
        for (int s = 0; s < samples; s++)
            in_block[k][s] = lane_x() * edges->dx[k][lane] + lane_y() * edges->dy[k][lane] +
                             edges->starts[k][s][lane];
    const int right = edges->right[lane], bottom = edges->bottom[lane];
    for (int top = surface.top & -BLOCK_HEIGHT; top <= bottom; top += BLOCK_HEIGHT * BLOCK_HEIGHT) {
        for (int left = surface.left & -BLOCK_WIDTH; left <= right;
             left += BLOCK_WIDTH * BLOCK_WIDTH) {
            block_square square;
            find_touched(edges, lane, left, top, &square);
            const uint32_t first = block_at(left, top);
            int queued = state->queue.count;
            for (unsigned touched = square.touched; touched; touched &= touched - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctz(touched);
                const uint32_t block =
                    first + bit / BLOCK_WIDTH * BLOCKS_ACROSS + bit % BLOCK_WIDTH;
                real depths[RFX_MAX_SAMPLES];
                sample_depths(&surface,
                              (position){v_to_float(lane_x()) + square.x[bit],
                                         v_to_float(lane_y()) + square.y[bit]},
                              samples, depths);
                for (int s = 0; s < samples; s++) {
                    const vint outside = (in_block[0][s] + square.edges[0][bit]) |
                                         (in_block[1][s] + square.edges[1][bit]) |
                                         (in_block[2][s] + square.edges[2][bit]);
                    /* Making a depth negative fails every test. */
                    depths[s] = (real)((vint)depths[s] | (outside & INT32_MIN));
                }
                if (mode != COVER_QUEUED) {
                    commit_block(tile, mode, samples, index, block, depths, RFX_NO_INDEX);
                    continue;
                }
                const rfx_sample_bits bits = candidates(tile, block, samples, depths);
                state->queue.blocks[queued] = (queued_block){bits, index, block, RFX_NO_INDEX};
                queued += bits != 0;
            }
            state->queue.count = queued;
            if (mode == COVER_QUEUED && queued >= QUEUED_BLOCKS)
                commit_queue(state);
        }
    }
}

static bool defer_translucent(const rfx_raster_frame *frame, rfx_tile *tile, uint32_t batch,
                              const rfx_bin_entry *triangle)
{
    rfx_translucent_triangle translucent = {.batch = batch, .triangle = *triangle};
    for (int k = 0; k < 3; k++) {
        const rfx_raster_vertex *corner =
            &frame->batches[batch].vertices.items[triangle->corners[k]];
        translucent.depth +=
            frame->lens.ortho_depth > 0 ? -corner->nearness : 1 / corner->inverse_w;
    }
    return RFX_APPEND(tile->translucent, translucent);
}

INLINE bool cover_triangles_of(cover_state *state, int samples, uint32_t batch,
                               const rfx_bin_entry *triangles, uint32_t stride, int count)
{
    const rfx_raster_frame *frame = state->frame;
    rfx_tile *tile = state->tile;
    const cover_mode mode = state->mode;
    if (!RFX_RESERVE(tile->surfaces, LANES) ||
        !RFX_RESERVE(tile->blocks, LANES * TILE_BLOCKS + QUEUE_ROOM + 1))
        return false;
    const uint32_t first = (uint32_t)tile->surfaces.count;
    triangle_edges edges;
    unsigned remaining = setup_triangles(frame, tile, samples, batch, triangles, stride, count,
                                         &edges, tile->surfaces.items + first);
    tile->surfaces.count += (size_t)count;
    for (; remaining; remaining &= remaining - 1) {
        const int lane = __builtin_ctz(remaining);
        const uint32_t index = first + (uint32_t)lane;
        rfx_surface *surface = &tile->surfaces.items[index];
        const rfx_draw_call *draw = &frame->draws[surface->draw];
        if (surface->back_facing && !draw->two_sided)
            continue;
        if (draw->has_own_mirage)
            surface->may_dissolve = draw->mirage.least > 0 ||
                                    (surface->may_dissolve && draw->mirage.ignores_depth == 0);
        if (draw->translucent && mode != COVER_TRANSLUCENT) {
            state->out_of_memory |= !defer_translucent(frame, tile, batch, &triangles[lane]);
        } else if (surface->may_dissolve || draw->masked) {
            if (draw->has_own_mirage || state->queue.own)
                use_mirage_of(state, draw);
            cover_triangle(state, COVER_QUEUED, samples, &edges, lane, index);
        } else if (mode == COVER_OPAQUE) {
            cover_triangle(state, COVER_OPAQUE, samples, &edges, lane, index);
        } else if (samples == 1 && mode == COVER_DEPTHS) {
            cover_triangle(state, COVER_DEPTHS, 1, &edges, lane, index);
        } else {
            /* Translucent triangles must keep their order. */
            commit_queue(state);
            cover_triangle(state, COVER_TRANSLUCENT, samples, &edges, lane, index);
        }
    }
    return !state->out_of_memory;
}

static bool cover_triangles(cover_state *state, uint32_t batch, const rfx_bin_entry *triangles,
                            uint32_t stride, int count)
{
    return state->frame->samples > 1
               ? cover_triangles_of(state, RFX_MAX_SAMPLES, batch, triangles, stride, count)
               : cover_triangles_of(state, 1, batch, triangles, stride, count);
}

/* The state is large, and needs no clearing. */
static void start_cover(cover_state *state, const rfx_raster_frame *frame, rfx_tile *tile,
                        cover_mode mode)
{
    state->frame = frame;
    state->tile = tile;
    state->mode = mode;
    state->out_of_memory = false;
    state->queue.count = 0;
    state->queue.own = NULL;
    state->queue.mirage = frame->pass->mirage;
    tile->surfaces.count = tile->blocks.count = tile->glows.count = 0;
}

bool rfx_tile_cover_opaque(const rfx_raster_frame *frame, int index, rfx_tile *tile)
{
    cover_state state;
    start_cover(&state, frame, tile,
                frame->pass->kind == RFX_PASS_SHADOW ? COVER_DEPTHS : COVER_OPAQUE);
    tile->translucent.count = 0;
    memset(tile->newest, 0xff, sizeof tile->newest);
    for (uint32_t batch = 0; batch < (uint32_t)frame->batch_count; batch++) {
        const rfx_bin *bin = &frame->batches[batch].bins[index];
        for (size_t i = 0; i < bin->count; i += LANES) {
            /* A bin points all over the vertices, so fetch the next triangles' meanwhile. */
            for (size_t next = i + LANES; next < RFX_MIN(i + 2 * LANES, bin->count); next++)
                for (int k = 0; k < 3; k++)
                    __builtin_prefetch(
                        &frame->batches[batch].vertices.items[bin->items[next].corners[k]]);
            if (!cover_triangles(&state, batch, bin->items + i, sizeof *bin->items,
                                 (int)RFX_MIN(bin->count - i, LANES)))
                return false;
        }
    }
    commit_queue(&state);
    return !state.out_of_memory;
}

bool rfx_tile_cover_translucent(const rfx_raster_frame *frame, size_t first, size_t count,
                                rfx_tile *tile)
{
    cover_state state;
    start_cover(&state, frame, tile, COVER_TRANSLUCENT);
    const rfx_translucent_triangle *next = tile->translucent.items + first, *end = next + count;
    while (next < end) {
        int run = 1;
        while (run < LANES && next + run < end && next[run].batch == next->batch)
            run++;
        if (!cover_triangles(&state, next->batch, &next->triangle, sizeof *next, run))
            return false;
        next += run;
    }
    commit_queue(&state);
    return !state.out_of_memory;
}
