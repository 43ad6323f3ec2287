/* The formula parser, which uses precedence climbing. */
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "param/formula_steps.h"
#include "param/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEPTH = 64, POWER_PRECEDENCE = 7, MOST_NAMES = 64 };

#define ASCII_ADVICE "write this sign in ASCII, such as -, * or pi"

typedef struct parser {
    const char *text, *at;
    rfx_formula *formula;
    unsigned inputs;                   /* those that it may use */
    bool has_u[RFX_MAX_FORMULA_STEPS]; /* for each value on the stack */
    int values, depth;
    rfx_error *error;
} parser;

static bool fail_at(const parser *in, const char *where, const char *problem)
{
    int column = 1;
    for (const char *byte = in->text; byte < where; byte++)
        column += (*byte & 0xc0) != 0x80;
    return rfx_fail(in->error, "at column %d, %.1500s", column, problem);
}

static const char *peek(parser *in)
{
    return in->at += strspn(in->at, " \t\r\n");
}

static bool skip(parser *in, char mark)
{
    const bool found = *peek(in) == mark;
    in->at += found;
    return found;
}

static bool expect(parser *in, char mark)
{
    rfx_text problem = rfx_text_format("a '%c' is missing", mark);
    if (*peek(in) == ',' && isdigit((unsigned char)in->at[1]) && isdigit((unsigned char)in->at[-1]))
        rfx_text_append(&problem, "; write a decimal point, not a comma");
    return skip(in, mark) || fail_at(in, in->at, problem.chars);
}

static bool is_allowed(const parser *in, const rfx_formula_op *operation)
{
    return !operation->input || operation->input & in->inputs;
}

static const rfx_formula_op *find_operation(const char *name, size_t length)
{
    for (const rfx_formula_op *operation = rfx_formula_ops; operation->name; operation++)
        if (strlen(operation->name) == length && strncasecmp(operation->name, name, length) == 0)
            return operation;
    return NULL;
}

static bool stays_linear(const rfx_formula_op *operation, const bool *has_u)
{
    int count = 0;
    for (int i = 0; i < operation->operands; i++)
        count += has_u[i];
    switch (operation->linearity) {
    case RFX_IN_ALL:
        return true;
    case RFX_IN_EITHER:
        return count < 2;
    case RFX_IN_FIRST:
        return !has_u[1];
    case RFX_IN_LAST_TWO:
        return !has_u[0];
    default:
        return count == 0;
    }
}

static bool add_step(parser *in, const char *where, rfx_formula_step step)
{
    const rfx_formula_op *operation = step.operation;
    if (in->formula->count == RFX_MAX_FORMULA_STEPS)
        return fail_at(in, where, "it grows too long");
    bool has_u = operation && operation->input & RFX_INPUTS_OF_SLOPE;
    in->formula->inputs |= operation ? operation->input : 0;
    in->values -= operation ? operation->operands : 0;
    for (int i = 0; operation && i < operation->operands; i++)
        has_u |= in->has_u[in->values + i];
    if (operation && !stays_linear(operation, &in->has_u[in->values]))
        return fail_at(
            in, where,
            in->inputs & RFX_INPUT_U
                ? "it stops being a straight line along the row: u may only be added to, "
                  "or multiplied or divided by what has no u in it"
                : "a number in % or px/s may only be added to, or multiplied or divided "
                  "by a plain number");
    in->has_u[in->values++] = has_u;
    in->formula->steps[in->formula->count++] = step;
    return true;
}

/* In a value, "20% + 1" has a length and "20%3" a remainder. */
static const rfx_formula_op *next_unit(const parser *in)
{
    for (const rfx_formula_op *unit = rfx_formula_units; unit->name; unit++) {
        const size_t length = strlen(unit->name);
        if (strncasecmp(in->at, unit->name, length) != 0)
            continue;
        const char next = in->at[length + strspn(in->at + length, " \t")];
        if (!isalnum((unsigned char)next) && next != '(' && next != '.')
            return unit;
    }
    return NULL;
}

static bool read_number(parser *in)
{
    const char *start = in->at;
    rfx_rational value;
    if (!rfx_scan_decimal(&in->at, &value))
        return fail_at(in, start, "a number or a name is missing");
    if (strncasecmp(in->at + strspn(in->at, " \t"), "dB", strlen("dB")) == 0)
        return fail_at(in, in->at,
                       "a formula takes no dB; write a factor, such as 0.5 or 10^(-6/20) for -6dB");
    const rfx_formula_op *unit = in->inputs & RFX_INPUT_U ? NULL : next_unit(in);
    if (unit && !is_allowed(in, unit))
        return fail_at(in, in->at, rfx_text_format("this value is not in %s", unit->name).chars);
    in->at += unit ? strlen(unit->name) : 0;
    return add_step(in, start, (rfx_formula_step){.number = rfx_rational_to_double(value)}) &&
           (!unit || add_step(in, start, (rfx_formula_step){.operation = unit}));
}

