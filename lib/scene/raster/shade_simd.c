/* Packs a tile's visible fragments by material, has them shaded, and stores them in its samples. */
#include "scene/raster/fragments_simd.h"
#include "scene/raster/surface_simd.h"

enum { REMEMBERED_GROUPS = 64 };

/* Only what the draw needs is set. */
typedef struct surface_attributes {
    const rfx_surface *surface;
    const rfx_draw_call *draw;
    interpolator triangle;
    varying normal, uvs, color;
    Tangents tangents;
} surface_attributes;

typedef struct shade_state {
    const rfx_raster_frame *frame;
    rfx_tile *tile;
    surface_attributes current;
    int block_count;
    const rfx_fragment_block *blocks[FRAGMENTS];
    fragment_batch batch;
} shade_state;

INLINE Vec broadcast(rfx_vec4 v)
{
    return vec(R(v[0]), R(v[1]), R(v[2]));
}

static Tangents surface_tangents(const surface_attributes *of)
{
    const UvMapping mapping = of->draw->material->maps[RFX_MAP_NORMAL].mapping;
    const int s = mapping.uses_second_set ? 2 : 0;
    const rfx_vec4 *edges = of->triangle.point.deltas, *uvs = of->uvs.deltas;
    return tangents_of(mapping, broadcast(edges[0]),
                       broadcast((rfx_vec4){uvs[0][s], uvs[0][s + 1]}), broadcast(edges[1]),
                       broadcast((rfx_vec4){uvs[1][s], uvs[1][s + 1]}));
}

INLINE void start_surface(const rfx_raster_frame *frame, const rfx_surface *surface,
                          surface_attributes *out)
{
    const rfx_draw_call *draw = &frame->draws[surface->draw];
    out->surface = surface;
    out->draw = draw;
    out->triangle = make_interpolator(frame, surface);
    if (draw->uses_normal && draw->mesh->flat) {
        const rfx_vec4 a = out->triangle.point.deltas[1], b = out->triangle.point.deltas[0];
        out->normal = (varying){.first = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                                          a[0] * b[1] - a[1] * b[0]}};
    } else if (draw->uses_normal) {
        const varying normal = mesh_varying(frame, surface, MESH_NORMAL);
        const float side = surface->back_facing ? -1 : 1;
        out->normal =
            (varying){normal.first * side, {normal.deltas[0] * side, normal.deltas[1] * side}};
    }
    if (draw->uv_sets)
        out->uvs = mesh_varying(frame, surface, MESH_UVS);
    if (draw->has_color)
        out->color = mesh_varying(frame, surface, MESH_COLOR);
    if (draw->maps >> RFX_MAP_NORMAL & 1)
        out->tangents = surface_tangents(out);
}

INLINE void pack_varying(fragment_values *to, int components, int first, unsigned lanes,
                         const varying *values, barycentrics at)
{
    for (int i = 0; i < components; i++)
        pack(to[i] + first, lanes, interpolate(values, i, at));
}

INLINE void pack_uv(fragment_values to[6], int first, unsigned lanes, Uv uv)
{
    const real values[] = {uv.s, uv.t, uv.s_by_x, uv.t_by_x, uv.s_by_y, uv.t_by_y};
    for (int i = 0; i < 6; i++)
        pack(to[i] + first, lanes, values[i]);
}

/* A fragment is shaded at the centroid of its samples, which lies inside its triangle. Throughout,
 * `samples` is a compile-time constant. */
