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
    float ortho_depth;
    float slope_x, slope_y; /* the lengths of the side planes' normals */
    uint32_t next_id;
    rfx_cull_cursor *cursor;
    size_t bytes;
} culler;

/* Sets the matrix row that computes gain * dot(m * point, axis). */
static void set_row(float row[4], const rfx_mat4 *m, rfx_vec3 axis, double gain)
{
    const rfx_vec3 columns[] = {m->x, m->y, m->z, m->origin};
    for (int i = 0; i < 4; i++)
        row[i] = (float)(rfx_vec3_dot(columns[i], axis) * gain);
}

static void set_clip_rows(const culler *cull, rfx_mat4 transform, float rows[3][4])
{
    const rfx_raster_view *view = &cull->pass->view;
    const double per_unit = 1 / cull->pass->unit;
    transform.origin = rfx_vec3_sub(transform.origin, view->eye);
    set_row(rows[0], &transform, view->right, cull->zoom_x * per_unit);
    set_row(rows[1], &transform, view->up, view->zoom * per_unit);
    set_row(rows[2], &transform, view->forward, per_unit);
}

/* The result of a frustum test. The lengths are in the pass's unit. */
typedef struct sphere_test {
    bool in_view;
    float depth, radius;
} sphere_test;

static sphere_test test_sphere(const culler *cull, float rows[3][4], rfx_vec4 sphere, float scale)
{
    float clip[3];
    for (int i = 0; i < 3; i++)
        clip[i] =
            rows[i][0] * sphere[0] + rows[i][1] * sphere[1] + rows[i][2] * sphere[2] + rows[i][3];
    const float radius = sphere[3] * scale,
                past = RFX_MAX(clip[2] + radius - cull->wobble_start, 0);
    const float w = cull->ortho_depth > 0 ? cull->ortho_depth : clip[2];
    const bool in_view =
        clip[2] + radius >= cull->pass->near && clip[2] - radius <= cull->farthest &&
        fabsf(clip[1]) - w <= radius * cull->slope_y &&
        fabsf(clip[0]) - w <= radius * cull->slope_x + (float)RFX_WOBBLE_GROWTH * past * past;
    return (sphere_test){in_view, clip[2], radius};
}

static bool is_translucent(const rfx_render_pass *pass, const rfx_material *material)
{
    return material->alpha == RFX_ALPHA_BLEND ||
           (pass->kind != RFX_PASS_PLAIN && !material->unlit && material->finish.transmission > 0);
}

static void finish_draw(const rfx_render_pass *pass, const rfx_shape *shape,
                        const rfx_mat4 *transform, rfx_draw_call *draw)
{
    const rfx_material *material = shape->material;
    const bool lit = pass->kind == RFX_PASS_LIT, shadow = pass->kind == RFX_PASS_SHADOW;
    draw->mesh = shape->mesh;
    draw->material = material;
    draw->positions = shape->positions ? shape->positions : shape->mesh->positions;
    draw->normals = shape->positions ? shape->normals : shape->mesh->normals;
    /* Formats with no two-sided flag often have mixed winding, so only the plain look culls. */
    draw->two_sided = material->sides == RFX_BOTH_SIDES ||
                      (material->sides == RFX_SIDES_UNSTATED && (lit || shadow));
    draw->lit = lit && !material->unlit;
    draw->masked = material->alpha == RFX_ALPHA_MASK;
    draw->translucent = is_translucent(pass, material);
    draw->uses_normal = draw->lit || (material->gradients && !shadow);
    draw->has_color = shape->mesh->colors != NULL;
    for (int kind = 0; kind < (draw->lit ? RFX_MAP_KINDS : RFX_MAP_COLOR + 1); kind++) {
        const rfx_texture_map *map = &material->maps[kind];
        if (map->texture) {
            draw->maps |= 1u << kind;
            draw->uv_sets |= map->mapping.uses_second_set ? 2 : 1;
        }
    }
    const Finish *finish = &material->finish;
    draw->has_finish =
        draw->lit && (draw->maps > 1u << RFX_MAP_COLOR || finish->metal > 0 ||
                      finish->smoothness > 0 || finish->transmission > 0 ||
                      finish->emission.x + finish->emission.y + finish->emission.z > 0);

    const rfx_mat4 normals = rfx_mat4_normal_matrix(transform);
    rfx_mat4 shifted = *transform;
    shifted.origin = rfx_vec3_sub(transform->origin, pass->origin);
    static const rfx_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++)
        set_row(draw->to_world[i], &shifted, axes[i], 1 / pass->unit);
    draw->normal_columns[0] = rfx_vec4_make(normals.x, 0);
    draw->normal_columns[1] = rfx_vec4_make(normals.y, 0);
    draw->normal_columns[2] = rfx_vec4_make(normals.z, 0);
}

