/* Measures a world's extent, so that a camera can frame it at any scale. */
#ifndef RFX_SCENE_CAMERA_FRAMING_H
#define RFX_SCENE_CAMERA_FRAMING_H

#include "scene/raster/raster.h"
#include "scene/world/posed_world.h"

/* The world's vertices in several poses, and points on its instances' bounding spheres. */
typedef struct rfx_point_cloud {
    RFX_LIST(rfx_vec3) points;
    rfx_bounds bounds;
} rfx_point_cloud;

/* Leaves `posed` at time 0. Free the cloud's points even after a failure. */
bool rfx_point_cloud_init(rfx_point_cloud *cloud, rfx_posed_world *posed, rfx_error *error);

/* How far behind `target` an eye oriented like `view` must be to see every point. */
double rfx_point_cloud_fit_distance(const rfx_point_cloud *cloud, rfx_vec3 target,
                                    const rfx_raster_view *view, double aspect);

/* Makes `swept` the outline of the solid that the cloud sweeps, as it turns about the upright line
 * through `axis`. That includes a disc on the floor, for its shadow.
 * Free its points even after a failure. */
bool rfx_point_cloud_sweep(rfx_point_cloud *swept, const rfx_point_cloud *cloud, rfx_vec3 axis,
                           rfx_error *error);

/* What the points before the eye span: x and y, where the frame runs from -1 to 1, and depth. */
rfx_bounds rfx_point_cloud_project(const rfx_point_cloud *cloud, const rfx_raster_view *view,
                                   double aspect);

typedef struct rfx_depth_range {
    double nearest; /* among the points in view */
    double farthest;
} rfx_depth_range;

rfx_depth_range rfx_point_cloud_depth_range(const rfx_point_cloud *cloud,
                                            const rfx_raster_view *view, double aspect);

#endif
