#include "base/common.h"
#include "scene/raster/bin.h"

enum { PLANES = 6, MAX_CORNERS = 3 + PLANES };

typedef struct corner {
    double clip[4];
    rfx_raster_vertex vertex;
    bool original; /* not made by clipping, so it keeps the screen position its neighbours use */
} corner;

typedef struct polygon {
    corner corners[2 * MAX_CORNERS];
    int count;
} polygon;

/* Always interpolates from the inside, so both triangles on an edge get the same point. */
static corner intersect(const corner *inside, const corner *outside, double t)
{
    const rfx_raster_vertex *from = &inside->vertex, *to = &outside->vertex;
    corner result = {.vertex = {
                         .point = from->point + (to->point - from->point) * (float)t,
                         .color = from->color + (to->color - from->color) * (float)t,
                         .normal = from->normal + (to->normal - from->normal) * (float)t,
                     }};
    for (int i = 0; i < 4; i++)
        result.clip[i] = inside->clip[i] + (outside->clip[i] - inside->clip[i]) * t;
    return result;
}

/* Keeps the part where dot(plane, (x, y, w, 1)) >= 0. */
static void clip_to_plane(const polygon *whole, const double plane[4], polygon *kept)
{
    double distances[2 * MAX_CORNERS];
    for (int i = 0; i < whole->count; i++) {
        const double *clip = whole->corners[i].clip;
        distances[i] = plane[0] * clip[0] + plane[1] * clip[1] + plane[2] * clip[2] + plane[3];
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

static rfx_raster_vertex projected(const rfx_raster_frame *frame, const corner *at)
{
    rfx_raster_vertex vertex = at->vertex;
    if (at->original)
        return vertex;
    const double inverse_w = 1 / at->clip[2];
    vertex.x = snapped(at->clip[0] * inverse_w, frame->width);
    vertex.y = snapped(-at->clip[1] * inverse_w, frame->height);
    vertex.inverse_w = (float)inverse_w;
    vertex.inverse_depth = (float)(at->clip[3] * inverse_w);
    return vertex;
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
    left = RFX_MAX(RFX_FIRST_PIXEL(left), 0);
    right = RFX_MIN(RFX_LAST_PIXEL(right), frame->width - 1);
    top = RFX_MAX(RFX_FIRST_PIXEL(top), 0);
    bottom = RFX_MIN(RFX_LAST_PIXEL(bottom), frame->height - 1);
    return left > right || top > bottom ||
           rfx_triangle_bin(frame, batch, piece,
                            (rfx_tile_range){left / RFX_TILE_WIDTH, right / RFX_TILE_WIDTH,
                                             top / RFX_TILE_HEIGHT, bottom / RFX_TILE_HEIGHT});
}

bool rfx_triangle_clip_and_bin(const rfx_raster_frame *frame, rfx_geometry_batch *batch,
                               rfx_bin_entry triangle, const rfx_vec4 clip[3])
{
    const double planes[PLANES][4] = {
        {0, 0, 1, -RFX_NEAR_PLANE}, {0, 0, -1, RFX_FAR_PLANE}, {1, 0, frame->guard_x, 0},
        {-1, 0, frame->guard_x, 0}, {0, 1, frame->guard_y, 0}, {0, -1, frame->guard_y, 0},
    };
    polygon polygons[2];
    polygons[0].count = 3;
    for (int k = 0; k < 3; k++) {
        if (!isfinite(clip[k][0] + clip[k][1] + clip[k][2]))
            return true;
        polygons[0].corners[k] = (corner){{clip[k][0], clip[k][1], clip[k][2], clip[k][3]},
                                          batch->vertices.items[triangle.corners[k]],
                                          true};
    }
    for (int i = 0; i < PLANES; i++)
        clip_to_plane(&polygons[i % 2], planes[i], &polygons[1 - i % 2]);

    const polygon *kept = &polygons[PLANES % 2];
    const uint32_t first = (uint32_t)batch->vertices.count;
    for (int i = 0; i < kept->count; i++)
        if (!RFX_APPEND(batch->vertices, projected(frame, &kept->corners[i])))
            return false;
    for (uint32_t i = 2; i < (uint32_t)kept->count; i++)
        if (!bin_piece(
                frame, batch,
                (rfx_bin_entry){{first, first + i - 1, first + i}, triangle.id, triangle.draw}))
            return false;
    return true;
}
