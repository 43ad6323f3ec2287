#include "param/formula_steps.h"

#include "base/common.h"
#include "base/noise.h"

#include <math.h>
#include <sleef.h>
#include <string.h>

#define A operands[0].start
#define B operands[1].start
#define C operands[2].start

#define LINE(name, ...)                                             \
    static rfx_formula_line name(const rfx_formula_line *operands,  \
                                 const rfx_formula_vars *variables) \
    {                                                               \
        (void)operands;                                             \
        (void)variables;                                            \
        return __VA_ARGS__;                                         \
    }
#define SCALAR(name, value) LINE(name, (rfx_formula_line){(value), 0})

static double smooth_noise(double x, double seed)
{
    return fabs(x) < 0x1p53 && fabs(seed) < 0x1p53 ? rfx_noise_smooth(0, x, seed, 0) : NAN;
}

static double pulse_at(const rfx_formula_vars *variables, double start, double decay)
{
    rfx_pulse_search *search = variables->pulse_search;
    if (search && start > search->latest && start < search->limit)
        search->latest = start;
    const double elapsed = variables->time - start;
    return elapsed > 0 ? Sleef_cinz_expd1_u10purec(-elapsed / decay) : elapsed == 0;
}

/* One division rounds it as a frame's time is rounded, so the two compare equal. */
static double over_rate(double count, rfx_rational rate)
{
    return count * (double)rate.den / (double)rate.num;
}

// clang-format off
LINE(u, (rfx_formula_line){0, 1})
SCALAR(v, variables->v)
SCALAR(t, variables->t)
SCALAR(rows, variables->rows)
SCALAR(columns, variables->columns)
SCALAR(shot_time, variables->time)
SCALAR(beat, variables->beat)
SCALAR(progress, variables->progress)
SCALAR(level, variables->levels[RFX_BAND_ALL])
SCALAR(bass, variables->levels[RFX_BAND_BASS])
SCALAR(treble, variables->levels[RFX_BAND_TREBLE])
SCALAR(pi, M_PI)
SCALAR(tau, 2 * M_PI)
SCALAR(not_a_number, NAN)

LINE(add, (rfx_formula_line){A + B, operands[0].slope + operands[1].slope})
LINE(subtract, (rfx_formula_line){A - B, operands[0].slope - operands[1].slope})
LINE(multiply, (rfx_formula_line){A * B, operands[0].slope * B + A * operands[1].slope})
LINE(divide, (rfx_formula_line){A / B, operands[0].slope / B})
LINE(negative, (rfx_formula_line){-A, -operands[0].slope})
LINE(choice, operands[A != 0 ? 1 : 2])
SCALAR(power, Sleef_cinz_powd1_u10purec(A, B))
SCALAR(modulo, A - B * floor(A / B))
SCALAR(less, A < B)
SCALAR(at_most, A <= B)
SCALAR(more, A > B)
SCALAR(at_least, A >= B)
SCALAR(equal, A == B)
SCALAR(unequal, A != B)
SCALAR(both, A != 0 && B != 0)
SCALAR(either, A != 0 || B != 0)

SCALAR(sine, Sleef_cinz_sind1_u10purec(A))
SCALAR(cosine, Sleef_cinz_cosd1_u10purec(A))
SCALAR(tangent, Sleef_cinz_tand1_u10purec(A))
SCALAR(arc_sine, Sleef_cinz_asind1_u10purec(A))
SCALAR(arc_cosine, Sleef_cinz_acosd1_u10purec(A))
SCALAR(arc_tangent, Sleef_cinz_atand1_u10purec(A))
SCALAR(exponential, Sleef_cinz_expd1_u10purec(A))
SCALAR(logarithm, Sleef_cinz_logd1_u10purec(A))
SCALAR(root, sqrt(A))
SCALAR(magnitude, fabs(A))
SCALAR(sign, (A > 0) - (A < 0))
SCALAR(rounded_down, floor(A))
SCALAR(rounded_up, ceil(A))
SCALAR(rounded, round(A))
SCALAR(fraction, A - floor(A))
SCALAR(least, fmin(A, B))
SCALAR(greatest, fmax(A, B))
SCALAR(clamp, fmin(fmax(A, B), C))
SCALAR(wiggle, smooth_noise(variables->time * A, B))
SCALAR(pulse, pulse_at(variables, A, B))

SCALAR(seconds, A)
SCALAR(milliseconds, A / 1000)
SCALAR(frames, over_rate(A, variables->time_base->fps))
SCALAR(beats, over_rate(60 * A, variables->time_base->bpm))
LINE(percent, (rfx_formula_line){0, A / 100})
LINE(pixel_speed, (rfx_formula_line){0, A})

#define OPERATOR(name, linearity, precedence, apply) {name, 2, linearity, precedence, apply, 0}
#define FUNCTION(name, operands, apply) {name, operands, RFX_IN_NONE, 0, apply, 0}
#define INPUT(name, operands, apply, input) {name, operands, RFX_IN_NONE, 0, apply, input}

