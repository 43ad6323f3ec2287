/* A compiled formula: instructions for a stack machine. */
#ifndef RFX_PARAM_FORMULA_STEPS_H
#define RFX_PARAM_FORMULA_STEPS_H

#include "param/formula.h"

enum { RFX_MAX_FORMULA_STEPS = 512 };

/* Which operands may depend on u, if the result is to stay linear in u. */
typedef enum rfx_linearity {
    RFX_IN_NONE,
    RFX_IN_ALL,
    RFX_IN_EITHER,
    RFX_IN_FIRST,
    RFX_IN_LAST_TWO
} rfx_linearity;

/* A variable, a constant, an operator or a function. */
typedef struct rfx_formula_op {
    const char *name;
    int operands;
    rfx_linearity linearity;
    int precedence; /* for an operator between two operands; else 0 */
    rfx_formula_line (*apply)(const rfx_formula_line *operands, const rfx_formula_vars *variables);
    rfx_formula_input input; /* or 0 */
} rfx_formula_op;

/* Ends with a NULL name. An operator comes before its prefixes, as "<=" before "<". */
extern const rfx_formula_op rfx_formula_ops[];

/* Likewise. Each follows a number, which is its operand. */
extern const rfx_formula_op rfx_formula_units[];

typedef struct rfx_formula_step {
    const rfx_formula_op *operation; /* or NULL, to push the number */
    double number;
} rfx_formula_step;

struct rfx_formula {
    uint64_t hash;   /* of its text */
    unsigned inputs; /* those that it uses */
    int part_count;  /* the values that it leaves on the stack */
    int count;
    rfx_formula_step steps[];
};

#endif
