/* rasterfx EFFECT INPUT -o OUTPUT */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "arguments.h"

/* Says what is wrong if it returns false. */
bool render_command(const arguments *given);

#endif
