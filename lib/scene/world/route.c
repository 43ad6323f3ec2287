#include "scene/world/route.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/maths/scalar.h"

#include <stdlib.h>

#define SPACING 0.05

enum { PIECES_PER_SPAN = 32, MAX_POINTS = 1 << 18, AVERAGE_SAMPLES = 16 };

/* The ground's height is averaged over this distance, so a walker climbs a step smoothly. */
#define STEP_SMOOTHING 0.2
#define LIFT_SMOOTHING 0.16

/* A closed route wraps round; an open one is extrapolated in a straight line. */
static rfx_vec3 point_in(const rfx_vec3 *points, size_t count, bool closed, int64_t index)
{
    const int64_t last = (int64_t)count - 1;
    if (closed)
        return points[(index % (last + 1) + last + 1) % (last + 1)];
    const int64_t end = RFX_CLAMP(index, 0, last), beside = index < 0 ? 1 : last - 1;
    return rfx_vec3_add_scaled(points[end], rfx_vec3_sub(points[end], points[beside]),
                               (double)llabs(index - end));
}

/* A Hermite spline. Tangents follow the neighbouring waypoints but are as long as the span, so a
 * short span next to a long one does not loop. */
static rfx_vec3 spline_at(const rfx_vec3 *waypoints, size_t count, bool closed, size_t piece)
{
    const int64_t span = (int64_t)(piece / PIECES_PER_SPAN);
    const double t = (double)(piece % PIECES_PER_SPAN) / PIECES_PER_SPAN;
    rfx_vec3 p[4], directions[3];
    for (int i = 0; i < 4; i++)
        p[i] = point_in(waypoints, count, closed, span - 1 + i);
    for (int i = 0; i < 3; i++)
        directions[i] = rfx_vec3_normalize(rfx_vec3_sub(p[i + 1], p[i]));
    const rfx_vec3 chord = rfx_vec3_sub(p[2], p[1]);
    const rfx_vec3 bend = rfx_vec3_sub(
        rfx_vec3_scale(rfx_vec3_normalize(rfx_vec3_add(directions[0], directions[1])), 1 - t),
        rfx_vec3_scale(rfx_vec3_normalize(rfx_vec3_add(directions[1], directions[2])), t));
    return rfx_vec3_add_scaled(rfx_vec3_add_scaled(p[1], chord, rfx_smoothstep(t)), bend,
                               t * (1 - t) * rfx_vec3_length(chord));
}

static rfx_vec3 point_at(const rfx_route *route, double distance)
{
    const double position = distance / route->length * (double)(route->count - !route->closed),
                 whole = floor(position);
    const rfx_vec3 from = point_in(route->points, route->count, route->closed, (int64_t)whole);
    const rfx_vec3 to = point_in(route->points, route->count, route->closed, (int64_t)whole + 1);
    return rfx_vec3_add_scaled(from, rfx_vec3_sub(to, from), position - whole);
}

static double spacing_of(const rfx_route *route)
{
    return route->length / (double)(route->count - !route->closed);
}

static void space_evenly(const rfx_route *route, const rfx_vec3 *waypoints, size_t waypoint_count)
{
    const double step = spacing_of(route);
    rfx_vec3 from = waypoints[0];
    double travelled = 0;
    for (size_t piece = 1, placed = 0; placed < route->count; piece++) {
        const rfx_vec3 to = spline_at(waypoints, waypoint_count, route->closed, piece),
                       along = rfx_vec3_sub(to, from);
        const double length = rfx_vec3_length(along);
        for (; placed < route->count && (double)placed * step <= travelled + length + step * 1e-6;
             placed++)
            route->points[placed] = rfx_vec3_add_scaled(from, rfx_vec3_normalize(along),
                                                        (double)placed * step - travelled);
        travelled += length;
        from = to;
    }
}

/* How far the lowest foot would be under the ground, from a point that is `raised` above it. */
static double depth_of_feet(const rfx_route *route, const rfx_ground *ground, rfx_footing feet,
                            double distance, double raised)
{
    const rfx_mat4 frame = rfx_route_frame(route, distance, RFX_HEADING_SMOOTHING);
    const double cycles = feet.first_cycle + distance / feet.stride;
    const int phase = (int)(rfx_fract(cycles) * RFX_GAIT_PHASES + 0.5) % RFX_GAIT_PHASES;
    double deepest = 0;
    RFX_EACH (sole, feet.soles->points[phase], RFX_SOLE_POINTS) {
        const double under =
            rfx_ground_height(ground, rfx_mat4_mul_point(&frame, (rfx_vec3){sole->x, 0, sole->z})) -
            (frame.origin.y - raised);
        if (under < feet.soles->highest_step)
            deepest = fmax(deepest, under - sole->y);
    }
    return deepest;
}

/* Raises the route by `depths`, dilated and then blurred: smooth, and nowhere less than the depth.
 */