INLINE void pack_block(shade_state *state, int samples, const rfx_fragment_block *block)
{
    const surface_attributes *current = &state->current;
    const rfx_draw_call *draw = current->draw;
    fragment_batch *batch = &state->batch;
    const int first = batch->count;
    const unsigned lanes = samples > 1 ? lanes_with_any(block->samples) : (unsigned)block->samples;
    position centroid = block_position(current->surface, block->block);
    real per_sample = R(1);
    if (samples > 1) {
        Vec sum = grey(R(0));
        for (int s = 0; s < samples; s++) {
            const unsigned in = lanes_of_sample(block->samples, s);
            sum = vec(v_choose_bits(in, sum.x + sample_x(samples, s), sum.x),
                      v_choose_bits(in, sum.y + sample_y(samples, s), sum.y),
                      v_choose_bits(in, sum.z + 1.0f, sum.z));
        }
        per_sample = 1.0f / sum.z;
        centroid = (position){centroid.x + sum.x * per_sample, centroid.y + sum.y * per_sample};
    }
    const barycentrics at = barycentrics_at(&current->triangle, centroid);

    real glow = R(0);
    if (block->glow != RFX_NO_INDEX) {
        const float *glows = state->tile->glows.items + block->glow;
        for (int s = 0; s < samples; s++)
            glow = v_choose_bits(lanes_of_sample(block->samples, s),
                                 glow + load_real(glows + s * LANES), glow);
        glow = v_pack(glow * per_sample, lanes);
        batch->glows = true;
    }
    store_real(batch->glow + first, glow);
    if (draw->uses_normal || state->frame->pass->kind == RFX_PASS_LIT)
        pack_varying(batch->point, 3, first, lanes, &current->triangle.point, at);
    if (draw->uses_normal)
        pack_varying(batch->normal, 3, first, lanes, &current->normal, at);
    if (draw->has_color)
        pack_varying(batch->color, 4, first, lanes, &current->color, at);
    if (draw->material->gradients)
        store_vec(batch->gradient_origin, first, broadcast(draw->gradient_origin));
    for (int set = 0; set < 2; set++)
        if (draw->uv_sets >> set & 1)
            pack_uv(batch->uvs[set], first, lanes,
                    interpolate_uv(&current->triangle, &current->uvs, set, at));
    if (draw->maps >> RFX_MAP_NORMAL & 1) {
        store_vec(batch->tangents, first, current->tangents.along_u);
        store_vec(batch->tangents + 3, first, current->tangents.along_v);
        store_real(batch->side + first, R(current->surface->back_facing ? -1 : 1));
    }
    batch->count = first + __builtin_popcount(lanes);
    state->blocks[state->block_count++] = block;
}

INLINE void store_opaque(shade_state *state, int samples, const rfx_fragment_block *block,
                         int first, unsigned lanes, bool is_split)
{
    rfx_tile *tile = state->tile;
    const fragment_batch *batch = &state->batch;
    const rfx_sample_bits bits = block->samples;
    const uint32_t at = block->block;
    for (int c = 0; c < 3; c++)
        set_samples(tile, at, samples, bits, is_split, c,
                    v_unpack(load_real(batch->color[c] + first), lanes));
    if (state->frame->pass->look.occlusion > 0)
        set_samples(tile, at, samples, bits, is_split, RFX_CHANNEL_OCCLUDABLE,
                    v_unpack(load_real(batch->occludable + first), lanes));
    if (!state->frame->pass->has_sky)
        set_samples(tile, at, samples, bits, is_split, RFX_CHANNEL_A, R(1));
}

/* For a block that has been shaded before. */
INLINE void split_if_needed(rfx_tile *tile, int samples, const rfx_fragment_block *block)
{
    const uint32_t at = block->block;
    if (tile->is_split[at] || !splits_a_pixel(block->samples, samples))
        return;
    tile->is_split[at] = true;
    for (int s = 1; s < samples; s++)
        memcpy(channel_at(tile, at, samples, s, 0), channel_at(tile, at, samples, 0, 0),
               RFX_CHANNELS * sizeof(real));
}

INLINE void blend_translucent(shade_state *state, int samples, const rfx_fragment_block *block,
                              int first, unsigned lanes)
{
    rfx_tile *tile = state->tile;
    const fragment_batch *batch = &state->batch;
    const uint32_t at = block->block;
    split_if_needed(tile, samples, block);
    real own[RFX_CHANNELS], through[RFX_CHANNELS];
    for (int c = 0; c < 3; c++) {
        own[c] = v_unpack(load_real(batch->color[c] + first), lanes);
        through[c] = v_unpack(load_real(batch->through[c] + first), lanes);
    }
    through[RFX_CHANNEL_A] = through[RFX_CHANNEL_OCCLUDABLE] =
        transparency_of(vec(through[0], through[1], through[2]));
    own[RFX_CHANNEL_A] = 1.0f - through[RFX_CHANNEL_A];
    own[RFX_CHANNEL_OCCLUDABLE] = R(0);
    const rfx_render_pass *pass = state->frame->pass;
    for (int s = 0; s < (tile->is_split[at] ? samples : 1); s++) {
        for (int c = 0; c < RFX_CHANNELS; c++) {
            float *behind = channel_at(tile, at, samples, s, c);
            if (is_channel_used(pass, c))
                v_store_bits(behind, lanes_of_sample(block->samples, s),
                             own[c] + through[c] * load_real(behind));
        }
    }
}

