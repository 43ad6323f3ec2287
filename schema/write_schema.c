/* Prints the JSON Schema of a film or a batch, made from the parameter tables. */
#include "base/text.h"
#include "project/film_file.h"
#include "project/registry.h"
#include "source/text_style.h"

#include <jansson.h>
#include <string.h>

#define NUMBER "[-+]?[0-9.]+([eE][-+]?[0-9]+)?( */ *[0-9.]+)?"
#define LENGTH NUMBER " *%?"
#define RUN "[0-9]+( *- *[0-9]+)?"
#define TIME "(" NUMBER " *(m?s?|f|b)|[0-9]+(:[0-9.]+){1,2})"
#define FORMULA " *=[\\s\\S]+"

/* What each parameter takes, under a name of its own. */
static json_t *definitions;

static json_t *reference(const char *name)
{
    return json_pack("{s:s+}", "$ref", "#/definitions/", name);
}

static json_t *define(const char *name, json_t *schema)
{
    json_object_set_new(definitions, name, schema);
    return reference(name);
}

static json_t *either(json_t *a, json_t *b)
{
    return json_pack("{s:[oo]}", "anyOf", a, b);
}

/* In a film, a variable may stand for any list or mapping. */
static json_t *or_whole_variable(json_t *schema)
{
    return either(schema, reference("whole-variable"));
}

static json_t *list_of(json_t *item)
{
    return json_pack("{s:s,s:o}", "type", "array", "items", or_whole_variable(item));
}

static json_t *one_or_list(json_t *item)
{
    return either(json_incref(item), list_of(item));
}

static json_t *text_like(const char *pattern)
{
    return json_pack("{s:s,s:s++}", "type", "string", "pattern", "^(", pattern, ")$");
}

static json_t *null(void)
{
    return json_pack("{s:s}", "type", "null");
}

static json_t *or_null(json_t *schema)
{
    return either(schema, null());
}

static json_t *as_value(json_t *schema)
{
    return either(schema, reference("null-or-whole-variable"));
}

/* Any key may be null, and a merge key may bring more. `others` is for keys that are not listed. */
static json_t *mapping_with(json_t *properties, json_t *others)
{
    const char *key;
    json_t *value;
    json_object_foreach (properties, key, value)
        if (!json_is_true(value))
            json_object_set_new(properties, key, as_value(json_incref(value)));
    json_object_set_new(properties, "<<", reference("merge"));
    return json_pack("{s:s,s:o,s:o}", "type", "object", "properties", properties,
                     "additionalProperties", others);
}

static json_t *mapping(json_t *properties)
{
    return mapping_with(properties, json_false());
}

static json_t *requiring(json_t *schema, const char *key)
{
    json_object_update_new(schema, either(json_pack("{s:[s],s:{s:{s:o}}}", "required", key,
                                                    "properties", key, "not", null()),
                                          json_pack("{s:[s]}", "required", "<<")));
    return schema;
}

static json_t *one_of(const char *const *choices)
{
    json_t *names = json_array();
    for (; *choices; choices++)
        json_array_append_new(names, json_string(*choices));
    return json_pack("{s:o}", "enum", names);
}

static json_t *number_for(const rfx_param *param)
{
    json_t *number =
        json_pack("{s:s}", "type", param->type == RFX_TYPE_INTEGER ? "integer" : "number");
    if (param->min < param->max)
        json_object_update_new(
            number, json_pack("{s:f,s:f}", "minimum", param->min, "maximum", param->max));
    return number;
}

static json_t *tuple_of(json_t *item, int count)
{
    json_t *list = list_of(either(item, reference("variable")));
    json_object_update_new(list, json_pack("{s:i,s:i}", "minItems", count, "maxItems", count));
    return list;
}

static json_t *numbers_for(const rfx_param *param, int count)
{
    return either(tuple_of(number_for(param), count), text_like(NUMBER "( *, *" NUMBER ")+"));
}

static json_t *length_for(const rfx_param *param)
{
    return either(number_for(param), text_like(LENGTH));
}