const rfx_formula_op rfx_formula_ops[] = {
    OPERATOR("||", RFX_IN_NONE, 1, either),    OPERATOR("&&", RFX_IN_NONE, 2, both),
    OPERATOR("==", RFX_IN_NONE, 3, equal),     OPERATOR("!=", RFX_IN_NONE, 3, unequal),
    OPERATOR("<=", RFX_IN_NONE, 4, at_most),   OPERATOR(">=", RFX_IN_NONE, 4, at_least),
    OPERATOR("<", RFX_IN_NONE, 4, less),       OPERATOR(">", RFX_IN_NONE, 4, more),
    OPERATOR("+", RFX_IN_ALL, 5, add),         OPERATOR("-", RFX_IN_ALL, 5, subtract),
    OPERATOR("^", RFX_IN_NONE, 7, power),      OPERATOR("**", RFX_IN_NONE, 7, power),
    OPERATOR("*", RFX_IN_EITHER, 6, multiply), OPERATOR("/", RFX_IN_FIRST, 6, divide),
    OPERATOR("%", RFX_IN_NONE, 6, modulo),

    INPUT("u", 0, u, RFX_INPUT_U),               INPUT("v", 0, v, RFX_INPUT_ROW),
    INPUT("t", 0, t, RFX_INPUT_LAP),             INPUT("rows", 0, rows, RFX_INPUT_ROW),
    INPUT("columns", 0, columns, RFX_INPUT_ROW), INPUT("time", 0, shot_time, RFX_INPUT_TIME),
    INPUT("beat", 0, beat, RFX_INPUT_BEAT),      INPUT("progress", 0, progress, RFX_INPUT_PROGRESS),
    INPUT("level", 0, level, RFX_INPUT_SOUND),   INPUT("bass", 0, bass, RFX_INPUT_SOUND),
    INPUT("treble", 0, treble, RFX_INPUT_SOUND), INPUT("wiggle", 2, wiggle, RFX_INPUT_TIME),
    INPUT("pulse", 2, pulse, RFX_INPUT_TIME),

    FUNCTION("pi", 0, pi),              FUNCTION("tau", 0, tau),
    FUNCTION("nan", 0, not_a_number),   FUNCTION("sin", 1, sine),
    FUNCTION("cos", 1, cosine),         FUNCTION("tan", 1, tangent),
    FUNCTION("asin", 1, arc_sine),      FUNCTION("acos", 1, arc_cosine),
    FUNCTION("atan", 1, arc_tangent),   FUNCTION("exp", 1, exponential),
    FUNCTION("log", 1, logarithm),      FUNCTION("ln", 1, logarithm),
    FUNCTION("sqrt", 1, root),          FUNCTION("abs", 1, magnitude),
    FUNCTION("sign", 1, sign),          FUNCTION("floor", 1, rounded_down),
    FUNCTION("ceil", 1, rounded_up),    FUNCTION("round", 1, rounded),
    FUNCTION("fract", 1, fraction),     {"neg", 1, RFX_IN_ALL, 0, negative, 0},
    FUNCTION("pow", 2, power),          FUNCTION("mod", 2, modulo),
    FUNCTION("min", 2, least),          FUNCTION("max", 2, greatest),
    FUNCTION("clamp", 3, clamp),        {"if", 3, RFX_IN_LAST_TWO, 0, choice, 0},
    {0},
};

const rfx_formula_op rfx_formula_units[] = {
    INPUT("s", 1, seconds, RFX_INPUT_SECONDS), INPUT("ms", 1, milliseconds, RFX_INPUT_SECONDS),
    INPUT("f", 1, frames, RFX_INPUT_SECONDS),  INPUT("b", 1, beats, RFX_INPUT_BEATS),
    INPUT("%", 1, percent, RFX_INPUT_PERCENT), INPUT("px/s", 1, pixel_speed, RFX_INPUT_PIXEL_SPEED),
    {0},
};
// clang-format on

size_t rfx_formula_size(const rfx_formula *formula)
{
    return sizeof *formula + (size_t)formula->count * sizeof *formula->steps;
}

int rfx_formula_part_count(const rfx_formula *formula)
{
    return formula->part_count;
}

uint64_t rfx_formula_hash(const rfx_formula *formula)
{
    return formula->hash;
}

bool rfx_formula_uses(const rfx_formula *formula, unsigned inputs)
{
    return formula->inputs & inputs;
}

void rfx_formula_evaluate_parts(const rfx_formula *formula, const rfx_formula_vars *variables,
                                rfx_formula_line *parts)
{
    rfx_formula_line stack[RFX_MAX_FORMULA_STEPS], *top = stack;
    RFX_EACH (step, formula->steps, formula->count) {
        top -= step->operation ? step->operation->operands : 0;
        *top = step->operation ? step->operation->apply(top, variables)
                               : (rfx_formula_line){step->number, 0};
        top++;
    }
    memcpy(parts, stack, (size_t)formula->part_count * sizeof *parts);
}
