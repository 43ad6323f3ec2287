#include "scene/raster/cull.h"

#include "base/common.h"

#include <stdlib.h>

enum { BUCKETS = 14 * 64, DEEPEST_SORTED = (1 << 14) - 1 };

typedef struct culler {
    const rfx_render_pass *pass;
    rfx_visible *visible;
    double zoom_x;
    float world_to_clip[3][4];
    float farthest, wobble_start;
    float farthest_whole; /* for a shape that ignores the mirage */
    float ortho_depth;
    float slope_x, slope_y; /* the lengths of the side planes' normals */
    uint32_t next_id;
    rfx_cull_cursor *cursor;
    size_t bytes;
} culler;

static void set_clip_rows(const culler *cull, rfx_mat4 transform, float rows[3][4])
{
    const rfx_raster_view *view = &cull->pass->view;
    const double per_unit = 1 / cull->pass->unit;
    transform.origin = rfx_vec3_sub(transform.origin, view->eye);
    rfx_matrix_row_set(rows[0], &transform, view->right, cull->zoom_x * per_unit);
    rfx_matrix_row_set(rows[1], &transform, view->up, view->zoom * per_unit);
    rfx_matrix_row_set(rows[2], &transform, view->forward, per_unit);
}

/* The result of a frustum test. The lengths are in the pass's unit. */
typedef struct sphere_test {
    bool in_view;
    float depth, radius;
} sphere_test;

/* How spheres are measured for one shape. The lengths are in the pass's unit. */
typedef struct sphere_frame {
    const float (*rows)[4];
    float scale, margin, farthest;
} sphere_frame;

static sphere_test test_sphere(const culler *cull, sphere_frame frame, rfx_vec4 sphere)
{
    const float(*rows)[4] = frame.rows;
    float clip[3];
    for (int i = 0; i < 3; i++)
        clip[i] =
            rows[i][0] * sphere[0] + rows[i][1] * sphere[1] + rows[i][2] * sphere[2] + rows[i][3];
    const float radius = sphere[3] * frame.scale + frame.margin,
                past = RFX_MAX(clip[2] + radius - cull->wobble_start, 0);
    const float w = cull->ortho_depth > 0 ? cull->ortho_depth : clip[2];
    const bool in_view =
        clip[2] + radius >= cull->pass->near && clip[2] - radius <= frame.farthest &&
        fabsf(clip[1]) - w <= radius * cull->slope_y &&
        fabsf(clip[0]) - w <= radius * cull->slope_x + (float)RFX_WOBBLE_GROWTH * past * past;
    return (sphere_test){in_view, clip[2], radius};
}

static bool is_wanted(const culler *cull, const rfx_shape *shape, const rfx_material *material,
                      bool drifts)
{
    const rfx_render_pass *pass = cull->pass;
    const bool translucent = rfx_is_drawn_translucent(pass, shape->mesh, material);
    if (pass->kind == RFX_PASS_SHADOW && (material->shadowless || translucent ||
                                          pass->is_overlay != (drifts || rfx_shape_moves(shape))))
        return false;
    return cull->cursor->filter != (translucent ? RFX_OPAQUE_SHAPES : RFX_TRANSLUCENT_SHAPES) &&
           !(material->fades && material->color[3] == 0) &&
           (!shape->modifiers || rfx_modifier_reveal(shape->modifiers, pass->reveals) > 0);
}

static bool add_draw(culler *cull, const rfx_draw_call *draw, sphere_frame spheres, bool rigid)
{
    rfx_visible *visible = cull->visible;
    if (!RFX_APPEND(visible->draws, *draw) || !RFX_RESERVE(visible->found, draw->clusters->count))
        return false;
    RFX_EACH (cluster, draw->clusters->items, draw->clusters->count) {
        const sphere_test test = test_sphere(cull, spheres, cluster->sphere);
        if (test.in_view || !rigid)
            visible->found.items[visible->found.count++] = (rfx_visible_cluster){
                test.depth, rigid ? test.depth + test.radius : cull->pass->far,
                (uint32_t)visible->draws.count - 1, cluster};
    }
    return true;
}

