/* --preview is a program of its own, so that this one needs no SDL. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "arguments.h"

/* Ends each error that says why there is no window. */
#define SHEET_ADVICE "--sheet -o sheet.png shows its frames in one picture"

/* Returns only on failure, and prints its own errors. */
exit_status launch_preview(const arguments *given);

#endif
