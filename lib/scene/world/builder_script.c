/* Reads an object's `path` or `do` into a script. */
#include "scene/world/builder.h"

#include <stdlib.h>
#include <strings.h>

#define DEFAULT_SPEED 1.2

/* In seconds: getting under way or coming to rest, and a turn that is none or half a circle. */
#define PACE_CHANGE 0.5
#define SHORTEST_TURN 0.3
#define HALF_TURN 1.3

/* In turns. It stops for a sharper corner than this, or it would set off backwards. */
#define SHARPEST_CORNER 0.3

/* In metres. A point as near as this gives no direction. */
#define SAME_PLACE 1e-4

enum { MOST_STEPS = 10000 };

typedef enum step_kind { WALK, FACE, PLAY, WAIT, STEP_KINDS } step_kind;

static const char *const KIND_KEYS[STEP_KINDS + 1] = {"walk", "face", "play", "wait"};

typedef struct step_values {
    rfx_point_option point;
    double speed, stride;
    rfx_rational duration;
    bool holds;
} step_values;

#define AT(field) .offset = offsetof(step_values, field)
#define DURATION(key)                                                           \
    {                                                                           \
        RFX_RANGED_PARAM(key, TIME, 0.001, RFX_MAX_SECONDS, NULL), AT(duration) \
    }

static const rfx_param TABLES[STEP_KINDS][3] = {
    [WALK] = {{RFX_RANGED_PARAM("speed", NUMBER, 0.001, 10000, NULL), AT(speed)},
              {RFX_RANGED_PARAM("stride", NUMBER, 0.0001, 1e6, NULL), AT(stride)}},
    [FACE] = {DURATION("duration")},
    [PLAY] = {DURATION("duration"), {.name = "hold", .type = RFX_TYPE_FLAG, AT(holds)}},
    [WAIT] = {DURATION("wait")},
};

/* What is measured in a clip that walks. */
typedef struct gait {
    const rfx_animation *clip;
    double stride;
    rfx_soles soles;
} gait;

typedef struct script_reader {
    rfx_builder *builder;
    const rfx_object *object;
    rfx_actor *actor;
    rfx_mat4 to_world; /* of its points */
    rfx_vec3 position; /* where it is, before the ground raises it */
    bool has_position;
    double heading, course; /* the first of each */
    bool has_heading;       /* the object gives one */
    bool holds;             /* it keeps the last step's pose when it stands */
    gait *gait;             /* the last that was measured */
} script_reader;

static rfx_step *last_step(const script_reader *reader)
{
    const rfx_script *script = &reader->actor->script;
    return script->count ? &script->steps[script->count - 1] : NULL;
}

static bool read_point(const script_reader *reader, const yaml_node_t *node, const char *key,
                       rfx_vec3 *point)
{
    const rfx_param param = {RFX_RANGED_PARAM(key, POINT, -1e6, 1e6, NULL), AT(point)};
    step_values values;
    if (!rfx_yaml_store(reader->builder->yaml, node, &param, &values))
        return false;
    *point = rfx_mat4_mul_point(&reader->to_world, rfx_vec3_from_array(values.point.coordinates));
    return true;
}

/* One point, as in [1, 0, 2], is a list of one. */
static bool is_one_point(const rfx_yaml *yaml, const yaml_node_t *list)
{
    const yaml_node_t *first = rfx_yaml_count(list) ? rfx_yaml_item(yaml, list, 0) : NULL;
    return first && first->type == YAML_SCALAR_NODE && !strchr(rfx_yaml_text(first), ',');
}

