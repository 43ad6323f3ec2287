/* rasterfx help [NAME], and --help. Options are printed from the parameter tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments.h"

/* `name` is an effect, a command, a topic, an option or `all`; or NULL for the first screen. */
exit_status print_help(const char *name);

exit_status help_command(const arguments *given);

#endif