INLINE void flush_batch_of(shade_state *state, int samples)
{
    rfx_tile *tile = state->tile;
    const bool translucent = state->batch.draw->translucent, holds_pixels = tile->holds_pixels;
    rfx_fragments_shade(state->frame, &state->batch, holds_pixels);
    for (int i = 0, first = 0; i < state->block_count; i++) {
        const rfx_fragment_block *block = state->blocks[i];
        const unsigned lanes = lanes_with_any(block->samples);
        if (translucent)
            blend_translucent(state, samples, block, first, lanes);
        else if (samples == 1 && holds_pixels)
            v_store_bits(channel_at(tile, block->block, 1, 0, 0), lanes,
                         v_unpack(load_real(state->batch.color[0] + first), lanes));
        else if (samples > 1 && tile->is_split[block->block])
            store_opaque(state, samples, block, first, lanes, true);
        else
            store_opaque(state, samples, block, first, lanes, false);
        first += __builtin_popcount(lanes);
    }
}

static void flush_batch(shade_state *state)
{
    if (state->block_count && state->frame->samples > 1)
        flush_batch_of(state, RFX_MAX_SAMPLES);
    else if (state->block_count)
        flush_batch_of(state, 1);
    state->block_count = state->batch.count = 0;
    state->batch.glows = false;
}

INLINE void shade_group_of(shade_state *state, int samples, uint32_t first)
{
    const rfx_tile *tile = state->tile;
    for (uint32_t i = first; i != RFX_NO_INDEX; i = tile->blocks.items[i].link) {
        const rfx_fragment_block *block = &tile->blocks.items[i];
        const rfx_surface *surface = &tile->surfaces.items[block->surface];
        if (surface != state->current.surface)
            start_surface(state->frame, surface, &state->current);
        pack_block(state, samples, block);
        if (state->batch.count > FRAGMENTS - LANES)
            flush_batch(state);
    }
}

static void shade_group(const rfx_raster_frame *frame, rfx_tile *tile, rfx_shading_group group)
{
    /* The state is large, and needs no clearing. */
    shade_state state;
    state.frame = frame;
    state.tile = tile;
    state.current.surface = NULL;
    state.block_count = state.batch.count = 0;
    state.batch.glows = false;
    state.batch.draw = group.draw;
    if (frame->samples > 1)
        shade_group_of(&state, RFX_MAX_SAMPLES, group.first);
    else
        shade_group_of(&state, 1, group.first);
    flush_batch(&state);
}

static bool shaded_alike(const rfx_draw_call *a, const rfx_draw_call *b)
{
    return a->material == b->material && a->has_color == b->has_color &&
           a->brightness == b->brightness && a->mesh->is_shaft == b->mesh->is_shaft;
}

static const rfx_draw_call *draw_of(const rfx_raster_frame *frame, const rfx_tile *tile,
                                    const rfx_fragment_block *block)
{
    return &frame->draws[tile->surfaces.items[block->surface].draw];
}

/* Going backwards, each fragment block keeps only the samples that no later one has taken. */
bool rfx_tile_shade_opaque(const rfx_raster_frame *frame, rfx_tile *tile)
{
    uint32_t remembered[REMEMBERED_GROUPS] = {0}; /* by a hash of the material */
    tile->groups.count = 0;
    for (uint32_t i = (uint32_t)tile->blocks.count; i-- > 0;) {
        rfx_fragment_block *block = &tile->blocks.items[i];
        block->samples &= ~tile->covered[block->block];
        if (!block->samples)
            continue;
        tile->covered[block->block] |= block->samples;
        if (frame->continues)
            split_if_needed(tile, frame->samples, block);
        tile->is_split[block->block] |= splits_a_pixel(block->samples, frame->samples);

        const rfx_draw_call *draw = draw_of(frame, tile, block);
        uint32_t *index =
            &remembered[(uintptr_t)draw->material / sizeof *draw->material % REMEMBERED_GROUPS];
        if (*index >= tile->groups.count || !shaded_alike(tile->groups.items[*index].draw, draw)) {
            *index = (uint32_t)tile->groups.count;
            if (!RFX_APPEND(tile->groups, (rfx_shading_group){draw, RFX_NO_INDEX}))
                return false;
        }
        block->link = tile->groups.items[*index].first;
        tile->groups.items[*index].first = i;
    }
    RFX_EACH (group, tile->groups.items, tile->groups.count)
        shade_group(frame, tile, *group);
    return true;
}

void rfx_tile_shade_translucent(const rfx_raster_frame *frame, rfx_tile *tile)
{
    rfx_fragment_block *blocks = tile->blocks.items;
    for (uint32_t first = 0, i = 0; i < tile->blocks.count; i++) {
        const rfx_draw_call *draw = draw_of(frame, tile, &blocks[i]);
        const bool continues =
            i + 1 < tile->blocks.count && shaded_alike(draw, draw_of(frame, tile, &blocks[i + 1]));
        blocks[i].link = continues ? i + 1 : RFX_NO_INDEX;
        if (!continues) {
            shade_group(frame, tile, (rfx_shading_group){draw, first});
            first = i + 1;
        }
    }
}
