#include "scene/world/material.h"

#include "base/maths.h"
#include "scene/options/options.h"

typedef struct material_values {
    rfx_color_option color;
    double emit, opacity, metal, roughness, transmission;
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

/* A scalar is shorthand for the table's first key, which is a colour. */
static bool read_or_color(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                          const rfx_param *table, const char *const *others, void *values)
{
    if (node && node->type != YAML_SCALAR_NODE)
        return rfx_yaml_read(yaml, node, what, RFX_TABLES(table), others, values);
    return rfx_params_init(table, values, yaml->error) &&
           (!node || rfx_yaml_store(yaml, node, table, values));
}

static bool read_gradient(const rfx_yaml *yaml, const yaml_node_t *node, int face,
                          Gradient *gradient)
{
    gradient_values values = {0};
    if (!read_or_color(yaml, node, "a gradient", GRADIENT, NULL, &values))
        return false;
    const rfx_vec3 *axes = GRADIENT_AXES[face / 2];
    const rfx_vec3 direction = rfx_vec3_add_scaled(
        rfx_vec3_scale(axes[0], rfx_cos(values.angle / 360)), axes[1], rfx_sin(values.angle / 360));
    *gradient = (Gradient){
        .from = rfx_vec3_to_float3(rfx_vec3_from_srgb(values.from.color)),
        .to = rfx_vec3_to_float3(
            rfx_vec3_from_srgb(values.to.given ? values.to.color : values.from.color)),
        .direction = rfx_vec3_to_float3(rfx_vec3_scale(direction, 1 / values.length)),
        .offset = (float)(-values.origin / values.length),
    };
    return true;
}

static bool read_gradients(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                           rfx_material *material)
{
    const yaml_node_t *given[ALL_KEY + 1];
    bool any = false;
    for (int i = 0; i <= ALL_KEY; i++)
        any |= (given[i] = rfx_yaml_get(yaml, node, FACE_KEYS[i])) != NULL;
    Gradient *gradients;
    if (!any || !RFX_NEW(arena, gradients, RFX_DIRECTIONS, yaml->error))
        return !any;
    material->gradients = gradients;
    for (int face = 0; face < RFX_DIRECTIONS; face++) {
        const bool horizontal = face / 2 == 1;
        const yaml_node_t *first = given[horizontal ? ALL_KEY : SIDES_KEY],
                          *second = given[horizontal ? SIDES_KEY : ALL_KEY];
        /* A top or bottom with no gradient of its own uses the front's axes, to match the sides. */
        if (!read_gradient(yaml,
                           given[face] ? given[face]
                           : first     ? first
                                       : second,
                           horizontal && !given[face] ? FRONT : face, &gradients[face]))
            return false;
    }
    return true;
}

const rfx_material *rfx_material_read(const rfx_yaml *yaml, const yaml_node_t *node,
                                      rfx_arena *arena)
{
    material_values values = {0};
    rfx_material *material;
    if (!read_or_color(yaml, node, "a material", MATERIAL, FACE_KEYS, &values) ||
        !RFX_NEW(arena, material, 1, yaml->error))
        return NULL;
    const double opacity = values.opacity * rfx_alpha(values.color.color) / 255;
    *material = (rfx_material){
        .color = rfx_vec4_make(rfx_vec3_scale(rfx_vec3_from_srgb(values.color.color),
                                              values.emit > 0 ? values.emit : 1),
                               opacity),
        .alpha = opacity < 1 ? RFX_ALPHA_BLEND : RFX_ALPHA_OPAQUE,
        .sides = values.two_sided ? RFX_BOTH_SIDES : RFX_FRONT_ONLY,
        .unlit = values.emit > 0,
        .shadowless = !values.shadow,
        .local = values.local,
    };
    if (!material->unlit)
        material->finish = (Finish){.metal = (float)values.metal,
                                    .smoothness = (float)(1 - values.roughness),
                                    .transmission = (float)values.transmission};
    return read_gradients(yaml, node, arena, material) ? material : NULL;
}
