/* A value that is a formula. It stays text until its clock is known, and is then compiled. */
#ifndef RFX_PARAM_VALUE_FORMULA_H
#define RFX_PARAM_VALUE_FORMULA_H

#include "param/value.h"

/* Whether the text is a formula, or a list with one in it, and the parameter could take that. */
bool rfx_text_is_formula(const rfx_param *param, const char *text);

/* Checks all that does not depend on a clock. */
bool rfx_formula_text_check(const rfx_param *param, const char *text, rfx_error *error);

/* `shown` is when the value is in use. The clock is borrowed. */
bool rfx_value_init_formula(rfx_value *value, const rfx_param *param, const char *text,
                            const rfx_clock *clock, rfx_time_range shown, rfx_arena *arena,
                            rfx_error *error);

/* Puts a formula on another clock. It leaves other values as they are. */
bool rfx_value_set_clock(rfx_value *value, const rfx_clock *clock, rfx_arena *arena,
                         rfx_error *error);

/* A clock that is in no film: for a formula in an asset, which outlasts the films that use it. */
extern const rfx_clock rfx_unplaced_clock;

/* What a formula sees when the clock reads that. */
rfx_formula_vars rfx_clock_vars(const rfx_clock *clock, double seconds);

/* A formula's value for these variables, in place of its own clock's. */
rfx_keyframe rfx_value_for_vars(const rfx_value *value, const rfx_formula_vars *variables);

/* Fails if the formula needs what its clock lacks: a tempo, a duration or sound. */
bool rfx_value_check_clock(const rfx_value *value, rfx_error *error);

/* Fails if the formula is not finite or not in range when its clock reads that. */
bool rfx_value_check_at(const rfx_value *value, double seconds, rfx_error *error);

/* For value.c. An integral ends after 0. */
rfx_keyframe rfx_value_formula_at(const rfx_value *value, double seconds);
rfx_keyframe rfx_value_formula_integral(const rfx_value *value, double seconds);

/* Two-point Gauss quadrature, which is exact for a cubic. */
void rfx_value_add_integral(const rfx_value *value, double from, double to, rfx_keyframe *sum);

/* The start of the last pulse after `seconds` and before `limit`; or else `seconds`. */
double rfx_value_last_pulse(const rfx_value *value, double seconds, double limit);

#endif
