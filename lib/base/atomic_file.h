/* An output file that appears whole or not at all.
 *
 * Bytes go to a hidden temporary file beside it, which is renamed on commit. Standard output, pipes
 * and devices cannot be replaced, so they are written directly.
 */
#ifndef RFX_BASE_ATOMIC_FILE_H
#define RFX_BASE_ATOMIC_FILE_H

#include "base/monitor.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

typedef struct rfx_atomic_file {
    const char *name; /* as the user gave it */
    const rfx_monitor *monitor;
    int descriptor; /* where writes go */
    bool open;
    char *path, *temp_path; /* NULL if it is written directly */
    FILE *spool;            /* takes the writes to a stream, if the writer needs to seek */
    int stream;             /* the descriptor that the spool is copied to on close */
    int64_t position, size;
} rfx_atomic_file;

/* Returns a closed file, which is safe to discard. */
rfx_atomic_file rfx_atomic_file_init(const char *name, const rfx_monitor *monitor);

/* Checks that `name` could be written, without creating it. */
bool rfx_atomic_file_check(const char *name, rfx_error *error);

/* "-" is standard output. After a failure too, call rfx_atomic_file_discard. */
bool rfx_atomic_file_open(rfx_atomic_file *file, const char *name, const rfx_monitor *monitor,
                          rfx_error *error);

/* Opens a file that has no name, and that only rfx_atomic_file_copy can give to an output. `name`
 * is for errors. Discard it, and do not close it. */
bool rfx_atomic_file_open_scratch(rfx_atomic_file *file, const char *name,
                                  const rfx_monitor *monitor, rfx_error *error);
bool rfx_atomic_file_copy(rfx_atomic_file *file, const rfx_atomic_file *scratch, rfx_error *error);

/* Call before the first write. A pipe's bytes then go through a temporary file, so the
 * descriptor can always be read back. */
bool rfx_atomic_file_allow_seeking(rfx_atomic_file *file, rfx_error *error);
bool rfx_atomic_file_seek(rfx_atomic_file *file, int64_t position, rfx_error *error);

bool rfx_atomic_file_write(rfx_atomic_file *file, const void *bytes, size_t size, rfx_error *error);
bool rfx_atomic_file_write_text(rfx_atomic_file *file, const rfx_text *text, rfx_error *error);

/* Close syncs to the disk, and is the last step that can lose data. Commit renames. */
bool rfx_atomic_file_close(rfx_atomic_file *file, rfx_error *error);
bool rfx_atomic_file_commit(rfx_atomic_file *file, rfx_error *error);

/* Frees it, and removes the temporary file unless it was committed. */
void rfx_atomic_file_discard(rfx_atomic_file *file);

/* For many files that are committed together. The first writes `path` and starts its sync; the
 * second waits for the sync. `name` is for errors. */
bool rfx_file_write_new(const char *path, const char *name, const void *bytes, size_t size,
                        const rfx_monitor *monitor, rfx_error *error);
bool rfx_file_sync(const char *path, const char *name, rfx_error *error);

/* Sets the error from errno, and returns false. */
bool rfx_fail_write(const char *name, rfx_error *error);

#endif
