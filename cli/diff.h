/* rasterfx diff A B, and a verdict's report. */
#ifndef CLI_DIFF_H
#define CLI_DIFF_H

#include "arguments.h"

exit_status diff_command(const arguments *given);

/* Prints to standard output. With `quiet`, only if the clips differ. */
void report_verdict(const rfx_verdict *verdict, bool quiet);

/* The members of an object, without its braces. */
void put_verdict_as_json(const rfx_verdict *verdict);

#endif
