/* Sets up triangles for one tile, one in each lane: bounds, edge functions and planes. */
#ifndef RFX_SCENE_RASTER_SETUP_SIMD_H
#define RFX_SCENE_RASTER_SETUP_SIMD_H

#include "scene/raster/bounds_simd.h"
#include "scene/raster/dissolve_simd.h"

/* A sample is inside an edge where start + x * dx + y * dy >= 0. x and y count from (left, top),
 * and not from a block, so that every SIMD width rounds alike. */
typedef struct triangle_edges {
    vint left, right, top, bottom; /* in the tile, inclusive */
    vint dx[3], dy[3], starts[3][RFX_MAX_SAMPLES];
    vint best[3]; /* the largest start in the block at (left, top) */
} triangle_edges;

/* A number too wide for a lane: high * 256 + low. Past 2^30 either way, `high` stops there. */
typedef struct wide_int {
    vint high, low;
    real rounded;
} wide_int;

/* a * b + c * d + small, for differences between positions inside the guard band. */
INLINE wide_int sum_of_products(vint a, vint b, vint c, vint d, vint small)
{
    const int limit = 1 << 30;
    const vint b_high = (b + 128) >> 8, d_high = (d + 128) >> 8;
    const vint rest = a * (b - b_high * 256) + c * (d - d_high * 256) + small;
    const vint high =
        (vint)((vword)a * (vword)b_high + (vword)c * (vword)d_high + (vword)(rest >> 8));
    const real estimate = v_to_float(a) * v_to_float(b) + v_to_float(c) * v_to_float(d);
    const mask fits = absolute(estimate) < 256.0f * (float)limit;
    const vword stopped =
        v_select(estimate < 0, v_splat((uint32_t)-limit), v_splat((uint32_t)limit));
    return (wide_int){(vint)v_select(fits, (vword)high, stopped), rest & 255,
                      choose(fits, v_to_float(high) * 256.0f + v_to_float(rest & 255), estimate)};
}

typedef struct corner_lanes {
    vword index;
    vint x, y;
    real inverse_w, nearness;
} corner_lanes;

INLINE corner_lanes load_corners(const rfx_raster_vertex *vertices, real indices)
{
    real fields[4];
    v_load_records(vertices, (vword)indices * (uint32_t)sizeof *vertices, fields);
    return (corner_lanes){(vword)indices, (vint)fields[0], (vint)fields[1], fields[2], fields[3]};
}

INLINE corner_lanes choose_corners(mask where, corner_lanes a, corner_lanes b)
{
    return (corner_lanes){
        v_select(where, a.index, b.index), (vint)v_select(where, (vword)a.x, (vword)b.x),
        (vint)v_select(where, (vword)a.y, (vword)b.y), choose(where, a.inverse_w, b.inverse_w),
        choose(where, a.nearness, b.nearness)};
}

/* Returns the edge function's exact value at the first pixel's centre. */
INLINE real setup_edge(const rfx_tile *tile, int samples, corner_lanes from, corner_lanes to, int k,
                       triangle_edges *edges)
{
    const vint dx = from.y - to.y, dy = to.x - from.x;
    const vint x = (edges->left + tile->x) * RFX_SUBPIXELS + RFX_SUBPIXELS / 2;
    const vint y = (edges->top + tile->y) * RFX_SUBPIXELS + RFX_SUBPIXELS / 2;
    /* The top-left fill rule, so neighbouring triangles share no sample and miss none. Pixels step
     * by multiples of RFX_SUBPIXELS, so dropping the low bits changes no sign. */
    const vint bias = ~((dx > 0) | ((dx == 0) & (dy > 0)));
    const wide_int value = sum_of_products(dx, x - from.x, dy, y - from.y, bias);
    vint best = {0};
    for (int s = 0; s < samples; s++) {
        const vint eighths = (value.low >> 5) + dx * RFX_SAMPLE_X(s) + dy * RFX_SAMPLE_Y(s);
        edges->starts[k][s] = samples > 1 ? value.high + (eighths >> 3) : value.high;
        best = s ? v_max_int(best, edges->starts[k][s]) : edges->starts[k][s];
    }
    edges->dx[k] = dx;
    edges->dy[k] = dy;
    edges->best[k] = best + v_max_int(dx, (vint){0}) * (BLOCK_WIDTH - 1) +
                     v_max_int(dy, (vint){0}) * (BLOCK_HEIGHT - 1);
    return value.rounded - v_to_float(bias);
}

