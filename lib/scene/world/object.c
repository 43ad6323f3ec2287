#include "scene/world/object.h"

#include <stdlib.h>
#include <strings.h>

#define AT(field) .offset = offsetof(rfx_object, field)
#define NUMBER(key, field, low, high, value)                                                     \
    {                                                                                            \
        .name = (key), .type = RFX_TYPE_NUMBER, .min = (low), .max = (high), .initial = (value), \
        AT(field)                                                                                \
    }
#define KIND_PARAM                                                                                 \
    {                                                                                              \
        .name = "shape", .type = RFX_TYPE_CHOICE,                                                  \
        .choices = RFX_CHOICES("box", "cylinder", "cone", "sphere", "terrain"), AT(primitive.kind) \
    }
#define SIZE_PARAM(value)                                                                 \
    {                                                                                     \
        .name = "size", .type = RFX_TYPE_POINT, .min = 0, .max = 1e6, .initial = (value), \
        AT(primitive.size)                                                                \
    }

static const rfx_param PLACING[] = {
    {.name = "at", .type = RFX_TYPE_POINT, .min = -1e6, .max = 1e6, .initial = "0,0,0", AT(at)},
    NUMBER("turn", turn, -360, 360, "0"),
    NUMBER("tilt", tilt, -360, 360, "0"),
    NUMBER("roll", roll, -360, 360, "0"),
    NUMBER("scale", scale, 0.0001, 10000, "1"),
    {.name = "ground", .type = RFX_TYPE_FLAG, AT(ground)},
    {.name = "on-ground", .type = RFX_TYPE_FLAG, AT(on_ground)},
    {0},
};

static const rfx_param ANY_SHAPE[] = {
    KIND_PARAM,
    {.name = "seed",
     .type = RFX_TYPE_INTEGER,
     .min = 0,
     .max = 1e9,
     .initial = "0",
     AT(primitive.seed)},
    {.name = "shading",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("auto", "flat", "smooth"),
     AT(primitive.shading)},
    {0},
};

static const rfx_param SOLID[] = {
    SIZE_PARAM("1,1,1"),
    {.name = "sides",
     .type = RFX_TYPE_INTEGER,
     .min = 3,
     .max = 256,
     .initial = "20",
     AT(primitive.sides)},
    NUMBER("taper", primitive.taper, 0, 100, "1"),
    NUMBER("arch", primitive.arch, -1e6, 1e6, "0"),
    NUMBER("lean", primitive.lean, -1e6, 1e6, "0"),
    NUMBER("rough", primitive.rough, 0, 1, "0"),
    {0},
};

static const rfx_param TERRAIN[] = {
    SIZE_PARAM("100,3,100"),
    NUMBER("hills", primitive.hills, 0.01, 1e6, "15"),
    NUMBER("valley", primitive.valley, 0, 1e6, "0"),
    {0},
};

static const rfx_param MODEL[] = {
    NUMBER("height", height, 0.0001, 1e6, NULL),
    {.name = "up", .type = RFX_TYPE_CHOICE, .choices = RFX_CHOICES("auto", "y", "z"), AT(up)},
    {0},
};

static const rfx_param TRAVEL[] = {
    NUMBER("speed", speed, 0.001, 10000, NULL),
    NUMBER("stride", stride, 0.0001, 1e6, NULL),
    {.name = "closed", .type = RFX_TYPE_FLAG, AT(closed)},
    {0},
};

static const char *const KIND_KEYS[RFX_OBJECT_KINDS] = {"shape", "model", "use", "group"};

static bool find_kind(const rfx_yaml *yaml, rfx_object *object)
{
    for (rfx_object_kind kind = 0; kind < RFX_OBJECT_KINDS; kind++) {
        const yaml_node_t *body = rfx_yaml_get(yaml, object->node, KIND_KEYS[kind]);
        if (body && object->body)
            return rfx_yaml_fail(yaml, body, "an object cannot be both a %s and a %s",
                                 KIND_KEYS[object->kind], KIND_KEYS[kind]);
        if (body) {
            object->body = body;
            object->kind = kind;
        }
    }
    return object->body ||
           rfx_yaml_fail(yaml, object->node,
                         "an object needs one of the keys shape, model, use and group");
}

