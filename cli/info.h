/* rasterfx info FILE... */
#ifndef CLI_INFO_H
#define CLI_INFO_H

#include "arguments.h"

exit_status info_command(const arguments *given);

#endif
