/* A user's formula: `custom`'s, of a place in a picture, or a value's, of the time. Its functions
 * give the same bits on every machine. */
#ifndef RFX_PARAM_FORMULA_H
#define RFX_PARAM_FORMULA_H

#include "param/number.h"
#include "param/sound_levels.h"
#include "rasterfx.h"

typedef struct rfx_formula rfx_formula;

/* Bits, for what a formula may use or does. */
typedef enum rfx_formula_input {
    RFX_INPUT_U = 1 << 0,
    RFX_INPUT_ROW = 1 << 1, /* v, rows and columns */
    RFX_INPUT_LAP = 1 << 2,
    RFX_INPUT_TIME = 1 << 3,
    RFX_INPUT_BEAT = 1 << 4,
    RFX_INPUT_PROGRESS = 1 << 5,
    RFX_INPUT_SOUND = 1 << 6,
    RFX_INPUT_SECONDS = 1 << 7, /* times such as 2s and 30f */
    RFX_INPUT_BEATS = 1 << 8,   /* times such as 4b */
    RFX_INPUT_PERCENT = 1 << 9,
    RFX_INPUT_PIXEL_SPEED = 1 << 10,

    RFX_INPUTS_OF_PLACE = RFX_INPUT_U | RFX_INPUT_ROW | RFX_INPUT_LAP,
    RFX_INPUTS_OF_MOMENT = RFX_INPUT_TIME | RFX_INPUT_BEAT | RFX_INPUT_PROGRESS | RFX_INPUT_SOUND,
    /* A formula must be linear in these, which make its slope. */
    RFX_INPUTS_OF_SLOPE = RFX_INPUT_U | RFX_INPUT_PERCENT | RFX_INPUT_PIXEL_SPEED,
} rfx_formula_input;

/* A pulse that starts after `latest` and before `limit` sets `latest` to its start. */
typedef struct rfx_pulse_search {
    double latest, limit;
} rfx_pulse_search;

typedef struct rfx_formula_vars {
    double v, t, rows, columns;
    double time, beat, progress, levels[RFX_BAND_COUNT];
    const rfx_time_base *time_base; /* with both its parts, if the formula has times */
    rfx_pulse_search *pulse_search; /* or NULL */
} rfx_formula_vars;

/* Its value is start + slope * u, so one evaluation serves a whole row. In a value, the slope is
 * the part that is a share of a length, or in px/s. */
typedef struct rfx_formula_line {
    double start, slope;
} rfx_formula_line;

enum { RFX_MAX_FORMULA_PARTS = 3 };

/* Each gives one block of memory, which the caller frees. An error gives the column. The second
 * reads a value's parts, such as "= 2 * time, 20%", of which each is a formula or a number. */
rfx_formula *rfx_formula_parse(const char *text, rfx_error *error);
rfx_formula *rfx_formula_parse_parts(const char *text, unsigned inputs, int most_parts,
                                     rfx_error *error);

size_t rfx_formula_size(const rfx_formula *formula);
int rfx_formula_part_count(const rfx_formula *formula);
uint64_t rfx_formula_hash(const rfx_formula *formula);

/* Whether it uses any of these inputs. */
bool rfx_formula_uses(const rfx_formula *formula, unsigned inputs);

/* Fills in a line for each part. */
void rfx_formula_evaluate_parts(const rfx_formula *formula, const rfx_formula_vars *variables,
                                rfx_formula_line *parts);

static inline rfx_formula_line rfx_formula_evaluate(const rfx_formula *formula,
                                                    const rfx_formula_vars *variables)
{
    rfx_formula_line parts[RFX_MAX_FORMULA_PARTS];
    rfx_formula_evaluate_parts(formula, variables, parts);
    return parts[0];
}

#endif
