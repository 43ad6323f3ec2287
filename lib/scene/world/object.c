#include "scene/world/object.h"

#include <stdlib.h>
#include <strings.h>

#define AT(field) .offset = offsetof(rfx_object, field)

static const rfx_param TRANSFORM[] = {
    {RFX_RANGED_PARAM("at", POINT, -1e6, 1e6, "0,0,0"), AT(at)},
    {RFX_RANGED_PARAM("turn", NUMBER, -360, 360, "0"), AT(turn)},
    {RFX_RANGED_PARAM("tilt", NUMBER, -360, 360, "0"), AT(tilt)},
    {RFX_RANGED_PARAM("roll", NUMBER, -360, 360, "0"), AT(roll)},
    {RFX_RANGED_PARAM("scale", NUMBER, 0.0001, 10000, "1"), AT(scale)},
    {.name = "ground", .type = RFX_TYPE_FLAG, AT(ground)},
    {.name = "on-ground", .type = RFX_TYPE_FLAG, AT(on_ground)},
    {0},
};

static const rfx_param ANY_SHAPE[] = {
    {.name = "shape",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("box", "cylinder", "cone", "sphere", "terrain"),
     AT(primitive.kind)},
    {RFX_RANGED_PARAM("seed", INTEGER, 0, 1e9, "0"), AT(primitive.seed)},
    {.name = "shading",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("auto", "flat", "smooth"),
     AT(primitive.shading)},
    {0},
};

static const rfx_param PRIMITIVE[] = {
    {RFX_RANGED_PARAM("size", POINT, 0, 1e6, "1,1,1"), AT(primitive.size)},
    {RFX_RANGED_PARAM("sides", INTEGER, 3, 256, "20"), AT(primitive.sides)},
    {RFX_RANGED_PARAM("taper", NUMBER, 0, 100, "1"), AT(primitive.taper)},
    {RFX_RANGED_PARAM("arch", NUMBER, -1e6, 1e6, "0"), AT(primitive.arch)},
    {RFX_RANGED_PARAM("lean", NUMBER, -1e6, 1e6, "0"), AT(primitive.lean)},
    {RFX_RANGED_PARAM("rough", NUMBER, 0, 1, "0"), AT(primitive.rough)},
    {0},
};

static const rfx_param TERRAIN[] = {
    {RFX_RANGED_PARAM("size", POINT, 0, 1e6, "100,3,100"), AT(primitive.size)},
    {RFX_RANGED_PARAM("hills", NUMBER, 0.01, 1e6, "15"), AT(primitive.hills)},
    {RFX_RANGED_PARAM("valley", NUMBER, 0, 1e6, "0"), AT(primitive.valley)},
    {0},
};

static const rfx_param MODEL[] = {
    {RFX_RANGED_PARAM("height", NUMBER, 0.0001, 1e6, NULL), AT(height)},
    {.name = "up", .type = RFX_TYPE_CHOICE, .choices = RFX_CHOICES("auto", "y", "z"), AT(up)},
    {0},
};

static const rfx_param PATH[] = {
    {RFX_RANGED_PARAM("speed", NUMBER, 0.001, 10000, NULL), AT(speed)},
    {RFX_RANGED_PARAM("stride", NUMBER, 0.0001, 1e6, NULL), AT(stride)},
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
    const rfx_param *tables[5] = {TRANSFORM};
    size_t count = 1;
    if (object->kind == RFX_SHAPE_OBJECT) {
        tables[count++] = ANY_SHAPE;
        tables[count++] = terrain ? TERRAIN : PRIMITIVE;
    } else if (object->kind == RFX_MODEL_OBJECT) {
        tables[count++] = MODEL;
    }
    tables[count] = object->path ? PATH : NULL;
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
    rfx_key_set_add_tables(&keys, RFX_TABLES(ANY_SHAPE, PRIMITIVE, TERRAIN, MODEL, PATH),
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
