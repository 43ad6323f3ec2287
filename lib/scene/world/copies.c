#include "scene/world/copies.h"

#include "base/noise.h"
#include "scene/options/options.h"

enum { MAX_COPIES = 2000000 };
#define MAX_SCALE 10000.0

typedef struct copy_values {
    int count;
    rfx_point_option step, area, velocity;
    double turn, tilt, clear, growth, downwind;
    rfx_range_option scale;
    rfx_rational seed;
} copy_values;

#define AT(field) .offset = offsetof(copy_values, field)

static const rfx_param REPEAT[] = {
    {RFX_RANGED_PARAM("count", INTEGER, 1, MAX_COPIES, NULL), AT(count)},
    {RFX_RANGED_PARAM("step", POINT, -1e6, 1e6, "0,0,0"), AT(step)},
    {RFX_RANGED_PARAM("turn", NUMBER, -360, 360, "0"), AT(turn)},
    {RFX_RANGED_PARAM("scale", NUMBER, 0.01, 100, "1"), AT(growth)},
    {0},
};

static const rfx_param SCATTER[] = {
    {RFX_RANGED_PARAM("count", INTEGER, 1, MAX_COPIES, NULL), AT(count)},
    {RFX_RANGED_PARAM("area", POINT, 0, 1e6, "10,0,10"), AT(area)},
    {RFX_RANGED_PARAM("clear", NUMBER, 0, 1e6, "0"), AT(clear)},
    {RFX_RANGED_PARAM("scale", RANGE, 1 / MAX_SCALE, MAX_SCALE, "1,1"), AT(scale)},
    {RFX_RANGED_PARAM("turn", NUMBER, 0, 180, "180"), AT(turn)},
    {RFX_RANGED_PARAM("tilt", NUMBER, 0, 180, "0"), AT(tilt)},
    {RFX_RANGED_PARAM("seed", EXACT, 0, 1e9, NULL), AT(seed)},
    {0},
};

static bool read_values(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                        const rfx_param *table, copy_values *values, rfx_trs_array *copies)
{
    if (!rfx_yaml_read(yaml, node, what, RFX_TABLES(table), NULL, values))
        return false;
    if (values->count == 0)
        return rfx_yaml_fail(yaml, node, "%s needs a count", what);
    copies->count = (uint32_t)values->count;
    return (copies->items = rfx_alloc(copies->count, sizeof *copies->items, yaml->error)) != NULL;
}

bool rfx_repeat_read(const rfx_yaml *yaml, const yaml_node_t *node, rfx_trs_array *copies)
{
    copy_values values = {0};
    if (!read_values(yaml, node, "a repeat", REPEAT, &values, copies))
        return false;
    double scale = 1;
    for (uint32_t i = 0; i < copies->count; i++) {
        if (scale < 1 / MAX_SCALE || scale > MAX_SCALE)
            return rfx_yaml_fail(yaml, node, "this repeat's scale passes %g times by copy %u",
                                 MAX_SCALE, i + 1);
        copies->items[i] = (rfx_trs){
            rfx_vec4_make(rfx_vec3_scale(rfx_vec3_from_array(values.step.coordinates), i), scale),
            rfx_quat_from_euler(values.turn * i, 0, 0)};
        scale *= values.growth;
    }
    return true;
}

bool rfx_scatter_read(const rfx_yaml *yaml, const yaml_node_t *node, int seed,
                      rfx_trs_array *copies)
{
    copy_values values = {0};
    if (!read_values(yaml, node, "a scatter", SCATTER, &values, copies))
        return false;
    const rfx_vec3 area = rfx_vec3_from_array(values.area.coordinates);
    if (values.clear > area.x)
        return rfx_yaml_fail(yaml, node, "a scatter's clear strip is wider than its area");
    const int64_t chosen_seed =
        rfx_rational_is_set(values.seed) ? (int64_t)rfx_rational_round(values.seed) : -seed;
    for (uint32_t i = 0; i < copies->count; i++) {
        double random[7]; /* from -1 to 1 */
        for (size_t k = 0; k < RFX_COUNT(random); k++)
            random[k] = 2 * rfx_noise_white(chosen_seed, i, (int64_t)k, 0) - 1;
        const rfx_vec3 at = {
            (random[0] * (area.x - values.clear) + copysign(values.clear, random[0])) / 2,
            random[1] * area.y / 2, random[2] * area.z / 2};
        copies->items[i] =
            (rfx_trs){rfx_vec4_make(at, values.scale.from + (values.scale.to - values.scale.from) *
                                                                (random[3] + 1) / 2),
                      rfx_quat_from_euler(random[4] * values.turn, random[5] * values.tilt,
                                          random[6] * values.tilt)};
    }
    return true;
}

bool rfx_drift_read(const rfx_yaml *yaml, const yaml_node_t *node, const yaml_node_t *scatter,
                    rfx_drift *drift)
{
    static const rfx_param velocity = {RFX_RANGED_PARAM("drift", POINT, -1e4, 1e4, NULL),
                                       AT(velocity)},
                           speed = {RFX_RANGED_PARAM("drift", NUMBER, -1e4, 1e4, NULL),
                                    AT(downwind)};
    const bool is_speed = node->type == YAML_SCALAR_NODE && !strchr(rfx_yaml_text(node), ',');
    copy_values values = {0};
    if (!rfx_yaml_store_all(yaml, scatter, RFX_TABLES(SCATTER), &values) ||
        !rfx_yaml_store(yaml, node, is_speed ? &speed : &velocity, &values))
        return false;
    *drift = (rfx_drift){.area = rfx_vec3_from_array(values.area.coordinates),
                         .clear = values.clear,
                         .velocity = rfx_vec3_from_array(values.velocity.coordinates),
                         .downwind = values.downwind,
                         .tumble = values.tilt / 360};
    return true;
}