/* It starts from where the actor is, if that is known. A walk to that place has no points. */
static bool read_route(script_reader *reader, const yaml_node_t *list, rfx_route *route)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    const bool is_path = reader->object->path;
    const char *key = is_path ? "path" : "walk";
    *route = (rfx_route){0};
    if (is_path && !rfx_yaml_expect(yaml, list, YAML_SEQUENCE_NODE, "a path"))
        return false;
    if (!is_path && (list->type != YAML_SEQUENCE_NODE || rfx_yaml_count(list) == 0))
        return rfx_yaml_fail(yaml, list,
                             "a walk needs a point, such as [0, 0, -4], or a list of points");
    const bool is_one = !is_path && is_one_point(yaml, list);
    const size_t given = is_one ? 1 : rfx_yaml_count(list);
    rfx_vec3 *points = rfx_alloc(given + 1, sizeof *points, yaml->error);
    if (!points)
        return false;
    points[0] = reader->position;
    size_t count = reader->has_position;
    bool read = true;
    for (size_t i = 0; read && i < given; i++) {
        read =
            read_point(reader, is_one ? list : rfx_yaml_item(yaml, list, i), key, &points[count]);
        count += count == 0 || (is_path && i > 0) ||
                 rfx_vec3_length(rfx_vec3_sub(points[count], points[count - 1])) > SAME_PLACE;
    }
    if (read && (is_path || count > 1))
        read = rfx_route_init(route, points, count, reader->object->closed,
                              &reader->builder->world->arena, yaml->error) ||
               rfx_yaml_prefix_error(yaml, list);
    reader->position = points[count ? count - 1 : 0];
    reader->has_position = true;
    free(points);
    return read;
}

static bool choose_clip(const script_reader *reader, const yaml_node_t *name,
                        const rfx_animation **clip)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    if (!reader->actor->model)
        return rfx_yaml_fail(yaml, name, "only a model has clips");
    return rfx_yaml_expect(yaml, name, YAML_SCALAR_NODE, "a clip's name") &&
           (rfx_model_choose_clip(reader->actor->model, rfx_yaml_text(name), "", clip,
                                  yaml->error) ||
            rfx_yaml_prefix_error(yaml, name));
}

static bool measure_gait(script_reader *reader, const rfx_animation *clip)
{
    const rfx_actor *actor = reader->actor;
    gait *found = reader->gait;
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
    const bool posed = rfx_pose_init(&pose, actor->model, clip, reader->builder->yaml->error);
    if (posed && (found->stride = rfx_pose_measure_stride(&pose, &transform)) > 0)
        rfx_pose_measure_soles(&pose, &transform, &found->soles);
    rfx_pose_free(&pose);
    return posed;
}

static double seconds_to_turn(double from, double to)
{
    const double change = isnan(from) || isnan(to) ? 0.35 : fabs(rfx_heading_change(from, to));
    return SHORTEST_TURN + (HALF_TURN - SHORTEST_TURN) * 2 * change;
}

/* A model with no idle clip starts and stops at once, since it has no pose to slow into. */
static double seconds_to_change_pace(const rfx_script *script, const rfx_step *walk)
{
    const bool eases = script->idle || (walk->timing != RFX_CLIP_WALKS && !script->is_path);
    return eases ? fmin(PACE_CHANGE, walk->route.length / walk->speed) : 0;
}

/* A walk runs on into the next, until a step that stands ends it. */
static void come_to_rest(const script_reader *reader)
{
    rfx_step *before = last_step(reader);
    if (!before || !before->route.count)
        return;
    before->slowing_down = seconds_to_change_pace(&reader->actor->script, before);
    before->seconds += before->slowing_down / 2;
}

static void append_step(const script_reader *reader, rfx_step step)
{
    rfx_script *script = &reader->actor->script;
    script->steps[script->count++] = step;
}

