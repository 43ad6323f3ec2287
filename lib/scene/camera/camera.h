/* Where the camera is at each moment. */
#ifndef RFX_SCENE_CAMERA_CAMERA_H
#define RFX_SCENE_CAMERA_CAMERA_H

#include "scene/camera/framing.h"
#include "scene/options/options.h"

typedef enum rfx_camera_move {
    RFX_CAMERA_APPROACH,
    RFX_CAMERA_ORBIT,
    RFX_CAMERA_FIXED,
    RFX_CAMERA_FOLLOW,
    RFX_CAMERA_SIDE,
    RFX_CAMERA_FROM_MODEL
} rfx_camera_move;

typedef struct rfx_camera {
    rfx_camera_move move;
    const rfx_scene_options *options; /* whose keyframes outrank the values here */
    const rfx_model_camera *model_camera;
    const rfx_route *route; /* of the walker that it keeps with, or NULL */
    double zoom;
    /* The eye is at target + offset, where an approach ends or an orbit starts. With a route, both
     * count from the walker. */
    rfx_vec3 target, offset;
    double start_distance,
        swing; /* where an approach starts: how far away, and how many turns round */
} rfx_camera;

/* What a camera has to show. */
typedef struct rfx_camera_subject {
    const rfx_world *world;
    const rfx_model *model; /* if the world is just that */
    const rfx_point_cloud *cloud;
    double aspect;
    bool head_on; /* a flat picture, whose frame is one unit tall and faces +Z from the origin */
} rfx_camera_subject;

/* `default_move` is the move for when nothing suggests another. Leaves start_distance to the
 * caller. */
bool rfx_camera_init(rfx_camera *camera, const rfx_scene_options *options,
                     rfx_camera_move default_move, const rfx_camera_subject *subject,
                     rfx_error *error);

/* `progress` runs from 0 to 1 over an approach, or one turn of an orbit. */
rfx_raster_view rfx_camera_view_at(const rfx_camera *camera, const rfx_posed_world *posed,
                                   double seconds, double progress);

rfx_raster_view rfx_view_make(rfx_vec3 eye, rfx_vec3 forward, rfx_vec3 up, double zoom);

/* The progress at which an approach has come `fraction` of its way. */
double rfx_approach_progress(double fraction);

#endif
