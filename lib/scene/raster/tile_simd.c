/* Draws one tile: opaque triangles, lighting, translucent triangles, then the copy out. */
#include "scene/raster/fragments_simd.h"

#include <stdlib.h>

enum { PREFETCHED_AHEAD = 6 };

typedef struct tile_rect {
    int x, y, width, height; /* cropped to the frame */
} tile_rect;

static rfx_translucent_triangle make_translucent(const rfx_geometry_batch *batch,
                                                 const rfx_bin_entry *triangle)
{
    rfx_translucent_triangle translucent = {.triangle = triangle, .batch = batch};
    for (int k = 0; k < 3; k++)
        translucent.depth += 1 / batch->vertices.items[triangle->corners[k]].inverse_w;
    return translucent;
}

static int farther_first(const void *first, const void *second)
{
    const rfx_translucent_triangle *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return RFX_COMPARE(a->triangle->id, b->triangle->id);
}

/* Shades a block's opaque pixels, and fills the rest with sky or transparency. */
INLINE Vec shade_block(const rfx_raster_frame *frame, rfx_tile *tile, tile_rect rect, int x, int y,
                       bool lit, real *alpha)
{
    const rfx_render_pass *pass = frame->pass;
    const int offset = block_at(x, y);
    const mask covered = load_plane(tile->inverse_depth, offset) > 0;
    Vec color = load_planes(tile->color, offset), behind = vec(R(0), R(0), R(0));
    if (lit && v_any(covered))
        color = shade_surface(pass->look, pass->shadows, color, load_planes(tile->normal, offset),
                              load_planes(tile->point, offset), load_plane(tile->glow, offset),
                              load_plane(tile->lit, offset) > 0);
    if (lit && pass->has_sky && !v_all(covered))
        behind = sky_color(pass->look, ray_through(frame->lens, v_to_float(lane_x() + (rect.x + x)),
                                                   v_to_float(lane_y() + (rect.y + y))));
    *alpha = choose(covered, R(1), R(pass->has_sky));
    return vec_choose(covered, color, behind);
}

INLINE void store_in_plane(const rfx_plane *target, int x, int y, real values)
{
    for (int row = 0; row < BLOCK_HEIGHT; row++)
        v_store_four(rfx_plane_row(target, y + row) + x, values, row);
}

INLINE void store_light(const rfx_raster_frame *frame, int x, int y, Vec color, real alpha)
{
    const rfx_plane *planes = frame->target.planes;
    store_in_plane(&planes[RFX_PLANE_R], x, y, clamp_light(color.x));
    store_in_plane(&planes[RFX_PLANE_G], x, y, clamp_light(color.y));
    store_in_plane(&planes[RFX_PLANE_B], x, y, clamp_light(color.z));
    store_in_plane(&planes[RFX_PLANE_LUMA], x, y, edge_luma(color, alpha));
    if (!frame->pass->has_sky)
        store_in_plane(&planes[RFX_PLANE_A], x, y, alpha);
}

INLINE void store_pixels(const rfx_raster_frame *frame, tile_rect rect, int x, int y, vword pixels)
{
    const size_t stride = (size_t)frame->width;
    rfx_pixel *out = rfx_picture_row(frame->target.picture, rect.y + y) + rect.x + x;
    if (x + BLOCK_WIDTH <= rect.width && y + BLOCK_HEIGHT <= rect.height) {
        for (int row = 0; row < BLOCK_HEIGHT; row++)
            v_store_four(out + (size_t)row * stride, (real)pixels, row);
        return;
    }
    for (int lane = 0; lane < LANES; lane++)
        if (x + lane % BLOCK_WIDTH < rect.width && y + lane / BLOCK_WIDTH < rect.height)
            out[(size_t)(lane / BLOCK_WIDTH) * stride + (size_t)(lane % BLOCK_WIDTH)] =
                pixels[lane];
}

/* Lights each visible pixel once. The result stays in the tile if translucent triangles follow, and
 * otherwise goes to the target. `lit` is a compile-time constant. */
INLINE void shade(const rfx_raster_frame *frame, rfx_tile *tile, tile_rect rect, bool lit)
{
    const mask everywhere = ~(mask){0};
    for (int y = 0; y < rect.height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < rect.width; x += BLOCK_WIDTH) {
            real alpha;
            const Vec color = shade_block(frame, tile, rect, x, y, lit, &alpha);
            if (tile->translucent.count > 0) {
                update_planes(tile->color, block_at(x, y), everywhere,
                              lit ? color : vec_saturate(color));
                update_plane(tile->alpha, block_at(x, y), everywhere, alpha);
            } else if (lit) {
                store_light(frame, rect.x + x, rect.y + y, color, alpha);
            } else {
                store_pixels(frame, rect, x, y, encode_pixel(color, alpha, R(0)));
            }
        }
    }
}

