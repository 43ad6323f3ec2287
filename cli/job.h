/* The job that an effect's or a film's command line describes. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "arguments.h"

/* With --each, this option is the batch's, and not the job's. */
#define SKIP_EXISTING "skip-existing"

/* Prints an error if it names no input. */
bool check_inputs(const arguments *given);

rfx_job *create_job(const arguments *given, rfx_error *error);

#endif
