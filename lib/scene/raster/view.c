#include "scene/raster/view.h"

rfx_raster_view rfx_raster_view_make(rfx_vec3 eye, rfx_vec3 forward, rfx_vec3 up, double zoom)
{
    rfx_raster_view view = {.eye = eye,
                            .forward = rfx_vec3_length(forward) > 0 ? rfx_vec3_normalize(forward)
                                                                    : (rfx_vec3){0, 0, -1},
                            .zoom = zoom};
    view.right = rfx_vec3_cross(view.forward, rfx_vec3_normalize(up));
    /* When looking straight up or down, any horizontal axis will do. */
    view.right =
        rfx_vec3_length(view.right) > 1e-9 ? rfx_vec3_normalize(view.right) : (rfx_vec3){1, 0, 0};
    view.up = rfx_vec3_cross(view.right, view.forward);
    return view;
}
