#include "scene/world/object.h"

#include <strings.h>

#define AT(field) .offset = offsetof(rfx_object, field)

/* A spin by keyframes or a formula passes 360. */
#define MOST_DEGREES 1e9

static const rfx_param PLACEMENT[] = {
    {RFX_RANGED_PARAM("at", POINT, -1e6, 1e6, "0,0,0"), .offset = offsetof(rfx_placement, at)},
    {RFX_RANGED_PARAM("turn", NUMBER, -MOST_DEGREES, MOST_DEGREES, "0"),
     .offset = offsetof(rfx_placement, turn)},
    {RFX_RANGED_PARAM("tilt", NUMBER, -MOST_DEGREES, MOST_DEGREES, "0"),
     .offset = offsetof(rfx_placement, tilt)},
    {RFX_RANGED_PARAM("roll", NUMBER, -MOST_DEGREES, MOST_DEGREES, "0"),
     .offset = offsetof(rfx_placement, roll)},
    {RFX_RANGED_PARAM("scale", NUMBER, 0, 10000, "1"), .offset = offsetof(rfx_placement, scale)},
    {0},
};

static const rfx_param CUE[] = {
    {RFX_RANGED_PARAM("from", TIME, 0, RFX_MAX_SECONDS, NULL), .offset = offsetof(rfx_cue, from)},
    {RFX_RANGED_PARAM("to", TIME, 0, RFX_MAX_SECONDS, NULL), .offset = offsetof(rfx_cue, to)},
    {RFX_RANGED_PARAM("reveal", NUMBER, 0, 1, "1"), .offset = offsetof(rfx_cue, reveal)},
    {0},
};

static const rfx_param ANY_OBJECT[] = {
    {.name = "ground", .type = RFX_TYPE_FLAG, AT(ground)},
    {.name = "on-ground", .type = RFX_TYPE_FLAG, AT(on_ground)},
    {.name = "align",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("upright", "ground"),
     AT(align)},
    {.name = "mirage", .type = RFX_TYPE_FLAG, .initial = "true", AT(mirage)},
    {RFX_RANGED_PARAM("sway", NUMBER, 0, 1e6, "0"), AT(sway)},
    {RFX_RANGED_PARAM("bob", NUMBER, 0, 1e6, "0"), AT(bob)},
    {RFX_RANGED_PARAM("flicker", NUMBER, 0, 1, "0"), AT(flicker)},
    {0},
};