/* A step that starts where the last one left off, in the idle clip or else in that step's pose. */
static rfx_step next_step(const script_reader *reader)
{
    const rfx_script *script = &reader->actor->script;
    const rfx_step *before = last_step(reader);
    const rfx_ground *ground = &reader->builder->world->ground;
    rfx_step step = {.position = reader->object->on_ground
                                     ? rfx_ground_raise_over_gaps(ground, reader->position)
                                     : reader->position,
                     .heading = reader->heading,
                     .course = reader->course,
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
    if (script->idle && !reader->holds) {
        step.clip = script->idle;
        step.timing = RFX_CLIP_LOOPS;
    }
    step.heading_before = step.heading;
    return step;
}

static rfx_step standing_step(const script_reader *reader)
{
    come_to_rest(reader);
    return next_step(reader);
}

static void add_turn(const script_reader *reader, rfx_step step, double heading,
                     rfx_rational duration)
{
    step.heading = heading;
    step.seconds = step.turn_seconds =
        rfx_rational_double_or(duration, seconds_to_turn(step.heading_before, heading));
    step.turns_in_place = !reader->holds;
    append_step(reader, step);
}

/* The camera may be on any side, so what faces that always turns first. */
static void turn_to_set_off(const script_reader *reader, double heading)
{
    const rfx_step *before = last_step(reader);
    if ((before || reader->has_heading) &&
        !(fabs(rfx_heading_change(before ? before->heading : reader->heading, heading)) <=
          SHARPEST_CORNER))
        add_turn(reader, standing_step(reader), heading, (rfx_rational){0});
}

static bool lay_on_ground(const script_reader *reader, const rfx_step *step)
{
    rfx_footing feet = {.stride = step->stride};
    if (step->stride > 0 && reader->gait->stride > 0) {
        feet.soles = &reader->gait->soles;
        feet.first_cycle = step->clip_start / step->clip->seconds +
                           step->speed * step->speeding_up / 2 / step->stride;
    }
    return rfx_route_lay_on_ground(&step->route, &reader->builder->world->ground, feet,
                                   reader->builder->yaml->error);
}

/* `step` has its route and its clip. */
static bool plan_walk(script_reader *reader, const step_values *values, bool has_own_clip,
                      rfx_step *step)
{
    const rfx_object *object = reader->object;
    const rfx_step *before = last_step(reader);
    if (!measure_gait(reader, step->clip))
        return false;
    const double seconds = step->clip ? step->clip->seconds : 0,
                 given_speed = values->speed > 0 ? values->speed : object->speed;
    step->stride = seconds == 0                          ? 0
                   : values->stride > 0                  ? values->stride
                   : object->stride > 0 && !has_own_clip ? object->stride
                                                         : reader->gait->stride;
    step->speed = given_speed > 0    ? given_speed
                  : step->stride > 0 ? step->stride / seconds
                                     : DEFAULT_SPEED;
    step->timing = step->stride > 0 ? RFX_CLIP_WALKS : RFX_CLIP_LOOPS;
    if (before && before->clip && before->clip->seconds > 0 &&
        (before->timing == RFX_CLIP_WALKS || before->timing == RFX_CLIP_HELD))
        step->clip_start =
            rfx_step_clip_time(before, before->seconds) / before->clip->seconds * seconds;
    step->speeding_up =
        before && !before->route.count ? seconds_to_change_pace(&reader->actor->script, step) : 0;
    step->seconds =
        step->route.closed ? INFINITY : step->route.length / step->speed + step->speeding_up / 2;
    if (object->on_ground && !lay_on_ground(reader, step))
        return false;
    step->position = step->route.points[0];
    step->heading = step->course = rfx_route_heading(&step->route, step->route.length);
    step->turn_seconds =
        before || reader->has_heading
            ? fmin(seconds_to_turn(step->heading_before, rfx_route_heading(&step->route, 0)),
                   step->seconds)
            : 0;
    return true;
}

static bool add_walk(script_reader *reader, const yaml_node_t *points, const yaml_node_t *animation,
                     const step_values *values)
{
    const rfx_animation *clip = reader->actor->script.walk;
    script_reader after = *reader;
    rfx_route route;
    if (!read_route(&after, points, &route) ||
        (animation && !choose_clip(reader, animation, &clip)))
        return false;
    if (!route.count)
        return true;
    reader->holds = after.holds = false;
    turn_to_set_off(reader, rfx_route_heading(&route, 0));
    *reader = after;
    rfx_step step = next_step(reader);
    step.route = route;
    step.clip = clip;
    step.clip_start = 0;
    if (!plan_walk(reader, values, animation != NULL, &step))
        return false;
    append_step(reader, step);
    return true;
}

static bool add_face(const script_reader *reader, const yaml_node_t *node,
                     const step_values *values)
{
    const rfx_step step = standing_step(reader);
    double heading = RFX_TOWARDS_CAMERA;
    if (strcasecmp(rfx_yaml_text(node), "camera") != 0) {
        rfx_vec3 point;
        if (!read_point(reader, node, "face", &point)) {
            rfx_error_append(reader->builder->yaml->error, "; or write `camera`");
            return false;
        }
        const rfx_vec3 way = {point.x - step.position.x, 0, point.z - step.position.z};
        if (rfx_vec3_length(way) <= SAME_PLACE)
            return rfx_yaml_fail(
                reader->builder->yaml, node,
                "face: it stands at this point; give a place in the scene to look at");
        heading = rfx_heading_of(way);
    }
    add_turn(reader, step, heading, values->duration);
    return true;
}

static bool add_play(script_reader *reader, const yaml_node_t *node, const step_values *values)
{
    rfx_step step = standing_step(reader);
    if (!choose_clip(reader, node, &step.clip))
        return false;
    const double length = step.clip ? step.clip->seconds : 0;
    step.seconds = rfx_rational_double_or(values->duration, fmax(length, SHORTEST_TURN));
    step.timing = values->holds || step.seconds <= length ? RFX_CLIP_ONCE : RFX_CLIP_REPEATS;
    reader->holds = values->holds;
    append_step(reader, step);
    return true;
}

static void add_wait(const script_reader *reader, double seconds)
{
    rfx_step step = standing_step(reader);
    step.seconds = seconds;
    append_step(reader, step);
}

static bool find_kind(const rfx_yaml *yaml, const yaml_node_t *node, step_kind *kind)
{
    if (!rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "a step"))
        return false;
    *kind = STEP_KINDS;
    for (step_kind each = 0; each < STEP_KINDS; each++) {
        const yaml_node_t *own = rfx_yaml_get(yaml, node, KIND_KEYS[each]);
        if (own && *kind != STEP_KINDS)
            return rfx_yaml_fail(yaml, own, "a step cannot both %s and %s; make them two steps",
                                 KIND_KEYS[*kind], KIND_KEYS[each]);
        *kind = own ? each : *kind;
    }
    return *kind != STEP_KINDS ||
           (rfx_yaml_check_keys(yaml, node, "a step", RFX_TABLES(TABLES[WALK], TABLES[PLAY]),
                                KIND_KEYS) &&
            rfx_yaml_fail(yaml, node, "a step needs one of the keys walk, face, play and wait"));
}

