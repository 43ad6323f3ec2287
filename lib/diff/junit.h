/* A verdict as one JUnit test case, for CI dashboards. */
#ifndef RFX_DIFF_JUNIT_H
#define RFX_DIFF_JUNIT_H

#include "output/formats.h"

/* A format with no writer, so that the report is checked and committed like any other output. */
extern const rfx_format rfx_junit_format;

/* Writes `failure` in place of the verdict, unless it is NULL. Closes the file. */
bool rfx_junit_write(const rfx_verdict *verdict, const rfx_error *failure, rfx_atomic_file *file,
                     rfx_error *error);

#endif
