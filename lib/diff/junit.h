/* A verdict as one JUnit test case, for CI dashboards. */
#ifndef RFX_DIFF_JUNIT_H
#define RFX_DIFF_JUNIT_H

#include "output/formats.h"

/* Only so that its file is checked and committed like any output's. */
extern const rfx_format rfx_junit;

/* Reports `trouble` instead, unless it is NULL. Closes the file. */
bool rfx_write_junit(const rfx_verdict *verdict, const rfx_error *trouble, rfx_atomic_file *file,
                     rfx_error *error);

#endif
