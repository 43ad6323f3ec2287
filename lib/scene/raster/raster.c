#include "base/pipeline.h"
#include "scene/raster/frame.h"
#include "scene/shading/lattice.h"

#include <stdlib.h>

enum { PARTS_PER_THREAD = 4, TILES_PER_TURN = 4 };

typedef struct visible_cluster {
    float depth;
    uint32_t draw;
    const rfx_cluster *cluster;
} visible_cluster;

struct rfx_rasterizer {
    int threads;
    rfx_bin_cluster_stage *bin_cluster;
    rfx_draw_tile_stage *draw_tile;
    rfx_frame frame;
    RFX_LIST(rfx_draw) draws;
    RFX_LIST(visible_cluster) visible;
    RFX_LIST(visible_cluster) sorted;
    rfx_tile *tiles; /* by thread */
};

size_t rfx_raster_bytes(const rfx_mesh *mesh)
{
    return mesh->clusters.vertex_count * sizeof(rfx_vertex) +
           mesh->triangle_count * sizeof(rfx_binned);
}

rfx_rasterizer *rfx_rasterizer_create(rfx_cpu cpu, int threads, rfx_error *error)
{
    static rfx_bin_cluster_stage *const binners[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_bin_cluster)};
    static rfx_draw_tile_stage *const drawers[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_draw_tile)};
    rfx_rasterizer *rasterizer = rfx_alloc(1, sizeof *rasterizer, error);
    if (!rasterizer)
        return NULL;
    rasterizer->threads = threads;
    rasterizer->bin_cluster = binners[cpu];
    rasterizer->draw_tile = drawers[cpu];
    rasterizer->frame.part_count = threads == 1 ? 1 : threads * PARTS_PER_THREAD;
    rasterizer->frame.parts =
        rfx_alloc((size_t)rasterizer->frame.part_count, sizeof(rfx_part), error);
    const size_t tile_bytes = (size_t)threads * sizeof(rfx_tile);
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
    for (int i = 0; rasterizer->tiles && i < rasterizer->threads; i++)
        free(rasterizer->tiles[i].veils.items);
    free(frame->parts);
    free(rasterizer->tiles);
    free(rasterizer->draws.items);
    free(rasterizer->visible.items);
    free(rasterizer->sorted.items);
    free(rasterizer);
}

/* The row that gives a point's distance along `axis`, times `gain`, once `m` has moved it. */
static void set_row(float row[4], const rfx_matrix *m, rfx_vec axis, double gain)
{
    const rfx_vec columns[] = {m->x, m->y, m->z, m->origin};
    for (int i = 0; i < 4; i++)
        row[i] = (float)(rfx_dot(columns[i], axis) * gain);
}

static double across_zoom(const rfx_frame *frame)
{
    return frame->shot->view.zoom * frame->picture->height / frame->picture->width;
}

static rfx_draw draw_of(const rfx_frame *frame, const rfx_shape *shape, uint32_t first_number)
{
    const rfx_shot *shot = frame->shot;
    const rfx_material *material = shape->material;
    rfx_draw draw = {
        .shape = shape,
        .material = material,
        .first_number = first_number,
        /* A format that cannot say is often wound carelessly, which only the plain look exposes. */
        .two_sided = material->sides == RFX_BOTH_SIDES ||
                     (material->sides == RFX_SIDES_UNSTATED && shot->lit),
        .lit = shot->lit && !material->unlit,
        .has_color = shape->mesh->colors != NULL,
    };
    draw.needs_normals = shape->normals && ((draw.lit && !shape->mesh->flat) || material->texture);

    const rfx_matrix axes = RFX_IDENTITY, normals = rfx_normal_matrix(&shape->place);
    const rfx_vec each_axis[] = {axes.x, axes.y, axes.z};
    for (int i = 0; i < 3; i++) {
        set_row(draw.to_world[i], &shape->place, each_axis[i], 1 / shot->unit);
        set_row(draw.turn_normals[i], &normals, each_axis[i], 1);
    }
    rfx_matrix from_eye = shape->place;
    from_eye.origin = rfx_subtract(from_eye.origin, shot->view.eye);
    set_row(draw.to_clip[0], &from_eye, shot->view.right, across_zoom(frame) / shot->unit);
    set_row(draw.to_clip[1], &from_eye, shot->view.up, shot->view.zoom / shot->unit);
    set_row(draw.to_clip[2], &from_eye, shot->view.forward, 1 / shot->unit);
    return draw;
}