static bool add_step(script_reader *reader, const yaml_node_t *node)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    step_kind kind;
    step_values values = {0};
    if (!find_kind(yaml, node, &kind) ||
        !rfx_yaml_read(yaml, node, rfx_text_format("a %s step", KIND_KEYS[kind]).chars,
                       RFX_TABLES(TABLES[kind]),
                       RFX_CHOICES(KIND_KEYS[kind], kind == WALK ? "animation" : NULL), &values))
        return false;
    const yaml_node_t *own = rfx_yaml_get(yaml, node, KIND_KEYS[kind]);
    switch (kind) {
    case WALK:
        return add_walk(reader, own, rfx_yaml_get(yaml, node, "animation"), &values);
    case FACE:
        return add_face(reader, own, &values);
    case PLAY:
        return add_play(reader, own, &values);
    default:
        add_wait(reader, rfx_rational_to_double(values.duration));
        return true;
    }
}

/* With no `at`, it waits where its first walk starts. With no `turn`, it faces that way. */
static bool find_start(script_reader *reader)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    const yaml_node_t *steps = reader->object->steps;
    script_reader trial = *reader;
    rfx_route route = {0};
    for (size_t i = 0; !route.count && i < rfx_yaml_count(steps); i++) {
        const yaml_node_t *walk = rfx_yaml_get(yaml, rfx_yaml_item(yaml, steps, i), "walk");
        if (!walk)
            continue;
        trial.has_position |= walk->type == YAML_SEQUENCE_NODE &&
                              (is_one_point(yaml, walk) || rfx_yaml_count(walk) == 1);
        if (!read_route(&trial, walk, &route))
            return false;
    }
    reader->position = route.count ? route.points[0] : trial.position;
    reader->has_position = true;
    if (!route.count)
        return true;
    reader->course = rfx_route_heading(&route, 0);
    reader->heading = reader->has_heading ? reader->heading : reader->course;
    rfx_arena_release(&reader->builder->world->arena, route.points);
    return true;
}