/* `instance` is the instance's transform, or NULL for a single shape. */
static bool add_shape(culler *cull, const rfx_shape *shape, const rfx_mat4 *instance)
{
    const rfx_mesh *mesh = shape->mesh;
    const bool translucent = is_translucent(cull->pass, shape->material);
    if (cull->cursor->filter == (translucent ? RFX_OPAQUE_SHAPES : RFX_TRANSLUCENT_SHAPES) ||
        (cull->pass->kind == RFX_PASS_SHADOW && (shape->material->shadowless || translucent)))
        return true;
    const rfx_mat4 transform =
        instance ? rfx_mat4_mul(instance, &shape->transform) : shape->transform;
    rfx_draw_call draw = {.mirrored = shape->mirrored, .first_id = cull->next_id};
    set_clip_rows(cull, transform, draw.to_clip);
    /* A deformed mesh may be outside its bounding spheres, so it is never culled. */
    const bool rigid = !shape->positions;
    const float scale = (float)(rfx_mat4_max_scale(&transform) / cull->pass->unit);
    const sphere_test whole = test_sphere(cull, draw.to_clip, mesh->clusters.sphere, scale);
    if (rigid && !whole.in_view)
        return true;

    const bool wobbles =
        rigid ? whole.depth + whole.radius > cull->wobble_start : isfinite(cull->wobble_start);
    draw.clusters = wobbles && mesh->fine.count ? &mesh->fine : &mesh->clusters;
    if (shape->material->local)
        draw.gradient_origin = rfx_vec4_make(instance ? instance->origin : transform.origin, 0);
    finish_draw(cull->pass, shape, &transform, &draw);
    cull->next_id += draw.clusters->triangle_count;
    cull->bytes += instance ? sizeof draw + rfx_clusters_raster_bytes(draw.clusters) : 0;

    rfx_visible *visible = cull->visible;
    if (!RFX_APPEND(visible->draws, draw) || !RFX_RESERVE(visible->found, draw.clusters->count))
        return false;
    for (uint32_t i = 0; i < draw.clusters->count; i++) {
        const rfx_cluster *cluster = &draw.clusters->items[i];
        const sphere_test test = test_sphere(cull, draw.to_clip, cluster->sphere, scale);
        if (test.in_view || !rigid)
            visible->found.items[visible->found.count++] = (rfx_visible_cluster){
                test.depth, rigid ? test.depth + test.radius : cull->pass->far,
                (uint32_t)visible->draws.count - 1, cluster};
    }
    return true;
}

static bool add_instances(culler *cull, const rfx_instances *instances)
{
    const float per_unit = (float)(1 / cull->pass->unit);
    rfx_cull_cursor *cursor = cull->cursor;
    for (; cursor->group < instances->group_count; cursor->group++) {
        const rfx_instance_group *group = &instances->groups[cursor->group];
        if ((cursor->has_more = cull->bytes > cursor->most_bytes))
            return true;
        if (!test_sphere(cull, cull->world_to_clip, group->sphere, per_unit).in_view)
            continue;
        for (uint32_t i = group->first; i < group->first + group->count; i++) {
            const rfx_mat4 instance = rfx_trs_to_mat4(instances->transforms[i]);
            const rfx_vec4 sphere =
                rfx_vec4_make(rfx_mat4_mul_point(&instance, rfx_vec4_xyz(instances->sphere)),
                              instances->sphere[3] * instances->transforms[i].position[3]);
            if (!test_sphere(cull, cull->world_to_clip, sphere, per_unit).in_view)
                continue;
            for (size_t k = 0; k < instances->shape_count; k++)
                if (!add_shape(cull, &instances->shapes[k], &instance))
                    return false;
        }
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
static float far_limit(const rfx_render_pass *pass)
{
    float farthest = pass->far;
    if (pass->mirage.decay > 0)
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
        .farthest = far_limit(pass),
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
