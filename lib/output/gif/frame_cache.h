/* For a writer that reads each frame twice: those that are slow to draw wait in a temporary file.
 * What is kept depends on timing and on free space, but the pixels do not. */
#ifndef RFX_OUTPUT_GIF_FRAME_CACHE_H
#define RFX_OUTPUT_GIF_FRAME_CACHE_H

#include "output/common/task.h"

/* All zero keeps nothing. */
typedef struct rfx_frame_cache {
    FILE *spool;
    int64_t capacity; /* frames from this one on are never kept */
    bool *kept;
    atomic_bool is_slow; /* the frame that was drawn last */
} rfx_frame_cache;

/* One pass over a frame's rows, from the top. */
typedef struct rfx_frame_reader {
    rfx_frame_cache *cache;
    const rfx_easel *easel;
    int64_t frame;
    bool loads, stores;
    int64_t drawing_ns;
} rfx_frame_reader;

/* For one period of RGBA frames. With no room, it keeps none. */
void rfx_frame_cache_init(rfx_frame_cache *cache, const rfx_feed *feed);
void rfx_frame_cache_free(rfx_frame_cache *cache);

/* From any thread. `recurs` says that the frame will be read again. */
bool rfx_frame_reader_init(rfx_frame_reader *reader, rfx_frame_cache *cache, const rfx_easel *easel,
                           int64_t frame, bool recurs, rfx_error *error);

/* As rfx_draw_row, or NULL on failure. */
const rfx_pixel *rfx_frame_reader_row(rfx_frame_reader *reader, int y, rfx_error *error);

#endif
