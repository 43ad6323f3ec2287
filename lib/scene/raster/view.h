/* Where a pass is seen from, and through what lens. */
#ifndef RFX_SCENE_RASTER_VIEW_H
#define RFX_SCENE_RASTER_VIEW_H

#include "scene/maths/vector.h"

/* The axes have length 1. */
typedef struct rfx_raster_view {
    rfx_vec3 eye, right, up, forward;
    double zoom; /* 1 / tan(fov / 2) */
    /* Above 0 the view is orthographic: everything has the size that it would at this distance. */
    double ortho_distance;
} rfx_raster_view;

/* A perspective view. `forward` and `up` may have any length. */
rfx_raster_view rfx_raster_view_make(rfx_vec3 eye, rfx_vec3 forward, rfx_vec3 up, double zoom);

/* A direction's parts along the view's right, up and forward. */
static inline rfx_vec3 rfx_raster_view_rotate(const rfx_raster_view *view, rfx_vec3 v)
{
    return (rfx_vec3){rfx_vec3_dot(v, view->right), rfx_vec3_dot(v, view->up),
                      rfx_vec3_dot(v, view->forward)};
}

static inline double rfx_raster_view_depth(const rfx_raster_view *view, rfx_vec3 point)
{
    return rfx_vec3_dot(rfx_vec3_sub(point, view->eye), view->forward);
}

#endif
