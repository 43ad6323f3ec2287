/* Threads that draw ahead of the playhead, into a cache. They send NEWS_DRAWN. */
#ifndef PREVIEW_DRAWER_H
#define PREVIEW_DRAWER_H

#include "frame_cache.h"

typedef struct drawer drawer;

typedef struct playhead {
    revision *shown;
    frame_range loop;
    int64_t frame;
    bool is_playing;
    uint64_t jumps; /* the transport's */
} playhead;

drawer *drawer_create(int threads, size_t cache_bytes);
void drawer_destroy(drawer **handle);

/* Moves the playhead, and calls `show` with the best frame that is ready for it, if there is one.
 * That may be an earlier frame, or a smaller one, and it lasts only for the call. */
void drawer_update(drawer *state, playhead at,
                   void (*show)(void *context, const cached_frame *frame), void *context);

#endif
