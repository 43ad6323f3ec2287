/* One tile: its opaque triangles, their light, its translucent triangles, and then the target. */
#include "scene/raster/fragments_simd.h"
#include "scene/shading/encode_simd.h"

#include <stdlib.h>

enum { PREFETCHED_AHEAD = 6 };

typedef struct tile_place {
    int x, y, width, height; /* the part that lies on the frame */
} tile_place;

static rfx_veil veil_of(const rfx_part *part, const rfx_binned *triangle)
{
    rfx_veil veil = {.triangle = triangle, .part = part};
    for (int k = 0; k < 3; k++)
        veil.depth += 1 / part->vertices.items[triangle->corners[k]].inverse_w;
    return veil;
}

static int farther_first(const void *first, const void *second)
{
    const rfx_veil *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return RFX_COMPARE(a->triangle->number, b->triangle->number);
}

/* The opaque surfaces' colour, over the sky or over nothing. */
INLINE Vec shade_block(const rfx_frame *frame, rfx_tile *tile, tile_place place, int x, int y,
                       bool lit, real *alpha)
{
    const rfx_exposure *exposure = frame->exposure;
    const int at = block_at(x, y);
    const mask covered = load_plane(tile->inverse_depth, at) > 0;
    Vec color = load_planes(tile->color, at), behind = vec(R(0), R(0), R(0));
    if (lit && v_any(covered))
        color = shaded(exposure->look, exposure->shadows, color, load_planes(tile->normal, at),
                       load_planes(tile->point, at), load_plane(tile->glow, at),
                       load_plane(tile->lit, at) > 0);
    if (lit && exposure->has_sky && !v_all(covered))
        behind = sky_color(exposure->look,
                           ray_through(frame->lens, v_to_float(lanes_across() + (place.x + x)),
                                       v_to_float(lanes_down() + (place.y + y))));
    *alpha = choose(covered, R(1), R(exposure->has_sky));
    return vec_choose(covered, color, behind);
}

INLINE void store_in_plane(const rfx_plane *target, int x, int y, real values)
{
    for (int row = 0; row < BLOCK_HEIGHT; row++)
        v_store_four(rfx_plane_row(target, y + row) + x, values, row);
}

INLINE void store_light(const rfx_frame *frame, int x, int y, Vec color, real alpha)
{
    const rfx_plane *planes = frame->target.planes;
    store_in_plane(&planes[RFX_RED], x, y, bounded(color.x));
    store_in_plane(&planes[RFX_GREEN], x, y, bounded(color.y));
    store_in_plane(&planes[RFX_BLUE], x, y, bounded(color.z));
    store_in_plane(&planes[RFX_CONTRAST], x, y, contrast_of(color, alpha));
    if (!frame->exposure->has_sky)
        store_in_plane(&planes[RFX_ALPHA], x, y, alpha);
}

INLINE void store_pixels(const rfx_frame *frame, tile_place place, int x, int y, vword pixels)
{
    const size_t stride = (size_t)frame->width;
    rfx_pixel *out = rfx_picture_row(frame->target.picture, place.y + y) + place.x + x;
    if (x + BLOCK_WIDTH <= place.width && y + BLOCK_HEIGHT <= place.height) {
        for (int row = 0; row < BLOCK_HEIGHT; row++)
            v_store_four(out + (size_t)row * stride, (real)pixels, row);
        return;
    }
    for (int lane = 0; lane < LANES; lane++)
        if (x + lane % BLOCK_WIDTH < place.width && y + lane / BLOCK_WIDTH < place.height)
            out[(size_t)(lane / BLOCK_WIDTH) * stride + (size_t)(lane % BLOCK_WIDTH)] =
                pixels[lane];
}

/* Lights each visible pixel once. The result goes to the target, unless veils are still to come.
 * `lit` is a constant, so that each case gets code of its own. */
INLINE void shade(const rfx_frame *frame, rfx_tile *tile, tile_place place, bool lit)
{
    const mask everywhere = ~(mask){0};
    for (int y = 0; y < place.height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < place.width; x += BLOCK_WIDTH) {
            real alpha;
            const Vec color = shade_block(frame, tile, place, x, y, lit, &alpha);
            if (tile->veils.count > 0) {
                update_planes(tile->color, block_at(x, y), everywhere,
                              lit ? color : vec_saturated(color));
                update_plane(tile->alpha, block_at(x, y), everywhere, alpha);
            } else if (lit) {
                store_light(frame, place.x + x, place.y + y, color, alpha);
            } else {
                store_pixels(frame, place, x, y, encoded(color, alpha, R(0)));
            }
        }
    }
}

