#include "scene/world/copies.h"

#include "base/noise.h"

#include <stdlib.h>

enum { MOST_COPIES = 2000000 };
#define GREATEST_SCALE 10000.0

typedef struct copy_values {
    int count;
    rfx_point_option step, area;
    double turn, tilt, clear, growth;
    rfx_range_option scale;
    rfx_rational seed;
} copy_values;

#define AT(field) .offset = offsetof(copy_values, field)
#define COUNT_PARAM                                                                        \
    {                                                                                      \
        .name = "count", .type = RFX_TYPE_INTEGER, .min = 1, .max = MOST_COPIES, AT(count) \
    }

static const rfx_param REPEAT[] = {
    COUNT_PARAM,
    {.name = "step", .type = RFX_TYPE_POINT, .min = -1e6, .max = 1e6, .initial = "0,0,0", AT(step)},
    {.name = "turn", .type = RFX_TYPE_NUMBER, .min = -360, .max = 360, .initial = "0", AT(turn)},
    {.name = "scale", .type = RFX_TYPE_NUMBER, .min = 0.01, .max = 100, .initial = "1", AT(growth)},
    {0},
};

static const rfx_param SCATTER[] = {
    COUNT_PARAM,
    {.name = "area", .type = RFX_TYPE_POINT, .min = 0, .max = 1e6, .initial = "10,0,10", AT(area)},
    {.name = "clear", .type = RFX_TYPE_NUMBER, .min = 0, .max = 1e6, .initial = "0", AT(clear)},
    {.name = "scale",
     .type = RFX_TYPE_RANGE,
     .min = 1 / GREATEST_SCALE,
     .max = GREATEST_SCALE,
     .initial = "1,1",
     AT(scale)},
    {.name = "turn", .type = RFX_TYPE_NUMBER, .min = 0, .max = 180, .initial = "180", AT(turn)},
    {.name = "tilt", .type = RFX_TYPE_NUMBER, .min = 0, .max = 180, .initial = "0", AT(tilt)},
    {.name = "seed", .type = RFX_TYPE_EXACT, .min = 0, .max = 1e9, AT(seed)},
    {0},
};

rfx_quad rfx_attitude(double turn, double tilt, double roll)
{
    return rfx_combine_rotations(
        rfx_rotation((rfx_vec){0, 1, 0}, turn / 360),
        rfx_combine_rotations(rfx_rotation((rfx_vec){1, 0, 0}, tilt / 360),
                              rfx_rotation((rfx_vec){0, 0, 1}, roll / 360)));
}

rfx_place rfx_combine_places(rfx_place outer, rfx_place inner)
{
    const rfx_matrix move = rfx_matrix_of_place(outer);
    return (rfx_place){
        rfx_quad_of(rfx_move(&move, rfx_vec_of(inner.at)), outer.at[3] * inner.at[3]),
        rfx_combine_rotations(outer.rotation, inner.rotation)};
}

static bool read_values(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                        const rfx_param *table, copy_values *values, rfx_places *places)
{
    if (!rfx_yaml_read(yaml, node, what, RFX_TABLES(table), NULL, values))
        return false;
    if (values->count == 0)
        return rfx_yaml_fail(yaml, node, "%s needs a count", what);
    places->count = (uint32_t)values->count;
    return (places->items = rfx_alloc(places->count, sizeof *places->items, yaml->error)) != NULL;
}

bool rfx_read_repeat(const rfx_yaml *yaml, const yaml_node_t *node, rfx_places *places)
{
    copy_values values = {0};
    if (!read_values(yaml, node, "a repeat", REPEAT, &values, places))
        return false;
    double scale = 1;
    for (uint32_t i = 0; i < places->count; i++) {
        if (scale < 1 / GREATEST_SCALE || scale > GREATEST_SCALE)
            return rfx_yaml_fail(yaml, node, "this repeat's scale passes %g times by copy %u",
                                 GREATEST_SCALE, i + 1);
        places->items[i] = (rfx_place){
            rfx_quad_of(rfx_scale(rfx_vec_of_numbers(values.step.coordinates), i), scale),
            rfx_attitude(values.turn * i, 0, 0)};
        scale *= values.growth;
    }
    return true;
}

bool rfx_read_scatter(const rfx_yaml *yaml, const yaml_node_t *node, int seed, rfx_places *places)
{
    copy_values values = {0};
    if (!read_values(yaml, node, "a scatter", SCATTER, &values, places))
        return false;
    const rfx_vec area = rfx_vec_of_numbers(values.area.coordinates);
    if (values.clear > area.x)
        return rfx_yaml_fail(yaml, node, "a scatter's clear strip is wider than its area");
    const int64_t chosen_seed = rfx_is_given(values.seed) ? (int64_t)rfx_round(values.seed) : -seed;
    for (uint32_t i = 0; i < places->count; i++) {
        double dice[7]; /* from -1 to 1 */
        for (size_t k = 0; k < RFX_COUNT(dice); k++)
            dice[k] = 2 * rfx_chance(chosen_seed, i, (int64_t)k, 0) - 1;
        const rfx_vec at = {(dice[0] * (area.x - values.clear) + copysign(values.clear, dice[0])) /
                                2,
                            dice[1] * area.y / 2, dice[2] * area.z / 2};
        places->items[i] = (rfx_place){
            rfx_quad_of(at, values.scale.from +
                                (values.scale.to - values.scale.from) * (dice[3] + 1) / 2),
            rfx_attitude(dice[4] * values.turn, dice[5] * values.tilt, dice[6] * values.tilt)};
    }
    return true;
}
