/* The camera's view at each moment. */
#include "scene/camera/offsets.h"

/* Starts slowly, so that the dissolve is seen, and ends at rest. */
static double approach_ease(double progress)
{
    return progress * (0.3 + progress * progress * (3.1 - 2.4 * progress));
}

double rfx_approach_progress(double fraction)
{
    double low = 0, high = 1;
    for (int i = 0; i < 30; i++)
        *(approach_ease((low + high) / 2) < fraction ? &low : &high) = (low + high) / 2;
    return low;
}

/* The walker's smoothed position. For `follow`, the frame also turns so that -Z is ahead. */
static rfx_mat4 walker_frame(const rfx_camera *camera, double seconds)
{
    rfx_mat4 frame = rfx_script_tracking_frame(camera->script, seconds);
    const bool follows = camera->move == RFX_CAMERA_FOLLOW;
    frame.x = follows ? rfx_vec3_scale(frame.x, -1) : RFX_MAT4_IDENTITY.x;
    frame.z = follows ? rfx_vec3_scale(frame.z, -1) : RFX_MAT4_IDENTITY.z;
    return frame;
}

static rfx_vec3 keyed_or(const rfx_value *frames, const rfx_scene_time *time, rfx_vec3 otherwise)
{
    if (!frames->count)
        return otherwise;
    const rfx_keyframe key = rfx_scene_value_at(frames, time);
    return rfx_vec3_from_array(key.values);
}

/* A target in the empty space before or behind the subject only gives a direction. */
static double depth_within_bounds(const rfx_camera *camera, const rfx_raster_view *view,
                                  double depth)
{
    const rfx_vec3 size = rfx_vec3_sub(camera->bounds.high, camera->bounds.low),
                   ahead = view->forward;
    const double centre = rfx_raster_view_depth(view, rfx_bounds_centre(&camera->bounds));
    const double reach =
        rfx_vec3_dot(size, (rfx_vec3){fabs(ahead.x), fabs(ahead.y), fabs(ahead.z)}) / 2;
    if (centre + reach <= 0)
        return depth;
    /* A camera with no target of its own looks at the middle of what lies before it. */
    if (depth == 0)
        return fmax(centre, (centre + reach) / 2);
    /* Mirrored about the subject's front, so that a moving target makes no jump. */
    const double front = centre - reach;
    if (depth < front)
        return fmin(2 * front - depth, centre);
    return camera->stays_in_bounds ? fmin(depth, centre + reach) : depth;
}

static rfx_camera_pose model_camera_pose(const rfx_camera *camera, const rfx_posed_world *posed,
                                         double zoom)
{
    const rfx_model_camera *own = camera->model_camera;
    const rfx_mat4 *node = &posed->poses[0].nodes[own->node];
    const rfx_vec3 up = rfx_mat4_mul_vector(node, own->up);
    rfx_raster_view view =
        rfx_raster_view_make(node->origin, rfx_mat4_mul_vector(node, own->forward), up, zoom);
    view.ortho_distance =
        rfx_rational_double_or(camera->options->ortho, camera->ortho_height * rfx_vec3_length(up)) /
        2 * zoom;
    return (rfx_camera_pose){view, depth_within_bounds(camera, &view, 0)};
}

rfx_camera_pose rfx_camera_pose_at(const rfx_camera *camera, const rfx_posed_world *posed,
                                   const rfx_scene_time *time, double progress)
{
    const rfx_scene_options *options = camera->options;
    const double zoom = options->fov_keys.count
                            ? zoom_for(rfx_scene_value_at(&options->fov_keys, time).values[0])
                            : camera->zoom;
    if (camera->move == RFX_CAMERA_FROM_MODEL)
        return model_camera_pose(camera, posed, zoom);
    rfx_vec3 target = camera->target, offset = placed_offset(options, camera->offset);
    if (camera->script) {
        const rfx_mat4 frame = walker_frame(camera, time->seconds);
        walker_offsets(camera, &target, &offset);
        target = rfx_mat4_mul_point(&frame, target);
        offset = rfx_mat4_mul_vector(&frame, placed_offset(options, offset));
    } else if (rfx_camera_circles(camera)) {
        offset = rotate_y(offset, progress);
    } else if (camera->move == RFX_CAMERA_APPROACH && progress < 1) {
        offset = approach_offset(camera, offset, 1 - approach_ease(progress));
    }
    const rfx_vec3 eye = keyed_or(
        &options->eye_keys, time,
        rfx_vec3_add(is_placed(options) ? keyed_or(&options->target_keys, time, target) : target,
                     offset));
    const rfx_vec3 forward = rfx_vec3_sub(keyed_or(&options->target_keys, time, target), eye);
    /* From straight above or below, the azimuth still says which way up the frame is. */
    const double elevation = rfx_rational_double_or(options->elevation, 0);
    const rfx_vec3 up = fabs(elevation) < 90
                            ? UP
                            : rotate_y((rfx_vec3){0, 0, -elevation},
                                       rfx_rational_double_or(options->azimuth, 0) / 360);
    rfx_raster_view view = rfx_raster_view_make(eye, forward, up, zoom);
    view.ortho_distance = rfx_rational_double_or(options->ortho, 0) / 2 * zoom;
    const double depth = rfx_vec3_length(forward);
    return (rfx_camera_pose){view,
                             camera->script ? depth : depth_within_bounds(camera, &view, depth)};
}
