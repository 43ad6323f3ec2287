/* The formula parser, which uses precedence climbing. */
#include "base/error.h"
#include "base/formula_steps.h"
#include "base/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST = 64, POWER_PRECEDENCE = 7, MOST_NAMES = 64 };

#define ASCII_ADVICE "write this sign in ASCII, such as -, * or pi"

typedef struct reader {
    const char *text, *at;
    rfx_formula *formula;
    bool has_u[RFX_MOST_FORMULA_STEPS]; /* for each value on the stack */
    int values, depth;
    rfx_error *error;
} reader;

static bool refuse(const reader *in, const char *where, const char *problem)
{
    int column = 1;
    for (const char *byte = in->text; byte < where; byte++)
        column += (*byte & 0xc0) != 0x80;
    return rfx_fail(in->error, "at column %d, %.1500s", column, problem);
}

static const char *next(reader *in)
{
    return in->at += strspn(in->at, " \t\r\n");
}

static bool skip(reader *in, char mark)
{
    const bool found = *next(in) == mark;
    in->at += found;
    return found;
}

static bool expect(reader *in, char mark)
{
    rfx_error problem;
    rfx_set_error(&problem, "a '%c' is missing", mark);
    if (*next(in) == ',' && isdigit((unsigned char)in->at[1]) && isdigit((unsigned char)in->at[-1]))
        rfx_extend_error(&problem, "; write a decimal point, not a comma");
    return skip(in, mark) || refuse(in, in->at, problem.message);
}

static const rfx_operation *named(const char *name, size_t length)
{
    for (const rfx_operation *operation = rfx_operations; operation->name; operation++)
        if (strlen(operation->name) == length && strncasecmp(operation->name, name, length) == 0)
            return operation;
    return NULL;
}

static bool stays_straight(const rfx_operation *operation, const bool *has_u)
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

static bool add_step(reader *in, const char *where, rfx_formula_step step)
{
    const rfx_operation *operation = step.operation;
    if (in->formula->count == RFX_MOST_FORMULA_STEPS)
        return refuse(in, where, "it grows too long");
    bool has_u = operation == named("u", 1);
    in->values -= operation ? operation->operands : 0;
    for (int i = 0; operation && i < operation->operands; i++)
        has_u |= in->has_u[in->values + i];
    if (operation && !stays_straight(operation, &in->has_u[in->values]))
        return refuse(in, where,
                      "it stops being a straight line along the row: u may only be added to, "
                      "or multiplied or divided by what has no u in it");
    in->has_u[in->values++] = has_u;
    in->formula->steps[in->formula->count++] = step;
    return true;
}

static bool read_number(reader *in)
{
    const char *start = in->at;
    rfx_rational value;
    return (rfx_scan_decimal(&in->at, &value) ||
            refuse(in, start, "a number or a name is missing")) &&
           add_step(in, start, (rfx_formula_step){.number = rfx_to_double(value)});
}

static bool refuse_name(const reader *in, const char *start)
{
    const char *names[MOST_NAMES + 1] = {NULL};
    size_t count = 0;
    for (const rfx_operation *operation = rfx_operations; operation->name; operation++)
        if (!operation->precedence)
            names[count++] = operation->name;
    rfx_error typed, problem;
    rfx_set_error(&typed, "%.*s", (int)(in->at - start), start);
    rfx_set_error(&problem, "'%.100s' is not known", typed.message);
    rfx_offer_names(&problem, typed.message, names);
    return refuse(in, start, problem.message);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST
static bool read_choice(reader *in);
static bool read_operators(reader *in, int weakest);

static bool read_name(reader *in)
{
    const char *start = in->at;
    while (isalnum((unsigned char)*in->at) || *in->at == '_')
        in->at++;
    const rfx_operation *operation = named(start, (size_t)(in->at - start));
    if (!operation)
        return refuse_name(in, start);
    bool going = true;
    for (int i = 0; going && i < operation->operands; i++)
        going = expect(in, i ? ',' : '(') && read_choice(in);
    return going && (!operation->operands || expect(in, ')')) &&
           add_step(in, start, (rfx_formula_step){.operation = operation});
}

/* -a^b is -(a^b). */
static bool read_operand(reader *in)
{
    const char *start = next(in);
    if (skip(in, '+'))
        return read_operators(in, POWER_PRECEDENCE);
    if (skip(in, '-'))
        return read_operators(in, POWER_PRECEDENCE) &&
               add_step(in, start, (rfx_formula_step){.operation = named("neg", 3)});
    if (skip(in, '('))
        return read_choice(in) && expect(in, ')');
    if (*start & 0x80)
        return refuse(in, start, ASCII_ADVICE);
    return isalpha((unsigned char)*start) ? read_name(in) : read_number(in);
}

static const rfx_operation *next_operator(reader *in)
{
    const rfx_operation *operation = rfx_operations;
    while (operation->precedence &&
           strncmp(next(in), operation->name, strlen(operation->name)) != 0)
        operation++;
    return operation->precedence ? operation : NULL;
}

static bool read_operators(reader *in, int weakest)
{
    bool going =
        (++in->depth <= DEEPEST || refuse(in, in->at, "it is nested too deep")) && read_operand(in);
    for (const rfx_operation *operation;
         going && (operation = next_operator(in)) && operation->precedence >= weakest;) {
        const char *where = in->at;
        in->at += strlen(operation->name);
        going = read_operators(in, operation->precedence +
                                       (operation->precedence != POWER_PRECEDENCE)) &&
                add_step(in, where, (rfx_formula_step){.operation = operation});
    }
    in->depth--;
    return going;
}

static bool read_choice(reader *in)
{
    if (!read_operators(in, 1))
        return false;
    const char *where = next(in);
    in->depth++;
    const bool read =
        !skip(in, '?') || (read_choice(in) && expect(in, ':') && read_choice(in) &&
                           add_step(in, where, (rfx_formula_step){.operation = named("if", 2)}));
    in->depth--;
    return read;
}
// NOLINTEND(misc-no-recursion)

static bool expect_end(reader *in)
{
    const char mark = *next(in);
    return !mark ||
           refuse(in, in->at,
                  mark == ')'   ? "this ')' has no '('"
                  : mark == ',' ? "a comma is out of place; write a decimal point, not a comma"
                  : mark == '=' ? "write == to compare"
                  : mark & 0x80 ? ASCII_ADVICE
                                : "an operator is missing, such as *");
}

rfx_formula *rfx_read_formula(const char *text, rfx_error *error)
{
    reader in = {.text = text,
                 .at = text,
                 .formula = rfx_alloc(1, sizeof *in.formula, error),
                 .error = error};
    if (in.formula && read_choice(&in) && expect_end(&in))
        return in.formula;
    free(in.formula);
    return NULL;
}
