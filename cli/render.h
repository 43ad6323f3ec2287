/* rasterfx EFFECT INPUT -o OUTPUT */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "arguments.h"

/* Says what is wrong, if anything is. */
exit_status render_command(const arguments *given);

#endif
