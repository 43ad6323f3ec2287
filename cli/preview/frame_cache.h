/* Frames that have been drawn, by their keys, up to a number of bytes. Keys outlast a revision, so
 * after a save only the frames that changed are drawn again. It has no lock of its own. */
#ifndef PREVIEW_FRAME_CACHE_H
#define PREVIEW_FRAME_CACHE_H

#include "revision.h"

enum { MOST_CACHED_FRAMES = 8192 };

typedef enum frame_state { FRAME_DRAWING, FRAME_READY, FRAME_FAILED } frame_state;

typedef struct frame_id {
    uint64_t key;
    detail size;
} frame_id;

typedef struct cached_frame {
    frame_id id;
    frame_state state;
    int width, height;
    uint32_t *pixels;
    int64_t number;   /* the last frame that it was found for */
    uint64_t checked; /* the revision for which `is_obsolete` holds */
    bool is_obsolete; /* that frame has another key now */
} cached_frame;

/* All zero but `budget` is empty. */
typedef struct frame_cache {
    size_t budget, bytes, count;
    cached_frame *frames[MOST_CACHED_FRAMES]; /* sorted by id */
} frame_cache;

/* What decides which frames are needed last. */
typedef struct playback_order {
    const revision *shown;
    frame_range loop;
    int64_t from;
} playback_order;

void frame_cache_free(frame_cache *cache);

cached_frame *frame_cache_find(const frame_cache *cache, frame_id id);

/* Adds a frame that is to be drawn, in place of those that will be needed last. Its pixels are NULL
 * if there is no memory for them. */
cached_frame *frame_cache_add(frame_cache *cache, frame_id id, int width, int height,
                              playback_order order);

void frame_cache_drop_failures(frame_cache *cache);

#endif
