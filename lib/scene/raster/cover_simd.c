/* Finds the samples that triangles cover in a tile, and tests their depths. */
#include "scene/raster/dissolve_simd.h"
#include "scene/raster/setup_simd.h"

enum { QUEUED_BLOCKS = 64, QUEUE_ROOM = QUEUED_BLOCKS + LANES };

typedef enum cover_mode {
    COVER_DEPTHS,      /* writes depths only */
    COVER_OPAQUE,      /* also lists fragment blocks */
    COVER_TRANSLUCENT, /* only lists them */
    COVER_QUEUED,      /* for one triangle: any of those, once its holes and its mask are known */
} cover_mode;

/* A block that passed the depth test, and waits to learn where its holes are. */
typedef struct queued_block {
    rfx_sample_bits samples;
    uint32_t surface, block;
    unsigned dissolving; /* its lanes in the dissolve batch */
} queued_block;

typedef struct cover_state {
    const rfx_raster_frame *frame;
    rfx_tile *tile;
    cover_mode mode;
    bool out_of_memory;
    int queued;
    queued_block queue[QUEUE_ROOM];
    dissolve_batch dissolve;
} cover_state;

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

/* What a surface with holes or a mask needs, before its depths may be written. */
typedef struct cutout {
    const rfx_draw_call *draw;
    interpolator triangle;
    dissolve_planes dissolve;
    float dissolving_inverse_w;
    varying uvs, color; /* only if it is masked */
} cutout;

INLINE void start_cutout(const rfx_raster_frame *frame, const rfx_surface *surface, cutout *cut)
{
    const rfx_draw_call *draw = cut->draw = &frame->draws[surface->draw];
    cut->triangle = make_interpolator(frame, surface);
    cut->dissolve = make_dissolve_planes(&cut->triangle);
    cut->dissolving_inverse_w = surface->may_dissolve ? dissolving_inverse_w(frame) : -INFINITY;
    if (!draw->masked)
        return;
    cut->uvs = mesh_varying(frame, surface, MESH_UVS);
    cut->color = draw->has_color ? mesh_varying(frame, surface, MESH_COLOR)
                                 : (varying){.first = draw->material->color};
}

static rfx_sample_bits apply_mask(const cutout *cut, int samples, const position *centre,
                                  rfx_sample_bits bits)
{
    const rfx_texture_map *map = &cut->draw->material->maps[RFX_MAP_COLOR];
    rfx_sample_bits kept = 0;
    for (int s = 0; s < samples; s++) {
        const barycentrics at =
            barycentrics_at(&cut->triangle, (position){centre->x + sample_x(samples, s),
                                                       centre->y + sample_y(samples, s)});
        real alpha = interpolate(&cut->color, 3, at);
        if (map->texture && lanes_of_sample(bits, s))
            alpha *= read_map(map->texture, map->texture->sampling, map->mapping,
                              interpolate_uv(&cut->triangle, &cut->uvs,
                                             map->mapping.uses_second_set != 0, at))
                         .channels[3];
        kept |= bits_of_sample(v_bits(alpha >= cut->draw->material->cutoff), s);
    }
    return bits & kept;
}

INLINE void commit_blocks(cover_state *state, int samples, const queued_block *blocks, int count)
{
    rfx_tile *tile = state->tile;
    find_holes(state->frame, &state->dissolve, samples);
    int first = 0;
    RFX_EACH (queued, blocks, count) {
        const rfx_surface *surface = &tile->surfaces.items[queued->surface];
        real depths[RFX_MAX_SAMPLES];
        unsigned glowing = 0;
        sample_depths(surface, block_position(surface, queued->block), samples, depths);
        const uint32_t glow = (uint32_t)tile->glows.count;
        for (int s = 0; s < samples; s++) {
            const real glows = v_choose_bits(
                queued->dissolving,
                v_unpack(load_real(state->dissolve.glows[s] + first), queued->dissolving), R(0));
            const unsigned lanes = lanes_of_sample(queued->samples, s);
            depths[s] = v_choose_bits(lanes & ~v_bits((vint)glows), depths[s], R(-1));
            glowing |= lanes & v_greater_bits(glows, R(0));
            store_real(tile->glows.items + glow + s * LANES, glows);
        }
        tile->glows.count += (size_t)((glowing != 0) * samples * LANES);
        commit_block(tile, state->mode, samples, queued->surface, queued->block, depths,
                     glowing ? glow : RFX_NO_INDEX);
        first += __builtin_popcount(queued->dissolving);
    }
    state->dissolve.count = 0;
}