static void draw_translucent(const rfx_raster_frame *frame, fragment_queue *queue, tile_rect rect)
{
    rfx_tile *tile = queue->tile;
    qsort(tile->translucent.items, tile->translucent.count, sizeof(rfx_translucent_triangle),
          farther_first);
    for (size_t i = 0; i < tile->translucent.count; i++) {
        const rfx_translucent_triangle *translucent = &tile->translucent.items[i];
        queue_triangle(queue, &frame->draws[translucent->triangle->draw],
                       translucent->batch->vertices.items, translucent->triangle, rect.x, rect.y);
    }
    flush(queue);
    for (int y = 0; y < rect.height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < rect.width; x += BLOCK_WIDTH) {
            const real alpha = load_plane(tile->alpha, block_at(x, y));
            const Vec color = load_planes(tile->color, block_at(x, y));
            if (frame->pass->kind == RFX_PASS_LIT)
                store_light(frame, rect.x + x, rect.y + y, color, alpha);
            else
                store_pixels(frame, rect, x, y,
                             encode_pixel(unpremultiply(color, alpha), alpha, R(0)));
        }
    }
}

static void store_depths(const rfx_raster_frame *frame, const rfx_tile *tile, tile_rect rect)
{
    for (int y = 0; y < rect.height; y += BLOCK_HEIGHT)
        for (int x = 0; x < rect.width; x += BLOCK_WIDTH)
            store_in_plane(frame->target.planes, rect.x + x, rect.y + y,
                           load_plane(tile->inverse_depth, block_at(x, y)));
}

/* A fast path for tiles with no triangles, as most are round a single model. True if taken. */
static bool clear_if_empty(const rfx_raster_frame *frame, int index, tile_rect rect)
{
    for (int p = 0; p < frame->batch_count; p++)
        if (frame->batches[p].bins[index].count > 0)
            return false;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        if (frame->pass->kind == RFX_PASS_PLAIN)
            memset(rfx_picture_row(frame->target.picture, y) + rect.x, 0,
                   (size_t)rect.width * sizeof(rfx_pixel));
        else
            memset(rfx_plane_row(frame->target.planes, y) + rect.x, 0,
                   (size_t)rect.width * sizeof(float));
    }
    return true;
}

static bool draw_opaque(const rfx_raster_frame *frame, int index, fragment_queue *queue,
                        tile_rect rect)
{
    for (int p = 0; p < frame->batch_count; p++) {
        const rfx_geometry_batch *batch = &frame->batches[p];
        const rfx_bin *bin = &batch->bins[index];
        for (size_t i = 0; i < bin->count; i++) {
            const rfx_bin_entry *triangle = &bin->items[i];
            const rfx_bin_entry *upcoming =
                &bin->items[RFX_MIN(i + PREFETCHED_AHEAD, bin->count - 1)];
            for (int k = 0; k < 3; k++)
                __builtin_prefetch(&batch->vertices.items[upcoming->corners[k]]);
            const rfx_draw_call *draw = &frame->draws[triangle->draw];
            if (draw->material->alpha != RFX_ALPHA_BLEND)
                queue_triangle(queue, draw, batch->vertices.items, triangle, rect.x, rect.y);
            else if (!RFX_APPEND(queue->tile->translucent, make_translucent(batch, triangle)))
                return false;
        }
    }
    flush(queue);
    return true;
}

bool RFX_SIMD_NAME(rfx_tile_draw)(const rfx_raster_frame *frame, int index, rfx_tile *tile)
{
    const rfx_pass_kind kind = frame->pass->kind;
    tile_rect rect = {.x = index % frame->tile_columns * RFX_TILE_WIDTH,
                      .y = index / frame->tile_columns * RFX_TILE_HEIGHT};
    rect.width = RFX_MIN(frame->width - rect.x, RFX_TILE_WIDTH);
    rect.height = RFX_MIN(frame->height - rect.y, RFX_TILE_HEIGHT);
    if (kind != RFX_PASS_LIT && clear_if_empty(frame, index, rect))
        return true;

    memset(tile->inverse_depth, 0, sizeof tile->inverse_depth);
    tile->translucent.count = 0;
    fragment_queue queue;
    start_queue(&queue, frame->pass, tile);
    if (!draw_opaque(frame, index, &queue, rect))
        return false;
    if (kind == RFX_PASS_SHADOW)
        store_depths(frame, tile, rect);
    else if (kind == RFX_PASS_LIT)
        shade(frame, tile, rect, true);
    else
        shade(frame, tile, rect, false);
    if (tile->translucent.count > 0)
        draw_translucent(frame, &queue, rect);
    return true;
}
