/* What a render will write, or wrote. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "rasterfx.h"

/* For --dry-run: a line per output on standard output. */
void report_plan(const rfx_render *render);

/* A closing line per output on standard error. */
void report_done(const rfx_render *render, double seconds);

void report_as_json(const rfx_render *render, bool dry_run, double seconds);

#endif