/* What culling needs to know of a frame. */
typedef struct frustum {
    float farthest;
    float slope_x, slope_y; /* how fast a side plane's test changes with distance */
    float wobble_from;
} frustum;

static frustum frustum_of(const rfx_frame *frame)
{
    const Mirage *mirage = &frame->shot->mirage;
    const double across = across_zoom(frame), up = frame->shot->view.zoom;
    return (frustum){
        .farthest = mirage->decay > 0
                        ? fminf(mirage->start + RFX_VANISHED_DEPTH / mirage->decay, RFX_FAR)
                        : RFX_FAR,
        .slope_x = (float)sqrt(1 + across * across),
        .slope_y = (float)sqrt(1 + up * up),
        .wobble_from = mirage->wobble > 0 ? mirage->start + mirage->wobble : INFINITY,
    };
}

static bool can_show(const frustum *bounds, const rfx_draw *draw, rfx_quad sphere, float stretch,
                     float *depth)
{
    float clip[3];
    for (int i = 0; i < 3; i++)
        clip[i] = draw->to_clip[i][0] * sphere[0] + draw->to_clip[i][1] * sphere[1] +
                  draw->to_clip[i][2] * sphere[2] + draw->to_clip[i][3];
    const float radius = sphere[3] * stretch,
                past = RFX_MAX(clip[2] + radius - bounds->wobble_from, 0);
    *depth = clip[2];
    return clip[2] + radius >= RFX_NEAR && clip[2] - radius <= bounds->farthest &&
           fabsf(clip[1]) - clip[2] <= radius * bounds->slope_y &&
           fabsf(clip[0]) - clip[2] <=
               radius * bounds->slope_x + (float)RFX_WOBBLE_GROWTH * past * past;
}

static bool add_shape(rfx_rasterizer *rasterizer, const frustum *bounds, const rfx_shape *shape,
                      uint32_t first_number)
{
    const rfx_clusters *clusters = &shape->mesh->clusters;
    const rfx_draw draw = draw_of(&rasterizer->frame, shape, first_number);
    /* A deforming mesh has left its spheres behind. */
    const bool rigid = !rfx_mesh_deforms(shape->mesh);
    const float stretch =
        (float)(rfx_greatest_stretch(&shape->place) / rasterizer->frame.shot->unit);
    float depth;
    if (!can_show(bounds, &draw, clusters->sphere, stretch, &depth) && rigid)
        return true;
    if (!RFX_APPEND(rasterizer->draws, draw) || !RFX_RESERVE(rasterizer->visible, clusters->count))
        return false;
    for (uint32_t i = 0; i < clusters->count; i++)
        if (can_show(bounds, &draw, clusters->items[i].sphere, stretch, &depth) || !rigid)
            rasterizer->visible.items[rasterizer->visible.count++] = (visible_cluster){
                depth, (uint32_t)rasterizer->draws.count - 1, &clusters->items[i]};
    return true;
}

/* Order changes no pixel, but near things hide far ones before those cost any noise. So a rough
 * sort will do: by the top bits of the depth, which give 64 steps to each doubling. */
static size_t depth_bucket(float depth)
{
    const float bounded = depth > 1 ? RFX_MIN(depth, RFX_FAR) : 1, one = 1;
    uint32_t bits, first;
    memcpy(&bits, &bounded, sizeof bits);
    memcpy(&first, &one, sizeof first);
    return (bits - first) >> 17;
}

