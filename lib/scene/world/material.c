#include "scene/world/material.h"

#include "base/maths.h"

/* Ripples show only in a reflection, so they bring this much with them. */
#define USUAL_REFLECTION 0.5

typedef struct material_values {
    rfx_color_option color;
    double emit, opacity, metal, roughness, transmission, reflect, ripple, flicker;
    bool shadow, local, two_sided;
} material_values;

#define AT(field) .offset = offsetof(material_values, field)
static const rfx_param MATERIAL[] = {
    {.name = "color", .type = RFX_TYPE_COLOR, .initial = "white", AT(color)},
    {RFX_RANGED_PARAM("emit", NUMBER, 0, 50, "0"), AT(emit)},
    {RFX_RANGED_PARAM("opacity", NUMBER, 0, 1, "1"), AT(opacity)},
    {RFX_RANGED_PARAM("metal", NUMBER, 0, 1, "0"), AT(metal)},
    {RFX_RANGED_PARAM("roughness", NUMBER, 0, 1, "1"), AT(roughness)},
    {RFX_RANGED_PARAM("transmission", NUMBER, 0, 1, "0"), AT(transmission)},
    {RFX_RANGED_PARAM("reflect", NUMBER, 0, 1, "0"), .steady = true, AT(reflect)},
    {RFX_RANGED_PARAM("ripple", NUMBER, 0, 100, "0"), .steady = true, AT(ripple)},
    {RFX_RANGED_PARAM("flicker", NUMBER, 0, 1, "0"), .steady = true, AT(flicker)},
    {.name = "shadow", .type = RFX_TYPE_FLAG, .initial = "true", AT(shadow)},
    {.name = "local", .type = RFX_TYPE_FLAG, AT(local)},
    {.name = "two-sided", .type = RFX_TYPE_FLAG, AT(two_sided)},
    {0},
};
#undef AT

typedef struct gradient_values {
    rfx_color_option from, to;
    double origin, length, angle;
} gradient_values;

#define AT(field) .offset = offsetof(gradient_values, field)
static const rfx_param GRADIENT[] = {
    {.name = "from", .type = RFX_TYPE_COLOR, .initial = "white", AT(from)},
    {.name = "to", .type = RFX_TYPE_COLOR, AT(to)},
    {RFX_RANGED_PARAM("origin", NUMBER, -1e6, 1e6, "0"), AT(origin)},
    {RFX_RANGED_PARAM("length", NUMBER, 0.0001, 1e6, "1"), AT(length)},
    {RFX_RANGED_PARAM("angle", NUMBER, -360, 360, "0"), AT(angle)},
    {0},
};

/* One key for each direction, then the keys that set several. */
static const char *const FACE_KEYS[] = {"right", "left",  "top", "bottom", "front",
                                        "back",  "sides", "all", NULL};
enum { FRONT = 4, SIDES_KEY = RFX_DIRECTIONS, ALL_KEY };

/* For faces along each axis: a gradient's direction at an angle of 0, and of 90 degrees. */
static const rfx_vec3 GRADIENT_AXES[3][2] = {
    {{0, 1, 0}, {0, 0, -1}}, {{0, 0, -1}, {1, 0, 0}}, {{0, 1, 0}, {1, 0, 0}}};

typedef struct gradient_spec {
    gradient_values values;
    rfx_settings keyed;
    int face; /* whose axes it uses */
} gradient_spec;

struct rfx_material_spec {
    material_values values;
    rfx_settings keyed;
    gradient_spec *gradients; /* one for each direction, or NULL */
    uint32_t varying;
};

static bool is_color(const rfx_yaml *yaml, const yaml_node_t *node)
{
    return node && (node->type == YAML_SCALAR_NODE ||
                    (node->type == YAML_MAPPING_NODE && rfx_yaml_count(node) &&
                     !rfx_yaml_is_mapping_of_names(yaml, node)));
}

/* A colour, or its keyframes, is shorthand for the table's first key. */
static bool read_or_color(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                          const rfx_param *table, const char *const *others, void *values,
                          rfx_settings *keyed, rfx_keyed_values *all)
{
    if (is_color(yaml, node))
        return rfx_params_init(table, values, yaml->error) &&
               rfx_keyed_read(yaml, node, table, values, keyed, all);
    return (!node || rfx_yaml_check_keys(yaml, node, what, RFX_TABLES(table), others)) &&
           rfx_keyed_read_table(yaml, node, table, values, keyed, all);
}

static bool read_gradients(const rfx_yaml *yaml, const yaml_node_t *node, rfx_keyed_values *all,
                           rfx_material_spec *spec)
{
    const yaml_node_t *given[ALL_KEY + 1];
    bool any = false;
    for (int i = 0; i <= ALL_KEY; i++)
        any |= (given[i] = rfx_yaml_get(yaml, node, FACE_KEYS[i])) != NULL;
    if (!any || !RFX_NEW(all->arena, spec->gradients, RFX_DIRECTIONS, yaml->error))
        return !any;
    for (int face = 0; face < RFX_DIRECTIONS; face++) {
        const bool horizontal = face / 2 == 1;
        const yaml_node_t *first = given[horizontal ? ALL_KEY : SIDES_KEY],
                          *second = given[horizontal ? SIDES_KEY : ALL_KEY];
        gradient_spec *gradient = &spec->gradients[face];
        /* A top or bottom with no gradient of its own uses the front's axes, to match the sides. */
        gradient->face = horizontal && !given[face] ? FRONT : face;
        if (!read_or_color(yaml,
                           given[face] ? given[face]
                           : first     ? first
                                       : second,
                           "a gradient", GRADIENT, NULL, &gradient->values, &gradient->keyed, all))
            return false;
    }
    return true;
}

