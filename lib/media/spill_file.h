/* A temporary file for frames that could be made again. It leaves room on the disk for outputs, so
 * a frame may find no room, and is then not kept. Any thread may use it. */
#ifndef RFX_MEDIA_SPILL_FILE_H
#define RFX_MEDIA_SPILL_FILE_H

#include "base/map.h"

#include <pthread.h>
#include <stdio.h>

typedef struct rfx_spill_file {
    pthread_mutex_t lock;
    FILE *stream; /* made by the first reservation */
    int64_t size, capacity;
    rfx_map offsets; /* by key; each is an int64_t of its own */
} rfx_spill_file;

rfx_spill_file rfx_spill_file_init(int64_t most_bytes);
void rfx_spill_file_free(rfx_spill_file *file);

/* Gives the offset of `size` unused bytes, or -1 if there is no room. */
int64_t rfx_spill_file_reserve(rfx_spill_file *file, int64_t size);
/* These two stay within what was reserved. */
bool rfx_spill_file_write(const rfx_spill_file *file, int64_t offset, const void *bytes,
                          size_t size);
bool rfx_spill_file_read(const rfx_spill_file *file, int64_t offset, void *bytes, size_t size);

/* Records where a frame lies, once it is all written. A key that is known keeps its offset. */
void rfx_spill_file_add_key(rfx_spill_file *file, uint64_t key, int64_t offset);
/* The key's offset, or -1. */
int64_t rfx_spill_file_find(rfx_spill_file *file, uint64_t key);

#endif
