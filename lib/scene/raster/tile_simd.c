/* One tile: its opaque triangles, their light, its translucent triangles, and then sRGB. */
#include "scene/raster/fragments_simd.h"

#include <stdlib.h>

enum { PREFETCHED_AHEAD = 6 };

typedef struct tile_place {
    int x, y, width, height; /* the part that lies on the picture */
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
    return (a->triangle->number > b->triangle->number) -
           (a->triangle->number < b->triangle->number);
}

/* The centres of a block's pixels on the picture. */
INLINE real centres_across(int x)
{
    return v_to_float(lanes_across() + x) + 0.5f;
}

INLINE real centres_down(int y)
{
    return v_to_float(lanes_down() + y) + 0.5f;
}

INLINE Vec vec_from_world(rfx_vec v)
{
    return vec(R((float)v.x), R((float)v.y), R((float)v.z));
}

INLINE Vec ray_through(const rfx_frame *frame, int x, int y)
{
    const rfx_view *view = &frame->shot->view;
    const float width = (float)frame->picture->width, height = (float)frame->picture->height;
    const float per_pixel = 2 / (height * (float)view->zoom);
    return vec_plus(
        vec_plus(
            vec_from_world(view->forward),
            vec_scaled(vec_from_world(view->right), (centres_across(x) - width / 2) * per_pixel)),
        vec_scaled(vec_from_world(view->up), (height / 2 - centres_down(y)) * per_pixel));
}

INLINE Vec vec_choose(mask where, Vec chosen, Vec otherwise)
{
    return vec(choose(where, chosen.x, otherwise.x), choose(where, chosen.y, otherwise.y),
               choose(where, chosen.z, otherwise.z));
}

/* The opaque surfaces' colour, over the sky or over nothing. */
INLINE Vec shade_block(const rfx_frame *frame, rfx_tile *tile, tile_place place, int x, int y,
                       real *alpha)
{
    const rfx_shot *shot = frame->shot;
    const int at = block_at(x, y);
    const mask covered = load_plane(tile->inverse_depth, at) > 0;
    Vec color = load_planes(tile->color, at), behind = vec(R(0), R(0), R(0));
    if (shot->lit && v_any(covered)) {
        const Vec lit = lit_color(shot->look, color, load_planes(tile->normal, at),
                                  load_planes(tile->point, at));
        color = with_glow(vec_choose(load_plane(tile->lit, at) > 0, lit, color),
                          load_plane(tile->glow, at));
    }
    if (shot->has_sky && !v_all(covered))
        behind = sky_color(shot->look, ray_through(frame, place.x + x, place.y + y));
    *alpha = choose(covered, R(1), R(shot->has_sky));
    return vec_choose(covered, color, behind);
}

INLINE vword to_level(real value, real nudge)
{
    return (vword)v_to_int(lesser(value * 255.0f + nudge, R(255)));
}

INLINE void store_block(const rfx_frame *frame, tile_place place, int x, int y, Vec color,
                        real alpha)
{
    const real nudge =
        frame->shot->lit ? dither_at(centres_across(place.x + x), centres_down(place.y + y)) + 0.5f
                         : R(0.5f);
    const vword opacity = to_level(alpha, R(0.5f));
    vword pixels = opacity;
    if (v_any(opacity != 0))
        pixels = (to_level(to_srgb(color.x), nudge) | to_level(to_srgb(color.y), nudge) << 8 |
                  to_level(to_srgb(color.z), nudge) << 16 | opacity << 24) &
                 (vword)(opacity != 0);

    const size_t stride = (size_t)frame->picture->width;
    rfx_pixel *out = rfx_picture_row(frame->picture, place.y + y) + place.x + x;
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

/* Lights each visible pixel once. The result goes to the picture, unless veils are still to come.
 */
static void shade(const rfx_frame *frame, rfx_tile *tile, tile_place place)
{
    const mask everywhere = ~(mask){0};
    for (int y = 0; y < place.height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < place.width; x += BLOCK_WIDTH) {
            real alpha;
            const Vec color = shade_block(frame, tile, place, x, y, &alpha);
            if (tile->veils.count == 0) {
                store_block(frame, place, x, y, color, alpha);
            } else {
                update_planes(tile->color, block_at(x, y), everywhere, vec_saturated(color));
                update_plane(tile->alpha, block_at(x, y), everywhere, alpha);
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
            const Vec straight = vec_scaled(load_planes(tile->color, block_at(x, y)),
                                            1.0f / greater(alpha, R(1e-6f)));
            store_block(frame, place, x, y, straight, alpha);
        }
    }
}

bool RFX_SIMD_NAME(rfx_draw_tile)(const rfx_frame *frame, int index, rfx_tile *tile)
{
    tile_place place = {.x = index % frame->tile_columns * RFX_TILE_WIDTH,
                        .y = index / frame->tile_columns * RFX_TILE_HEIGHT};
    place.width = RFX_MIN(frame->picture->width - place.x, RFX_TILE_WIDTH);
    place.height = RFX_MIN(frame->picture->height - place.y, RFX_TILE_HEIGHT);
    memset(tile->inverse_depth, 0, sizeof tile->inverse_depth);
    tile->veils.count = 0;
    fragment_queue queue;
    start_queue(&queue, frame->shot, tile);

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
                queue_triangle(&queue, draw, part->vertices.items, triangle, place.x, place.y);
            else if (!RFX_APPEND(tile->veils, veil_of(part, triangle)))
                return false;
        }
    }
    flush(&queue);
    shade(frame, tile, place);
    if (tile->veils.count > 0)
        draw_veils(frame, &queue, place);
    return true;
}
