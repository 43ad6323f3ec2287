/* rasterfx batch JOBS.yaml, and --each. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "arguments.h"

exit_status batch_command(const arguments *given);

/* Runs it, reports each job, and destroys it. If it is NULL, this prints the error. */
exit_status run_batch(rfx_batch *batch, const arguments *given, rfx_error *error);

#endif
