#include "scene/camera/framing.h"

#define FRAME_FILLED 0.86

/* Past ENOUGH_POINTS fewer poses are sampled, and past MAX_POINTS vertices are skipped. */
enum { MAX_POSES = 12, ENOUGH_POINTS = 1000000, MAX_POINTS = 4000000 };

static bool add_point(rfx_point_cloud *cloud, rfx_vec3 point)
{
    rfx_bounds_extend(&cloud->bounds, point);
    return RFX_APPEND(cloud->points, point);
}

static bool add_shape(rfx_point_cloud *cloud, const rfx_shape *shape, uint32_t step)
{
    /* Skip shapes scaled to zero, which is how games hide them. */
    const rfx_mat4 transform = rfx_mat4_mul(&shape->transform, &shape->skin);
    bool ok = true;
    for (uint32_t i = 0; ok && rfx_mat4_max_scale(&transform) != 0 && i < shape->mesh->vertex_count;
         i += step)
        ok = add_point(cloud, rfx_shape_vertex(shape, i));
    return ok;
}

static bool add_instances(rfx_point_cloud *cloud, const rfx_instances *instances)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < instances->count; i += instances->count / 4096 + 1) {
        const rfx_mat4 instance = rfx_trs_to_mat4(instances->transforms[i]);
        for (int direction = 0; ok && direction < RFX_DIRECTIONS; direction++) {
            rfx_vec4 end = instances->sphere;
            end[direction / 2] += direction % 2 ? end[3] : -end[3];
            ok = add_point(cloud, rfx_mat4_mul_point(&instance, rfx_vec4_xyz(end)));
        }
    }
    return ok;
}

bool rfx_point_cloud_init(rfx_point_cloud *cloud, rfx_posed_world *posed, rfx_error *error)
{
    const rfx_world *world = posed->world;
    const rfx_animation *clip = world->actors.count ? world->actors.items[0].clip : NULL;
    *cloud = (rfx_point_cloud){.bounds = RFX_BOUNDS_EMPTY};
    size_t vertices = 0;
    for (size_t i = 0; i < posed->shapes.count; i++)
        vertices += posed->shapes.items[i].mesh->vertex_count;
    const uint32_t step = (uint32_t)(vertices / MAX_POINTS + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < world->instanced.count; i++)
        ok = add_instances(cloud, &world->instanced.items[i]);
    for (size_t i = 0; ok && i < posed->shapes.count; i++)
        ok = add_shape(cloud, &posed->shapes.items[i], step);

    const size_t poses =
        clip ? RFX_CLAMP(ENOUGH_POINTS / (cloud->points.count + 1), 1, MAX_POSES) : 0;
    for (size_t pose = 1; ok && pose <= poses; pose++) {
        /* Stop just short of the clip's end, where it would wrap to its start. */
        rfx_posed_world_seek(posed, 0, clip->seconds * ((double)pose - 0.01) / (double)poses);
        for (size_t i = world->static_shapes.count; ok && i < posed->shapes.count; i++)
            ok = add_shape(cloud, &posed->shapes.items[i], step);
    }
    rfx_posed_world_seek(posed, 0, 0);
    return ok || rfx_out_of_memory(error);
}

double rfx_point_cloud_fit_distance(const rfx_point_cloud *cloud, rfx_vec3 target,
                                    const rfx_raster_view *view, double aspect)
{
    const double min_gap = rfx_bounds_radius(&cloud->bounds) / 3,
                 per_height = view->zoom / FRAME_FILLED;
    double distance = 0;
    for (size_t i = 0; i < cloud->points.count; i++) {
        const rfx_vec3 offset = rfx_vec3_sub(cloud->points.items[i], target);
        const double across = fabs(rfx_vec3_dot(offset, view->right)) * per_height / aspect,
                     down = fabs(rfx_vec3_dot(offset, view->up)) * per_height;
        const double needed =
            RFX_MAX(RFX_MAX(across, down), min_gap) - rfx_vec3_dot(offset, view->forward);
        distance = RFX_MAX(distance, needed);
    }
    return distance;
}

rfx_depth_range rfx_point_cloud_depth_range(const rfx_point_cloud *cloud,
                                            const rfx_raster_view *view, double aspect)
{
    rfx_depth_range found = {INFINITY, 0};
    for (size_t i = 0; i < cloud->points.count; i++) {
        const rfx_vec3 offset = rfx_vec3_sub(cloud->points.items[i], view->eye);
        const double depth = rfx_vec3_dot(offset, view->forward);
        found.farthest = RFX_MAX(found.farthest, depth);
        if (depth < found.nearest && fabs(rfx_vec3_dot(offset, view->up)) * view->zoom < depth &&
            fabs(rfx_vec3_dot(offset, view->right)) * view->zoom < depth * aspect)
            found.nearest = depth;
    }
    return found;
}
