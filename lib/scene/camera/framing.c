#include "scene/camera/framing.h"

#include "base/maths.h"

#define FRAME_FILLED 0.86
#define FORMULA_SECONDS 7.0

/* A swept solid is a stack of this many cylinders, each with this many sides. */
enum { SWEEP_SLICES = 64, SWEEP_SIDES = 48 };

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
    const rfx_mat4 transform = rfx_shape_rough_transform(shape);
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

/* A formula has no end, so its first seconds stand for it. */
static double last_placement_key(const rfx_world *world)
{
    double seconds = 0;
    RFX_EACH (actor, world->actors.items, world->actors.count) {
        const rfx_settings *keyed = &actor->placement.keyed;
        seconds = fmax(seconds, rfx_settings_have_formula(keyed) ? FORMULA_SECONDS
                                                                 : rfx_settings_end(keyed));
    }
    return seconds;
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

    const double keyed_seconds = last_placement_key(world);
    const size_t poses = clip || keyed_seconds > 0
                             ? RFX_CLAMP(ENOUGH_POINTS / (cloud->points.count + 1), 1, MAX_POSES)
                             : 0;
    for (size_t pose = 1; ok && pose <= poses; pose++) {
        /* Stop just short of the clip's end, where it would wrap to its start. */
        const double share = ((double)pose - 0.01) / (double)poses;
        rfx_posed_world_seek_alone(posed, keyed_seconds * share, clip ? clip->seconds * share : 0);
        for (size_t i = world->static_shapes.count; ok && i < posed->shapes.count; i++)
            ok = add_shape(cloud, &posed->shapes.items[i], step);
    }
    rfx_posed_world_seek_alone(posed, 0, 0);
    return ok || rfx_out_of_memory(error);
}

static bool add_ring(rfx_point_cloud *cloud, rfx_vec3 axis, double height, double radius)
{
    bool ok = true;
    for (int side = 0; ok && side < SWEEP_SIDES; side++) {
        const double turns = (double)side / SWEEP_SIDES;
        ok = add_point(cloud, (rfx_vec3){axis.x + radius * rfx_sin(turns), height,
                                         axis.z + radius * rfx_cos(turns)});
    }
    return ok;
}

bool rfx_point_cloud_sweep(rfx_point_cloud *swept, const rfx_point_cloud *cloud, rfx_vec3 axis,
                           rfx_error *error)
{
    const double bottom = cloud->bounds.low.y,
                 slice_height = (cloud->bounds.high.y - bottom) / SWEEP_SLICES;
    double radii[SWEEP_SLICES] = {0}, widest = 0;
    RFX_EACH (point, cloud->points.items, cloud->points.count) {
        const int slice =
            (int)fmin(slice_height > 0 ? (point->y - bottom) / slice_height : 0, SWEEP_SLICES - 1);
        const double radius = rfx_vec3_length((rfx_vec3){point->x - axis.x, 0, point->z - axis.z});
        radii[slice] = fmax(radii[slice], radius);
        widest = fmax(widest, radius);
    }
    *swept = (rfx_point_cloud){.bounds = RFX_BOUNDS_EMPTY};
    bool ok = add_ring(swept, axis, bottom, widest);
    for (int slice = 0; ok && slice < SWEEP_SLICES; slice++)
        ok = add_ring(swept, axis, bottom + slice * slice_height, radii[slice]) &&
             add_ring(swept, axis, bottom + (slice + 1) * slice_height, radii[slice]);
    return ok || rfx_out_of_memory(error);
}

/* A point's x and y where the frame runs from -1 to 1, and its depth. */
static rfx_vec3 project(rfx_vec3 point, const rfx_raster_view *view, double aspect)
{
    const rfx_vec3 seen = rfx_raster_view_rotate(view, rfx_vec3_sub(point, view->eye));
    const double scale = view->zoom / (view->ortho_distance > 0 ? view->ortho_distance : seen.z);
    return (rfx_vec3){seen.x * scale / aspect, seen.y * scale, seen.z};
}

rfx_bounds rfx_point_cloud_project(const rfx_point_cloud *cloud, const rfx_raster_view *view,
                                   double aspect)
{
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    RFX_EACH (point, cloud->points.items, cloud->points.count) {
        const rfx_vec3 seen = project(*point, view, aspect);
        if (seen.z > 0)
            rfx_bounds_extend(&bounds, seen);
    }
    return bounds;
}

double rfx_point_cloud_fit_distance(const rfx_point_cloud *cloud, rfx_vec3 target,
                                    const rfx_raster_view *view, double aspect)
{
    const double min_gap = rfx_bounds_radius(&cloud->bounds) / 3,
                 per_height = view->zoom / FRAME_FILLED;
    double distance = 0;
    for (size_t i = 0; i < cloud->points.count; i++) {
        const rfx_vec3 offset =
            rfx_raster_view_rotate(view, rfx_vec3_sub(cloud->points.items[i], target));
        const double across = fabs(offset.x) * per_height / aspect,
                     down = fabs(offset.y) * per_height;
        const double needed = RFX_MAX(RFX_MAX(across, down), min_gap) - offset.z;
        distance = RFX_MAX(distance, needed);
    }
    return distance;
}

rfx_depth_range rfx_point_cloud_depth_range(const rfx_point_cloud *cloud,
                                            const rfx_raster_view *view, double aspect)
{
    rfx_depth_range found = {INFINITY, 0};
    RFX_EACH (point, cloud->points.items, cloud->points.count) {
        const rfx_vec3 seen = project(*point, view, aspect);
        found.farthest = RFX_MAX(found.farthest, seen.z);
        if (seen.z > 0 && seen.z < found.nearest && fabs(seen.x) < 1 && fabs(seen.y) < 1)
            found.nearest = seen.z;
    }
    return found;
}
