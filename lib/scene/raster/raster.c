#include "scene/raster/cull.h"
#include "scene/raster/tile.h"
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

Lens rfx_render_pass_lens(const rfx_render_pass *pass, int width, int height)
{
    const rfx_raster_view *view = &pass->view;
    return (Lens){
        .eye = rfx_vec3_to_float3(
            rfx_vec3_scale(rfx_vec3_sub(view->eye, pass->origin), 1 / pass->unit)),
        .right = rfx_vec3_to_float3(view->right),
        .up = rfx_vec3_to_float3(view->up),
        .forward = rfx_vec3_to_float3(view->forward),
        .centre_x = (float)(width - 1) / 2,
        .centre_y = (float)(height - 1) / 2,
        .per_pixel = 2 / ((float)height * (float)view->zoom),
        .ortho_depth = (float)(view->ortho_distance / pass->unit),
        .near = pass->near,
        .far = pass->far,
    };
}

bool rfx_shadow_map_init(rfx_shadow_map *map, rfx_plane plane, rfx_error *error)
{
    const int count = plane.width * plane.height / RFX_TILE_AREA;
    *map = (rfx_shadow_map){plane, rfx_alloc((size_t)count, sizeof *map->tiles, error), count};
    return map->tiles != NULL;
}

void rfx_shadow_map_free(rfx_shadow_map *map)
{
    RFX_EACH (tile, map->tiles, map->tiles ? map->tile_count : 0)
        free(tile->saved);
    free(map->tiles);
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
        free(frame->batches[i].blends.items);
    }
    RFX_EACH (tile, rasterizer->tiles, rasterizer->tiles ? rasterizer->threads.count : 0) {
        free(tile->surfaces.items);
        free(tile->blocks.items);
        free(tile->glows.items);
        free(tile->groups.items);
        free(tile->translucent.items);
    }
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
    batch->vertices.count = batch->blends.count = 0;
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
    const rfx_plane *plane = target.shadow_map ? &target.shadow_map->plane : target.planes;
    frame->width = plane ? plane->width : target.picture->width;
    frame->height = plane ? plane->height : target.picture->height;
    frame->samples = pass->multisampled ? RFX_MAX_SAMPLES : 1;
    frame->lens = rfx_render_pass_lens(pass, frame->width, frame->height);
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
