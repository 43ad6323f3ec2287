/* A scene file's `path`: a spline through waypoints, travelled at a constant speed. */
#ifndef RFX_SCENE_WORLD_ROUTE_H
#define RFX_SCENE_WORLD_ROUTE_H

#include "scene/world/ground.h"

typedef struct rfx_route {
    rfx_vec3 *points; /* evenly spaced */
    size_t count;
    double length, speed;
    bool closed;
} rfx_route;

/* The caller sets the speed. With `ground`, each waypoint's y is a height above the ground. */
bool rfx_route_init(rfx_route *route, const rfx_vec3 *waypoints, size_t waypoint_count, bool closed,
                    const rfx_ground *ground, rfx_arena *arena, rfx_error *error);

/* The distance travelled after `seconds`. An open route stops at its end. */
double rfx_route_distance(const rfx_route *route, double seconds);

/* An upright frame on the route, with +Z along the chord from `radius` behind to as far ahead. */
rfx_mat4 rfx_route_frame(const rfx_route *route, double distance, double radius);

/* The mean position within `radius` along the route, which smooths out bumps. */
rfx_vec3 rfx_route_average(const rfx_route *route, double distance, double radius);

#endif
