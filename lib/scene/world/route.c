#include "scene/world/route.h"

#include "base/error.h"

#include <stdlib.h>

#define SPACING 0.05

enum { PIECES_PER_SPAN = 32, MOST_POINTS = 1 << 18, GLIDE_SAMPLES = 16 };

/* A walker rises onto a step over about this much of its way, and not at one jump. */
#define STEP_REACH 0.2

/* An open route goes straight on past its ends. */
static rfx_vec point_in(const rfx_vec *points, size_t count, bool closed, int64_t index)
{
    const int64_t last = (int64_t)count - 1;
    if (closed)
        return points[(index % (last + 1) + last + 1) % (last + 1)];
    const int64_t end = RFX_CLAMP(index, 0, last), beside = index < 0 ? 1 : last - 1;
    return rfx_add(points[end], rfx_scale(rfx_subtract(points[end], points[beside]),
                                          (double)llabs(index - end)));
}

/* A cubic whose tangents follow the neighbouring stops, but are as long as its own span: so a short
 * span beside a long one does not loop. */
static rfx_vec spline_at(const rfx_vec *stops, size_t count, bool closed, size_t piece)
{
    const int64_t span = (int64_t)(piece / PIECES_PER_SPAN);
    const double t = (double)(piece % PIECES_PER_SPAN) / PIECES_PER_SPAN;
    rfx_vec p[4], ways[3];
    for (int i = 0; i < 4; i++)
        p[i] = point_in(stops, count, closed, span - 1 + i);
    for (int i = 0; i < 3; i++)
        ways[i] = rfx_normalize(rfx_subtract(p[i + 1], p[i]));
    const rfx_vec chord = rfx_subtract(p[2], p[1]);
    const rfx_vec bend = rfx_subtract(rfx_scale(rfx_normalize(rfx_add(ways[0], ways[1])), 1 - t),
                                      rfx_scale(rfx_normalize(rfx_add(ways[1], ways[2])), t));
    return rfx_add(rfx_add(p[1], rfx_scale(chord, t * t * (3 - 2 * t))),
                   rfx_scale(bend, t * (1 - t) * rfx_length(chord)));
}

static rfx_vec point_at(const rfx_route *route, double distance)
{
    const double place = distance / route->length * (double)(route->count - !route->closed),
                 whole = floor(place);
    const rfx_vec from = point_in(route->points, route->count, route->closed, (int64_t)whole);
    const rfx_vec to = point_in(route->points, route->count, route->closed, (int64_t)whole + 1);
    return rfx_add(from, rfx_scale(rfx_subtract(to, from), place - whole));
}

static void space_evenly(const rfx_route *route, const rfx_vec *stops, size_t stop_count)
{
    const double step = route->length / (double)(route->count - !route->closed);
    rfx_vec from = stops[0];
    double travelled = 0;
    for (size_t piece = 1, placed = 0; placed < route->count; piece++) {
        const rfx_vec to = spline_at(stops, stop_count, route->closed, piece),
                      along = rfx_subtract(to, from);
        const double length = rfx_length(along);
        for (; placed < route->count && (double)placed * step <= travelled + length + step * 1e-6;
             placed++)
            route->points[placed] =
                rfx_add(from, rfx_scale(rfx_normalize(along), (double)placed * step - travelled));
        travelled += length;
        from = to;
    }
}

static bool lay_on_ground(const rfx_route *route, const rfx_ground *ground, rfx_error *error)
{
    rfx_route bumpy = *route;
    if (!(bumpy.points = rfx_alloc(route->count, sizeof *bumpy.points, error)))
        return false;
    for (size_t i = 0; i < route->count; i++)
        bumpy.points[i] = rfx_on_ground(ground, route->points[i]);
    for (size_t i = 0; i < route->count; i++)
        route->points[i].y =
            rfx_route_glide(&bumpy,
                            route->length * (double)i / (double)(route->count - !route->closed),
                            STEP_REACH)
                .y;
    free(bumpy.points);
    return true;
}

bool rfx_make_route(rfx_route *route, const rfx_vec *stops, size_t stop_count, bool closed,
                    const rfx_ground *ground, rfx_arena *arena, rfx_error *error)
{
    *route = (rfx_route){.closed = closed};
    for (size_t piece = 0; stop_count > 1 && piece < (stop_count - !closed) * PIECES_PER_SPAN;
         piece++)
        route->length += rfx_length(rfx_subtract(spline_at(stops, stop_count, closed, piece + 1),
                                                 spline_at(stops, stop_count, closed, piece)));
    if (!(route->length > 1e-6))
        return rfx_fail(error, "a path needs at least two different points");
    route->count = (size_t)RFX_MIN(route->length / SPACING + PIECES_PER_SPAN, MOST_POINTS);
    if (!RFX_NEW(arena, route->points, route->count, error))
        return false;
    space_evenly(route, stops, stop_count);
    return !ground || lay_on_ground(route, ground, error);
}

double rfx_route_distance(const rfx_route *route, double seconds)
{
    return route->closed ? seconds * route->speed : fmin(seconds * route->speed, route->length);
}

/* Whole laps of a closed route change nothing. */
static double within_lap(const rfx_route *route, double distance)
{
    return route->closed ? fmod(distance, route->length) : distance;
}

rfx_matrix rfx_route_frame(const rfx_route *route, double distance, double reach)
{
    distance = within_lap(route, distance);
    reach = fmin(reach, route->length / 5);
    rfx_vec ahead =
        rfx_subtract(point_at(route, distance + reach), point_at(route, distance - reach));
    ahead.y = 0;
    ahead = rfx_length(ahead) > 1e-9 ? rfx_normalize(ahead) : (rfx_vec){0, 0, 1};
    return (rfx_matrix){{ahead.z, 0, -ahead.x}, {0, 1, 0}, ahead, point_at(route, distance)};
}

rfx_vec rfx_route_glide(const rfx_route *route, double distance, double reach)
{
    distance = within_lap(route, distance);
    rfx_vec sum = {0, 0, 0};
    for (int i = -GLIDE_SAMPLES; i <= GLIDE_SAMPLES; i++)
        sum = rfx_add(sum, point_at(route, distance + reach * i / GLIDE_SAMPLES));
    return rfx_scale(sum, 1.0 / (2 * GLIDE_SAMPLES + 1));
}