static bool sort_near_to_far(rfx_rasterizer *rasterizer)
{
    enum { BUCKETS = 640 };
    const size_t count = rasterizer->visible.count;
    if (!RFX_RESERVE(rasterizer->sorted, count))
        return false;
    size_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[depth_bucket(rasterizer->visible.items[i].depth) + 1]++;
    for (size_t i = 1; i < BUCKETS; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        rasterizer->sorted.items[starts[depth_bucket(rasterizer->visible.items[i].depth)]++] =
            rasterizer->visible.items[i];
    return true;
}

static bool find_visible(rfx_rasterizer *rasterizer)
{
    const rfx_shot *shot = rasterizer->frame.shot;
    const frustum bounds = frustum_of(&rasterizer->frame);
    rasterizer->draws.count = rasterizer->visible.count = 0;
    uint32_t first_number = 0;
    for (size_t i = 0; i < shot->shape_count; i++) {
        if (!add_shape(rasterizer, &bounds, &shot->shapes[i], first_number))
            return false;
        first_number += shot->shapes[i].mesh->triangle_count;
    }
    rasterizer->frame.draws = rasterizer->draws.items;
    return sort_near_to_far(rasterizer);
}

static bool bin_part(void *context, int worker, int slot, int64_t index, rfx_error *error)
{
    (void)worker;
    (void)slot;
    const rfx_rasterizer *rasterizer = context;
    const rfx_frame *frame = &rasterizer->frame;
    rfx_part *part = &frame->parts[index];
    if (!part->bins &&
        !(part->bins = rfx_alloc((size_t)frame->tile_count, sizeof *part->bins, error)))
        return false;
    part->vertices.count = 0;
    for (int tile = 0; tile < frame->tile_count; tile++)
        part->bins[tile].count = 0;

    const size_t count = rasterizer->visible.count, parts = (size_t)frame->part_count;
    for (size_t i = (size_t)index * count / parts; i < (size_t)(index + 1) * count / parts; i++)
        if (!rasterizer->bin_cluster(frame, rasterizer->sorted.items[i].draw,
                                     rasterizer->sorted.items[i].cluster, part))
            return rfx_out_of_memory(error);
    return true;
}

static bool draw_tiles(void *context, int worker, int slot, int64_t turn, rfx_error *error)
{
    (void)slot;
    const rfx_rasterizer *rasterizer = context;
    const int first = (int)turn * TILES_PER_TURN;
    for (int i = first; i < RFX_MIN(first + TILES_PER_TURN, rasterizer->frame.tile_count); i++)
        if (!rasterizer->draw_tile(&rasterizer->frame, i, &rasterizer->tiles[worker]))
            return rfx_out_of_memory(error);
    return true;
}

bool rfx_rasterize(rfx_rasterizer *rasterizer, const rfx_shot *shot, const rfx_picture *picture,
                   rfx_error *error)
{
    rfx_frame *frame = &rasterizer->frame;
    frame->shot = shot;
    frame->picture = picture;
    frame->tile_columns = RFX_CEIL_DIV(picture->width, RFX_TILE_WIDTH);
    frame->tile_count = frame->tile_columns * RFX_CEIL_DIV(picture->height, RFX_TILE_HEIGHT);
    frame->guard_x = 2.0f * RFX_GUARD_BAND / (float)picture->width;
    frame->guard_y = 2.0f * RFX_GUARD_BAND / (float)picture->height;
    if (shot->mirage.decay > 0)
        rfx_prepare_lattice();
    return (find_visible(rasterizer) || rfx_out_of_memory(error)) &&
           rfx_share_out(frame->part_count, rasterizer->threads, bin_part, rasterizer, error) &&
           rfx_share_out(RFX_CEIL_DIV(frame->tile_count, TILES_PER_TURN), rasterizer->threads,
                         draw_tiles, rasterizer, error);
}
