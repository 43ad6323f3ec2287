#include "output/gif/frame_cache.h"

#include "base/hash.h"

#include <time.h>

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

static uint64_t key_of(int64_t frame)
{
    return rfx_hash_number(0, (uint64_t)frame);
}

void rfx_frame_cache_init(rfx_frame_cache *cache)
{
    *cache = (rfx_frame_cache){rfx_spill_file_init(MAX_BYTES), .is_slow = true};
}

void rfx_frame_cache_free(rfx_frame_cache *cache)
{
    rfx_spill_file_free(&cache->file);
}

bool rfx_frame_reader_init(rfx_frame_reader *reader, rfx_frame_cache *cache, rfx_worker *worker,
                           int64_t frame, bool read_again, rfx_error *error)
{
    const int64_t offset = rfx_spill_file_find(&cache->file, key_of(frame));
    *reader = (rfx_frame_reader){
        cache, worker, frame, offset, .loads = offset >= 0, .is_timed = read_again};
    if (reader->loads)
        return true;
    if (read_again && cache->is_slow)
        reader->offset = rfx_spill_file_reserve(&cache->file, (int64_t)row_size(worker->clip) *
                                                                  worker->clip->height);
    const int64_t start = now_ns();
    const bool sought = rfx_worker_seek(worker, frame, error);
    reader->drawing_ns = now_ns() - start;
    return sought;
}

const rfx_pixel *rfx_frame_reader_read_row(rfx_frame_reader *reader, int y, rfx_error *error)
{
    rfx_frame_cache *cache = reader->cache;
    const rfx_clip *clip = reader->worker->clip;
    const size_t size = row_size(clip);
    const int64_t position = reader->offset + y * (int64_t)size;
    if (reader->loads) {
        rfx_pixel *row = reader->worker->rows[y % 2];
        if (rfx_spill_file_read(&cache->file, position, row, size))
            return row;
        rfx_error_set(error, "cannot read a frame back from a temporary file");
        return NULL;
    }
    if (!reader->is_timed)
        return rfx_worker_scratch_row(reader->worker, y);
    const int64_t start = now_ns();
    const rfx_pixel *row = rfx_worker_scratch_row(reader->worker, y);
    reader->drawing_ns += now_ns() - start;
    if (reader->offset >= 0 && !rfx_spill_file_write(&cache->file, position, row, size))
        reader->offset = -1;
    if (y + 1 == clip->height) {
        if (reader->offset >= 0)
            rfx_spill_file_add_key(&cache->file, key_of(reader->frame), reader->offset);
        cache->is_slow = reader->drawing_ns / clip->height >
                         SLOW_NS_PER_ROW + SLOW_NS_PER_PIXEL * (int64_t)clip->width;
    }
    return row;
}