/* One of a set of instances. */
typedef struct copy {
    rfx_mat4 transform;
    const rfx_trs *rest;
    bool drifts;
} copy;

/* `instance` is NULL for a single shape. */
static bool add_shape(culler *cull, const rfx_shape *shape, const copy *instance)
{
    const rfx_render_pass *pass = cull->pass;
    const rfx_mesh *mesh = shape->mesh;
    const rfx_material *material =
        shape->material->varying ? &pass->materials[shape->material->varying - 1] : shape->material;
    if (!is_wanted(cull, shape, material, instance && instance->drifts))
        return true;
    rfx_mat4 transform =
        instance ? rfx_mat4_mul(&instance->transform, &shape->transform) : shape->transform;
    rfx_draw_call draw = {.material = material,
                          .brightness = 1,
                          .mirrored = shape->mirrored,
                          .first_id = cull->next_id};
    const bool needs_seed = shape->modifiers || material->flicker > 0;
    const uint32_t seed = shape->seed + (instance && needs_seed ? rfx_trs_seed(instance->rest) : 0);
    const float margin = shape->modifiers ? rfx_draw_call_apply_modifiers(&draw, pass, cull->zoom_x,
                                                                          shape, seed, &transform)
                                          : 0;
    const bool ignores_mirage = draw.mirage.ignores_depth > 0;
    set_clip_rows(cull, transform, draw.to_clip);
    /* A deformed mesh may be outside its bounding spheres, so it is never culled. */
    const bool rigid = !shape->positions;
    const sphere_frame spheres = {(const float(*)[4])draw.to_clip,
                                  (float)(rfx_mat4_max_scale(&transform) / pass->unit), margin,
                                  ignores_mirage ? cull->farthest_whole : cull->farthest};
    const sphere_test whole = test_sphere(cull, spheres, mesh->clusters.sphere);
    if (rigid && !whole.in_view)
        return true;

    const bool wobbles = !ignores_mirage && (rigid ? whole.depth + whole.radius > cull->wobble_start
                                                   : isfinite(cull->wobble_start));
    draw.clusters = (wobbles || draw.bends) && mesh->fine.count ? &mesh->fine : &mesh->clusters;
    if (material->local)
        draw.gradient_origin =
            rfx_vec4_make(instance ? instance->transform.origin : transform.origin, 0);
    if (material->flicker > 0)
        draw.brightness *=
            (float)(1 - material->flicker * rfx_ambient_flicker(&pass->ambient, seed));
    rfx_draw_call_finish(&draw, pass, shape, &transform);
    cull->next_id += draw.clusters->triangle_count;
    cull->bytes += instance ? sizeof draw + rfx_clusters_raster_bytes(draw.clusters) : 0;
    return add_draw(cull, &draw, spheres, rigid);
}

static bool add_copy(culler *cull, const rfx_instances *instances, sphere_frame spheres,
                     const rfx_trs *rest)
{
    const rfx_trs now =
        instances->drift ? rfx_ambient_drift(&cull->pass->ambient, instances->drift, *rest) : *rest;
    const copy instance = {rfx_trs_to_mat4(now), rest, instances->drift != NULL};
    const rfx_vec4 sphere =
        rfx_vec4_make(rfx_mat4_mul_point(&instance.transform, rfx_vec4_xyz(instances->sphere)),
                      instances->sphere[3] * now.position[3]);
    if (test_sphere(cull, spheres, sphere).in_view)
        RFX_EACH (shape, instances->shapes, instances->shape_count)
            if (!add_shape(cull, shape, &instance))
                return false;
    return true;
}