static json_t *plain_value(const rfx_param *param)
{
    switch (param->type) {
    case RFX_TYPE_FLAG:
        return json_pack("{s:s}", "type", "boolean");
    case RFX_TYPE_INTEGER:
        return number_for(param);
    case RFX_TYPE_NUMBER:
    case RFX_TYPE_EXACT:
    case RFX_TYPE_RATE:
        return either(number_for(param), text_like(NUMBER));
    case RFX_TYPE_SPEED:
        return either(number_for(param), text_like(NUMBER "( *px/s)?"));
    case RFX_TYPE_GAIN:
        return either(number_for(param), text_like(NUMBER "( *d[bB])?"));
    case RFX_TYPE_BYTES:
        return either(number_for(param), text_like(NUMBER "( *([kKmMgG][iI]?)?[bB])?"));
    case RFX_TYPE_TIME:
        return either(number_for(param), text_like(TIME));
    case RFX_TYPE_TIMES:
        return one_or_list(either(number_for(param), text_like(TIME "( *, *" TIME ")*")));
    case RFX_TYPE_SIZE:
        return text_like("[0-9]+ *[xX×] *[0-9]+");
    case RFX_TYPE_POINT:
        return numbers_for(param, 3);
    case RFX_TYPE_LIST:
        return either(one_or_list(number_for(param)), text_like(NUMBER "( *, *" NUMBER ")*"));
    case RFX_TYPE_PALETTE:
        return json_pack("{s:[sss], s:{s:[ss]}}", "type", "string", "number", "array", "items",
                         "type", "string", "number");
    case RFX_TYPE_INDICES:
        return one_or_list(either(json_pack("{s:s,s:i}", "type", "integer", "minimum", 0),
                                  text_like(RUN "( *, *" RUN ")*")));
    case RFX_TYPE_LENGTH:
        return length_for(param);
    case RFX_TYPE_OFFSET:
    case RFX_TYPE_BOX:
    case RFX_TYPE_BOXES:
        return either(tuple_of(length_for(param), param->type == RFX_TYPE_OFFSET ? 2 : 4),
                      text_like(LENGTH "( *, *" LENGTH ")+"));
    case RFX_TYPE_PAIR:
        return either(either(number_for(param), text_like(NUMBER)), numbers_for(param, 2));
    case RFX_TYPE_RANGE:
        return numbers_for(param, 2);
    case RFX_TYPE_CHOICE:
        return strcmp(param->choices[1], "true") == 0
                   ? either(one_of(param->choices), json_pack("{s:s}", "type", "boolean"))
                   : one_of(param->choices);
    case RFX_TYPE_CHOICES:
        return either(one_or_list(one_of(param->choices)), text_like("[a-z]+, *[a-z]+"));
    default:
        return json_pack("{s:[ss]}", "type", "string", "number");
    }
}

static json_t *keyframes_of(json_t *value)
{
    json_t *eased = mapping(json_pack("{s:O,s:o}", "value", value, "ease", reference("ease")));
    json_t *keys = mapping_with(json_pack("{s:o}", "ease", reference("ease")), null());
    json_object_set_new(
        keys, "patternProperties",
        json_pack("{s:o}", "^" TIME "$", or_null(either(value, requiring(eased, "value")))));
    return keys;
}

/* A formula, or one for any part of a pair or a point. */
static json_t *formulas_for(const rfx_param *param)
{
    if (param->type == RFX_TYPE_COLOR)
        return json_false();
    if (!rfx_param_is_tuple(param))
        return reference("formula");
    json_t *part = param->type == RFX_TYPE_OFFSET ? length_for(param)
                                                  : either(number_for(param), text_like(NUMBER));
    return either(
        text_like("(" LENGTH " *,)*" FORMULA),
        tuple_of(either(part, reference("formula")), param->type == RFX_TYPE_POINT ? 3 : 2));
}

static json_t *value_for(const char *owner, const rfx_param *param)
{
    json_t *value = define(rfx_text_format("%s.%s", owner, param->name).chars,
                           either(plain_value(param), reference("variable")));
    if (rfx_param_is_repeatable(param))
        value = one_or_list(value);
    else if (rfx_param_is_animatable(param))
        value = json_pack("{s:[ooo]}", "anyOf", value, formulas_for(param),
                          define(rfx_text_format("%s.%s.keyframes", owner, param->name).chars,
                                 keyframes_of(json_incref(value))));
    else
        value = json_pack("{s:[o]}", "allOf", value);
    rfx_text help = rfx_text_format("%s", param->help);
    if (param->unit)
        rfx_text_append(&help, " (%s)", param->unit);
    if (param->initial || param->automatic)
        rfx_text_append(&help, ". Default: %s", param->initial ? param->initial : param->automatic);
    json_object_set_new(value, "description", json_string(help.chars));
    return value;
}

static json_t *with_table(json_t *properties, const char *owner, const rfx_param *param)
{
    for (; param->name; param++)
        json_object_set_new(properties, param->name, value_for(owner, param));
    return properties;
}

