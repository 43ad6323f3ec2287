/* An output file that appears whole or not at all.
 *
 * Bytes go to a hidden draft beside the file, which takes the file's name on commit. Standard
 * output, pipes and devices cannot be replaced, so they are written straight through.
 */
#ifndef RFX_BASE_ATOMIC_FILE_H
#define RFX_BASE_ATOMIC_FILE_H

#include "base/path.h"
#include "base/watch.h"

#include <stdio.h>

/* All zero is a file that is not open. */
typedef struct rfx_atomic_file {
    const char *name; /* as the user gave it */
    const rfx_watch *watch;
    int descriptor; /* where writes go */
    bool open;
    char *path, *draft; /* NULL when written through */
    FILE *spool;        /* stands in for a stream while a writer needs to seek */
    int stream;         /* where the spool is bound for */
    int64_t position, size;
} rfx_atomic_file;

/* Says whether `name` could be written, without touching it. */
bool rfx_atomic_file_check(const char *name, rfx_error *error);

/* "-" is standard output. After a failure too, call rfx_atomic_file_discard. */
bool rfx_atomic_file_open(rfx_atomic_file *file, const char *name, const rfx_watch *watch,
                          rfx_error *error);

/* Call before the first write. */
bool rfx_atomic_file_allow_seeking(rfx_atomic_file *file, rfx_error *error);
bool rfx_atomic_file_seek(rfx_atomic_file *file, int64_t position, rfx_error *error);

bool rfx_atomic_file_write(rfx_atomic_file *file, const void *bytes, size_t size, rfx_error *error);
bool rfx_atomic_file_print(rfx_atomic_file *file, rfx_error *error, const char *format, ...)
    RFX_PRINTF(3, 4);

/* Closing ends the writing and syncs a draft. It is the last step that can lose data. */
bool rfx_atomic_file_close(rfx_atomic_file *file, rfx_error *error);
bool rfx_atomic_file_commit(rfx_atomic_file *file, rfx_error *error);

/* Frees it, and removes a draft that was not committed. */
void rfx_atomic_file_discard(rfx_atomic_file *file);

/* Starts writing the file to the disk, so that a later sync has less to wait for. */
void rfx_start_sync(int descriptor);

/* Waits until the file is on the disk. False sets errno. */
bool rfx_sync(int descriptor);

/* Sets the error from errno, and returns false. */
bool rfx_cannot_write(const char *name, rfx_error *error);

#endif
