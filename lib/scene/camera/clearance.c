#include "scene/camera/clearance.h"

#include "scene/model/cluster.h"

typedef struct search {
    rfx_mat4 to_clip;
    rfx_vec3 gain; /* how much clip space stretches each of the view's axes */
    double enough; /* the search stops at anything this near */
    double nearest;
} search;

static double distance_to_segment(rfx_vec3 from, rfx_vec3 to)
{
    const rfx_vec3 edge = rfx_vec3_sub(to, from);
    const double squared = rfx_vec3_dot(edge, edge);
    const double along = squared > 0 ? -rfx_vec3_dot(from, edge) / squared : 0;
    return rfx_vec3_length(rfx_vec3_add_scaled(from, edge, RFX_CLAMP(along, 0, 1)));
}

static double distance_to_triangle(const rfx_vec3 corners[3])
{
    const rfx_vec3 normal = rfx_vec3_normalize(
        rfx_vec3_cross(rfx_vec3_sub(corners[1], corners[0]), rfx_vec3_sub(corners[2], corners[0])));
    bool over_face = true;
    double to_edge = INFINITY;
    for (int i = 0; i < 3; i++) {
        const rfx_vec3 from = corners[i], to = corners[(i + 1) % 3];
        over_face &= rfx_vec3_dot(rfx_vec3_cross(from, to), normal) > 0;
        to_edge = fmin(to_edge, distance_to_segment(from, to));
    }
    return over_face ? fabs(rfx_vec3_dot(corners[0], normal)) : to_edge;
}

/* The distance to the box round a sphere, which is never more than that to what the sphere holds.
 */
static double distance_to_sphere(const search *state, const rfx_mat4 *transform, double scale,
                                 rfx_vec4 sphere)
{
    const rfx_vec3 centre =
        rfx_mat4_mul_point(&state->to_clip, rfx_mat4_mul_point(transform, rfx_vec4_xyz(sphere)));
    const double radius = sphere[3] * scale;
    return rfx_vec3_length((rfx_vec3){fmax(fabs(centre.x) - radius * state->gain.x, 0),
                                      fmax(fabs(centre.y) - radius * state->gain.y, 0),
                                      fmax(fabs(centre.z) - radius * state->gain.z, 0)});
}

static bool is_finished(const search *state)
{
    return state->nearest <= state->enough;
}

static void visit_cluster(search *state, const rfx_shape *shape, const rfx_cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->triangle_count; i++) {
        const rfx_triangle triangle =
            rfx_cluster_triangle(&shape->mesh->clusters, cluster, cluster->first_triangle + i);
        rfx_vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] =
                rfx_mat4_mul_point(&state->to_clip, rfx_shape_vertex(shape, triangle.corners[k]));
        state->nearest = fmin(state->nearest, distance_to_triangle(corners));
    }
}

/* A mesh that deforms leaves its clusters' spheres, so it counts as one sphere. */
static void visit_shape(search *state, const rfx_shape *shape)
{
    const rfx_clusters *clusters = &shape->mesh->clusters;
    const rfx_mat4 transform = rfx_shape_rough_transform(shape);
    const double scale = rfx_mat4_max_scale(&transform);
    const double whole = distance_to_sphere(state, &transform, scale, clusters->sphere);
    if (scale == 0 || whole >= state->nearest)
        return;
    if (shape->positions) {
        state->nearest = whole;
        return;
    }
    for (uint32_t i = 0; i < clusters->count && !is_finished(state); i++)
        if (distance_to_sphere(state, &transform, scale, clusters->items[i].sphere) <
            state->nearest)
            visit_cluster(state, shape, &clusters->items[i]);
}

static void visit_instance(search *state, const rfx_instances *instances, rfx_trs copy)
{
    const rfx_mat4 transform = rfx_trs_to_mat4(copy);
    if (distance_to_sphere(state, &transform, copy.position[3], instances->sphere) >=
        state->nearest)
        return;
    RFX_EACH (shape, instances->shapes, instances->shape_count) {
        const rfx_shape placed = rfx_shape_transformed(*shape, &transform);
        visit_shape(state, &placed);
    }
}

static void visit_instances(search *state, const rfx_instances *instances)
{
    RFX_EACH (group, instances->groups, instances->group_count) {
        if (distance_to_sphere(state, &RFX_MAT4_IDENTITY, 1, group->sphere) >= state->nearest)
            continue;
        for (uint32_t i = 0; i < group->count && !is_finished(state); i++)
            visit_instance(state, instances, instances->transforms[group->first + i]);
    }
}

double rfx_clearance(const rfx_posed_world *posed, const rfx_raster_view *view, double aspect,
                     rfx_depth_range range)
{
    const rfx_vec3 gain = {view->zoom / aspect, view->zoom, 1};
    const rfx_vec3 x = rfx_vec3_scale(view->right, gain.x), y = rfx_vec3_scale(view->up, gain.y),
                   z = view->forward;
    search state = {.to_clip = rfx_mat4_from_rows(x, y, z),
                    .gain = gain,
                    .enough = range.nearest,
                    .nearest = range.farthest};
    state.to_clip.origin = rfx_mat4_mul_vector(&state.to_clip, rfx_vec3_scale(view->eye, -1));
    for (size_t i = 0; i < posed->shapes.count && !is_finished(&state); i++)
        visit_shape(&state, &posed->shapes.items[i]);
    for (size_t i = 0; i < posed->world->instanced.count && !is_finished(&state); i++)
        visit_instances(&state, &posed->world->instanced.items[i]);
    return fmax(state.nearest, range.nearest);
}
