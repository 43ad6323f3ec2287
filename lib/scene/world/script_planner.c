#include "scene/world/script_planner.h"

#define DEFAULT_SPEED 1.2

/* To reach full speed, or to come to rest. */
#define SPEED_CHANGE_SECONDS 0.5
/* For a turn through no angle, and for one through half a circle. */
#define SHORTEST_TURN_SECONDS 0.3
#define HALF_TURN_SECONDS 1.3

/* In turns. It stops for a sharper corner than this, or it would set off backwards. */
#define SHARPEST_CORNER 0.3
/* In turns. The camera is not known yet, so a turn to or from it is timed as this wide. */
#define TURN_TO_CAMERA 0.35

static rfx_step *last_step(const rfx_script_planner *planner)
{
    const rfx_script *script = &planner->actor->script;
    return script->count ? &script->steps[script->count - 1] : NULL;
}

static bool measure_gait(rfx_script_planner *planner, const rfx_animation *clip, rfx_error *error)
{
    const rfx_actor *actor = planner->actor;
    rfx_gait *found = &planner->gait;
    if (found->clip == clip)
        return true;
    found->clip = clip;
    found->stride = 0;
    if (!clip || clip->seconds == 0)
        return true;
    rfx_trs own = rfx_placement_get_rotation_and_scale(&actor->placement);
    own.position[3] *= actor->outer.position[3];
    rfx_mat4 transform = rfx_trs_to_mat4(own);
    transform = rfx_mat4_mul(&transform, &actor->fit);
    rfx_pose pose;
    const bool posed = rfx_pose_init(&pose, actor->model, clip, error);
    if (posed && (found->stride = rfx_pose_measure_stride(&pose, &transform)) > 0)
        rfx_pose_measure_soles(&pose, &transform, &found->soles);
    rfx_pose_free(&pose);
    return posed;
}

static double seconds_to_turn(double from, double to)
{
    const double change =
        isnan(from) || isnan(to) ? TURN_TO_CAMERA : fabs(rfx_heading_change(from, to));
    return SHORTEST_TURN_SECONDS + (HALF_TURN_SECONDS - SHORTEST_TURN_SECONDS) * 2 * change;
}

/* A model with no idle clip starts and stops at once, since it has no pose to slow into. */
static double seconds_to_change_speed(const rfx_script *script, const rfx_step *walk)
{
    const bool eases = script->idle || (walk->timing != RFX_CLIP_WALKS && !script->is_path);
    return eases ? fmin(SPEED_CHANGE_SECONDS, walk->route.length / walk->speed) : 0;
}

/* A walk runs on into the next, until a step that stands ends it. */
static void come_to_rest(const rfx_script_planner *planner)
{
    rfx_step *before = last_step(planner);
    if (!before || !before->route.count)
        return;
    before->slowing_down = seconds_to_change_speed(&planner->actor->script, before);
    before->seconds += before->slowing_down / 2;
}

static void append_step(const rfx_script_planner *planner, rfx_step step)
{
    rfx_script *script = &planner->actor->script;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room is made before planning
    script->steps[script->count++] = step;
}

/* A step that starts where the last one left off, in the idle clip or else in that step's pose. */
static rfx_step next_step(const rfx_script_planner *planner)
{
    const rfx_script *script = &planner->actor->script;
    const rfx_step *before = last_step(planner);
    rfx_step step = {.position = planner->ground
                                     ? rfx_ground_raise_over_gaps(planner->ground, planner->start)
                                     : planner->start,
                     .heading = planner->heading,
                     .course = planner->course,
                     .clip = script->walk,
                     .timing = RFX_CLIP_HELD};
    if (before) {
        step = (rfx_step){
            .start = before->start + before->seconds,
            .position = before->route.count ? before->route.points[before->route.count - 1]
                                            : before->position,
            .heading = before->heading,
            .course = before->course,
            .clip = before->clip,
            .timing = before->timing == RFX_CLIP_LOOPS ? RFX_CLIP_LOOPS : RFX_CLIP_HELD,
            .clip_start = rfx_step_clip_time(before, before->seconds)};
    }
    if (script->idle && !planner->holds) {
        step.clip = script->idle;
        step.timing = RFX_CLIP_LOOPS;
    }
    step.heading_before = step.heading;
    return step;
}

static rfx_step standing_step(const rfx_script_planner *planner)
{
    come_to_rest(planner);
    return next_step(planner);
}

static void add_turn(const rfx_script_planner *planner, rfx_step step, double heading,
                     rfx_rational duration)
{
    step.heading = heading;
    step.seconds = step.turn_seconds =
        rfx_rational_double_or(duration, seconds_to_turn(step.heading_before, heading));
    step.turns_in_place = !planner->holds;
    append_step(planner, step);
}

