#include "param/formula_steps.h"

#include "base/common.h"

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

// clang-format off
LINE(u, (rfx_formula_line){0, 1})
SCALAR(v, variables->v)
SCALAR(t, variables->t)
SCALAR(rows, variables->rows)
SCALAR(columns, variables->columns)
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

const rfx_formula_op rfx_formula_ops[] = {
    {"||", 2, RFX_IN_NONE, 1, either},   {"&&", 2, RFX_IN_NONE, 2, both},
    {"==", 2, RFX_IN_NONE, 3, equal},    {"!=", 2, RFX_IN_NONE, 3, unequal},
    {"<=", 2, RFX_IN_NONE, 4, at_most},  {">=", 2, RFX_IN_NONE, 4, at_least},
    {"<", 2, RFX_IN_NONE, 4, less},      {">", 2, RFX_IN_NONE, 4, more},
    {"+", 2, RFX_IN_ALL, 5, add},       {"-", 2, RFX_IN_ALL, 5, subtract},
    {"^", 2, RFX_IN_NONE, 7, power},     {"**", 2, RFX_IN_NONE, 7, power},
    {"*", 2, RFX_IN_EITHER, 6, multiply},   {"/", 2, RFX_IN_FIRST, 6, divide},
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

rfx_formula_line rfx_formula_evaluate(const rfx_formula *formula, const rfx_formula_vars *variables)
{
    rfx_formula_line stack[RFX_MAX_FORMULA_STEPS], *top = stack;
    *top = (rfx_formula_line){0};
    RFX_EACH (step, formula->steps, formula->count) {
        top -= step->operation ? step->operation->operands : 0;
        *top = step->operation ? step->operation->apply(top, variables)
                               : (rfx_formula_line){step->number, 0};
        top++;
    }
    return stack[0];
}
