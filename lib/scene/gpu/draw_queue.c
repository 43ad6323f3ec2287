#include "scene/gpu/draw_queue.h"

#include "base/error.h"

#include <stdlib.h>

/* Repeats are drawn together within each run of so many clusters, which keeps the rough order. */
enum { RUN_BITS = 9, STATE_SHIFT = 28 };

static unsigned state_for(const rfx_draw *draw, const rfx_visible_cluster *seen,
                          const Mirage *mirage)
{
    return (draw->two_sided ? 0 : RFX_CULLS_BACKS | (draw->mirrored ? RFX_WINDS_BACKWARD : 0)) |
           (draw->material->alpha == RFX_MASKED ? RFX_IS_MASKED : 0) |
           ((seen->farthest - mirage->start) * mirage->decay >= RFX_UNTOUCHED_DEPTH
                ? RFX_MAY_DISSOLVE
                : 0);
}

unsigned rfx_state_of(const rfx_queued *item)
{
    return item->rank >> STATE_SHIFT;
}

/* By what a cluster holds and not where it is, since the order settles equal depths. */
static int by_batch(const void *first, const void *second)
{
    const rfx_queued *a = first, *b = second;
    if (a->rank != b->rank)
        return RFX_COMPARE(a->rank, b->rank);
    if (a->first_triangle != b->first_triangle)
        return RFX_COMPARE(a->first_triangle, b->first_triangle);
    for (int i = 0; i < 4; i++)
        if (RFX_COMPARE(a->cluster->sphere[i], b->cluster->sphere[i]))
            return RFX_COMPARE(a->cluster->sphere[i], b->cluster->sphere[i]);
    return RFX_COMPARE(a->draw, b->draw);
}

static int farther_first(const void *first, const void *second)
{
    const rfx_queued *a = first, *b = second;
    return a->depth != b->depth ? RFX_COMPARE(b->depth, a->depth) : RFX_COMPARE(a->rank, b->rank);
}

static bool add_veils(rfx_queue *queue, const rfx_visible_cluster *seen)
{
    const rfx_draw *draw = &queue->visible.draws.items[seen->draw];
    const rfx_cluster *cluster = seen->cluster;
    const float *row = draw->to_clip[2];
    if (!RFX_RESERVE(queue->veils, cluster->triangle_count))
        return false;
    for (uint32_t i = cluster->first_triangle;
         i < cluster->first_triangle + cluster->triangle_count; i++) {
        const rfx_triangle triangle = rfx_corners_of(draw->clusters, cluster, i);
        rfx_queued veil = {seen->draw, i,      1, draw->first_number + draw->clusters->numbers[i],
                           0,          cluster};
        for (int k = 0; k < 3; k++) {
            const rfx_quad at = draw->positions[triangle.corners[k]];
            veil.depth += row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3];
        }
        if (isfinite(veil.depth))
            queue->veils.items[queue->veils.count++] = veil;
    }
    return true;
}

bool rfx_fill_queue(rfx_queue *queue, const rfx_exposure *exposure, int width, int height,
                    rfx_error *error)
{
    const rfx_visible *visible = &queue->visible;
    queue->solids.count = queue->veils.count = 0;
    if (!rfx_find_visible(&(rfx_frame){.exposure = exposure, .width = width, .height = height},
                          &queue->visible) ||
        !RFX_RESERVE(queue->solids, visible->sorted.count + 1) || !RFX_RESERVE(queue->veils, 1))
        return rfx_out_of_memory(error);
    for (uint32_t i = 0; i < visible->sorted.count; i++) {
        const rfx_visible_cluster *seen = &visible->sorted.items[i];
        const rfx_draw *draw = &visible->draws.items[seen->draw];
        if (draw->material->alpha != RFX_BLENDED)
            queue->solids.items[queue->solids.count++] = (rfx_queued){
                seen->draw,
                seen->cluster->first_triangle,
                seen->cluster->triangle_count,
                state_for(draw, seen, &exposure->mirage) << STATE_SHIFT | i >> RUN_BITS,
                0,
                seen->cluster};
        else if (!add_veils(queue, seen))
            return rfx_out_of_memory(error);
    }
    qsort(queue->solids.items, queue->solids.count, sizeof(rfx_queued), by_batch);
    qsort(queue->veils.items, queue->veils.count, sizeof(rfx_queued), farther_first);
    return true;
}

void rfx_queue_free(rfx_queue *queue)
{
    rfx_visible_free(&queue->visible);
    free(queue->solids.items);
    free(queue->veils.items);
}