/* Under `do` a steady `turn` is the way that it first faces, and points lie in the same space as
 * `at`. */
static bool read_steps(script_reader *reader)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    const yaml_node_t *node = reader->object->node, *steps = reader->object->steps;
    rfx_placement *placement = &reader->actor->placement;
    const bool is_turn_steady = !rfx_settings_find(&placement->keyed, "turn");
    reader->to_world = rfx_trs_to_mat4(reader->actor->outer);
    reader->position =
        rfx_mat4_mul_point(&reader->to_world, rfx_vec3_from_array(placement->at.coordinates));
    reader->has_position = rfx_yaml_get(yaml, node, "at");
    reader->heading =
        rfx_heading_of(reader->to_world.z) + (is_turn_steady ? placement->turn / 360 : 0);
    reader->has_heading = is_turn_steady && rfx_yaml_get(yaml, node, "turn");
    placement->turn = is_turn_steady ? 0 : placement->turn;
    bool read = find_start(reader);
    for (size_t i = 0, count = rfx_yaml_count(steps); read && i < count; i++)
        read = add_step(reader, rfx_yaml_item(yaml, steps, i));
    return read;
}

/* A path's points count from `at`. */
static bool read_path(script_reader *reader)
{
    rfx_actor *actor = reader->actor;
    reader->to_world =
        rfx_trs_to_mat4(rfx_trs_mul(actor->outer, rfx_placement_get_position(&actor->placement)));
    return add_walk(reader, reader->object->path, NULL, &(step_values){0});
}

/* Only a clip with idle in its name will do, unless the object names another. */
static bool find_idle(const script_reader *reader)
{
    rfx_script *script = &reader->actor->script;
    if (reader->object->idle)
        return choose_clip(reader, reader->object->idle, &script->idle);
    if (!script->walk)
        return true;
    if (!rfx_model_choose_clip(reader->actor->model, NULL, "idle", &script->idle,
                               reader->builder->yaml->error))
        return rfx_yaml_prefix_error(reader->builder->yaml, reader->object->body);
    script->idle = strcasestr(script->idle->name, "idle") ? script->idle : NULL;
    return true;
}

bool rfx_builder_read_script(rfx_builder *builder, const rfx_object *object, rfx_actor *actor)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_script *script = &actor->script;
    const size_t count = object->path ? 1 : rfx_yaml_count(object->steps);
    *script = (rfx_script){.walk = actor->clip, .is_path = object->path != NULL};
    script_reader reader = {builder, object, actor,
                            .gait = rfx_alloc(1, sizeof(gait), yaml->error)};
    /* Each walk may need a turn before it, and the last step is a wait. */
    const size_t most = 2 * count + 1;
    const bool read =
        reader.gait &&
        (object->path || rfx_yaml_expect(yaml, object->steps, YAML_SEQUENCE_NODE, "`do`")) &&
        rfx_builder_check_limit(builder, object->steps, &(size_t){0}, count, MOST_STEPS,
                                "steps for one object") &&
        RFX_NEW(&builder->world->arena, script->steps, most, yaml->error) && find_idle(&reader) &&
        (object->path ? read_path(&reader) : read_steps(&reader));
    free(reader.gait);
    if (!read)
        return false;
    if (!object->closed)
        add_wait(&reader, INFINITY);
    RFX_EACH (step, script->steps, script->count)
        script->walks |= step->route.count > 0;
    script->seconds = object->path ? script->steps->route.length / script->steps->speed
                                   : last_step(&reader)->start;
    return true;
}
