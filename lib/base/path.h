/* Questions about file names. */
#ifndef RFX_BASE_PATH_H
#define RFX_BASE_PATH_H

#include "rasterfx.h"

#include <limits.h>
#include <stdio.h>

/* Room for any path that the system takes, and more: one that is too long is refused, not cut. */
typedef struct rfx_path {
    char text[PATH_MAX + 3 * NAME_MAX];
} rfx_path;

/* The length of the folder part of a path, with its last slash. */
int rfx_folder_length(const char *path);

/* What follows the last dot of the file's own name; or "". */
const char *rfx_extension_of(const char *path);

/* `path`, as the file `owner` means it: from that file's folder, unless absolute. It never
 * means standard input. */
rfx_path rfx_path_beside(const char *owner, const char *path);

/* Sets the error from errno, with a guess at what a missing file's name should be. Returns false.
 */
bool rfx_cannot_open(const char *path, rfx_error *error);

/* What a symbolic link leads to, whether or not that exists; else a copy. For free(). */
char *rfx_follow_links(const char *path, rfx_error *error);

/* Like tmpfile, but in $TMPDIR if that is set: these can be large. */
FILE *rfx_temporary_file(void);

#endif
