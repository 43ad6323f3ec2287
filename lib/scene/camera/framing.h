/* Where a world's things lie, so that a camera can frame them whatever their scale. */
#ifndef RFX_SCENE_CAMERA_FRAMING_H
#define RFX_SCENE_CAMERA_FRAMING_H

#include "scene/raster/raster.h"
#include "scene/world/posed_world.h"

/* Points that outline the world: its vertices at moments spread over a clip, and its crowds'
 * corners. */
typedef struct rfx_outline {
    RFX_LIST(rfx_vec) points;
    rfx_bounds bounds;
} rfx_outline;

/* Leaves the troupe at time 0. `outline` is all zero. After a failure too, free its points. */
bool rfx_trace_outline(rfx_outline *outline, rfx_troupe *troupe, rfx_error *error);

/* How far back from `target` an eye must stand, looking as `view` does, for all of it to show. */
double rfx_framing_distance(const rfx_outline *outline, rfx_vec target, const rfx_view *view,
                            double aspect);

typedef struct rfx_depths {
    double nearest; /* of what is in view */
    double farthest;
} rfx_depths;

rfx_depths rfx_depths_of(const rfx_outline *outline, const rfx_view *view, double aspect);

#endif
