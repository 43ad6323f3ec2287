/* Exact, locale-independent number parsers. Each must match all of `text`, or returns false. */
#ifndef RFX_PARAM_NUMBER_H
#define RFX_PARAM_NUMBER_H

#include "base/rational.h"

enum { RFX_USUAL_RATE = 60 };

/* What times in frames and in beats count in. Either may be absent; the rate is then 60. */
typedef struct rfx_time_base {
    rfx_rational fps, bpm;
} rfx_time_base;

/* Parses only the decimal at the cursor, and advances the cursor. */
bool rfx_scan_decimal(const char **cursor, rfx_rational *value);

/* A decimal with an optional exponent, or two with a slash between them. */
bool rfx_parse_number(const char *text, rfx_rational *value);

/* A number, and then `unit` in any letter case. */
bool rfx_parse_with_unit(const char *text, const char *unit, rfx_rational *value);

/* "2/8" as 2 and 8, not reduced. */
bool rfx_parse_ratio(const char *text, rfx_rational *part, rfx_rational *whole);

/* Ends the error for a time in beats. */
#define RFX_TEMPO_ADVICE "counts beats, but there is no tempo; give a bpm, such as --bpm 120"

/* Seconds, from 2.5, 2.5s, 250ms, 1:30, 1:00:30, 30f or 8b. Absent for beats with no tempo. */
bool rfx_parse_time(const char *text, rfx_time_base base, rfx_rational *seconds);

/* Whether it is in frames or in beats. */
bool rfx_time_needs_base(const char *text);

/* A number. NTSC rates are made exact: 29.97 becomes 30000/1001. */
bool rfx_parse_rate(const char *text, rfx_rational *rate);

/* Exactly `count` numbers with commas between them. */
bool rfx_parse_numbers(const char *text, double *numbers, int count);

/* The same, but each may end in %. */
bool rfx_parse_percentages(const char *text, double *numbers, bool *are_percentages, int count);

/* Two numbers with an x between them. */
bool rfx_parse_size(const char *text, rfx_rational *width, rfx_rational *height);

#endif
