/* rasterfx list [--json] */
#ifndef CLI_LIST_H
#define CLI_LIST_H

#include "arguments.h"

exit_status list_command(const arguments *given);
void print_effects(int indent);

#endif
