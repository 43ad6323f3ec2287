/* rasterfx EFFECT INPUT -o OUTPUT */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "arguments.h"

/* Prints its own errors. */
exit_status render_command(const arguments *given);

#endif
