#include "base/formula_steps.h"

#include "base/common.h"

#include <math.h>
#include <sleef.h>
#include <string.h>

#define A operands[0].start
#define B operands[1].start
#define C operands[2].start

#define LINE(name, ...)                                                            \
    static rfx_line name(const rfx_line *operands, const rfx_variables *variables) \
    {                                                                              \
        (void)operands;                                                            \
        (void)variables;                                                           \
        return __VA_ARGS__;                                                        \
    }
#define FLAT(name, value) LINE(name, (rfx_line){(value), 0})

// clang-format off
LINE(u, (rfx_line){0, 1})
FLAT(v, variables->v)
FLAT(t, variables->t)
FLAT(rows, variables->rows)
FLAT(columns, variables->columns)
FLAT(pi, M_PI)
FLAT(tau, 2 * M_PI)
FLAT(not_a_number, NAN)

LINE(plus, (rfx_line){A + B, operands[0].slope + operands[1].slope})
LINE(minus, (rfx_line){A - B, operands[0].slope - operands[1].slope})
LINE(times, (rfx_line){A * B, operands[0].slope * B + A * operands[1].slope})
LINE(over, (rfx_line){A / B, operands[0].slope / B})
LINE(negative, (rfx_line){-A, -operands[0].slope})
LINE(choice, operands[A != 0 ? 1 : 2])
FLAT(power, Sleef_cinz_powd1_u10purec(A, B))
FLAT(modulo, A - B * floor(A / B))
FLAT(less, A < B)
FLAT(at_most, A <= B)
FLAT(more, A > B)
FLAT(at_least, A >= B)
FLAT(equal, A == B)
FLAT(unequal, A != B)
FLAT(both, A != 0 && B != 0)
FLAT(either, A != 0 || B != 0)

FLAT(sine, Sleef_cinz_sind1_u10purec(A))
FLAT(cosine, Sleef_cinz_cosd1_u10purec(A))
FLAT(tangent, Sleef_cinz_tand1_u10purec(A))
FLAT(arc_sine, Sleef_cinz_asind1_u10purec(A))
FLAT(arc_cosine, Sleef_cinz_acosd1_u10purec(A))
FLAT(arc_tangent, Sleef_cinz_atand1_u10purec(A))
FLAT(exponential, Sleef_cinz_expd1_u10purec(A))
FLAT(logarithm, Sleef_cinz_logd1_u10purec(A))
FLAT(root, sqrt(A))
FLAT(magnitude, fabs(A))
FLAT(sign, (A > 0) - (A < 0))
FLAT(rounded_down, floor(A))
FLAT(rounded_up, ceil(A))
FLAT(rounded, round(A))
FLAT(fraction, A - floor(A))
FLAT(least, fmin(A, B))
FLAT(greatest, fmax(A, B))
FLAT(clamp, fmin(fmax(A, B), C))

const rfx_operation rfx_operations[] = {
    {"||", 2, RFX_IN_NONE, 1, either},   {"&&", 2, RFX_IN_NONE, 2, both},
    {"==", 2, RFX_IN_NONE, 3, equal},    {"!=", 2, RFX_IN_NONE, 3, unequal},
    {"<=", 2, RFX_IN_NONE, 4, at_most},  {">=", 2, RFX_IN_NONE, 4, at_least},
    {"<", 2, RFX_IN_NONE, 4, less},      {">", 2, RFX_IN_NONE, 4, more},
    {"+", 2, RFX_IN_ALL, 5, plus},       {"-", 2, RFX_IN_ALL, 5, minus},
    {"^", 2, RFX_IN_NONE, 7, power},     {"**", 2, RFX_IN_NONE, 7, power},
    {"*", 2, RFX_IN_EITHER, 6, times},   {"/", 2, RFX_IN_FIRST, 6, over},
    {"%", 2, RFX_IN_NONE, 6, modulo},
    {"u", 0, RFX_IN_NONE, 0, u},         {"v", 0, RFX_IN_NONE, 0, v},
    {"t", 0, RFX_IN_NONE, 0, t},         {"rows", 0, RFX_IN_NONE, 0, rows},
    {"columns", 0, RFX_IN_NONE, 0, columns}, {"pi", 0, RFX_IN_NONE, 0, pi},
    {"tau", 0, RFX_IN_NONE, 0, tau},     {"nan", 0, RFX_IN_NONE, 0, not_a_number},
    {"sin", 1, RFX_IN_NONE, 0, sine},    {"cos", 1, RFX_IN_NONE, 0, cosine},
    {"tan", 1, RFX_IN_NONE, 0, tangent}, {"asin", 1, RFX_IN_NONE, 0, arc_sine},
    {"acos", 1, RFX_IN_NONE, 0, arc_cosine}, {"atan", 1, RFX_IN_NONE, 0, arc_tangent},
    {"exp", 1, RFX_IN_NONE, 0, exponential}, {"log", 1, RFX_IN_NONE, 0, logarithm},
    {"ln", 1, RFX_IN_NONE, 0, logarithm}, {"sqrt", 1, RFX_IN_NONE, 0, root},
    {"abs", 1, RFX_IN_NONE, 0, magnitude}, {"sign", 1, RFX_IN_NONE, 0, sign},
    {"floor", 1, RFX_IN_NONE, 0, rounded_down}, {"ceil", 1, RFX_IN_NONE, 0, rounded_up},
    {"round", 1, RFX_IN_NONE, 0, rounded}, {"fract", 1, RFX_IN_NONE, 0, fraction},
    {"neg", 1, RFX_IN_ALL, 0, negative}, {"pow", 2, RFX_IN_NONE, 0, power},
    {"mod", 2, RFX_IN_NONE, 0, modulo},  {"min", 2, RFX_IN_NONE, 0, least},
    {"max", 2, RFX_IN_NONE, 0, greatest}, {"clamp", 3, RFX_IN_NONE, 0, clamp},
    {"if", 3, RFX_IN_LAST_TWO, 0, choice},
    {0},
};
// clang-format on

bool rfx_formula_uses_time(const rfx_formula *formula)
{
    bool uses = false;
    RFX_EACH (step, formula->steps, formula->count)
        uses |= step->operation && step->operation->apply == t;
    return uses;
}

rfx_line rfx_evaluate(const rfx_formula *formula, const rfx_variables *variables)
{
    rfx_line stack[RFX_MOST_FORMULA_STEPS], *top = stack;
    *top = (rfx_line){0};
    RFX_EACH (step, formula->steps, formula->count) {
        top -= step->operation ? step->operation->operands : 0;
        *top =
            step->operation ? step->operation->apply(top, variables) : (rfx_line){step->number, 0};
        top++;
    }
    return stack[0];
}
