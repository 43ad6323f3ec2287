/* A user's formula of u, v and t. The parser checks that it is linear in u, so one evaluation
 * serves a whole row. Its functions give the same bits on every machine. */
#ifndef RFX_PARAM_FORMULA_H
#define RFX_PARAM_FORMULA_H

#include "rasterfx.h"

typedef struct rfx_formula rfx_formula;

typedef struct rfx_formula_vars {
    double v, t, rows, columns;
} rfx_formula_vars;

/* Its value is start + slope * u. */
typedef struct rfx_formula_line {
    double start, slope;
} rfx_formula_line;

/* The caller frees the result. An error gives the column. */
rfx_formula *rfx_formula_parse(const char *text, rfx_error *error);

bool rfx_formula_uses_time(const rfx_formula *formula);
rfx_formula_line rfx_formula_evaluate(const rfx_formula *formula,
                                      const rfx_formula_vars *variables);

#endif
