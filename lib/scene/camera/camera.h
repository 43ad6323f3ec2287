/* The camera's moves, and its view at each moment. */
#ifndef RFX_SCENE_CAMERA_CAMERA_H
#define RFX_SCENE_CAMERA_CAMERA_H

#include "scene/camera/framing.h"
#include "scene/options/options.h"

/* In degrees: a three-quarter view. */
#define RFX_USUAL_AZIMUTH 28.0

typedef enum rfx_camera_move {
    RFX_CAMERA_APPROACH,
    RFX_CAMERA_ORBIT,
    RFX_CAMERA_TURNTABLE,
    RFX_CAMERA_FIXED,
    RFX_CAMERA_FOLLOW,
    RFX_CAMERA_SIDE,
    RFX_CAMERA_FROM_MODEL
} rfx_camera_move;

typedef struct rfx_camera {
    rfx_camera_move move;
    const rfx_scene_options *options; /* its keyframes override the values below */
    const rfx_model_camera *model_camera;
    const rfx_script *script; /* of the walker that it tracks, or NULL */
    double zoom;
    double ortho_height;  /* above 0 if the model's camera is orthographic */
    rfx_bounds bounds;    /* the subject's */
    bool stays_in_bounds; /* nothing walks out of them */
    /* The eye is at target + offset when an approach ends or an orbit starts. With a script, both
     * are relative to the walker. */
    rfx_vec3 target, offset;
    double start_distance, swing; /* an approach's first distance, and its angle in turns */
} rfx_camera;

/* What a camera has to show. */
typedef struct rfx_camera_subject {
    const rfx_world *world;
    const rfx_model *model; /* NULL unless the world is one model */
    const rfx_point_cloud *cloud;
    double aspect;
    bool is_picture; /* a flat picture at the origin, facing +Z, in a frame one unit tall */
} rfx_camera_subject;

/* Where a camera is at one moment. */
typedef struct rfx_camera_pose {
    rfx_raster_view view;
    double target_depth; /* of what it looks at, in the world's lengths */
} rfx_camera_pose;

/* `default_move` applies unless the options or a walker choose. An approach starts a little way
 * back, where the subject still fills the frame. */
bool rfx_camera_init(rfx_camera *camera, const rfx_scene_options *options,
                     rfx_camera_move default_move, const rfx_camera_subject *subject,
                     rfx_error *error);

static inline bool rfx_camera_circles(const rfx_camera *camera)
{
    return camera->move == RFX_CAMERA_ORBIT || camera->move == RFX_CAMERA_TURNTABLE;
}

/* Starts an approach this far from its target instead, in the world's lengths. */
void rfx_camera_start_from(rfx_camera *camera, double distance, bool is_picture);

/* `progress` runs from 0 to 1 over an approach, or one turn of an orbit or a turntable. */
rfx_camera_pose rfx_camera_pose_at(const rfx_camera *camera, const rfx_posed_world *posed,
                                   const rfx_scene_time *time, double progress);

/* The progress at which an approach has covered `fraction` of its distance. */
double rfx_approach_progress(double fraction);

#endif