static bool fail_unknown_name(const parser *in, const char *start)
{
    const char *names[MOST_NAMES + 1] = {NULL};
    size_t count = 0;
    for (const rfx_formula_op *operation = rfx_formula_ops; operation->name; operation++)
        if (!operation->precedence && is_allowed(in, operation))
            names[count++] = operation->name;
    const rfx_text typed = rfx_text_format("%.*s", (int)(in->at - start), start);
    rfx_error problem;
    rfx_error_set(&problem, "'%.100s' is not known", typed.chars);
    rfx_error_suggest(&problem, typed.chars, names);
    return fail_at(in, start, problem.message);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_DEPTH
static bool read_conditional(parser *in);
static bool read_operators(parser *in, int min_precedence);

static bool read_name(parser *in)
{
    const char *start = in->at;
    while (isalnum((unsigned char)*in->at) || *in->at == '_')
        in->at++;
    const rfx_formula_op *operation = find_operation(start, (size_t)(in->at - start));
    if (!operation || !is_allowed(in, operation))
        return fail_unknown_name(in, start);
    bool ok = true;
    for (int i = 0; ok && i < operation->operands; i++)
        ok = expect(in, i ? ',' : '(') && read_conditional(in);
    return ok && (!operation->operands || expect(in, ')')) &&
           add_step(in, start, (rfx_formula_step){.operation = operation});
}

/* -a^b is -(a^b). */
static bool read_operand(parser *in)
{
    const char *start = peek(in);
    if (skip(in, '+'))
        return read_operators(in, POWER_PRECEDENCE);
    if (skip(in, '-'))
        return read_operators(in, POWER_PRECEDENCE) &&
               add_step(in, start, (rfx_formula_step){.operation = find_operation("neg", 3)});
    if (skip(in, '('))
        return read_conditional(in) && expect(in, ')');
    if (*start & 0x80)
        return fail_at(in, start, ASCII_ADVICE);
    return isalpha((unsigned char)*start) ? read_name(in) : read_number(in);
}

static const rfx_formula_op *next_operator(parser *in)
{
    const rfx_formula_op *operation = rfx_formula_ops;
    while (operation->precedence &&
           strncmp(peek(in), operation->name, strlen(operation->name)) != 0)
        operation++;
    return operation->precedence ? operation : NULL;
}

static bool read_operators(parser *in, int min_precedence)
{
    bool ok = (++in->depth <= MAX_DEPTH || fail_at(in, in->at, "it is nested too deep")) &&
              read_operand(in);
    for (const rfx_formula_op *operation;
         ok && (operation = next_operator(in)) && operation->precedence >= min_precedence;) {
        const char *where = in->at;
        in->at += strlen(operation->name);
        ok = read_operators(in,
                            operation->precedence + (operation->precedence != POWER_PRECEDENCE)) &&
             add_step(in, where, (rfx_formula_step){.operation = operation});
    }
    in->depth--;
    return ok;
}

static bool read_conditional(parser *in)
{
    if (!read_operators(in, 1))
        return false;
    const char *where = peek(in);
    in->depth++;
    const bool read =
        !skip(in, '?') ||
        (read_conditional(in) && expect(in, ':') && read_conditional(in) &&
         add_step(in, where, (rfx_formula_step){.operation = find_operation("if", 2)}));
    in->depth--;
    return read;
}
// NOLINTEND(misc-no-recursion)

static bool expect_end(parser *in)
{
    const char mark = *peek(in);
    return !mark ||
           fail_at(in, in->at,
                   mark == ')'   ? "this ')' has no '('"
                   : mark == ',' ? "a comma is out of place; write a decimal point, not a comma"
                   : mark == '=' ? "write == to compare"
                   : mark & 0x80 ? ASCII_ADVICE
                                 : "an operator is missing, such as *");
}

/* Without its =, the 5 of "= 0,5 * time" would pass for a second part. */
static bool read_part(parser *in)
{
    const char *start = peek(in);
    if (skip(in, '='))
        return read_conditional(in);
    const unsigned before = in->formula->inputs;
    in->formula->inputs = 0;
    const bool read =
        read_conditional(in) &&
        (!(in->formula->inputs & RFX_INPUTS_OF_MOMENT) ||
         fail_at(in, start, "a formula starts with =; and write a decimal point, not a comma"));
    in->formula->inputs |= before;
    return read;
}

rfx_formula *rfx_formula_parse_parts(const char *text, unsigned inputs, int most_parts,
                                     rfx_error *error)
{
    parser in = {.text = text, .at = text, .inputs = inputs, .error = error};
    in.formula =
        rfx_alloc(1, sizeof *in.formula + RFX_MAX_FORMULA_STEPS * sizeof(rfx_formula_step), error);
    bool read = in.formula && (inputs & RFX_INPUT_U ? read_conditional : read_part)(&in);
    while (read && in.values < most_parts && skip(&in, ','))
        read = read_part(&in);
    if (!read || !expect_end(&in)) {
        free(in.formula);
        return NULL;
    }
    in.formula->part_count = in.values;
    in.formula->hash = rfx_hash_text(0, text);
    return in.formula;
}

rfx_formula *rfx_formula_parse(const char *text, rfx_error *error)
{
    return rfx_formula_parse_parts(text, RFX_INPUTS_OF_PLACE, 1, error);
}
