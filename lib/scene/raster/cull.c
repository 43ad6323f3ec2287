#include "scene/raster/cull.h"

#include "base/common.h"

#include <stdlib.h>

typedef struct culler {
    const rfx_exposure *exposure;
    rfx_visible *visible;
    double across_zoom;
    float world_to_clip[3][4];
    float farthest, wobble_from;
    float slope_x, slope_y; /* how fast a side plane's test changes with distance */
    uint32_t next_number;
} culler;

/* The row that gives a point's distance along `axis`, times `gain`, once `m` has moved it. */
static void set_row(float row[4], const rfx_matrix *m, rfx_vec axis, double gain)
{
    const rfx_vec columns[] = {m->x, m->y, m->z, m->origin};
    for (int i = 0; i < 4; i++)
        row[i] = (float)(rfx_dot(columns[i], axis) * gain);
}

static void set_clip_rows(const culler *cull, rfx_matrix place, float rows[3][4])
{
    const rfx_view *view = &cull->exposure->view;
    const double per_unit = 1 / cull->exposure->unit;
    place.origin = rfx_subtract(place.origin, view->eye);
    set_row(rows[0], &place, view->right, cull->across_zoom * per_unit);
    set_row(rows[1], &place, view->up, view->zoom * per_unit);
    set_row(rows[2], &place, view->forward, per_unit);
}

/* A sphere's depth, and its radius in the exposure's unit. */
typedef struct sighting {
    bool shows;
    float depth, radius;
} sighting;

static sighting look_for(const culler *cull, float rows[3][4], rfx_quad sphere, float stretch)
{
    float clip[3];
    for (int i = 0; i < 3; i++)
        clip[i] =
            rows[i][0] * sphere[0] + rows[i][1] * sphere[1] + rows[i][2] * sphere[2] + rows[i][3];
    const float radius = sphere[3] * stretch,
                past = RFX_MAX(clip[2] + radius - cull->wobble_from, 0);
    const bool shows =
        clip[2] + radius >= RFX_NEAR && clip[2] - radius <= cull->farthest &&
        fabsf(clip[1]) - clip[2] <= radius * cull->slope_y &&
        fabsf(clip[0]) - clip[2] <= radius * cull->slope_x + (float)RFX_WOBBLE_GROWTH * past * past;
    return (sighting){shows, clip[2], radius};
}

static void finish_draw(const rfx_exposure *exposure, const rfx_shape *shape,
                        const rfx_matrix *place, rfx_draw *draw)
{
    const rfx_material *material = shape->material;
    const bool lit = exposure->pass == RFX_LIT_PASS, shadow = exposure->pass == RFX_SHADOW_PASS;
    draw->mesh = shape->mesh;
    draw->material = material;
    draw->positions = shape->positions ? shape->positions : shape->mesh->positions;
    draw->normals = shape->positions ? shape->normals : shape->mesh->normals;
    /* A format that cannot say is often wound carelessly, which only the plain look exposes. */
    draw->two_sided = material->sides == RFX_BOTH_SIDES ||
                      (material->sides == RFX_SIDES_UNSTATED && (lit || shadow));
    draw->lit = lit && !material->unlit;
    draw->depth_only = shadow && material->alpha == RFX_OPAQUE;
    draw->has_color = shape->mesh->colors && !draw->depth_only;
    draw->oriented = draw->lit || (material->gradients && !shadow);
    draw->needs_normals = draw->normals && !draw->depth_only &&
                          ((draw->oriented && !shape->mesh->flat) || material->texture);

    const rfx_matrix axes = RFX_IDENTITY, normals = rfx_normal_matrix(place);
    rfx_matrix shifted = *place;
    shifted.origin = rfx_subtract(place->origin, exposure->origin);
    const rfx_vec each_axis[] = {axes.x, axes.y, axes.z};
    for (int i = 0; i < 3; i++) {
        set_row(draw->to_world[i], &shifted, each_axis[i], 1 / exposure->unit);
        set_row(draw->turn_normals[i], &normals, each_axis[i], 1);
    }
}

