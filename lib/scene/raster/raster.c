#include "scene/raster/cull.h"
#include "scene/shading/lattice.h"

#include <stdlib.h>

enum { BATCHES_PER_THREAD = 4, TILES_PER_TASK = 4 };

struct rfx_rasterizer {
    rfx_threads threads;
    rfx_cluster_bin_stage *bin_cluster;
    rfx_tile_draw_stage *draw_tile;
    rfx_raster_frame frame;
    rfx_visible visible;
    rfx_tile *tiles; /* by thread */
};

size_t rfx_rasterizer_bytes(const rfx_mesh *mesh)
{
    const rfx_clusters *clusters = mesh->fine.count ? &mesh->fine : &mesh->clusters;
    return clusters->vertex_count * sizeof(rfx_raster_vertex) +
           clusters->triangle_count * sizeof(rfx_bin_entry);
}

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, rfx_threads threads, rfx_error *error)
{
    static rfx_cluster_bin_stage *const binners[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_cluster_bin)};
    static rfx_tile_draw_stage *const drawers[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_tile_draw)};
    rfx_rasterizer *rasterizer = rfx_alloc(1, sizeof *rasterizer, error);
    if (!rasterizer)
        return NULL;
    rasterizer->threads = threads;
    rasterizer->bin_cluster = binners[cpu];
    rasterizer->draw_tile = drawers[cpu];
    rasterizer->frame.batch_count = threads.count == 1 ? 1 : threads.count * BATCHES_PER_THREAD;
    rasterizer->frame.batches =
        rfx_alloc((size_t)rasterizer->frame.batch_count, sizeof(rfx_geometry_batch), error);
    const size_t tile_bytes = (size_t)threads.count * sizeof(rfx_tile);
    rasterizer->tiles = (rfx_tile *)rfx_pixels_alloc(tile_bytes / sizeof(uint32_t), error);
    if (rasterizer->tiles)
        memset(rasterizer->tiles, 0, tile_bytes);
    if (rasterizer->tiles && rasterizer->frame.batches)
        return rasterizer;
    rfx_rasterizer_free(rasterizer);
    return NULL;
}

void rfx_rasterizer_free(rfx_rasterizer *rasterizer)
{
    if (!rasterizer)
        return;
    const rfx_raster_frame *frame = &rasterizer->frame;
    for (int i = 0; frame->batches && i < frame->batch_count; i++) {
        for (int tile = 0; frame->batches[i].bins && tile < frame->tile_count; tile++)
            free(frame->batches[i].bins[tile].items);
        free(frame->batches[i].bins);
        free(frame->batches[i].vertices.items);
    }
    for (int i = 0; rasterizer->tiles && i < rasterizer->threads.count; i++)
        free(rasterizer->tiles[i].translucent.items);
    free(frame->batches);
    free(rasterizer->tiles);
    rfx_visible_free(&rasterizer->visible);
    free(rasterizer);
}

static bool bin_batch(void *context, int worker, int64_t index, rfx_error *error)
{
    (void)worker;
    const rfx_rasterizer *rasterizer = context;
    const rfx_raster_frame *frame = &rasterizer->frame;
    rfx_geometry_batch *batch = &frame->batches[index];
    if (!batch->bins &&
        !(batch->bins = rfx_alloc((size_t)frame->tile_count, sizeof *batch->bins, error)))
        return false;
    batch->vertices.count = 0;
    for (int tile = 0; tile < frame->tile_count; tile++)
        batch->bins[tile].count = 0;

    const size_t count = rasterizer->visible.sorted.count, batches = (size_t)frame->batch_count;
    for (size_t i = (size_t)index * count / batches; i < (size_t)(index + 1) * count / batches; i++)
        if (!rasterizer->bin_cluster(frame, rasterizer->visible.sorted.items[i].draw,
                                     rasterizer->visible.sorted.items[i].cluster, batch))
            return rfx_out_of_memory(error);
    return true;
}

static bool draw_tiles(void *context, int worker, int64_t task, rfx_error *error)
{
    const rfx_rasterizer *rasterizer = context;
    const int first = (int)task * TILES_PER_TASK;
    for (int i = first; i < RFX_MIN(first + TILES_PER_TASK, rasterizer->frame.tile_count); i++)
        if (!rasterizer->draw_tile(&rasterizer->frame, i, &rasterizer->tiles[worker]))
            return rfx_out_of_memory(error);
    return true;
}

bool rfx_rasterizer_draw(rfx_rasterizer *rasterizer, const rfx_render_pass *pass,
                         rfx_render_target target, rfx_error *error)
{
    rfx_raster_frame *frame = &rasterizer->frame;
    frame->pass = pass;
    frame->target = target;
    frame->width = target.picture ? target.picture->width : target.planes->width;
    frame->height = target.picture ? target.picture->height : target.planes->height;
    frame->lens = rfx_raster_view_lens(&pass->view, frame->width, frame->height);
    frame->tile_columns = RFX_CEIL_DIV(frame->width, RFX_TILE_WIDTH);
    frame->tile_count = frame->tile_columns * RFX_CEIL_DIV(frame->height, RFX_TILE_HEIGHT);
    frame->guard_x = 2.0f * RFX_GUARD_BAND / (float)frame->width;
    frame->guard_y = 2.0f * RFX_GUARD_BAND / (float)frame->height;
    if (pass->mirage.decay > 0)
        rfx_lattice_init();
    if (!rfx_visible_find(&rasterizer->visible, pass, frame->width, frame->height))
        return rfx_out_of_memory(error);
    frame->draws = rasterizer->visible.draws.items;
    return rfx_parallel_for(rasterizer->threads, frame->batch_count, bin_batch, rasterizer,
                            error) &&
           rfx_parallel_for(rasterizer->threads, RFX_CEIL_DIV(frame->tile_count, TILES_PER_TASK),
                            draw_tiles, rasterizer, error);
}