/* The camera may be on any side, so what faces that always turns first. */
static void turn_to_set_off(const rfx_script_planner *planner, double heading)
{
    const rfx_step *before = last_step(planner);
    if ((before || planner->has_heading) &&
        !(fabs(rfx_heading_change(before ? before->heading : planner->heading, heading)) <=
          SHARPEST_CORNER))
        add_turn(planner, standing_step(planner), heading, (rfx_rational){0});
}

static bool lay_on_ground(const rfx_script_planner *planner, const rfx_step *step, rfx_error *error)
{
    rfx_footing feet = {.stride = step->stride};
    if (step->clip && step->stride > 0 && planner->gait.stride > 0) {
        feet.soles = &planner->gait.soles;
        feet.first_cycle = step->clip_start / step->clip->seconds +
                           step->speed * step->speeding_up / 2 / step->stride;
    }
    return rfx_route_lay_on_ground(&step->route, planner->ground, feet, error);
}

/* `step` has its route and its clip. */
static bool time_walk(rfx_script_planner *planner, const rfx_walk *walk, rfx_step *step,
                      rfx_error *error)
{
    const rfx_step *before = last_step(planner);
    if (!measure_gait(planner, step->clip, error))
        return false;
    const double seconds = step->clip ? step->clip->seconds : 0;
    step->stride = seconds == 0 ? 0 : walk->stride > 0 ? walk->stride : planner->gait.stride;
    step->speed = walk->speed > 0    ? walk->speed
                  : step->stride > 0 ? step->stride / seconds
                                     : DEFAULT_SPEED;
    step->timing = step->stride > 0 ? RFX_CLIP_WALKS : RFX_CLIP_LOOPS;
    if (before && before->clip && before->clip->seconds > 0 &&
        (before->timing == RFX_CLIP_WALKS || before->timing == RFX_CLIP_HELD))
        step->clip_start =
            rfx_step_clip_time(before, before->seconds) / before->clip->seconds * seconds;
    step->speeding_up =
        before && !before->route.count ? seconds_to_change_speed(&planner->actor->script, step) : 0;
    step->seconds =
        step->route.closed ? INFINITY : step->route.length / step->speed + step->speeding_up / 2;
    if (planner->ground && !lay_on_ground(planner, step, error))
        return false;
    step->position = step->route.points[0];
    step->heading = step->course = rfx_route_heading(&step->route, step->route.length);
    step->turn_seconds =
        before || planner->has_heading
            ? fmin(seconds_to_turn(step->heading_before, rfx_route_heading(&step->route, 0)),
                   step->seconds)
            : 0;
    return true;
}

bool rfx_script_planner_walk(rfx_script_planner *planner, const rfx_walk *walk, rfx_error *error)
{
    planner->holds = false;
    turn_to_set_off(planner, rfx_route_heading(&walk->route, 0));
    rfx_step step = next_step(planner);
    step.route = walk->route;
    step.clip = walk->clip;
    step.clip_start = 0;
    if (!time_walk(planner, walk, &step, error))
        return false;
    append_step(planner, step);
    return true;
}

bool rfx_script_planner_face(rfx_script_planner *planner, const rfx_vec3 *point,
                             rfx_rational duration)
{
    const rfx_step step = standing_step(planner);
    double heading = RFX_TOWARDS_CAMERA;
    if (point) {
        const rfx_vec3 way = {point->x - step.position.x, 0, point->z - step.position.z};
        if (rfx_vec3_length(way) <= RFX_SAME_PLACE)
            return false;
        heading = rfx_heading_of(way);
    }
    add_turn(planner, step, heading, duration);
    return true;
}

void rfx_script_planner_play(rfx_script_planner *planner, const rfx_animation *clip,
                             rfx_rational duration, bool holds)
{
    rfx_step step = standing_step(planner);
    const double length = clip ? clip->seconds : 0;
    step.clip = clip;
    step.seconds = rfx_rational_double_or(duration, fmax(length, SHORTEST_TURN_SECONDS));
    step.timing = holds || step.seconds <= length ? RFX_CLIP_ONCE : RFX_CLIP_REPEATS;
    planner->holds = holds;
    append_step(planner, step);
}

void rfx_script_planner_wait(rfx_script_planner *planner, double seconds)
{
    rfx_step step = standing_step(planner);
    step.seconds = seconds;
    append_step(planner, step);
}

void rfx_script_planner_finish(rfx_script_planner *planner)
{
    rfx_script *script = &planner->actor->script;
    if (!script->count || !script->steps->route.closed)
        rfx_script_planner_wait(planner, INFINITY);
    RFX_EACH (step, script->steps, script->count)
        script->walks |= step->route.count > 0;
    script->seconds = script->is_path ? script->steps->route.length / script->steps->speed
                                      : script->steps[script->count - 1].start;
}
