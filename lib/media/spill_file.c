#include "media/spill_file.h"

#include "base/common.h"
#include "base/path.h"

#include <stdlib.h>
#include <unistd.h>

rfx_spill_file rfx_spill_file_init(int64_t most_bytes)
{
    return (rfx_spill_file){.lock = PTHREAD_MUTEX_INITIALIZER, .capacity = most_bytes};
}

void rfx_spill_file_free(rfx_spill_file *file)
{
    RFX_EACH (slot, file->offsets.slots, file->offsets.capacity)
        free(slot->value);
    free(file->offsets.slots);
    if (file->stream)
        fclose(file->stream);
}

int64_t rfx_spill_file_reserve(rfx_spill_file *file, int64_t size)
{
    pthread_mutex_lock(&file->lock);
    if (!file->stream && file->capacity > 0)
        file->capacity =
            (file->stream = rfx_tmpfile()) ? rfx_tmpfile_room(file->stream, file->capacity) : 0;
    const int64_t offset = size <= file->capacity - file->size ? file->size : -1;
    if (offset >= 0)
        file->size += size;
    pthread_mutex_unlock(&file->lock);
    return offset;
}

bool rfx_spill_file_write(const rfx_spill_file *file, int64_t offset, const void *bytes,
                          size_t size)
{
    return pwrite(fileno(file->stream), bytes, size, offset) == (ssize_t)size;
}

bool rfx_spill_file_read(const rfx_spill_file *file, int64_t offset, void *bytes, size_t size)
{
    return pread(fileno(file->stream), bytes, size, offset) == (ssize_t)size;
}

void rfx_spill_file_add_key(rfx_spill_file *file, uint64_t key, int64_t offset)
{
    int64_t *kept = malloc(sizeof *kept);
    if (!kept)
        return;
    *kept = offset;
    pthread_mutex_lock(&file->lock);
    if (rfx_map_get(&file->offsets, key) ||
        !rfx_map_put(&file->offsets, key, kept, &(rfx_error){0}))
        free(kept);
    pthread_mutex_unlock(&file->lock);
}

int64_t rfx_spill_file_find(rfx_spill_file *file, uint64_t key)
{
    pthread_mutex_lock(&file->lock);
    const int64_t *offset = rfx_map_get(&file->offsets, key);
    pthread_mutex_unlock(&file->lock);
    return offset ? *offset : -1;
}
