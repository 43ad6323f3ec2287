/* rasterfx batch JOBS.yaml */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "arguments.h"

exit_status batch_command(const arguments *given);

#endif