static const rfx_param ANY_SHAPE[] = {
    {.name = "shape",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("box", "cylinder", "cone", "sphere", "terrain", "shaft"),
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

static const rfx_param SCRIPT[] = {
    {RFX_RANGED_PARAM("speed", NUMBER, 0.001, 10000, NULL), AT(speed)},
    {RFX_RANGED_PARAM("stride", NUMBER, 0.0001, 1e6, NULL), AT(stride)},
    {.name = "front",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("z", "x", "-z", "-x"),
     AT(front)},
    {0},
};

static const rfx_param PATH[] = {{.name = "closed", .type = RFX_TYPE_FLAG, AT(closed)}, {0}};

static const char *const KIND_KEYS[RFX_OBJECT_KINDS] = {"shape", "model", "use", "group"};

bool rfx_object_expect_name(const rfx_yaml *yaml, const yaml_node_t *node, const char *what)
{
    return !node || node->type == YAML_SCALAR_NODE ||
           rfx_yaml_fail(yaml, node, "%s must be one name, not a list or keys", what);
}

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

static bool check_keys(const rfx_yaml *yaml, const rfx_object *object,
                       const rfx_param *const *tables)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_names(
        &keys, RFX_CHOICES("material", "repeat", "scatter", "drift", "path", "do"), RFX_KEY_LISTED);
    if (object->kind != RFX_SHAPE_OBJECT)
        rfx_key_set_add_names(&keys, RFX_CHOICES(KIND_KEYS[object->kind]), RFX_KEY_LISTED);
    if (object->kind == RFX_MODEL_OBJECT)
        rfx_key_set_add_names(
            &keys, RFX_CHOICES("animation", "hide", rfx_object_has_script(object) ? "idle" : NULL),
            RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, RFX_TABLES(PLACEMENT, CUE), RFX_KEY_LISTED);
    rfx_key_set_add_tables(&keys, tables, RFX_KEY_LISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("model", "use", "group", "animation", "hide", "idle"),
                          RFX_KEY_IF_NULL);
    rfx_key_set_add_tables(&keys, RFX_TABLES(ANY_SHAPE, PRIMITIVE, TERRAIN, MODEL, SCRIPT, PATH),
                           RFX_KEY_IF_NULL);
    return rfx_yaml_check_key_set(yaml, object->node, "this object", &keys);
}

static bool check_script_keys(const rfx_yaml *yaml, const rfx_object *object)
{
    static const char *const KEYS[] = {"speed", "stride", "front", "idle"};
    RFX_EACH (key, KEYS, rfx_object_has_script(object) ? 0 : RFX_COUNT(KEYS)) {
        const yaml_node_t *value = rfx_yaml_get(yaml, object->node, *key);
        if (value)
            return rfx_yaml_fail(yaml, value,
                                 "`%s` is for an object with a path or `do`, and this has neither",
                                 *key);
    }
    return true;
}

static bool read_values(const rfx_yaml *yaml, rfx_object *object, bool terrain,
                        rfx_keyed_values *keyed)
{
    const rfx_param *tables[6] = {ANY_OBJECT};
    size_t count = 1;
    if (object->kind == RFX_SHAPE_OBJECT) {
        tables[count++] = ANY_SHAPE;
        tables[count++] = terrain ? TERRAIN : PRIMITIVE;
    } else if (object->kind == RFX_MODEL_OBJECT) {
        tables[count++] = MODEL;
    }
    tables[count++] = rfx_object_has_script(object) ? SCRIPT : NULL;
    tables[count] = object->path ? PATH : NULL;
    const yaml_node_t *node = object->node;
    return check_script_keys(yaml, object) && check_keys(yaml, object, tables) &&
           rfx_yaml_store_all(yaml, node, tables, object) &&
           rfx_keyed_read_table(yaml, node, PLACEMENT, &object->placement, &object->placement.keyed,
                                keyed) &&
           rfx_keyed_read_table(yaml, node, CUE, &object->cue, &object->cue.keyed, keyed);
}

/* What keeps its keys from going together, or NULL. It sets the key to blame. */
static const char *find_conflict(const rfx_object *object, bool nested, const char **key)
{
    const rfx_cue *cue = &object->cue;
    const char *script = object->path ? "path" : "do";
    const struct {
        bool holds;
        const char *key, *message;
    } conflicts[] = {
        {object->repeat && object->scatter, "scatter",
         "an object takes a repeat or a scatter; put one in a group for both"},
        {object->path && object->steps, "do",
         "an object takes a path or `do`; make the path a step, as in {walk: [...]}"},
        {rfx_object_has_script(object) && (nested || rfx_object_is_copied(object)), script,
         "what has a path or `do` cannot be copied, or be part of a thing or of anything else that "
         "moves or sways"},
        {rfx_object_is_actor(object) && object->ground, "ground",
         "what moves cannot be ground; give it `ground: false`"},
        {nested && (object->ground || object->on_ground || object->align), "ground",
         "inside a thing, a copy or anything that moves or sways, set ground, on-ground and align "
         "on the whole"},
        {object->drift && !object->scatter, "drift",
         "drift carries the copies of a scatter, and there is none"},
        {object->drift && object->ground, "drift", "what drifts cannot be ground"},
        {object->sway > 0 && rfx_object_is_posed(object), "sway",
         "a model that plays a clip cannot sway"},
        {object->placement.scale == 0 && !rfx_settings_find(&object->placement.keyed, "scale"),
         "scale", "scale: only keyframes or a formula may reach 0"},
        {rfx_rational_is_set(cue->to) &&
             !rfx_rational_less(rfx_rational_or_zero(cue->from), cue->to),
         "to", "the object never shows, as `from` must come before `to`"},
    };
    RFX_EACH (conflict, conflicts, RFX_COUNT(conflicts))
        if (conflict->holds) {
            *key = conflict->key;
            return conflict->message;
        }
    return NULL;
}

bool rfx_object_read(const rfx_yaml *yaml, const yaml_node_t *node, bool nested,
                     rfx_keyed_values *keyed, rfx_object *object)
{
    *object = (rfx_object){
        .node = node,
        .material = rfx_yaml_get(yaml, node, "material"),
        .repeat = rfx_yaml_get(yaml, node, "repeat"),
        .scatter = rfx_yaml_get(yaml, node, "scatter"),
        .path = rfx_yaml_get(yaml, node, "path"),
        .steps = rfx_yaml_get(yaml, node, "do"),
        .animation = rfx_yaml_get(yaml, node, "animation"),
        .idle = rfx_yaml_get(yaml, node, "idle"),
        .hide = rfx_yaml_get(yaml, node, "hide"),
        .drift = rfx_yaml_get(yaml, node, "drift"),
    };
    if (!rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "an object") || !find_kind(yaml, object))
        return false;
    const bool terrain =
        object->kind == RFX_SHAPE_OBJECT && strcasecmp(rfx_yaml_text(object->body), "terrain") == 0;
    object->ground = terrain && !nested;
    object->on_ground = (object->scatter || rfx_object_has_script(object)) && !nested;
    const bool is_named = object->kind == RFX_MODEL_OBJECT || object->kind == RFX_USE_OBJECT;
    if (!read_values(yaml, object, terrain, keyed) ||
        (is_named && !rfx_object_expect_name(yaml, object->body, KIND_KEYS[object->kind])) ||
        !rfx_object_expect_name(yaml, object->animation, "animation"))
        return false;
    if (object->align == RFX_ALIGN_GROUND && !rfx_yaml_get(yaml, node, "on-ground"))
        object->on_ground = true;
    const char *key = NULL, *conflict = find_conflict(object, nested, &key);
    const yaml_node_t *blamed = conflict ? rfx_yaml_get(yaml, node, key) : NULL;
    return !conflict || rfx_yaml_fail(yaml, blamed ? blamed : node, "%s", conflict);
}
