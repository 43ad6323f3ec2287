#include "render/budget/frame_file.h"

#include "base/common.h"
#include "base/path.h"

#include <stdlib.h>
#include <unistd.h>

#define MOST_BYTES ((int64_t)4 << 30)

rfx_frame_file rfx_frame_file_init(void)
{
    return (rfx_frame_file){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void rfx_frame_file_free(rfx_frame_file *file)
{
    RFX_EACH (slot, file->offsets.slots, file->offsets.capacity)
        free(slot->value);
    free(file->offsets.slots);
    if (file->stream)
        fclose(file->stream);
}

static ssize_t size_of(const rfx_picture *frame)
{
    return (ssize_t)(rfx_picture_area(frame) * sizeof *frame->pixels);
}

bool rfx_frame_file_read(rfx_frame_file *file, uint64_t key, const rfx_picture *frame)
{
    pthread_mutex_lock(&file->lock);
    const int64_t *offset = rfx_map_get(&file->offsets, key);
    pthread_mutex_unlock(&file->lock);
    return offset && pread(fileno(file->stream), frame->pixels, (size_t)size_of(frame), *offset) ==
                         size_of(frame);
}

static bool reserve(rfx_frame_file *file, int64_t size, int64_t *offset)
{
    pthread_mutex_lock(&file->lock);
    if (!file->stream && (file->stream = rfx_tmpfile()))
        file->room = rfx_tmpfile_room(file->stream, MOST_BYTES);
    *offset = file->size;
    const bool fits = file->size + size <= file->room;
    file->size += fits ? size : 0;
    pthread_mutex_unlock(&file->lock);
    return fits;
}

void rfx_frame_file_add(rfx_frame_file *file, uint64_t key, const rfx_picture *frame)
{
    const ssize_t size = size_of(frame);
    int64_t *offset = malloc(sizeof *offset);
    bool is_kept = offset && reserve(file, size, offset) &&
                   pwrite(fileno(file->stream), frame->pixels, (size_t)size, *offset) == size;
    pthread_mutex_lock(&file->lock);
    is_kept = is_kept && !rfx_map_get(&file->offsets, key) &&
              rfx_map_put(&file->offsets, key, offset, &(rfx_error){0});
    pthread_mutex_unlock(&file->lock);
    if (!is_kept)
        free(offset);
}