/* `copy` is the crowd's place for it, or NULL. */
static bool add_shape(culler *cull, const rfx_shape *shape, const rfx_matrix *copy)
{
    const rfx_mesh *mesh = shape->mesh;
    if (cull->exposure->pass == RFX_SHADOW_PASS &&
        (shape->material->shadowless || shape->material->alpha == RFX_BLENDED))
        return true;
    const rfx_matrix place = copy ? rfx_compose(copy, &shape->place) : shape->place;
    rfx_draw draw = {.mirrored = shape->mirrored, .first_number = cull->next_number};
    set_clip_rows(cull, place, draw.to_clip);
    /* A deforming mesh has left its spheres behind. */
    const bool rigid = !shape->positions;
    const float stretch = (float)(rfx_greatest_stretch(&place) / cull->exposure->unit);
    const sighting whole = look_for(cull, draw.to_clip, mesh->clusters.sphere, stretch);
    if (rigid && !whole.shows)
        return true;

    const bool waves =
        rigid ? whole.depth + whole.radius > cull->wobble_from : isfinite(cull->wobble_from);
    draw.clusters = waves && mesh->fine.count ? &mesh->fine : &mesh->clusters;
    if (shape->material->local)
        draw.gradient_origin = rfx_quad_of(copy ? copy->origin : place.origin, 0);
    finish_draw(cull->exposure, shape, &place, &draw);
    cull->next_number += draw.clusters->triangle_count;

    rfx_visible *visible = cull->visible;
    if (!RFX_APPEND(visible->draws, draw) || !RFX_RESERVE(visible->found, draw.clusters->count))
        return false;
    for (uint32_t i = 0; i < draw.clusters->count; i++) {
        const rfx_cluster *cluster = &draw.clusters->items[i];
        const sighting seen = look_for(cull, draw.to_clip, cluster->sphere, stretch);
        if (seen.shows || !rigid)
            visible->found.items[visible->found.count++] =
                (rfx_visible_cluster){seen.depth, rigid ? seen.depth + seen.radius : RFX_FAR,
                                      (uint32_t)visible->draws.count - 1, cluster};
    }
    return true;
}

static bool add_crowd(culler *cull, const rfx_crowd *crowd)
{
    const float per_unit = (float)(1 / cull->exposure->unit);
    for (const rfx_patch *patch = crowd->patches; patch < crowd->patches + crowd->patch_count;
         patch++) {
        if (!look_for(cull, cull->world_to_clip, patch->sphere, per_unit).shows)
            continue;
        for (uint32_t i = patch->first; i < patch->first + patch->count; i++) {
            const rfx_matrix copy = rfx_matrix_of_place(crowd->places[i]);
            const rfx_quad sphere = rfx_quad_of(rfx_move(&copy, rfx_vec_of(crowd->sphere)),
                                                crowd->sphere[3] * crowd->places[i].at[3]);
            if (!look_for(cull, cull->world_to_clip, sphere, per_unit).shows)
                continue;
            for (size_t k = 0; k < crowd->shape_count; k++)
                if (!add_shape(cull, &crowd->shapes[k], &copy))
                    return false;
        }
    }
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

static bool sort_near_to_far(rfx_visible *visible)
{
    enum { BUCKETS = 640 };
    const size_t count = visible->found.count;
    if (!RFX_RESERVE(visible->sorted, count))
        return false;
    size_t starts[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[depth_bucket(visible->found.items[i].depth) + 1]++;
    for (size_t i = 1; i < BUCKETS; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        visible->sorted.items[starts[depth_bucket(visible->found.items[i].depth)]++] =
            visible->found.items[i];
    visible->sorted.count = count;
    return true;
}

/* Past the dissolve nothing is left, and past a fog of the sky's own colour nothing can be told
 * apart. */
static float farthest_of(const rfx_exposure *exposure)
{
    float farthest = RFX_FAR;
    if (exposure->mirage.decay > 0)
        farthest =
            fminf(farthest, exposure->mirage.start + RFX_VANISHED_DEPTH / exposure->mirage.decay);
    if (exposure->has_sky && exposure->look.far_fog.rate > 0 && exposure->look.far_fog_is_sky > 0)
        farthest = fminf(farthest, exposure->look.far_fog.start + 1 / exposure->look.far_fog.rate);
    return farthest;
}

bool rfx_find_visible(const rfx_frame *frame, rfx_visible *visible)
{
    const rfx_exposure *exposure = frame->exposure;
    const double up = exposure->view.zoom, across = up * frame->height / frame->width;
    culler cull = {
        .exposure = exposure,
        .visible = visible,
        .across_zoom = across,
        .farthest = farthest_of(exposure),
        .wobble_from = exposure->mirage.wobble > 0
                           ? exposure->mirage.start + exposure->mirage.wobble
                           : INFINITY,
        .slope_x = (float)sqrt(1 + across * across),
        .slope_y = (float)sqrt(1 + up * up),
    };
    set_clip_rows(&cull, RFX_IDENTITY, cull.world_to_clip);
    visible->draws.count = visible->found.count = visible->sorted.count = 0;
    for (size_t i = 0; i < exposure->shape_count; i++)
        if (!add_shape(&cull, &exposure->shapes[i], NULL))
            return false;
    for (size_t i = 0; i < exposure->crowd_count; i++)
        if (!add_crowd(&cull, &exposure->crowds[i]))
            return false;
    return sort_near_to_far(visible);
}

void rfx_visible_free(rfx_visible *visible)
{
    free(visible->draws.items);
    free(visible->found.items);
    free(visible->sorted.items);
}
