/* Reads an object's `path` or `do` into a script. */
#include "scene/world/builder.h"
#include "scene/world/script_planner.h"

#include <stdlib.h>
#include <strings.h>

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

typedef struct script_reader {
    rfx_builder *builder;
    const rfx_object *object;
    rfx_actor *actor;
    rfx_script_planner *planner;
    rfx_mat4 to_world; /* of its points */
    rfx_vec3 position; /* where it is, before the ground raises it */
    bool has_position;
} script_reader;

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
                 rfx_vec3_length(rfx_vec3_sub(points[count], points[count - 1])) > RFX_SAME_PLACE;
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
    return rfx_object_expect_name(yaml, name, "a clip") &&
           (rfx_model_choose_clip(reader->actor->model, rfx_yaml_text(name), "", clip,
                                  yaml->error) ||
            rfx_yaml_prefix_error(yaml, name));
}

/* The object's `stride` is for its own clip only. */
static bool add_walk(script_reader *reader, const yaml_node_t *points, const yaml_node_t *animation,
                     const step_values *values)
{
    const rfx_object *object = reader->object;
    rfx_walk walk = {.clip = reader->actor->script.walk,
                     .speed = values->speed > 0 ? values->speed : object->speed,
                     .stride = values->stride > 0 || animation ? values->stride : object->stride};
    return read_route(reader, points, &walk.route) &&
           (!animation || choose_clip(reader, animation, &walk.clip)) &&
           (!walk.route.count ||
            rfx_script_planner_walk(reader->planner, &walk, reader->builder->yaml->error));
}

static bool add_face(const script_reader *reader, const yaml_node_t *node,
                     const step_values *values)
{
    const rfx_yaml *yaml = reader->builder->yaml;
    const bool is_camera = strcasecmp(rfx_yaml_text(node), "camera") == 0;
    rfx_vec3 point;
    if (!is_camera && !read_point(reader, node, "face", &point)) {
        rfx_error_append(yaml->error, "; or write `camera`");
        return false;
    }
    return rfx_script_planner_face(reader->planner, is_camera ? NULL : &point, values->duration) ||
           rfx_yaml_fail(yaml, node,
                         "face: it stands at this point; give a place in the scene to look at");
}

static bool add_play(const script_reader *reader, const yaml_node_t *node,
                     const step_values *values)
{
    const rfx_animation *clip;
    if (!choose_clip(reader, node, &clip))
        return false;
    rfx_script_planner_play(reader->planner, clip, values->duration, values->holds);
    return true;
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
        rfx_script_planner_wait(reader->planner, rfx_rational_to_double(values.duration));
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
    rfx_script_planner *planner = reader->planner;
    planner->start = reader->position = route.count ? route.points[0] : trial.position;
    reader->has_position = true;
    if (!route.count)
        return true;
    planner->course = rfx_route_heading(&route, 0);
    planner->heading = planner->has_heading ? planner->heading : planner->course;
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
    rfx_script_planner *planner = reader->planner;
    const bool is_turn_steady = !rfx_settings_find(&placement->keyed, "turn");
    reader->to_world = rfx_trs_to_mat4(reader->actor->outer);
    reader->position =
        rfx_mat4_mul_point(&reader->to_world, rfx_vec3_from_array(placement->at.coordinates));
    reader->has_position = rfx_yaml_get(yaml, node, "at");
    planner->heading =
        rfx_heading_of(reader->to_world.z) + (is_turn_steady ? placement->turn / 360 : 0);
    planner->has_heading = is_turn_steady && rfx_yaml_get(yaml, node, "turn");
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
    rfx_world *world = builder->world;
    const size_t count = object->path ? 1 : rfx_yaml_count(object->steps);
    actor->script = (rfx_script){.walk = actor->clip, .is_path = object->path != NULL};
    rfx_script_planner planner = {actor, .ground = object->on_ground ? &world->ground : NULL};
    script_reader reader = {builder, object, actor, .planner = &planner};
    const bool read =
        (object->path || rfx_yaml_expect(yaml, object->steps, YAML_SEQUENCE_NODE, "`do`")) &&
        rfx_builder_check_limit(builder, object->steps, &(size_t){0}, count, MOST_STEPS,
                                "steps for one object") &&
        RFX_NEW(&world->arena, actor->script.steps, rfx_script_planner_most_steps(count),
                yaml->error) &&
        find_idle(&reader) && (object->path ? read_path(&reader) : read_steps(&reader));
    if (read)
        rfx_script_planner_finish(&planner);
    return read;
}
