/* What a render will do, and what it did. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "rasterfx.h"

static inline double value_of(rfx_fraction fraction)
{
    return (double)fraction.num / (double)fraction.den;
}

/* On standard output. */
void report_plan(const rfx_plan *plan);
void report_shots(const rfx_render *render, const char *indent);

/* On standard error. The time follows `lead`, or is left out if that is NULL. */
void report_done(const rfx_plan *plan, double seconds, const char *lead);

void put_plan_as_json(const rfx_plan *plan);
/* Adds the member "shots" to an object, if the render has any. */
void put_shots_as_json(const rfx_render *render);
void report_as_json(const rfx_render *render, bool dry_run, double seconds);

#endif
