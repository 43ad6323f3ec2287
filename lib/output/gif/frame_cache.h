/* A GIF's frames are read twice: to choose the palette, and to encode them. This keeps those that
 * are slow to draw in a temporary file in between. Which are kept depends on timing and free space,
 * but the pixels do not. */
#ifndef RFX_OUTPUT_GIF_FRAME_CACHE_H
#define RFX_OUTPUT_GIF_FRAME_CACHE_H

#include "media/spill_file.h"
#include "output/common/task.h"

typedef struct rfx_frame_cache {
    rfx_spill_file file;
    atomic_bool is_slow; /* whether the last frame drawn was */
} rfx_frame_cache;

/* Reads one frame's rows from the top, from the cache or by drawing them. */
typedef struct rfx_frame_reader {
    rfx_frame_cache *cache;
    rfx_worker *worker;
    int64_t frame;
    int64_t offset; /* in the file; or -1, if the frame is neither loaded nor stored */
    bool loads, is_timed;
    int64_t drawing_ns;
} rfx_frame_reader;

void rfx_frame_cache_init(rfx_frame_cache *cache);
void rfx_frame_cache_free(rfx_frame_cache *cache);

/* From any thread. Only a frame that will be `read_again` is stored, and it must be RGBA. */
bool rfx_frame_reader_init(rfx_frame_reader *reader, rfx_frame_cache *cache, rfx_worker *worker,
                           int64_t frame, bool read_again, rfx_error *error);

/* As rfx_worker_scratch_row, or NULL on failure. */
const rfx_pixel *rfx_frame_reader_read_row(rfx_frame_reader *reader, int y, rfx_error *error);

#endif
