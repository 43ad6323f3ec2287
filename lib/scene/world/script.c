#include "scene/world/script.h"

#include "base/maths.h"
#include "scene/maths/scalar.h"

#define CROSSFADE_SECONDS 0.35

/* A camera averages a path over this distance either way, and other steps over this time. */
#define TRACKING_DISTANCE 2.5
#define TRACKING_SECONDS 1.6
enum { TRACKING_SAMPLES = 24 };

/* A turn in place blends in the walk clip, so that the feet move. The clip has this weight in a
 * turn of WIDE_TURN or more, and less in a smaller one. */
#define WALK_WEIGHT_IN_TURN 0.7
#define WIDE_TURN 0.2 /* in turns */

static rfx_mat4 frame_of(rfx_vec3 position, double heading)
{
    const double c = rfx_cos(heading), s = rfx_sin(heading);
    return (rfx_mat4){{c, 0, -s}, {0, 1, 0}, {s, 0, c}, position};
}

static const rfx_step *step_at(const rfx_script *script, double seconds)
{
    size_t low = 0, high = script->count - 1;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (script->steps[middle].start <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    return &script->steps[low];
}

/* A walk's speed, as a share of its full one. */
static double speed_share_at(const rfx_step *step, double elapsed)
{
    const double rising = step->speeding_up > 0 ? elapsed / step->speeding_up : 1,
                 falling =
                     step->slowing_down > 0 ? (step->seconds - elapsed) / step->slowing_down : 1;
    return rfx_saturate(fmin(rising, falling));
}

/* Before a walk that starts at full speed, this goes on below 0. */
static double distance_of(const rfx_step *step, double elapsed)
{
    const double share = speed_share_at(step, elapsed), left = step->seconds - elapsed;
    if (step->speeding_up > 0 && elapsed < step->speeding_up)
        return step->speed * share * elapsed / 2;
    if (left <= step->slowing_down)
        return step->route.length - step->speed * share * fmax(left, 0) / 2;
    return step->speed * (elapsed - step->speeding_up / 2);
}

static double clamp_time(const rfx_script *script, double seconds)
{
    return script->steps->route.closed ? seconds : fmax(seconds, 0);
}

static double resolve_heading(double heading, rfx_vec3 position, rfx_vec3 eye)
{
    return isnan(heading) ? rfx_heading_of(rfx_vec3_sub(eye, position)) : heading;
}

/* The turn at a step's start. The way round must not change as the camera moves, so a turn to the
 * camera is measured backwards. The angle at which the way flips is then far from the default
 * follow camera's. */
static double first_turn(const rfx_step *step, rfx_vec3 eye)
{
    const double from = resolve_heading(step->heading_before, step->position, eye);
    if (step->route.count)
        return rfx_heading_change(from, rfx_route_heading(&step->route, 0));
    const double to = resolve_heading(step->heading, step->position, eye);
    return isnan(step->heading) ? -rfx_heading_change(to, from) : rfx_heading_change(from, to);
}

rfx_mat4 rfx_script_frame(const rfx_script *script, double seconds, rfx_vec3 eye)
{
    seconds = clamp_time(script, seconds);
    const rfx_step *step = step_at(script, seconds);
    const double elapsed = seconds - step->start;
    rfx_mat4 frame = frame_of(step->position, resolve_heading(step->heading, step->position, eye));
    if (step->route.count)
        frame = rfx_route_frame(&step->route, distance_of(step, elapsed), RFX_HEADING_SMOOTHING);
    if (step->turn_seconds == 0 || elapsed >= step->turn_seconds)
        return frame;
    const double change = first_turn(step, eye);
    return frame_of(frame.origin, rfx_heading_of(frame.z) -
                                      change * (1 - rfx_smoothstep(elapsed / step->turn_seconds)));
}

static double wrap_time(const rfx_animation *clip, double seconds)
{
    return clip && clip->seconds > 0 ? rfx_wrap(seconds, clip->seconds) : 0;
}

double rfx_step_clip_time(const rfx_step *step, double elapsed)
{
    const double length = step->clip ? step->clip->seconds : 0;
    switch (step->timing) {
    case RFX_CLIP_LOOPS:
        return wrap_time(step->clip, step->start + elapsed);
    case RFX_CLIP_REPEATS:
        return wrap_time(step->clip, elapsed);
    case RFX_CLIP_ONCE:
        return fmin(elapsed, length);
    case RFX_CLIP_HELD:
        return step->clip_start;
    default:
        return wrap_time(step->clip,
                         step->clip_start + step->speed * elapsed / step->stride * length);
    }
}

static void add_sample(rfx_clip_blend *blend, const rfx_animation *clip, double seconds,
                       double weight)
{
    if (weight > 0)
        blend->samples[blend->count++] = (rfx_clip_sample){clip, seconds, weight};
}

/* A walker that slows keeps its rhythm and takes shorter steps, so its feet still hold the ground.
 */
static void add_step(rfx_clip_blend *blend, const rfx_script *script, const rfx_step *step,
                     double seconds, rfx_vec3 eye, double weight)
{
    const double elapsed = seconds - step->start;
    double own = 1;
    if (step->route.count && script->idle) {
        own = speed_share_at(step, elapsed);
        add_sample(blend, script->idle, wrap_time(script->idle, seconds), weight * (1 - own));
    } else if (step->turns_in_place && script->walk &&
               (script->idle || step->timing == RFX_CLIP_HELD) && elapsed < step->turn_seconds) {
        const double from_ends = fmin(elapsed, step->turn_seconds - elapsed);
        own = 1 - WALK_WEIGHT_IN_TURN * fmin(fabs(first_turn(step, eye)) / WIDE_TURN, 1) *
                      rfx_smoothstep(from_ends / CROSSFADE_SECONDS);
        add_sample(blend, script->walk, wrap_time(script->walk, elapsed), weight * (1 - own));
    }
    add_sample(blend, step->clip, rfx_step_clip_time(step, elapsed), weight * own);
}

rfx_clip_blend rfx_script_blend(const rfx_script *script, double seconds, rfx_vec3 eye)
{
    seconds = clamp_time(script, seconds);
    const rfx_step *step = step_at(script, seconds);
    const bool is_first = step == script->steps;
    const double share =
        is_first ? 1
                 : rfx_smoothstep((seconds - step->start) / fmin(CROSSFADE_SECONDS, step->seconds));
    rfx_clip_blend blend = {0};
    /* With no idle clip, a walk's last pose is the next step's too. */
    if (share < 1 && step->timing != RFX_CLIP_HELD)
        add_step(&blend, script, step - 1, seconds, eye, 1 - share);
    add_step(&blend, script, step, seconds, eye, blend.count ? share : 1);
    return blend;
}

static rfx_mat4 track_path(const rfx_script *script, double seconds)
{
    const rfx_step *step = script->steps;
    const double distance = distance_of(step, clamp_time(script, seconds));
    rfx_mat4 frame = rfx_route_frame(&step->route, distance, TRACKING_DISTANCE);
    frame.origin = rfx_route_average(&step->route, distance, TRACKING_DISTANCE);
    return frame;
}

rfx_mat4 rfx_script_tracking_frame(const rfx_script *script, double seconds)
{
    if (script->is_path)
        return track_path(script, seconds);
    rfx_vec3 position = {0};
    double course = 0, courses = 0, weights = 0;
    for (int i = 1 - TRACKING_SAMPLES; i < TRACKING_SAMPLES; i++) {
        const double weight = rfx_smoothstep(1 - fabs((double)i) / TRACKING_SAMPLES),
                     then = fmax(seconds, 0) + TRACKING_SECONDS * i / TRACKING_SAMPLES;
        const rfx_step *step = step_at(script, then);
        const double elapsed = then - step->start;
        rfx_mat4 frame = frame_of(step->position, step->course);
        if (step->route.count)
            frame =
                rfx_route_frame(&step->route, distance_of(step, elapsed), RFX_HEADING_SMOOTHING);
        double own = rfx_heading_of(frame.z);
        /* A new course comes gradually, or each sample that reached it would jolt the camera. */
        if (step->route.count && step > script->steps)
            own -= rfx_heading_change(step[-1].course, rfx_route_heading(&step->route, 0)) *
                   (1 - rfx_smoothstep(elapsed / fmin(TRACKING_SECONDS, step->seconds)));
        course += rfx_heading_change(course, own);
        position = rfx_vec3_add_scaled(position, frame.origin, weight);
        courses += course * weight;
        weights += weight;
    }
    return frame_of(rfx_vec3_scale(position, 1 / weights), courses / weights);
}
