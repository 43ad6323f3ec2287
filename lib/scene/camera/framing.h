/* Where a world's things lie, so that a camera can frame them whatever their scale. */
#ifndef RFX_SCENE_CAMERA_FRAMING_H
#define RFX_SCENE_CAMERA_FRAMING_H

#include "scene/raster/raster.h"
#include "scene/world/posed_world.h"

/* Points that outline the world: its vertices at moments spread over a clip, and its crowds'
 * corners. */
typedef struct rfx_point_cloud {
    RFX_LIST(rfx_vec3) points;
    rfx_bounds bounds;
} rfx_point_cloud;

/* Leaves the troupe at time 0. `cloud` is all zero. After a failure too, free its points. */
bool rfx_point_cloud_init(rfx_point_cloud *cloud, rfx_posed_world *posed, rfx_error *error);

/* How far back from `target` an eye must stand, looking as `view` does, for all of it to show. */
double rfx_point_cloud_fit_distance(const rfx_point_cloud *cloud, rfx_vec3 target,
                                    const rfx_raster_view *view, double aspect);

typedef struct rfx_depth_range {
    double nearest; /* of what is in view */
    double farthest;
} rfx_depth_range;

rfx_depth_range rfx_point_cloud_depth_range(const rfx_point_cloud *cloud,
                                            const rfx_raster_view *view, double aspect);

#endif