static json_t *with_groups(json_t *properties, rfx_scope scope)
{
    for (size_t i = 0; rfx_group_at(i); i++)
        if (rfx_group_at(i)->scope == scope && rfx_group_at(i)->params != rfx_cache_params)
            with_table(properties, "option", rfx_group_at(i)->params);
    return properties;
}

static json_t *effect_name(void)
{
    json_t *names = json_array();
    for (size_t i = 0; rfx_effect_at(i); i++)
        json_array_append_new(names, json_string(rfx_effect_at(i)->name));
    return define("effect", either(json_pack("{s:o}", "enum", names), reference("variable")));
}

/* A mapping with these keys, and those of the effect that it names. `repeats` allows each of the
 * latter as a list. */
static json_t *with_effects(json_t *properties, bool repeats)
{
    json_t *cases = json_array(), *shared = json_object(), *unused;
    const char *key;
    json_object_foreach (properties, key, unused)
        json_object_set_new(shared, key, json_true());
    for (size_t i = 0; rfx_effect_at(i); i++) {
        const rfx_effect_info *effect = rfx_effect_at(i);
        json_t *own = json_copy(shared);
        for (const rfx_param *param = effect->params; param->name; param++) {
            json_t *value = value_for(effect->name, param);
            json_object_set_new(own, param->name, repeats ? one_or_list(or_null(value)) : value);
            json_object_set_new(properties, param->name, json_true());
        }
        json_array_append_new(cases, json_pack("{s:{s:{s:{s:s}},s:[s]},s:o}", "if", "properties",
                                               "effect", "const", effect->name, "required",
                                               "effect", "then", mapping_with(own, null())));
    }
    json_decref(shared);
    json_t *schema = mapping(properties);
    json_object_set_new(schema, "allOf", cases);
    return schema;
}

static json_t *path(void)
{
    return json_pack("{s:s}", "type", "string");
}

static json_t *track(void)
{
    json_t *keys = json_object();
    for (const rfx_param *param = rfx_track_params; param->name; param++)
        json_object_set_new(keys, rfx_track_param_key(param), value_for("option", param));
    return define("track", either(path(), requiring(mapping(keys), "input")));
}

static json_t *vars(void)
{
    return mapping_with(json_object(), json_true());
}

/* An axis is a CSV file, a list of names, or choices with their variables. */
static json_t *variants(void)
{
    json_t *names = json_pack("{s:s,s:i,s:{s:[sss]}}", "type", "array", "minItems", 1, "items",
                              "type", "string", "number", "boolean");
    json_t *choices = mapping_with(json_object(), or_null(vars()));
    json_object_set_new(choices, "minProperties", json_integer(1));
    json_t *file = json_pack("{s:s,s:o}", "type", "string", "not", reference("variable"));
    return mapping_with(json_object(), or_null(either(file, either(names, choices))));
}

/* What the key `effect` takes: a name, one effect with its options, or a list of either. */
static json_t *effects(void)
{
    json_t *link = requiring(
        with_effects(json_pack("{s:o,s:o}", "effect", effect_name(), "edge",
                               value_for("option", rfx_param_find(rfx_layer_params, "edge"))),
                     false),
        "effect");
    return define("effects", one_or_list(either(effect_name(), link)));
}

/* A style's keys, or a job's. Two of them take more than their rows say. */
static json_t *with_text_table(json_t *properties, const rfx_param *table, const char *color)
{
    json_t *gradient = mapping(with_table(json_object(), "fill", rfx_text_gradient_params));
    json_t *file = requiring(mapping(with_table(json_object(), "font", rfx_font_params)), "input");
    with_table(properties, "text", table);
    json_object_set_new(properties, "font", define("font", one_or_list(either(path(), file))));
    json_object_set_new(properties, color,
                        either(json_incref(json_object_get(properties, color)), gradient));
    return properties;
}

static json_t *style(void)
{
    return define("style", mapping(with_text_table(json_object(), rfx_text_style_params, "color")));
}

