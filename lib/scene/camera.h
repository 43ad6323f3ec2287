/* Where the camera is at each moment. A move frames the model by its extent, whatever its scale. */
#ifndef RFX_SCENE_CAMERA_H
#define RFX_SCENE_CAMERA_H

#include "scene/options.h"
#include "scene/raster/raster.h"

typedef enum rfx_camera_move { RFX_APPROACH, RFX_ORBIT, RFX_FIXED, RFX_MODELS_OWN } rfx_camera_move;

typedef struct rfx_camera {
    rfx_camera_move move;
    const rfx_model_camera *own;
    double zoom;
    rfx_vec target;
    rfx_vec offset; /* from the target to the eye, where an approach ends or an orbit starts */
    double start_distance,
        swing; /* where an approach starts: how far away, and how many turns round */
} rfx_camera;

/* What a camera has to show. */
typedef struct rfx_subject {
    rfx_pose *pose; /* which planning moves through its clip */
    rfx_bounds bounds;
    double aspect;
    bool head_on; /* a flat picture, whose frame is one unit tall and faces +Z from the origin */
} rfx_subject;

rfx_bounds rfx_bounds_of(rfx_pose *pose);

/* `usual` is the move for when the options name none. Leaves start_distance to the caller. */
bool rfx_plan_camera(const rfx_scene_options *options, rfx_camera_move usual,
                     const rfx_subject *subject, rfx_camera *camera, rfx_error *error);

/* `progress` runs from 0 to 1 over an approach, or one turn of an orbit. */
rfx_view rfx_view_at(const rfx_camera *camera, const rfx_pose *pose, double progress);

typedef struct rfx_depths {
    double nearest; /* of what is in view */
    double farthest;
} rfx_depths;

/* The model's, in any pose, from where an approach ends. */
rfx_depths rfx_depths_of(const rfx_camera *camera, const rfx_subject *subject);

/* The progress at which an approach has come `share` of its way. */
double rfx_progress_for(double share);

#endif
