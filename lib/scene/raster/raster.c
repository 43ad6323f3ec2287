#include "scene/raster/cull.h"
#include "scene/raster/tile.h"
#include "scene/shading/lattice.h"

#include <float.h>
#include <stdlib.h>

enum { BATCHES_PER_THREAD = 4, TILES_PER_TASK = 4, CHUNK_BYTES = 96 << 20 };

struct rfx_rasterizer {
    rfx_threads threads;
    rfx_cluster_bin_stage *bin_cluster;
    rfx_tile_draw_stage *draw_tile;
    rfx_raster_frame frame;
    rfx_visible visible;
    rfx_tile *tiles;      /* by thread */
    rfx_tile *kept_tiles; /* by place, once a frame of colours has taken several chunks */
};

size_t rfx_rasterizer_bytes(const rfx_mesh *mesh)
{
    return rfx_clusters_raster_bytes(mesh->fine.count ? &mesh->fine : &mesh->clusters);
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
        .lowest = pass->is_mirrored ? (float)((pass->water_level - pass->origin.y) / pass->unit)
                                    : -FLT_MAX,
    };
}

bool rfx_shadow_pass_is_needed(const rfx_render_pass *pass, rfx_shadow_view *drawn)
{
    const rfx_shadow_view before = *drawn;
    *drawn = (rfx_shadow_view){pass->view, pass->unit};
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only equal bits give equal pixels
    return pass->is_overlay || memcmp(&before, drawn, sizeof before) != 0;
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

static rfx_tile *alloc_tiles(int count, rfx_error *error)
{
    return rfx_words_alloc_zeroed((size_t)count * sizeof(rfx_tile) / sizeof(uint32_t), error);
}

static void free_tiles(rfx_tile *tiles, int count)
{
    RFX_EACH (tile, tiles, tiles ? count : 0) {
        free(tile->surfaces.items);
        free(tile->blocks.items);
        free(tile->glows.items);
        free(tile->groups.items);
        free(tile->translucent.items);
    }
    free(tiles);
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
    rasterizer->tiles = alloc_tiles(threads.count, error);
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
    free(frame->batches);
    free(frame->is_blank);
    free_tiles(rasterizer->tiles, rasterizer->threads.count);
    free_tiles(rasterizer->kept_tiles, frame->tile_count);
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
    const bool keeps_tiles = rasterizer->frame.is_chunked && !rasterizer->frame.target.shadow_map;
    const int first = (int)task * TILES_PER_TASK;
    for (int i = first; i < RFX_MIN(first + TILES_PER_TASK, rasterizer->frame.tile_count); i++)
        if (!rasterizer->draw_tile(&rasterizer->frame, i,
                                   keeps_tiles ? &rasterizer->kept_tiles[i]
                                               : &rasterizer->tiles[worker]))
            return rfx_out_of_memory(error);
    return true;
}

static bool find_chunk(rfx_rasterizer *rasterizer, rfx_cull_cursor *cursor, rfx_error *error)
{
    rfx_raster_frame *frame = &rasterizer->frame;
    const bool found =
        rfx_visible_find(&rasterizer->visible, frame->pass, frame->width, frame->height, cursor);
    frame->draws = rasterizer->visible.draws.items;
    return found || rfx_out_of_memory(error);
}

static bool draw_chunk(rfx_rasterizer *rasterizer, rfx_error *error)
{
    const rfx_raster_frame *frame = &rasterizer->frame;
    return rfx_parallel_for(rasterizer->threads, frame->batch_count, bin_batch, rasterizer,
                            error) &&
           rfx_parallel_for(rasterizer->threads, RFX_CEIL_DIV(frame->tile_count, TILES_PER_TASK),
                            draw_tiles, rasterizer, error);
}

/* Each chunk is drawn over the last, so memory does not grow with the copies in view. Translucent
 * shapes come last, and are sorted only within a chunk. */
static bool draw_in_chunks(rfx_rasterizer *rasterizer, rfx_error *error)
{
    rfx_raster_frame *frame = &rasterizer->frame;
    const bool is_shadow = frame->pass->kind == RFX_PASS_SHADOW;
    if (!is_shadow && !rasterizer->kept_tiles &&
        !(rasterizer->kept_tiles = alloc_tiles(frame->tile_count, error)))
        return false;
    for (rfx_shape_filter filter = RFX_OPAQUE_SHAPES;
         filter <= (is_shadow ? RFX_OPAQUE_SHAPES : RFX_TRANSLUCENT_SHAPES); filter++) {
        rfx_cull_cursor cursor = rfx_cull_start(filter, CHUNK_BYTES);
        do {
            if (!find_chunk(rasterizer, &cursor, error) || !draw_chunk(rasterizer, error))
                return false;
            frame->continues = true;
        } while (cursor.has_more);
    }
    return true;
}

bool rfx_rasterizer_draw(rfx_rasterizer *rasterizer, const rfx_render_pass *pass,
                         rfx_render_target target, rfx_error *error)
{
    rfx_raster_frame *frame = &rasterizer->frame;
    frame->pass = pass;
    frame->target = target;
    const rfx_plane *plane = target.shadow_map ? &target.shadow_map->plane
                             : target.mirror   ? target.mirror
                                               : target.planes;
    frame->width = plane ? plane->width : target.picture->width;
    frame->height = plane ? plane->height : target.picture->height;
    frame->samples = pass->multisampled ? RFX_MAX_SAMPLES : 1;
    frame->lens = rfx_render_pass_lens(pass, frame->width, frame->height);
    frame->tile_columns = RFX_CEIL_DIV(frame->width, RFX_TILE_WIDTH);
    frame->tile_count = frame->tile_columns * RFX_CEIL_DIV(frame->height, RFX_TILE_HEIGHT);
    frame->guard_x = 2.0f * RFX_GUARD_BAND / (float)frame->width;
    frame->guard_y = 2.0f * RFX_GUARD_BAND / (float)frame->height;
    if (pass->mirage.decay > 0 || pass->reveals)
        rfx_lattice_init();
    if (!frame->is_blank &&
        !(frame->is_blank = rfx_alloc((size_t)frame->tile_count, sizeof(bool), error)))
        return false;
    rfx_cull_cursor cursor = rfx_cull_start(RFX_ALL_SHAPES, CHUNK_BYTES);
    if (!find_chunk(rasterizer, &cursor, error))
        return false;
    frame->is_chunked = cursor.has_more;
    frame->continues = false;
    return (frame->is_chunked ? draw_in_chunks : draw_chunk)(rasterizer, error);
}