static bool read_values(const rfx_yaml *yaml, rfx_object *object, bool terrain)
{
    const rfx_param *tables[5] = {PLACING};
    size_t count = 1;
    if (object->kind == RFX_SHAPE_OBJECT) {
        tables[count++] = ANY_SHAPE;
        tables[count++] = terrain ? TERRAIN : SOLID;
    } else if (object->kind == RFX_MODEL_OBJECT) {
        tables[count++] = MODEL;
    }
    tables[count] = object->path ? TRAVEL : NULL;
    const char *const others[] = {"material",
                                  "repeat",
                                  "scatter",
                                  "path",
                                  object->kind == RFX_SHAPE_OBJECT ? NULL : KIND_KEYS[object->kind],
                                  object->kind == RFX_MODEL_OBJECT ? "animation" : NULL,
                                  NULL};
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, others, RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, tables, RFX_KEY_LISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("model", "use", "group", "animation"),
                          RFX_KEY_IF_NULL);
    rfx_key_set_add_tables(&keys, RFX_TABLES(ANY_SHAPE, SOLID, TERRAIN, MODEL, TRAVEL),
                           RFX_KEY_IF_NULL);
    return rfx_yaml_check_key_set(yaml, object->node, "this object", &keys) &&
           rfx_yaml_store_all(yaml, object->node, tables, object);
}

static bool check_together(const rfx_yaml *yaml, const rfx_object *object, bool nested)
{
    const bool copied = object->repeat || object->scatter, acts = object->path || object->animation;
    if (object->repeat && object->scatter)
        return rfx_yaml_fail(yaml, object->scatter,
                             "an object takes a repeat or a scatter; put one in a group for both");
    if (acts && (nested || copied || object->ground))
        return rfx_yaml_fail(yaml, object->path ? object->path : object->animation,
                             "what has a path or an animation cannot be copied, be ground, or be "
                             "part of a thing or of another traveller");
    return !nested || !(object->ground || object->on_ground) ||
           rfx_yaml_fail(
               yaml, object->node,
               "inside a thing, a copy or a traveller, set ground and on-ground on the whole");
}

bool rfx_object_read(const rfx_yaml *yaml, const yaml_node_t *node, bool nested, rfx_object *object)
{
    *object = (rfx_object){
        .node = node,
        .material = rfx_yaml_get(yaml, node, "material"),
        .repeat = rfx_yaml_get(yaml, node, "repeat"),
        .scatter = rfx_yaml_get(yaml, node, "scatter"),
        .path = rfx_yaml_get(yaml, node, "path"),
        .animation = rfx_yaml_get(yaml, node, "animation"),
    };
    if (!rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "an object") || !find_kind(yaml, object))
        return false;
    const bool terrain =
        object->kind == RFX_SHAPE_OBJECT && strcasecmp(rfx_yaml_text(object->body), "terrain") == 0;
    object->ground = terrain && !nested;
    object->on_ground = (object->scatter || object->path) && !nested;
    return read_values(yaml, object, terrain) && check_together(yaml, object, nested);
}

rfx_vec3 *rfx_waypoints_read(const rfx_yaml *yaml, const yaml_node_t *path)
{
    static const rfx_param waypoint = {
        .name = "path", .type = RFX_TYPE_POINT, .min = -1e6, .max = 1e6};
    rfx_vec3 *waypoints = rfx_yaml_expect(yaml, path, YAML_SEQUENCE_NODE, "a path")
                              ? rfx_alloc(rfx_yaml_count(path), sizeof *waypoints, yaml->error)
                              : NULL;
    for (size_t i = 0; waypoints && i < rfx_yaml_count(path); i++) {
        rfx_point_option point;
        if (!rfx_yaml_store(yaml, rfx_yaml_item(yaml, path, i), &waypoint, &point)) {
            free(waypoints);
            return NULL;
        }
        waypoints[i] = rfx_vec3_from_array(point.coordinates);
    }
    return waypoints;
}
