/* Path utilities. */
#ifndef RFX_BASE_PATH_H
#define RFX_BASE_PATH_H

#include "rasterfx.h"

#include <limits.h>
#include <stdio.h>

/* Longer than PATH_MAX, so that the system refuses an overlong path before we truncate it. */
typedef struct rfx_path {
    char text[PATH_MAX + 3 * NAME_MAX];
} rfx_path;

/* The length of the folder part of a path, with its last slash. */
int rfx_path_folder_length(const char *path);

/* What follows the last dot of the file's own name; or "". */
const char *rfx_path_extension(const char *path);

/* Resolves `path` against the folder of the file `owner`. "-" becomes a file name. */
rfx_path rfx_path_resolve(const char *owner, const char *path);

/* Sets the error from errno, and suggests a name if the file is missing. Returns false. */
bool rfx_fail_open(const char *path, rfx_error *error);

/* Follows symbolic links, even dangling ones. The caller frees the result. */
char *rfx_path_follow_links(const char *path, rfx_error *error);

/* Like tmpfile, but in $TMPDIR if that is set: these can be large. */
FILE *rfx_tmpfile(void);

/* The bytes that such a file may take, up to `most`. It leaves room for outputs on the same disk.
 */
int64_t rfx_tmpfile_room(FILE *file, int64_t most);

#endif