static bool add_instances(culler *cull, const rfx_instances *instances)
{
    const rfx_render_pass *pass = cull->pass;
    const float per_unit = (float)(1 / pass->unit);
    const sphere_frame spheres = {(const float(*)[4])cull->world_to_clip, per_unit,
                                  instances->margin * per_unit,
                                  pass->some_ignore_mirage ? cull->farthest_whole : cull->farthest};
    const bool has_any = pass->kind != RFX_PASS_SHADOW ||
                         (pass->is_overlay ? instances->has_moving : instances->has_still);
    rfx_cull_cursor *cursor = cull->cursor;
    for (; has_any && cursor->group < instances->group_count; cursor->group++) {
        const rfx_instance_group *group = &instances->groups[cursor->group];
        if ((cursor->has_more = cull->bytes > cursor->most_bytes))
            return true;
        /* Copies that drift leave their group. */
        if (!instances->drift && !test_sphere(cull, spheres, group->sphere).in_view)
            continue;
        RFX_EACH (rest, instances->transforms + group->first, group->count)
            if (!add_copy(cull, instances, spheres, rest))
                return false;
    }
    cursor->instanced++;
    cursor->group = 0;
    return true;
}

/* Drawing near to far changes no pixel, but skips the noise of hidden ones. A rough sort is enough,
 * on the float's top bits: 64 buckets for each doubling of depth. */
static size_t depth_bucket(float depth)
{
    const float bounded = depth > 1 ? RFX_MIN(depth, (float)DEEPEST_SORTED) : 1, one = 1;
    uint32_t bits, first;
    memcpy(&bits, &bounded, sizeof bits);
    memcpy(&first, &one, sizeof first);
    return (bits - first) >> 17;
}

static bool sort_near_to_far(rfx_visible *visible)
{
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

/* Nothing shows beyond the end of the dissolve, or of a fog that has the sky's colour. */
static float far_limit(const rfx_render_pass *pass, bool dissolves)
{
    float farthest = pass->far;
    if (dissolves && pass->mirage.decay > 0)
        farthest = fminf(farthest, pass->mirage.start + RFX_DISSOLVE_END / pass->mirage.decay);
    if (pass->has_sky && pass->look.far_fog.rate > 0 && pass->look.far_fog_is_sky > 0)
        farthest = fminf(farthest, pass->look.far_fog.start + 1 / pass->look.far_fog.rate);
    return farthest;
}

bool rfx_visible_find(rfx_visible *visible, const rfx_render_pass *pass, int width, int height,
                      rfx_cull_cursor *cursor)
{
    const double zoom_y = pass->view.zoom, zoom_x = zoom_y * height / width;
    const double widening = pass->view.ortho_distance > 0 ? 0 : 1;
    culler cull = {
        .pass = pass,
        .visible = visible,
        .cursor = cursor,
        .zoom_x = zoom_x,
        .farthest = far_limit(pass, true),
        .farthest_whole = far_limit(pass, false),
        .wobble_start =
            pass->mirage.wobble > 0 ? pass->mirage.start + pass->mirage.wobble : INFINITY,
        .ortho_depth = (float)(pass->view.ortho_distance / pass->unit),
        .slope_x = (float)sqrt(widening + zoom_x * zoom_x),
        .slope_y = (float)sqrt(widening + zoom_y * zoom_y),
    };
    set_clip_rows(&cull, RFX_MAT4_IDENTITY, cull.world_to_clip);
    visible->draws.count = visible->found.count = visible->sorted.count = 0;
    for (size_t i = 0; !cursor->has_more && i < pass->shape_count; i++)
        if (!add_shape(&cull, &pass->shapes[i], NULL))
            return false;
    for (cursor->has_more = false; !cursor->has_more && cursor->instanced < pass->instanced_count;)
        if (!add_instances(&cull, &pass->instanced[cursor->instanced]))
            return false;
    return sort_near_to_far(visible);
}

void rfx_visible_free(rfx_visible *visible)
{
    free(visible->draws.items);
    free(visible->found.items);
    free(visible->sorted.items);
}
