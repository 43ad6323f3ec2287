/* A cluster's vertices onto the screen, and the triangles that may cover a pixel into bins. */
#include "scene/raster/bin.h"
#include "scene/shading/prelude.h"

/* A byte can index any of these. */
enum { VERTEX_ROOM = 256 };

/* Per squared length of a triangle's longest side, after the drift. A smoothstep curves by at most
 * 6, and the drift's own bend adds under 4; half their sum applies over a radius of side / sqrt(3).
 */
#define GREATEST_SAG (10.0f / 2 / 3)

/* In dissolve distances. Nearer, holes are too few to be worth looking for. */
#define SHREDDED 0.8f

typedef struct placed_vertices {
    rfx_quad screen[VERTEX_ROOM]; /* x, y and the planes passed, as integers */
    rfx_quad clip[VERTEX_ROOM];
    bool may_vanish;
    rfx_quad drifted[VERTEX_ROOM]; /* if so: where each reads the noise, and how far that is into a
                                      hole */
} placed_vertices;

INLINE real row_times(const float row[4], const real point[4])
{
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

/* Bounded, so that a vertex that must be clipped still converts alike everywhere. */
INLINE real snapped(real from_centre, int size)
{
    const float reach = (RFX_GUARD_BAND + 1) * RFX_SUBPIXELS,
                half = (float)size * (RFX_SUBPIXELS / 2.0f);
    const real subpixels = lesser(greater(from_centre * half, R(-reach)), R(reach));
    return (real)v_to_int(round_down(subpixels + (half + 0.5f)));
}

INLINE vint planes_passed(const rfx_frame *frame, real x, real y, real w)
{
    const mask guarded =
        both(magnitude(x) <= w * frame->guard_x, magnitude(y) <= w * frame->guard_y);
    return ((w < RFX_NEAR) & RFX_PAST_NEAR) | ((w > RFX_FAR) & RFX_PAST_FAR) |
           (~guarded & RFX_PAST_GUARD) | ((x < -w) & RFX_PAST_LEFT) | ((x > w) & RFX_PAST_RIGHT) |
           ((y > w) & RFX_PAST_TOP) | ((y < -w) & RFX_PAST_BOTTOM);
}

INLINE void measure_hole(Mirage mirage, Vec point, real depth, rfx_quad *out)
{
    const Vec drifted = drifted_point(mirage, point);
    const real excess = decay_of(mirage, value_noise(cell_around(drifted), drifted), depth) - 0.5f;
    v_store_records(out, sizeof *out, drifted.x, drifted.y, drifted.z,
                    excess / greater(remoteness(mirage, depth), R(1e-6f)));
}

/* Most small, far triangles lie wholly in a hole. Inside one, the noise cannot sag below its
 * corners' by more than its curvature allows, so those are dropped without changing a pixel. */
INLINE mask lies_in_hole(const placed_vertices *placed, const vword corners[3])
{
    real at[3][4], longest = R(0);
    for (int k = 0; k < 3; k++)
        v_load_records(placed->drifted, corners[k] * (uint32_t)sizeof(rfx_quad), at[k]);
    for (int k = 0; k < 3; k++) {
        const real *a = at[k], *b = at[(k + 1) % 3];
        const Vec side = vec(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
        longest = greater(longest, vec_dot(side, side));
    }
    return lesser(lesser(at[0][3], at[1][3]), at[2][3]) > longest * GREATEST_SAG + 0.001f;
}

static void place_vertices(const rfx_frame *frame, const rfx_draw *draw, const rfx_cluster *cluster,
                           placed_vertices *placed, rfx_vertex *out)
{
    const uint32_t *indices = draw->clusters->vertices + cluster->first_vertex;
    for (uint32_t i = 0; i < cluster->vertex_count; i += LANES) {
        const vword offsets = v_load(indices + i) * (uint32_t)sizeof(rfx_quad);
        real given[4];
        v_load_records(draw->positions, offsets, given);
        const real y = row_times(draw->to_clip[1], given), w = row_times(draw->to_clip[2], given);
        const Wobbled moved =
            wobbled(frame->exposure->mirage, row_times(draw->to_clip[0], given), y, w);
        const real inverse_w = 1.0f / w, inverse_depth = 1.0f / moved.depth;
        const real screen_x = snapped(moved.x * inverse_w, frame->width);
        const real screen_y = snapped(-y * inverse_w, frame->height);

        v_store_records(&placed->screen[i], sizeof(rfx_quad), screen_x, screen_y,
                        (real)planes_passed(frame, moved.x, y, w), R(0));
        v_store_records(&placed->clip[i], sizeof(rfx_quad), moved.x, y, w,
                        choose(moved.depth == w, R(1), w * inverse_depth));
        v_store_records(&out[i].x, sizeof *out, screen_x, screen_y, inverse_w, inverse_depth);
        const Vec point =
            vec(row_times(draw->to_world[0], given), row_times(draw->to_world[1], given),
                row_times(draw->to_world[2], given));
        v_store_records(&out[i].point, sizeof *out, point.x, point.y, point.z, given[3]);
        if (placed->may_vanish)
            measure_hole(frame->exposure->mirage, point, w, &placed->drifted[i]);
        if (draw->needs_normals) {
            v_load_records(draw->normals, offsets, given);
            v_store_records(&out[i].normal, sizeof *out, row_times(draw->turn_normals[0], given),
                            row_times(draw->turn_normals[1], given),
                            row_times(draw->turn_normals[2], given), given[3]);
        }
    }
    for (uint32_t i = 0; draw->has_color && i < cluster->vertex_count; i++)
        out[i].color = draw->mesh->colors[indices[i]];
}

typedef struct verdicts {
    vword corners[3];
    unsigned to_bin, to_clip;      /* a bit for each lane */
    vint left, right, top, bottom; /* tiles */
} verdicts;

INLINE vint least(vint a, vint b, vint c)
{
    return v_min_int(v_min_int(a, b), c);
}

INLINE vint most(vint a, vint b, vint c)
{
    return v_max_int(v_max_int(a, b), c);
}

INLINE verdicts judge(const rfx_frame *frame, const rfx_draw *draw, const placed_vertices *placed,
                      vword packed)
{
    const int second = draw->mirrored ? 16 : 8;
    verdicts found = {
        .corners = {packed & 0xff, packed >> second & 0xff, packed >> (24 - second) & 0xff}};
    vint x[3], y[3], passed[3];
    for (int k = 0; k < 3; k++) {
        real record[4];
        v_load_records(placed->screen, found.corners[k] * (uint32_t)sizeof(rfx_quad), record);
        x[k] = (vint)record[0];
        y[k] = (vint)record[1];
        passed[k] = (vint)record[2];
    }
    const mask in_view = (passed[0] & passed[1] & passed[2] & ~RFX_PAST_GUARD) == 0;
    const mask whole = ((passed[0] | passed[1] | passed[2]) & RFX_NEEDS_CLIPPING) == 0;
    const vint left = v_max_int(RFX_FIRST_PIXEL(least(x[0], x[1], x[2])), (vint){0});
    const vint top = v_max_int(RFX_FIRST_PIXEL(least(y[0], y[1], y[2])), (vint){0});
    const vint right =
        v_min_int(RFX_LAST_PIXEL(most(x[0], x[1], x[2])), (vint){0} + (frame->width - 1));
    const vint bottom =
        v_min_int(RFX_LAST_PIXEL(most(y[0], y[1], y[2])), (vint){0} + (frame->height - 1));
    mask shows = in_view & whole & (left <= right) & (top <= bottom);
    /* Rounding can only make these equal, and the tile then decides exactly. */
    if (!draw->two_sided)
        shows &= v_to_float(x[1] - x[0]) * v_to_float(y[2] - y[0]) <=
                 v_to_float(x[2] - x[0]) * v_to_float(y[1] - y[0]);

    if (placed->may_vanish && v_any(shows))
        shows &= ~lies_in_hole(placed, found.corners);

    found.to_bin = v_bits(shows);
    found.to_clip = v_bits(in_view & ~whole);
    found.left = (vint)((vword)left / RFX_TILE_WIDTH);
    found.right = (vint)((vword)right / RFX_TILE_WIDTH);
    found.top = (vint)((vword)top / RFX_TILE_HEIGHT);
    found.bottom = (vint)((vword)bottom / RFX_TILE_HEIGHT);
    return found;
}

bool RFX_SIMD_NAME(rfx_bin_cluster)(const rfx_frame *frame, uint32_t draw_index,
                                    const rfx_cluster *cluster, rfx_part *part)
{
    const rfx_draw *draw = &frame->draws[draw_index];
    const rfx_clusters *clusters = draw->clusters;
    if (!RFX_RESERVE(part->vertices, VERTEX_ROOM))
        return false;
    const uint32_t first = (uint32_t)part->vertices.count;
    placed_vertices placed;
    const real centre[4] = {R(cluster->sphere[0]), R(cluster->sphere[1]), R(cluster->sphere[2])};
    placed.may_vanish =
        v_any(remoteness(frame->exposure->mirage, row_times(draw->to_clip[2], centre)) > SHREDDED);
    place_vertices(frame, draw, cluster, &placed, part->vertices.items + first);
    part->vertices.count += cluster->vertex_count;

    unsigned any_kept = 0;
    for (uint32_t i = 0; i < cluster->triangle_count; i += LANES) {
        const vint present = v_lane_numbers() < (int)(cluster->triangle_count - i);
        const verdicts found =
            judge(frame, draw, &placed,
                  v_load(clusters->corners + cluster->first_triangle + i) & (vword)present);
        unsigned kept = (found.to_bin | found.to_clip) & v_bits(present);
        for (any_kept |= kept; kept; kept &= kept - 1) {
            const int lane = __builtin_ctz(kept);
            const uint32_t a = found.corners[0][lane], b = found.corners[1][lane],
                           c = found.corners[2][lane];
            const uint32_t number = clusters->numbers[cluster->first_triangle + i + (uint32_t)lane];
            const rfx_binned triangle = {
                {first + a, first + b, first + c}, draw->first_number + number, draw_index};
            const bool binned =
                found.to_clip >> lane & 1
                    ? rfx_clip_and_bin(
                          frame, part, triangle,
                          (const rfx_quad[]){placed.clip[a], placed.clip[b], placed.clip[c]})
                    : rfx_bin_triangle(frame, part, triangle,
                                       (rfx_tile_range){found.left[lane], found.right[lane],
                                                        found.top[lane], found.bottom[lane]});
            if (!binned)
                return false;
        }
    }
    if (!any_kept)
        part->vertices.count = first;
    return true;
}
