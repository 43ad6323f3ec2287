/* A triangle, set up for one tile: where it lies, and how its values change from pixel to pixel. */
#ifndef RFX_SCENE_RASTER_SETUP_H
#define RFX_SCENE_RASTER_SETUP_H

#include "base/common.h"
#include "scene/raster/frame.h"

/* A pixel is inside where at + x * across + y * down is not negative. */
typedef struct edge_function {
    int32_t at, across, down;
} edge_function;

typedef struct plane {
    float at, across, down;
} plane;

/* A value at the first corner, and its changes to the other two. */
typedef struct varying {
    rfx_quad first, changes[2];
} varying;

/* x and y count from (left, top), whatever the vectors' width, so every width rounds alike. */
typedef struct triangle_setup {
    int left, right, top, bottom; /* in the tile, both ends included */
    edge_function edges[3];
    plane shares[2];              /* the second and third corners', on the screen */
    const rfx_vertex *corners[3]; /* clockwise on the screen */
    bool back_facing;
} triangle_setup;

static inline varying varying_of(rfx_quad a, rfx_quad b, rfx_quad c)
{
    return (varying){a, {b - a, c - a}};
}

/* False if it covers nothing in the tile whose corner is (tile_x, tile_y). */
static inline bool set_up(const rfx_vertex *vertices, const rfx_binned *triangle, bool two_sided,
                          int tile_x, int tile_y, triangle_setup *setup)
{
    const rfx_vertex *a = &vertices[triangle->corners[0]], *b = &vertices[triangle->corners[1]],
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

    /* Edge k faces corner k. */
    for (int k = 0; k < 3; k++) {
        const rfx_vertex *from = setup->corners[(k + 1) % 3], *to = setup->corners[(k + 2) % 3];
        const int32_t across = from->y - to->y, down = to->x - from->x;
        const int64_t exact = (int64_t)across * (x - from->x) + (int64_t)down * (y - from->y);
        /* A centre on a top or left edge is inside, so neighbours share no pixel and miss none.
         * Pixels step by whole multiples of RFX_SUBPIXELS, so the low bits change no sign. */
        const bool top_or_left = across + (down > 0) > 0 && across >= 0;
        const int64_t at = (exact - !top_or_left) >> RFX_SUBPIXEL_BITS;
        setup->edges[k] =
            (edge_function){(int32_t)RFX_CLAMP(at, -(1 << 30), 1 << 30), across, down};
        if (k > 0)
            setup->shares[k - 1] =
                (plane){(float)exact * per_area, (float)across * (per_area * RFX_SUBPIXELS),
                        (float)down * (per_area * RFX_SUBPIXELS)};
    }
    return true;
}

#endif
