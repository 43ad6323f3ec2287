/* An error, and the line of the file that it points to. */
#ifndef PREVIEW_PROBLEM_H
#define PREVIEW_PROBLEM_H

#include "rasterfx.h"

/* All zero is none. */
typedef struct problem {
    rfx_error error;
    long line; /* from 1; or 0 if the error names none */
    char source[240];
} problem;

/* The message names its place as FILE:LINE, where FILE is one of those. */
problem problem_of(const char *message, rfx_names files);

#endif
