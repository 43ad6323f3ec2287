/* Triangle setup for one tile: bounds, edge functions and barycentric planes. */
#ifndef RFX_SCENE_RASTER_SETUP_H
#define RFX_SCENE_RASTER_SETUP_H

#include "base/common.h"
#include "scene/raster/frame.h"

/* A pixel is inside where start + x * dx + y * dy >= 0. */
typedef struct edge_function {
    int32_t start, dx, dy;
} edge_function;

typedef struct plane {
    float start, dx, dy;
} plane;

/* An attribute at the first corner, and its differences to the other two. */
typedef struct varying {
    rfx_vec4 first, deltas[2];
} varying;

/* x and y are relative to (left, top), not to a block, so every SIMD width rounds alike. */
typedef struct triangle_setup {
    int left, right, top, bottom; /* in the tile, inclusive */
    edge_function edges[3];
    plane weights[2];                    /* screen-space barycentrics of corners 1 and 2 */
    const rfx_raster_vertex *corners[3]; /* clockwise on the screen */
    bool back_facing;
} triangle_setup;

static inline varying make_varying(rfx_vec4 a, rfx_vec4 b, rfx_vec4 c)
{
    return (varying){a, {b - a, c - a}};
}

/* False if it covers nothing in the tile whose corner is (tile_x, tile_y). */
static inline bool setup_triangle(const rfx_raster_vertex *vertices, const rfx_bin_entry *triangle,
                                  bool two_sided, int tile_x, int tile_y, triangle_setup *setup)
{
    const rfx_raster_vertex *a = &vertices[triangle->corners[0]],
                            *b = &vertices[triangle->corners[1]],
                            *c = &vertices[triangle->corners[2]];
    const int64_t area =
        (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(c->x - a->x) * (b->y - a->y);
    setup->back_facing = area > 0;
    if (area == 0 || (setup->back_facing && !two_sided))
        return false;
    setup->corners[0] = a;
    setup->corners[1] = setup->back_facing ? b : c;
    setup->corners[2] = setup->back_facing ? c : b;

    setup->left = RFX_MAX(RFX_FIRST_PIXEL(RFX_MIN(RFX_MIN(a->x, b->x), c->x)) - tile_x, 0);
    setup->top = RFX_MAX(RFX_FIRST_PIXEL(RFX_MIN(RFX_MIN(a->y, b->y), c->y)) - tile_y, 0);
    setup->right =
        RFX_MIN(RFX_LAST_PIXEL(RFX_MAX(RFX_MAX(a->x, b->x), c->x)) - tile_x, RFX_TILE_WIDTH - 1);
    setup->bottom =
        RFX_MIN(RFX_LAST_PIXEL(RFX_MAX(RFX_MAX(a->y, b->y), c->y)) - tile_y, RFX_TILE_HEIGHT - 1);
    const int32_t x = (tile_x + setup->left) * RFX_SUBPIXELS + RFX_SUBPIXELS / 2;
    const int32_t y = (tile_y + setup->top) * RFX_SUBPIXELS + RFX_SUBPIXELS / 2;
    const float per_area = 1.0f / (float)(area < 0 ? -area : area);

    /* Edge k is opposite corner k. */
    for (int k = 0; k < 3; k++) {
        const rfx_raster_vertex *from = setup->corners[(k + 1) % 3],
                                *to = setup->corners[(k + 2) % 3];
        const int32_t dx = from->y - to->y, dy = to->x - from->x;
        const int64_t exact = (int64_t)dx * (x - from->x) + (int64_t)dy * (y - from->y);
        /* The top-left fill rule, so neighbouring triangles share no pixel and miss none. Pixels
         * step by multiples of RFX_SUBPIXELS, so dropping the low bits changes no sign. */
        const bool top_or_left = dx + (dy > 0) > 0 && dx >= 0;
        const int64_t start = (exact - !top_or_left) >> RFX_SUBPIXEL_BITS;
        setup->edges[k] = (edge_function){(int32_t)RFX_CLAMP(start, -(1 << 30), 1 << 30), dx, dy};
        if (k > 0)
            setup->weights[k - 1] =
                (plane){(float)exact * per_area, (float)dx * (per_area * RFX_SUBPIXELS),
                        (float)dy * (per_area * RFX_SUBPIXELS)};
    }
    return true;
}

#endif
