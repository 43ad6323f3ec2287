#include "scene/gpu/draw_queue.h"

#include "base/error.h"
#include "scene/model/cluster.h"

#include <stdlib.h>

/* Instances are batched only within runs of 2^RUN_BITS clusters, to stay roughly near to far. */
enum { RUN_BITS = 9, STATE_SHIFT = 28 };

static unsigned state_for(const rfx_draw_call *draw, const rfx_visible_cluster *culled,
                          const Mirage *mirage)
{
    const bool dissolves =
        draw->mirage.least > 0 ||
        (draw->mirage.ignores_depth == 0 &&
         (culled->farthest - mirage->start) * mirage->decay >= RFX_DISSOLVE_START);
    return (draw->two_sided ? 0 : RFX_STATE_CULL_BACK | (draw->mirrored ? RFX_STATE_MIRRORED : 0)) |
           (draw->masked ? RFX_STATE_MASKED : 0) | (dissolves ? RFX_STATE_DISSOLVE : 0);
}

unsigned rfx_draw_item_state(const rfx_draw_item *item)
{
    return item->sort_key >> STATE_SHIFT;
}

/* Compares contents, not addresses: the order breaks depth ties, so it must not vary by run. */
static int by_batch(const void *first, const void *second)
{
    const rfx_draw_item *a = first, *b = second;
    if (a->sort_key != b->sort_key)
        return RFX_COMPARE(a->sort_key, b->sort_key);
    if (a->first_triangle != b->first_triangle)
        return RFX_COMPARE(a->first_triangle, b->first_triangle);
    for (int i = 0; i < 4; i++)
        if (RFX_COMPARE(a->cluster->sphere[i], b->cluster->sphere[i]))
            return RFX_COMPARE(a->cluster->sphere[i], b->cluster->sphere[i]);
    return RFX_COMPARE(a->draw, b->draw);
}

static int farther_first(const void *first, const void *second)
{
    const rfx_draw_item *a = first, *b = second;
    return a->depth != b->depth ? RFX_COMPARE(b->depth, a->depth)
                                : RFX_COMPARE(a->sort_key, b->sort_key);
}

static bool add_translucent(rfx_draw_queue *queue, const rfx_visible_cluster *culled)
{
    const rfx_draw_call *draw = &queue->visible.draws.items[culled->draw];
    const rfx_cluster *cluster = culled->cluster;
    const float *row = draw->to_clip[2];
    if (!RFX_RESERVE(queue->translucent, cluster->triangle_count))
        return false;
    for (uint32_t i = cluster->first_triangle;
         i < cluster->first_triangle + cluster->triangle_count; i++) {
        const rfx_triangle triangle = rfx_cluster_triangle(draw->clusters, cluster, i);
        rfx_draw_item item = {
            culled->draw, i, 1, draw->first_id + draw->clusters->triangle_ids[i], 0, cluster};
        for (int k = 0; k < 3; k++) {
            const rfx_vec4 at = draw->positions[triangle.corners[k]];
            item.depth += row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3];
        }
        if (isfinite(item.depth))
            queue->translucent.items[queue->translucent.count++] = item;
    }
    return true;
}

bool rfx_draw_queue_fill(rfx_draw_queue *queue, const rfx_render_pass *pass, int width, int height,
                         rfx_error *error)
{
    const rfx_visible *visible = &queue->visible;
    queue->opaque.count = queue->translucent.count = 0;
    rfx_cull_cursor whole = rfx_cull_start(RFX_ALL_SHAPES, SIZE_MAX);
    if (!rfx_visible_find(&queue->visible, pass, width, height, &whole) ||
        !RFX_RESERVE(queue->opaque, visible->sorted.count + 1) ||
        !RFX_RESERVE(queue->translucent, 1))
        return rfx_out_of_memory(error);
    for (uint32_t i = 0; i < visible->sorted.count; i++) {
        const rfx_visible_cluster *culled = &visible->sorted.items[i];
        const rfx_draw_call *draw = &visible->draws.items[culled->draw];
        if (!draw->translucent)
            queue->opaque.items[queue->opaque.count++] = (rfx_draw_item){
                culled->draw,
                culled->cluster->first_triangle,
                culled->cluster->triangle_count,
                state_for(draw, culled, &pass->mirage) << STATE_SHIFT | i >> RUN_BITS,
                0,
                culled->cluster};
        else if (!add_translucent(queue, culled))
            return rfx_out_of_memory(error);
    }
    qsort(queue->opaque.items, queue->opaque.count, sizeof(rfx_draw_item), by_batch);
    qsort(queue->translucent.items, queue->translucent.count, sizeof(rfx_draw_item), farther_first);
    return true;
}

void rfx_draw_queue_free(rfx_draw_queue *queue)
{
    rfx_visible_free(&queue->visible);
    free(queue->opaque.items);
    free(queue->translucent.items);
}
