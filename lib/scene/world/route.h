/* A spline through waypoints, measured along its length. */
#ifndef RFX_SCENE_WORLD_ROUTE_H
#define RFX_SCENE_WORLD_ROUTE_H

#include "scene/model/gait.h"
#include "scene/world/ground.h"

typedef struct rfx_route {
    rfx_vec3 *points; /* evenly spaced */
    size_t count;
    double length;
    bool closed;
} rfx_route;

bool rfx_route_init(rfx_route *route, const rfx_vec3 *waypoints, size_t waypoint_count, bool closed,
                    rfx_arena *arena, rfx_error *error);

/* The feet of what walks a route, and their phase at a distance: first_cycle + distance / stride.
 */
typedef struct rfx_footing {
    const rfx_soles *soles; /* NULL if it has no feet */
    double stride, first_cycle;
} rfx_footing;

/* Takes each y as a height above the ground. On stairs, it rises in time for each foot. */
bool rfx_route_lay_on_ground(const rfx_route *route, const rfx_ground *ground, rfx_footing feet,
                             rfx_error *error);

/* A walker faces along the chord from this far behind it to this far ahead. */
#define RFX_HEADING_SMOOTHING 0.4

/* An upright frame on the route, with +Z along the chord from `radius` behind to as far ahead. */
rfx_mat4 rfx_route_frame(const rfx_route *route, double distance, double radius);

/* The mean position within `radius` along the route, which smooths out bumps. */
rfx_vec3 rfx_route_average(const rfx_route *route, double distance, double radius);

/* A heading is in turns from +Z towards +X. */
double rfx_heading_of(rfx_vec3 direction);
/* The shorter way round. Straight back, it is always the same way. */
double rfx_heading_change(double from, double to);
/* The way that a walker faces there. */
double rfx_route_heading(const rfx_route *route, double distance);

#endif