static json_t *layer(void)
{
    json_t *keys = json_pack("{s:o}", "effect", effects()), *sources = json_array();
    for (size_t i = 0; rfx_source_at(i); i++) {
        const rfx_node_kind *source = rfx_source_at(i);
        const char *name = source->info.name;
        with_table(keys, name, source->info.params);
        if (source->mapping_params)
            json_object_set_new(
                keys, name,
                either(json_incref(json_object_get(keys, name)),
                       mapping(with_table(json_object(), name, source->mapping_params))));
        json_array_append_new(sources, requiring(json_object(), name));
    }
    json_object_set_new(keys, "style",
                        either(json_incref(json_object_get(keys, "style")), style()));
    json_t *self = reference("layer");
    json_object_set_new(keys, "layers", list_of(json_incref(self)));
    json_object_set_new(keys, "mask", self);
    json_object_set_new(keys, "set", vars());
    json_t *schema =
        with_effects(with_groups(with_groups(keys, RFX_OF_LAYER), RFX_OF_SCENE), false);
    json_object_set_new(schema, "anyOf", sources);
    return define("layer", either(path(), schema));
}

static json_t *with_frame_effects(json_t *keys)
{
    json_object_set_new(keys, "effect", effects());
    json_object_set_new(keys, "edge",
                        value_for("option", rfx_param_find(rfx_layer_params, "edge")));
    return with_effects(keys, false);
}

static json_t *film(void)
{
    json_t *transition =
        either(value_for("transition", rfx_transition_params),
               mapping(with_table(json_object(), "transition", rfx_transition_params)));
    json_t *shot = with_table(json_pack("{s:o,s:o,s:o}", "layers", list_of(layer()), "transition",
                                        transition, "audio", one_or_list(track())),
                              "shot", rfx_shot_params);
    for (const char *const *key = RFX_CHOICES(RFX_SHOT_MOVE_KEYS); *key; key++)
        json_object_set_new(shot, *key,
                            value_for("option", rfx_param_find(rfx_layer_params, *key)));
    shot = with_frame_effects(shot);
    json_t *keys = json_pack("{s:o,s:o,s:o}", "$schema", path(), "shots", list_of(shot), "audio",
                             one_or_list(track()));
    for (const char *const *key = RFX_CHOICES(RFX_FILM_WIDE_KEYS); *key; key++)
        json_object_set_new(keys, *key,
                            value_for("option", rfx_param_find(rfx_layer_params, *key)));
    for (size_t i = 0; rfx_group_at(i); i++)
        if (rfx_is_film_key_group(rfx_group_at(i)))
            with_table(keys, "option", rfx_group_at(i)->params);
    json_object_set_new(keys, "styles", mapping_with(json_object(), as_value(style())));
    /* No variable stands for these two, so they are filled in after the rest. */
    json_object_update_new(keys, json_pack("{s:b,s:b}", "vars", true, "variants", true));
    json_t *schema = requiring(with_frame_effects(keys), "shots");
    json_object_update_new(
        keys, json_pack("{s:o,s:o}", "vars", or_null(vars()), "variants", or_null(variants())));
    return schema;
}

static json_t *batch(void)
{
    json_t *keys = json_object(), *value;
    const char *key;
    for (rfx_scope scope = RFX_OF_LAYER; scope <= RFX_OF_TRACK; scope++)
        with_groups(keys, scope);
    json_object_foreach (keys, key, value)
        json_object_set_new(keys, key, one_or_list(or_null(json_incref(value))));
    with_text_table(keys, rfx_text_option_params, "text-color");
    json_object_update_new(with_groups(keys, RFX_OF_FILM),
                           json_pack("{s:o,s:o,s:o,s:o,s:o}", "effect", effect_name(), "input",
                                     one_or_list(path()), "film", path(), "set", vars(), "audio",
                                     either(track(), list_of(path()))));
    return list_of(with_effects(keys, true));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const bool is_film = strcmp(argv[1], "film") == 0;
    definitions = json_pack(
        "{s:{s:s,s:s},s:o,s:o,s:o,s:o}", "variable", "type", "string", "pattern", "\\$\\{",
        "whole-variable", is_film ? text_like("\\$\\{[^}]*\\}") : json_false(),
        "null-or-whole-variable", or_whole_variable(null()), "formula", text_like(FORMULA), "ease",
        either(one_of(rfx_ease_param.choices), reference("variable")));
    json_object_set_new(definitions, "merge",
                        or_null(one_or_list(json_pack("{s:s}", "type", "object"))));
    json_t *schema = json_pack("{s:s,s:s+}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "A rasterfx ", argv[1]);
    json_object_update_new(schema, is_film ? film() : batch());
    json_object_set_new(schema, "definitions", definitions);
    const int status =
        json_dumpf(schema, stdout, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(10));
    json_decref(schema);
    return status != 0 || puts("") < 0 || fflush(stdout) != 0;
}
