#include "effect/scanline.h"

#include "base/noise.h"
#include "param/formula.h"

#define SAME 1e-6
enum { PROBED_ROWS = 37, FINITE_PROBES = 1 << 17 };
static const rfx_size PROBED_SIZE = {320, 240};

typedef struct values {
    rfx_speed speed;
    rfx_formula *u, *v;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    {.name = "u",
     .type = RFX_TYPE_FORMULA,
     .placeholder = "FORMULA",
     .initial = "u",
     .help = "A formula for the column that a pixel reads, from 0 to 1",
     .offset = offsetof(values, u)},
    {.name = "v",
     .type = RFX_TYPE_FORMULA,
     .placeholder = "FORMULA",
     .initial = "v",
     .help = "A formula for the row that a pixel reads, from 0 to 1",
     .offset = offsetof(values, v)},
    {0},
};

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *custom = given;
    const rfx_formula_vars variables = {
        .v = v, .t = moment->t, .rows = moment->source.height, .columns = moment->source.width};
    const rfx_formula_line across = rfx_formula_evaluate(custom->u, &variables),
                           down = rfx_formula_evaluate(custom->v, &variables);
    *span = (rfx_span){.u = across.start, .du = across.slope, .v = down.start, .dv = down.slope};
    return isfinite(across.start + across.slope + down.start + down.slope);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) < SAME;
}

/* Compares a few rows at t = 0 and t = 1, to find whether it scrolls and whether it loops. */
static rfx_scanline_traits traits_of(const void *given)
{
    const values *custom = given;
    rfx_scanline_traits traits = {.moves = rfx_formula_uses(custom->u, RFX_INPUT_LAP) ||
                                           rfx_formula_uses(custom->v, RFX_INPUT_LAP),
                                  .leaves_gaps = true,
                                  .enlarges = true};
    for (int i = 0; i < PROBED_ROWS; i++) {
        rfx_span first, last;
        const double v = (i + M_1_PI) / PROBED_ROWS;
        const int starts = row(given, &(rfx_moment){.t = 0, .source = PROBED_SIZE}, v, &first),
                  ends = row(given, &(rfx_moment){.t = 1, .source = PROBED_SIZE}, v, &last);
        traits.never_loops |= starts != ends;
        if (!starts || !ends)
            continue;
        traits.scrolls_across |= fabs(last.u - first.u) > SAME;
        traits.scrolls_down |= fabs(last.v - first.v) > SAME;
        traits.never_loops |= !is_whole(last.u - first.u) || !is_whole(last.v - first.v) ||
                              fabs(last.du - first.du) + fabs(last.dv - first.dv) > SAME;
    }
    return traits;
}

/* From 1 to 4096, and more often small. */
static double probed_count(int probe, int purpose)
{
    return 1 + floor(rfx_noise_white(probe, purpose, 0, 0) *
                     (2 << (int)(12 * rfx_noise_white(probe, purpose, 1, 0))));
}

/* Uses real row centres and frame times, so that `t == 0.5 ? v : nan` is also found finite. */
static rfx_formula_vars probed_variables(int probe)
{
    enum { HEIGHT, FRAMES, ROWS, COLUMNS, ROW, FRAME };
    const double height = probed_count(probe, HEIGHT), frames = probed_count(probe, FRAMES);
    return (rfx_formula_vars){.v = (floor(height * rfx_noise_white(probe, ROW, 0, 0)) + 0.5) /
                                   height,
                              .t = floor(frames * rfx_noise_white(probe, FRAME, 0, 0)) / frames,
                              .rows = probed_count(probe, ROWS),
                              .columns = probed_count(probe, COLUMNS)};
}

static bool is_finite_at(const rfx_formula *formula, const rfx_formula_vars *variables)
{
    const rfx_formula_line line = rfx_formula_evaluate(formula, variables);
    return isfinite(line.start + line.slope);
}

static bool check(const void *given, rfx_error *error)
{
    const values *custom = given;
    bool u_ever = false, v_ever = false;
    for (int i = 0; i < FINITE_PROBES; i++) {
        const rfx_formula_vars variables = probed_variables(i);
        const bool u_now = is_finite_at(custom->u, &variables),
                   v_now = is_finite_at(custom->v, &variables);
        if (u_now && v_now)
            return true;
        u_ever |= u_now;
        v_ever |= v_now;
    }
    return rfx_fail(error,
                    "%s, so nothing would show; look for a division by 0, or a root or log of a "
                    "negative number",
                    !u_ever   ? "--u: the formula is never finite"
                    : !v_ever ? "--v: the formula is never finite"
                              : "the formulas u and v are never finite together");
}

const rfx_node_kind rfx_custom_effect = {
    .info = {.name = "custom",
             .summary = "Make an effect from two formulas",
             .description =
                 "Two formulas say where in the picture each pixel reads, such as --u 'u + "
                 "0.1*sin(2*pi*(v - t))'. u "
                 "and v run from 0 to 1 across and down, and t from 0 to 1 in each lap. Each must "
                 "be linear in u. A row whose value is not finite is transparent.",
             .edge = "wrap",
             .params = PARAMS},
    .check = check,
    RFX_SCANLINE(.traits_of = traits_of, .row = row, .overflows = true),
};