static void lift(const rfx_route *route, const double *depths, double *largest)
{
    const double spacing = spacing_of(route);
    const int64_t count = (int64_t)route->count,
                  reach = (int64_t)fmin(LIFT_SMOOTHING / spacing, AVERAGE_SAMPLES);
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < count; i++) {
            /* An open route's ends stay on the ground, where its walker will stand. */
            const double share =
                route->closed
                    ? 1
                    : fmin((double)RFX_MIN(i, count - 1 - i) * spacing / STEP_SMOOTHING, 1);
            for (int64_t k = i - reach; k <= i + reach; k++) {
                const int64_t other =
                    route->closed ? (k + count) % count : RFX_CLAMP(k, 0, count - 1);
                if (pass == 0)
                    largest[i] = fmax(largest[i], depths[other]);
                else
                    route->points[i].y += share * largest[other] / (double)(2 * reach + 1);
            }
        }
    }
}

bool rfx_route_lay_on_ground(const rfx_route *route, const rfx_ground *ground, rfx_footing feet,
                             rfx_error *error)
{
    rfx_route unsmoothed = *route;
    unsmoothed.points = rfx_alloc(route->count, sizeof *unsmoothed.points, error);
    double *heights = rfx_alloc(3 * route->count, sizeof *heights, error);
    const size_t count = unsmoothed.points && heights ? route->count : 0;
    for (size_t i = 0; i < count; i++) {
        heights[i] = route->points[i].y;
        unsmoothed.points[i] = rfx_ground_raise_over_gaps(ground, route->points[i]);
    }
    for (size_t i = 0; i < count; i++)
        route->points[i].y =
            rfx_route_average(&unsmoothed, spacing_of(route) * (double)i, STEP_SMOOTHING).y;
    if (count && feet.soles) {
        double *depths = heights + count;
        for (size_t i = 0; i < count; i++)
            depths[i] =
                depth_of_feet(route, ground, feet, spacing_of(route) * (double)i, heights[i]);
        lift(route, depths, depths + count);
    }
    free(unsmoothed.points);
    free(heights);
    return count > 0;
}

bool rfx_route_init(rfx_route *route, const rfx_vec3 *waypoints, size_t waypoint_count, bool closed,
                    rfx_arena *arena, rfx_error *error)
{
    *route = (rfx_route){.closed = closed};
    for (size_t piece = 0;
         waypoint_count > 1 && piece < (waypoint_count - !closed) * PIECES_PER_SPAN; piece++)
        route->length +=
            rfx_vec3_length(rfx_vec3_sub(spline_at(waypoints, waypoint_count, closed, piece + 1),
                                         spline_at(waypoints, waypoint_count, closed, piece)));
    if (!(route->length > 1e-6))
        return rfx_fail(error, "a path needs at least two different points");
    route->count = (size_t)RFX_MIN(route->length / SPACING + PIECES_PER_SPAN, MAX_POINTS);
    if (!RFX_NEW(arena, route->points, route->count, error))
        return false;
    space_evenly(route, waypoints, waypoint_count);
    return true;
}

static double wrap_distance(const rfx_route *route, double distance)
{
    /* A scene that plays backwards has times before 0. */
    return route->closed ? rfx_wrap(distance, route->length) : distance;
}

rfx_mat4 rfx_route_frame(const rfx_route *route, double distance, double radius)
{
    distance = wrap_distance(route, distance);
    radius = fmin(radius, route->length / 5);
    rfx_vec3 ahead =
        rfx_vec3_sub(point_at(route, distance + radius), point_at(route, distance - radius));
    ahead.y = 0;
    ahead = rfx_vec3_length(ahead) > 1e-9 ? rfx_vec3_normalize(ahead) : (rfx_vec3){0, 0, 1};
    return (rfx_mat4){{ahead.z, 0, -ahead.x}, {0, 1, 0}, ahead, point_at(route, distance)};
}

rfx_vec3 rfx_route_average(const rfx_route *route, double distance, double radius)
{
    distance = wrap_distance(route, distance);
    rfx_vec3 sum = {0, 0, 0};
    for (int i = -AVERAGE_SAMPLES; i <= AVERAGE_SAMPLES; i++)
        sum = rfx_vec3_add(sum, point_at(route, distance + radius * i / AVERAGE_SAMPLES));
    return rfx_vec3_scale(sum, 1.0 / (2 * AVERAGE_SAMPLES + 1));
}

double rfx_heading_of(rfx_vec3 direction)
{
    return Sleef_cinz_atan2d1_u10purec(direction.x, direction.z) / (2 * M_PI);
}

double rfx_heading_change(double from, double to)
{
    return to - from - floor(to - from + 0.47);
}

double rfx_route_heading(const rfx_route *route, double distance)
{
    return rfx_heading_of(rfx_route_frame(route, distance, RFX_HEADING_SMOOTHING).z);
}
