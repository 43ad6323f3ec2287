/* Projects a cluster's vertices, and bins the triangles that may cover a pixel. */
#include "scene/raster/bin.h"
#include "scene/raster/bounds_simd.h"

/* A cluster's vertex indices are bytes. */
enum { MAX_VERTICES = 256 };

/* In dissolve distances. Nearer than this, too few triangles are in holes to repay the test. */
#define HOLE_CULL_DEPTH 0.8f

typedef struct transformed_vertices {
    rfx_vec4 screen[MAX_VERTICES]; /* x, y and the outcode, as integers */
    float x[MAX_VERTICES], y[MAX_VERTICES], w[MAX_VERTICES], depth[MAX_VERTICES], z[MAX_VERTICES];
    bool cull_holes;
    rfx_vec4 drifted[MAX_VERTICES]; /* if cull_holes: noise coordinates, and w > 0 in a hole */
} transformed_vertices;

INLINE real dot_row(const float row[4], const real point[4])
{
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

/* Converts to subpixels. Clamping first keeps overflow from giving different results by CPU. */
INLINE real snapped(real from_centre, int size)
{
    const float limit = (RFX_GUARD_BAND + 1) * RFX_SUBPIXELS,
                half = (float)size * (RFX_SUBPIXELS / 2.0f);
    const real subpixels = minimum(maximum(from_centre * half, R(-limit)), R(limit));
    return (real)v_to_int(round_down(subpixels + (half + 0.5f)));
}

INLINE vint outcodes(const rfx_raster_frame *frame, real x, real y, real w, real depth, real height)
{
    const mask guarded = both(absolute(x) <= w * frame->guard_x, absolute(y) <= w * frame->guard_y);
    return ((depth < frame->lens.near) & RFX_OUTSIDE_NEAR) |
           ((depth > frame->lens.far) & RFX_OUTSIDE_FAR) | (~guarded & RFX_OUTSIDE_GUARD) |
           ((x < -w) & RFX_OUTSIDE_LEFT) | ((x > w) & RFX_OUTSIDE_RIGHT) |
           ((y > w) & RFX_OUTSIDE_TOP) | ((y < -w) & RFX_OUTSIDE_BOTTOM) |
           ((height < frame->lens.lowest) & RFX_OUTSIDE_LOWEST);
}

INLINE void measure_hole(Mirage mirage, Vec point, real depth, rfx_vec4 *out)
{
    const Vec drifted = drifted_point(mirage, point);
    const real excess = decay_of(mirage, value_noise(cell_around(drifted), drifted), depth) - 0.5f;
    v_store_records(out, sizeof *out, drifted.x, drifted.y, drifted.z,
                    excess / maximum(dissolve_depth(mirage, depth), R(1e-6f)));
}

/* Most small, distant triangles lie wholly in a hole of the dissolve. They can be dropped exactly
 * when every corner is deeper in the hole than the noise can dip between them. */
INLINE mask lies_in_hole(const transformed_vertices *transformed, const vword corners[3])
{
    real at[3][4], longest = R(0);
    for (int k = 0; k < 3; k++)
        v_load_records(transformed->drifted, corners[k] * (uint32_t)sizeof(rfx_vec4), at[k]);
    for (int k = 0; k < 3; k++) {
        const real *a = at[k], *b = at[(k + 1) % 3];
        const Vec side = vec(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
        longest = maximum(longest, vec_dot(side, side));
    }
    return minimum(minimum(at[0][3], at[1][3]), at[2][3]) > noise_margin(longest);
}

static void transform_vertices(const rfx_raster_frame *frame, const rfx_draw_call *draw,
                               Mirage mirage, const rfx_cluster *cluster,
                               transformed_vertices *transformed, rfx_raster_vertex *out)
{
    const uint32_t *indices = draw->clusters->vertices + cluster->first_vertex;
    for (uint32_t i = 0; i < cluster->vertex_count; i += LANES) {
        const vword sources = v_load(indices + i);
        real position[4];
        v_load_records(draw->positions, sources * (uint32_t)sizeof(rfx_vec4), position);
        if (draw->bends) {
            const Vec bent = apply_bend(draw->bend, vec(position[0], position[1], position[2]));
            memcpy(position, &bent, sizeof bent);
        }
        const Vec point =
            vec(dot_row(draw->to_world[0], position), dot_row(draw->to_world[1], position),
                dot_row(draw->to_world[2], position));
        const real y = dot_row(draw->to_clip[1], position),
                   depth = dot_row(draw->to_clip[2], position), w = divisor_at(frame->lens, depth);
        const Wobbled moved = apply_wobble(mirage, dot_row(draw->to_clip[0], position), y, depth);
        const real inverse_w = 1.0f / w, nearness = nearness_of(frame->lens, moved.depth);
        const real screen_x = snapped(moved.x * inverse_w, frame->width);
        const real screen_y = snapped(-y * inverse_w, frame->height);

        v_store_records(&transformed->screen[i], sizeof(rfx_vec4), screen_x, screen_y,
                        (real)outcodes(frame, moved.x, y, w, depth, point.y), R(0));
        v_store(transformed->x + i, (vword)moved.x);
        v_store(transformed->y + i, (vword)y);
        v_store(transformed->w + i, (vword)w);
        v_store(transformed->depth + i, (vword)depth);
        v_store(transformed->z + i, (vword)clip_nearness(frame->lens, depth, moved.depth));
        v_store_records(&out[i].x, sizeof *out, screen_x, screen_y, inverse_w, nearness);
        v_store_records(out[i].point, sizeof *out, point.x, point.y, point.z, (real)sources);
        if (transformed->cull_holes)
            measure_hole(mirage, point, depth, &transformed->drifted[i]);
    }
}

static rfx_clip_position clip_position(const transformed_vertices *of, uint32_t i)
{
    return (rfx_clip_position){of->x[i], of->y[i], of->w[i], of->depth[i], of->z[i]};
}

typedef struct classification {
    vword corners[3];
    unsigned to_bin, to_clip;      /* a bit for each lane */
    vint left, right, top, bottom; /* in tiles */
} classification;

INLINE classification classify_triangles(const rfx_raster_frame *frame, const rfx_draw_call *draw,
                                         const transformed_vertices *transformed, vword packed)
{
    const int second = draw->mirrored ? 16 : 8;
    classification result = {
        .corners = {packed & 0xff, packed >> second & 0xff, packed >> (24 - second) & 0xff}};
    vint x[3], y[3], codes[3];
    for (int k = 0; k < 3; k++) {
        real record[4];
        v_load_records(transformed->screen, result.corners[k] * (uint32_t)sizeof(rfx_vec4), record);
        x[k] = (vint)record[0];
        y[k] = (vint)record[1];
        codes[k] = (vint)record[2];
    }
    const mask in_view = (codes[0] & codes[1] & codes[2] & ~RFX_OUTSIDE_GUARD) == 0;
    const mask unclipped = ((codes[0] | codes[1] | codes[2]) & RFX_NEEDS_CLIPPING) == 0;
    const vint left = first_pixel(x[0], x[1], x[2], 0, frame->samples);
    const vint top = first_pixel(y[0], y[1], y[2], 0, frame->samples);
    const vint right = last_pixel(x[0], x[1], x[2], 0, frame->width, frame->samples);
    const vint bottom = last_pixel(y[0], y[1], y[2], 0, frame->height, frame->samples);
    mask visible = in_view & unclipped & (left <= right) & (top <= bottom);
    /* Back-face culling. Rounding can only cause a tie, which setup_triangle settles exactly. */
    if (!draw->two_sided)
        visible &= v_to_float(x[1] - x[0]) * v_to_float(y[2] - y[0]) <=
                   v_to_float(x[2] - x[0]) * v_to_float(y[1] - y[0]);

    if (transformed->cull_holes && v_any(visible))
        visible &= ~lies_in_hole(transformed, result.corners);

    result.to_bin = v_bits(visible);
    result.to_clip = v_bits(in_view & ~unclipped);
    result.left = (vint)((vword)left / RFX_TILE_WIDTH);
    result.right = (vint)((vword)right / RFX_TILE_WIDTH);
    result.top = (vint)((vword)top / RFX_TILE_HEIGHT);
    result.bottom = (vint)((vword)bottom / RFX_TILE_HEIGHT);
    return result;
}

bool RFX_SIMD_NAME(rfx_cluster_bin)(const rfx_raster_frame *frame, uint32_t draw_index,
                                    const rfx_cluster *cluster, rfx_geometry_batch *batch)
{
    const rfx_draw_call *draw = &frame->draws[draw_index];
    const rfx_clusters *clusters = draw->clusters;
    if (!RFX_RESERVE(batch->vertices, MAX_VERTICES))
        return false;
    const uint32_t first = (uint32_t)batch->vertices.count;
    transformed_vertices transformed;
    const real centre[4] = {R(cluster->sphere[0]), R(cluster->sphere[1]), R(cluster->sphere[2])};
    const Mirage mirage = mirage_for(frame->pass->mirage, draw->mirage);
    transformed.cull_holes =
        v_any(dissolve_depth(mirage, dot_row(draw->to_clip[2], centre)) > HOLE_CULL_DEPTH);
    transform_vertices(frame, draw, mirage, cluster, &transformed, batch->vertices.items + first);
    batch->vertices.count += cluster->vertex_count;

    unsigned any_kept = 0;
    for (uint32_t i = 0; i < cluster->triangle_count; i += LANES) {
        const vint present = v_lane_numbers() < (int)(cluster->triangle_count - i);
        const classification result = classify_triangles(
            frame, draw, &transformed,
            v_load(clusters->corners + cluster->first_triangle + i) & (vword)present);
        unsigned kept = (result.to_bin | result.to_clip) & v_bits(present);
        for (any_kept |= kept; kept; kept &= kept - 1) {
            const int lane = __builtin_ctz(kept);
            const uint32_t a = result.corners[0][lane], b = result.corners[1][lane],
                           c = result.corners[2][lane];
            const uint32_t id =
                clusters->triangle_ids[cluster->first_triangle + i + (uint32_t)lane];
            const rfx_bin_entry triangle = {
                {first + a, first + b, first + c}, draw->first_id + id, draw_index};
            const bool binned =
                result.to_clip >> lane & 1
                    ? rfx_triangle_clip_and_bin(
                          frame, batch, triangle,
                          (const rfx_clip_position[]){clip_position(&transformed, a),
                                                      clip_position(&transformed, b),
                                                      clip_position(&transformed, c)})
                    : rfx_triangle_bin(frame, batch, triangle,
                                       (rfx_tile_range){result.left[lane], result.right[lane],
                                                        result.top[lane], result.bottom[lane]});
            if (!binned)
                return false;
        }
    }
    if (!any_kept)
        batch->vertices.count = first;
    return true;
}