static Gradient gradient_at(const gradient_spec *spec, const rfx_scene_time *time)
{
    gradient_values values = spec->values;
    rfx_scene_settings_store_at(&spec->keyed, &values, time);
    const rfx_vec3 *axes = GRADIENT_AXES[spec->face / 2];
    const rfx_vec3 direction = rfx_vec3_add_scaled(
        rfx_vec3_scale(axes[0], rfx_cos(values.angle / 360)), axes[1], rfx_sin(values.angle / 360));
    return (Gradient){
        .from = rfx_vec3_to_float3(rfx_vec3_from_srgb(values.from.color)),
        .to = rfx_vec3_to_float3(
            rfx_vec3_from_srgb(values.to.given ? values.to.color : values.from.color)),
        .direction = rfx_vec3_to_float3(rfx_vec3_scale(direction, 1 / values.length)),
        .offset = (float)(-values.origin / values.length),
    };
}

/* A lamp whose `emit` comes down to 0 goes dark. It does not turn into a lit surface. */
rfx_material rfx_material_at(const rfx_material_spec *spec, const rfx_scene_time *time,
                             Gradient gradients[RFX_DIRECTIONS])
{
    material_values values = spec->values;
    rfx_scene_settings_store_at(&spec->keyed, &values, time);
    for (int face = 0; spec->gradients && gradients && face < RFX_DIRECTIONS; face++)
        gradients[face] = gradient_at(&spec->gradients[face], time);
    const bool emits = values.emit > 0 || rfx_settings_find(&spec->keyed, "emit");
    const rfx_setting *color = rfx_settings_find(&spec->keyed, "color");
    const double opacity = values.opacity * rfx_alpha(values.color.color) / 255;
    const double lit = emits ? 0 : 1;
    return (rfx_material){
        .color = rfx_vec4_make(
            rfx_vec3_scale(rfx_vec3_from_srgb(values.color.color), emits ? values.emit : 1),
            opacity),
        .alpha = opacity < 1 ? RFX_ALPHA_BLEND : RFX_ALPHA_OPAQUE,
        .sides = values.two_sided ? RFX_BOTH_SIDES : RFX_FRONT_ONLY,
        .unlit = emits,
        .shadowless = !values.shadow,
        .gradients = spec->gradients ? gradients : NULL,
        .local = values.local,
        .finish = {.metal = (float)(values.metal * lit),
                   .smoothness = (float)((1 - values.roughness) * lit),
                   .transmission = (float)(values.transmission * lit),
                   .reflect = (float)values.reflect,
                   .ripple = (float)values.ripple},
        .flicker = (float)values.flicker,
        .varying = spec->varying,
        .fades = rfx_settings_find(&spec->keyed, "opacity") ||
                 rfx_settings_find(&spec->keyed, "transmission") ||
                 (color && !rfx_value_is_opaque(&color->value)),
    };
}

static bool has_keyframes(const rfx_material_spec *spec)
{
    RFX_EACH (gradient, spec->gradients, RFX_DIRECTIONS)
        if (gradient->keyed.count)
            return true;
    return spec->keyed.count > 0;
}

const rfx_material *rfx_material_read(const rfx_yaml *yaml, const yaml_node_t *node,
                                      rfx_keyed_values *keyed, rfx_material_specs *varying)
{
    rfx_error *error = yaml->error;
    rfx_material_spec spec = {0};
    rfx_material *material;
    Gradient *gradients = NULL;
    if (!read_or_color(yaml, node, "a material", MATERIAL, FACE_KEYS, &spec.values, &spec.keyed,
                       keyed) ||
        !read_gradients(yaml, node, keyed, &spec) || !RFX_NEW(keyed->arena, material, 1, error) ||
        (spec.gradients && !RFX_NEW(keyed->arena, gradients, RFX_DIRECTIONS, error)))
        return NULL;
    if (spec.values.ripple > 0 && !rfx_yaml_get(yaml, node, "reflect"))
        spec.values.reflect = USUAL_REFLECTION;
    if (has_keyframes(&spec)) {
        spec.varying = (uint32_t)varying->count + 1;
        const rfx_material_spec *kept = rfx_arena_copy(keyed->arena, &spec, sizeof spec, error);
        if (!kept || !(RFX_APPEND(*varying, kept) || rfx_out_of_memory(error)))
            return NULL;
    }
    const rfx_scene_time start = rfx_scene_time_at(0);
    *material = rfx_material_at(&spec, &start, gradients);
    return material;
}
