#include "base/common.h"
#include "scene/raster/bin.h"

enum { PLANES = 7, MAX_CORNERS = 3 + PLANES };

/* What is linear along an edge: the clip position, the height, and the weights of the triangle's
 * corners. */
enum { X, Y, W, DEPTH, HEIGHT, Z, WEIGHTS, COORDINATES = WEIGHTS + 3 };

typedef struct corner {
    double at[COORDINATES];
    int original; /* which corner of the triangle it is, or -1 */
} corner;

typedef struct polygon {
    corner corners[2 * MAX_CORNERS];
    int count;
} polygon;

/* Always interpolates from the inside, so both triangles on an edge get the same point. */
static corner intersect(const corner *inside, const corner *outside, double t)
{
    corner result = {.original = -1};
    for (int i = 0; i < COORDINATES; i++)
        result.at[i] = inside->at[i] + (outside->at[i] - inside->at[i]) * t;
    return result;
}

/* Keeps the part where dot(plane, (x, y, w, depth, height, 1)) >= 0. */
static void clip_to_plane(const polygon *whole, const double plane[6], polygon *kept)
{
    double distances[2 * MAX_CORNERS];
    for (int i = 0; i < whole->count; i++) {
        const double *at = whole->corners[i].at;
        distances[i] = plane[0] * at[X] + plane[1] * at[Y] + plane[2] * at[W] +
                       plane[3] * at[DEPTH] + plane[4] * at[HEIGHT] + plane[5];
    }
    kept->count = 0;
    for (int i = 0; i < whole->count && kept->count < MAX_CORNERS; i++) {
        const int next = (i + 1) % whole->count;
        if (distances[i] >= 0)
            kept->corners[kept->count++] = whole->corners[i];
        if ((distances[i] >= 0) != (distances[next] >= 0)) {
            const int in = distances[i] >= 0 ? i : next, out = i + next - in;
            kept->corners[kept->count++] =
                intersect(&whole->corners[in], &whole->corners[out],
                          distances[in] / (distances[in] - distances[out]));
        }
    }
}

static int32_t snapped(double from_centre, int size)
{
    const double pixels = RFX_CLAMP(from_centre * size / 2, -RFX_GUARD_BAND, RFX_GUARD_BAND);
    return (int32_t)floor((pixels + size / 2.0) * RFX_SUBPIXELS + 0.5);
}

/* An original corner keeps the screen position that its neighbours use. */
static bool add_vertex(const rfx_raster_frame *frame, rfx_geometry_batch *batch,
                       const rfx_raster_vertex originals[3], const corner *clipped)
{
    if (clipped->original >= 0)
        return RFX_APPEND(batch->vertices, originals[clipped->original]);
    const double *at = clipped->at, inverse_w = 1 / at[W];
    rfx_raster_vertex vertex = {snapped(at[X] * inverse_w, frame->width),
                                snapped(-at[Y] * inverse_w, frame->height), (float)inverse_w,
                                (float)(at[Z] * inverse_w),
                                .source = RFX_SOURCE_IS_BLEND | (uint32_t)batch->blends.count};
    rfx_vertex_blend blend;
    for (int i = 0; i < 3; i++) {
        blend.sources[i] = originals[i].source;
        blend.weights[i] = (float)at[WEIGHTS + i];
        vertex.point[i] =
            (float)(at[WEIGHTS] * originals[0].point[i] + at[WEIGHTS + 1] * originals[1].point[i] +
                    at[WEIGHTS + 2] * originals[2].point[i]);
    }
    return RFX_APPEND(batch->blends, blend) && RFX_APPEND(batch->vertices, vertex);
}

static bool bin_piece(const rfx_raster_frame *frame, rfx_geometry_batch *batch, rfx_bin_entry piece)
{
    int32_t left = INT32_MAX, right = INT32_MIN, top = INT32_MAX, bottom = INT32_MIN;
    for (int k = 0; k < 3; k++) {
        const rfx_raster_vertex *vertex = &batch->vertices.items[piece.corners[k]];
        left = RFX_MIN(left, vertex->x);
        right = RFX_MAX(right, vertex->x);
        top = RFX_MIN(top, vertex->y);
        bottom = RFX_MAX(bottom, vertex->y);
    }
    left = RFX_MAX(RFX_FIRST_PIXEL(left, frame->samples), 0);
    right = RFX_MIN(RFX_LAST_PIXEL(right, frame->samples), frame->width - 1);
    top = RFX_MAX(RFX_FIRST_PIXEL(top, frame->samples), 0);
    bottom = RFX_MIN(RFX_LAST_PIXEL(bottom, frame->samples), frame->height - 1);
    return left > right || top > bottom ||
           rfx_triangle_bin(frame, batch, piece,
                            (rfx_tile_range){left / RFX_TILE_WIDTH, right / RFX_TILE_WIDTH,
                                             top / RFX_TILE_HEIGHT, bottom / RFX_TILE_HEIGHT});
}

bool rfx_triangle_clip_and_bin(const rfx_raster_frame *frame, rfx_geometry_batch *batch,
                               rfx_bin_entry triangle, const rfx_clip_position clip[3])
{
    const double planes[PLANES][6] = {
        {0, 0, 0, 1, 0, -frame->lens.near},   {0, 0, 0, -1, 0, frame->lens.far},
        {1, 0, frame->guard_x, 0, 0, 0},      {-1, 0, frame->guard_x, 0, 0, 0},
        {0, 1, frame->guard_y, 0, 0, 0},      {0, -1, frame->guard_y, 0, 0, 0},
        {0, 0, 0, 0, 1, -frame->lens.lowest},
    };
    polygon polygons[2];
    rfx_raster_vertex originals[3];
    polygons[0].count = 3;
    for (int k = 0; k < 3; k++) {
        if (!isfinite(clip[k].x + clip[k].y + clip[k].depth))
            return true;
        originals[k] = batch->vertices.items[triangle.corners[k]];
        polygons[0].corners[k] = (corner){
            {clip[k].x, clip[k].y, clip[k].w, clip[k].depth, originals[k].point[1], clip[k].z}, k};
        polygons[0].corners[k].at[WEIGHTS + k] = 1;
    }
    for (int i = 0; i < PLANES; i++)
        clip_to_plane(&polygons[i % 2], planes[i], &polygons[1 - i % 2]);

    const polygon *kept = &polygons[PLANES % 2];
    const uint32_t first = (uint32_t)batch->vertices.count;
    for (int i = 0; i < kept->count; i++)
        if (!add_vertex(frame, batch, originals, &kept->corners[i]))
            return false;
    for (uint32_t i = 2; i < (uint32_t)kept->count; i++)
        if (!bin_piece(
                frame, batch,
                (rfx_bin_entry){{first, first + i - 1, first + i}, triangle.id, triangle.draw}))
            return false;
    return true;
}