/* Sets up `count` triangles that lie `stride` bytes apart, and writes LANES surfaces. Returns a bit
 * for each that has an area. */
INLINE unsigned setup_triangles(const rfx_raster_frame *frame, const rfx_tile *tile, int samples,
                                uint32_t batch, const rfx_bin_entry *triangles, uint32_t stride,
                                int count, triangle_edges *edges, rfx_surface *surfaces)
{
    const vword offsets = (vword)v_min_int(v_lane_numbers(), (vint){0} + (count - 1)) * stride;
    real entries[4];
    v_load_records(triangles, offsets, entries);
    const vword draws = v_gather(&triangles->draw, offsets / (uint32_t)sizeof(uint32_t));
    const rfx_raster_vertex *vertices = frame->batches[batch].vertices.items;
    const corner_lanes a = load_corners(vertices, entries[0]),
                       second = load_corners(vertices, entries[1]),
                       third = load_corners(vertices, entries[2]);
    const wide_int area =
        sum_of_products(second.x - a.x, third.y - a.y, a.x - third.x, second.y - a.y, (vint){0});
    const mask back_facing = area.high >= 0;
    const corner_lanes b = choose_corners(back_facing, second, third),
                       c = choose_corners(back_facing, third, second);

    edges->left = first_pixel(a.x, b.x, c.x, tile->x, samples);
    edges->top = first_pixel(a.y, b.y, c.y, tile->y, samples);
    edges->right = last_pixel(a.x, b.x, c.x, tile->x, RFX_TILE_WIDTH, samples);
    edges->bottom = last_pixel(a.y, b.y, c.y, tile->y, RFX_TILE_HEIGHT, samples);
    /* Edge k is opposite corner k, so its function is that corner's weight. */
    setup_edge(tile, samples, b, c, 0, edges);
    const real starts[] = {setup_edge(tile, samples, c, a, 1, edges),
                           setup_edge(tile, samples, a, b, 2, edges)};
    const real per_area = 1.0f / absolute(area.rounded), per_step = per_area * RFX_SUBPIXELS;
    Vec weights[2];
    for (int k = 0; k < 2; k++)
        weights[k] = vec(starts[k] * per_area, v_to_float(edges->dx[k + 1]) * per_step,
                         v_to_float(edges->dy[k + 1]) * per_step);
    const Vec nearness = vec_add(vec_scale(weights[0], b.nearness - a.nearness),
                                 vec_scale(weights[1], c.nearness - a.nearness));
    const mask may_dissolve = minimum(minimum(a.inverse_w, b.inverse_w), c.inverse_w) <
                              dissolving_inverse_w(frame, &frame->pass->mirage);
    const vint bytes =
        edges->left | edges->top << 8 | (back_facing & 1 << 16) | (may_dissolve & 1 << 24);

    v_store_records(&surfaces->second, sizeof *surfaces, weights[0].x, weights[0].y, weights[0].z,
                    entries[3]);
    v_store_records(&surfaces->third, sizeof *surfaces, weights[1].x, weights[1].y, weights[1].z,
                    (real)draws);
    v_store_records(&surfaces->nearness, sizeof *surfaces, a.nearness + nearness.x, nearness.y,
                    nearness.z, (real)bytes);
    v_store_records(surfaces->corners, sizeof *surfaces, (real)a.index, (real)b.index,
                    (real)c.index, (real)v_splat(batch));
    return v_bits(((area.high | area.low) != 0) & (v_lane_numbers() < count));
}

#endif