static void draw_veils(const rfx_frame *frame, fragment_queue *queue, tile_place place)
{
    rfx_tile *tile = queue->tile;
    qsort(tile->veils.items, tile->veils.count, sizeof(rfx_veil), farther_first);
    for (size_t i = 0; i < tile->veils.count; i++) {
        const rfx_veil *veil = &tile->veils.items[i];
        queue_triangle(queue, &frame->draws[veil->triangle->draw], veil->part->vertices.items,
                       veil->triangle, place.x, place.y);
    }
    flush(queue);
    for (int y = 0; y < place.height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < place.width; x += BLOCK_WIDTH) {
            const real alpha = load_plane(tile->alpha, block_at(x, y));
            const Vec color = load_planes(tile->color, block_at(x, y));
            if (frame->exposure->pass == RFX_LIT_PASS)
                store_light(frame, place.x + x, place.y + y, color, alpha);
            else
                store_pixels(frame, place, x, y, encoded(straightened(color, alpha), alpha, R(0)));
        }
    }
}

static void store_depths(const rfx_frame *frame, const rfx_tile *tile, tile_place place)
{
    for (int y = 0; y < place.height; y += BLOCK_HEIGHT)
        for (int x = 0; x < place.width; x += BLOCK_WIDTH)
            store_in_plane(frame->target.planes, place.x + x, place.y + y,
                           load_plane(tile->inverse_depth, block_at(x, y)));
}

/* Most tiles round a lone model are empty. True if this one was, and is done. */
static bool clear_if_empty(const rfx_frame *frame, int index, tile_place place)
{
    for (int p = 0; p < frame->part_count; p++)
        if (frame->parts[p].bins[index].count > 0)
            return false;
    for (int y = place.y; y < place.y + place.height; y++) {
        if (frame->exposure->pass == RFX_PLAIN_PASS)
            memset(rfx_picture_row(frame->target.picture, y) + place.x, 0,
                   (size_t)place.width * sizeof(rfx_pixel));
        else
            memset(rfx_plane_row(frame->target.planes, y) + place.x, 0,
                   (size_t)place.width * sizeof(float));
    }
    return true;
}

static bool draw_opaque(const rfx_frame *frame, int index, fragment_queue *queue, tile_place place)
{
    for (int p = 0; p < frame->part_count; p++) {
        const rfx_part *part = &frame->parts[p];
        const rfx_bin *bin = &part->bins[index];
        for (size_t i = 0; i < bin->count; i++) {
            const rfx_binned *triangle = &bin->items[i];
            const rfx_binned *coming = &bin->items[RFX_MIN(i + PREFETCHED_AHEAD, bin->count - 1)];
            for (int k = 0; k < 3; k++)
                __builtin_prefetch(&part->vertices.items[coming->corners[k]]);
            const rfx_draw *draw = &frame->draws[triangle->draw];
            if (draw->material->alpha != RFX_BLENDED)
                queue_triangle(queue, draw, part->vertices.items, triangle, place.x, place.y);
            else if (!RFX_APPEND(queue->tile->veils, veil_of(part, triangle)))
                return false;
        }
    }
    flush(queue);
    return true;
}

bool RFX_SIMD_NAME(rfx_draw_tile)(const rfx_frame *frame, int index, rfx_tile *tile)
{
    const rfx_raster_pass pass = frame->exposure->pass;
    tile_place place = {.x = index % frame->tile_columns * RFX_TILE_WIDTH,
                        .y = index / frame->tile_columns * RFX_TILE_HEIGHT};
    place.width = RFX_MIN(frame->width - place.x, RFX_TILE_WIDTH);
    place.height = RFX_MIN(frame->height - place.y, RFX_TILE_HEIGHT);
    if (pass != RFX_LIT_PASS && clear_if_empty(frame, index, place))
        return true;

    memset(tile->inverse_depth, 0, sizeof tile->inverse_depth);
    tile->veils.count = 0;
    fragment_queue queue;
    start_queue(&queue, frame->exposure, tile);
    if (!draw_opaque(frame, index, &queue, place))
        return false;
    if (pass == RFX_SHADOW_PASS)
        store_depths(frame, tile, place);
    else if (pass == RFX_LIT_PASS)
        shade(frame, tile, place, true);
    else
        shade(frame, tile, place, false);
    if (tile->veils.count > 0)
        draw_veils(frame, &queue, place);
    return true;
}
