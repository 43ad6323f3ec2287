#include "scene/raster/cull.h"
#include "scene/shading/lattice.h"

#include <stdlib.h>

enum { PARTS_PER_THREAD = 4, TILES_PER_TURN = 4 };

struct rfx_rasterizer {
    rfx_threads threads;
    rfx_bin_cluster_stage *bin_cluster;
    rfx_draw_tile_stage *draw_tile;
    rfx_frame frame;
    rfx_visible visible;
    rfx_tile *tiles; /* by thread */
};

size_t rfx_raster_bytes(const rfx_mesh *mesh)
{
    const rfx_clusters *clusters = mesh->fine.count ? &mesh->fine : &mesh->clusters;
    return clusters->vertex_count * sizeof(rfx_vertex) +
           clusters->triangle_count * sizeof(rfx_binned);
}

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, rfx_threads threads, rfx_error *error)
{
    static rfx_bin_cluster_stage *const binners[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_bin_cluster)};
    static rfx_draw_tile_stage *const drawers[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_draw_tile)};
    rfx_rasterizer *rasterizer = rfx_alloc(1, sizeof *rasterizer, error);
    if (!rasterizer)
        return NULL;
    rasterizer->threads = threads;
    rasterizer->bin_cluster = binners[cpu];
    rasterizer->draw_tile = drawers[cpu];
    rasterizer->frame.part_count = threads.count == 1 ? 1 : threads.count * PARTS_PER_THREAD;
    rasterizer->frame.parts =
        rfx_alloc((size_t)rasterizer->frame.part_count, sizeof(rfx_part), error);
    const size_t tile_bytes = (size_t)threads.count * sizeof(rfx_tile);
    rasterizer->tiles = (rfx_tile *)rfx_alloc_words(tile_bytes / sizeof(uint32_t), error);
    if (rasterizer->tiles)
        memset(rasterizer->tiles, 0, tile_bytes);
    if (rasterizer->tiles && rasterizer->frame.parts)
        return rasterizer;
    rfx_rasterizer_free(rasterizer);
    return NULL;
}

void rfx_rasterizer_free(rfx_rasterizer *rasterizer)
{
    if (!rasterizer)
        return;
    const rfx_frame *frame = &rasterizer->frame;
    for (int i = 0; frame->parts && i < frame->part_count; i++) {
        for (int tile = 0; frame->parts[i].bins && tile < frame->tile_count; tile++)
            free(frame->parts[i].bins[tile].items);
        free(frame->parts[i].bins);
        free(frame->parts[i].vertices.items);
    }
    for (int i = 0; rasterizer->tiles && i < rasterizer->threads.count; i++)
        free(rasterizer->tiles[i].veils.items);
    free(frame->parts);
    free(rasterizer->tiles);
    rfx_visible_free(&rasterizer->visible);
    free(rasterizer);
}

static bool bin_part(void *context, int worker, int64_t index, rfx_error *error)
{
    (void)worker;
    const rfx_rasterizer *rasterizer = context;
    const rfx_frame *frame = &rasterizer->frame;
    rfx_part *part = &frame->parts[index];
    if (!part->bins &&
        !(part->bins = rfx_alloc((size_t)frame->tile_count, sizeof *part->bins, error)))
        return false;
    part->vertices.count = 0;
    for (int tile = 0; tile < frame->tile_count; tile++)
        part->bins[tile].count = 0;

    const size_t count = rasterizer->visible.sorted.count, parts = (size_t)frame->part_count;
    for (size_t i = (size_t)index * count / parts; i < (size_t)(index + 1) * count / parts; i++)
        if (!rasterizer->bin_cluster(frame, rasterizer->visible.sorted.items[i].draw,
                                     rasterizer->visible.sorted.items[i].cluster, part))
            return rfx_out_of_memory(error);
    return true;
}

static bool draw_tiles(void *context, int worker, int64_t turn, rfx_error *error)
{
    const rfx_rasterizer *rasterizer = context;
    const int first = (int)turn * TILES_PER_TURN;
    for (int i = first; i < RFX_MIN(first + TILES_PER_TURN, rasterizer->frame.tile_count); i++)
        if (!rasterizer->draw_tile(&rasterizer->frame, i, &rasterizer->tiles[worker]))
            return rfx_out_of_memory(error);
    return true;
}

bool rfx_rasterize(rfx_rasterizer *rasterizer, const rfx_exposure *exposure, rfx_target target,
                   rfx_error *error)
{
    rfx_frame *frame = &rasterizer->frame;
    frame->exposure = exposure;
    frame->target = target;
    frame->width = target.picture ? target.picture->width : target.planes->width;
    frame->height = target.picture ? target.picture->height : target.planes->height;
    frame->lens = rfx_lens_of(&exposure->view, frame->width, frame->height);
    frame->tile_columns = RFX_CEIL_DIV(frame->width, RFX_TILE_WIDTH);
    frame->tile_count = frame->tile_columns * RFX_CEIL_DIV(frame->height, RFX_TILE_HEIGHT);
    frame->guard_x = 2.0f * RFX_GUARD_BAND / (float)frame->width;
    frame->guard_y = 2.0f * RFX_GUARD_BAND / (float)frame->height;
    if (exposure->mirage.decay > 0)
        rfx_lattice_init();
    if (!rfx_find_visible(frame, &rasterizer->visible))
        return rfx_out_of_memory(error);
    frame->draws = rasterizer->visible.draws.items;
    return rfx_parallel_for(rasterizer->threads, frame->part_count, bin_part, rasterizer, error) &&
           rfx_parallel_for(rasterizer->threads, RFX_CEIL_DIV(frame->tile_count, TILES_PER_TURN),
                            draw_tiles, rasterizer, error);
}
