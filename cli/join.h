/* rasterfx join PART... -o OUTPUT */
#ifndef CLI_JOIN_H
#define CLI_JOIN_H

#include "arguments.h"

exit_status join_command(const arguments *given);

#endif