INLINE void commit_queue_of(cover_state *state, int samples)
{
    cutout cut;
    for (int i = 0, first = 0; i < state->queued; i++) {
        queued_block *queued = &state->queue[i];
        const rfx_surface *surface = &state->tile->surfaces.items[queued->surface];
        if (i == 0 || queued->surface != queued[-1].surface)
            start_cutout(state->frame, surface, &cut);
        const position at = block_position(surface, queued->block);
        if (cut.draw->masked)
            queued->samples = apply_mask(&cut, samples, &(position){at.x, at.y}, queued->samples);
        queued->dissolving =
            add_to_dissolve(&state->dissolve, samples, &cut.dissolve, at,
                            lanes_with_any(queued->samples), cut.dissolving_inverse_w);
        if (i + 1 == state->queued || state->dissolve.count >= DISSOLVE_PIXELS) {
            commit_blocks(state, samples, state->queue + first, i + 1 - first);
            first = i + 1;
        }
    }
}

static void commit_queue(cover_state *state)
{
    if (state->queued && !RFX_RESERVE(state->tile->glows, QUEUE_ROOM * RFX_MAX_SAMPLES * LANES))
        state->out_of_memory = true;
    else if (state->frame->samples > 1)
        commit_queue_of(state, RFX_MAX_SAMPLES);
    else
        commit_queue_of(state, 1);
    state->queued = 0;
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

/* Visits the blocks that triangle `lane` may touch. */
INLINE void cover_triangle(cover_state *state, cover_mode mode, int samples,
                           const triangle_edges *edges, int lane, uint32_t index)
{
    rfx_tile *tile = state->tile;
    const rfx_surface surface = tile->surfaces.items[index];
    const int right = edges->right[lane], bottom = edges->bottom[lane];
    for (int top = surface.top & -BLOCK_HEIGHT; top <= bottom; top += BLOCK_HEIGHT * BLOCK_HEIGHT) {
        for (int left = surface.left & -BLOCK_WIDTH; left <= right;
             left += BLOCK_WIDTH * BLOCK_WIDTH) {
            /* Here each lane is a block. */
            const vint lefts = lane_x() * BLOCK_WIDTH + left, tops = lane_y() * BLOCK_HEIGHT + top;
            vint missed = (right - lefts) | (bottom - tops);
            for (int k = 0; k < 3; k++)
                missed |= edges->best[k][lane] + (lefts - surface.left) * edges->dx[k][lane] +
                          (tops - surface.top) * edges->dy[k][lane];
            const uint32_t first = block_at(left, top);
            int queued = state->queued;
            for (unsigned touched = ~v_bits(missed) & ALL_LANES; touched; touched &= touched - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctz(touched);
                const uint32_t block =
                    first + bit / BLOCK_WIDTH * BLOCKS_ACROSS + bit % BLOCK_WIDTH;
                const vint x = lane_x() + (block_x(block) - surface.left),
                           y = lane_y() + (block_y(block) - surface.top);
                const position at = {v_to_float(x), v_to_float(y)};
                real depths[RFX_MAX_SAMPLES];
                sample_depths(&surface, at, samples, depths);
                vint steps[3];
                for (int k = 0; k < 3; k++)
                    steps[k] = x * edges->dx[k][lane] + y * edges->dy[k][lane];
                for (int s = 0; s < samples; s++) {
                    const vint outside = (steps[0] + edges->starts[0][s][lane]) |
                                         (steps[1] + edges->starts[1][s][lane]) |
                                         (steps[2] + edges->starts[2][s][lane]);
                    /* Making a depth negative fails every test. */
                    depths[s] = (real)((vint)depths[s] | (outside & INT32_MIN));
                }
                if (mode != COVER_QUEUED) {
                    commit_block(tile, mode, samples, index, block, depths, RFX_NO_INDEX);
                    continue;
                }
                const rfx_sample_bits bits = candidates(tile, block, samples, depths);
                state->queue[queued] = (queued_block){bits, index, block, 0};
                queued += bits != 0;
            }
            state->queued = queued;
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
        const rfx_surface *surface = &tile->surfaces.items[index];
        const rfx_draw_call *draw = &frame->draws[surface->draw];
        if (surface->back_facing && !draw->two_sided)
            continue;
        if (draw->translucent && mode != COVER_TRANSLUCENT) {
            state->out_of_memory |= !defer_translucent(frame, tile, batch, &triangles[lane]);
        } else if (surface->may_dissolve || draw->masked) {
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
    state->queued = state->dissolve.count = 0;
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
        for (size_t i = 0; i < bin->count; i += LANES)
            if (!cover_triangles(&state, batch, bin->items + i, sizeof *bin->items,
                                 (int)RFX_MIN(bin->count - i, LANES)))
                return false;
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
