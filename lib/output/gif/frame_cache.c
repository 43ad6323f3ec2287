#include "output/gif/frame_cache.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MAX_BYTES ((int64_t)2 << 30)

/* A frame is slow if drawing takes longer than this: about twice the cost of caching it. */
enum { SLOW_NS_PER_PIXEL = 4, SLOW_NS_PER_ROW = 4000 };

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static size_t row_size(const rfx_clip *clip)
{
    return (size_t)clip->width * sizeof(rfx_pixel);
}

void rfx_frame_cache_init(rfx_frame_cache *cache, const rfx_clip *clip)
{
    *cache = (rfx_frame_cache){.file = rfx_tmpfile(), .is_slow = true};
    const size_t room = cache->file ? (size_t)rfx_tmpfile_room(cache->file, MAX_BYTES) : 0;
    const int64_t capacity =
        RFX_MIN((int64_t)(room / (row_size(clip) * (size_t)clip->height)), clip->period);
    if (capacity > 0 && (cache->kept = calloc((size_t)capacity, sizeof *cache->kept)))
        cache->capacity = capacity;
}

void rfx_frame_cache_free(rfx_frame_cache *cache)
{
    if (cache->file)
        fclose(cache->file);
    free(cache->kept);
}

bool rfx_frame_reader_init(rfx_frame_reader *reader, rfx_frame_cache *cache, rfx_worker *worker,
                           int64_t frame, bool read_again, rfx_error *error)
{
    const bool fits = frame < cache->capacity;
    *reader = (rfx_frame_reader){
        .cache = cache,
        .worker = worker,
        .frame = frame,
        .loads = fits && cache->kept[frame],
        .stores = fits && read_again && cache->is_slow,
    };
    const int64_t start = now_ns();
    const bool sought = reader->loads || rfx_worker_seek(worker, frame, error);
    reader->drawing_ns = now_ns() - start;
    return sought;
}

const rfx_pixel *rfx_frame_reader_read_row(rfx_frame_reader *reader, int y, rfx_error *error)
{
    rfx_frame_cache *cache = reader->cache;
    const rfx_clip *clip = reader->worker->clip;
    if (reader->frame >= cache->capacity)
        return rfx_worker_scratch_row(reader->worker, y);

    const ssize_t size = (ssize_t)row_size(clip);
    const off_t position = (reader->frame * clip->height + y) * size;
    if (reader->loads) {
        rfx_pixel *row = reader->worker->rows[y % 2];
        if (pread(fileno(cache->file), row, (size_t)size, position) == size)
            return row;
        rfx_error_set(error, "cannot read a frame back from a temporary file");
        return NULL;
    }
    const int64_t start = now_ns();
    const rfx_pixel *row = rfx_worker_scratch_row(reader->worker, y);
    reader->drawing_ns += now_ns() - start;
    reader->stores =
        reader->stores && pwrite(fileno(cache->file), row, (size_t)size, position) == size;
    if (y + 1 == clip->height) {
        cache->kept[reader->frame] = reader->stores;
        cache->is_slow = reader->drawing_ns / clip->height >
                         SLOW_NS_PER_ROW + SLOW_NS_PER_PIXEL * (int64_t)clip->width;
    }
    return row;
}
