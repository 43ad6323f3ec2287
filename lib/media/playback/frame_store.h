/* Keeps decoded frames until they are shown, so that playing backwards decodes each only once. A
 * few stay in memory, and the rest go to a temporary file. Any number of threads may use it. */
#ifndef RFX_MEDIA_PLAYBACK_FRAME_STORE_H
#define RFX_MEDIA_PLAYBACK_FRAME_STORE_H

#include "base/list.h"
#include "media/ffmpeg.h"
#include "media/spill_file.h"

#include <pthread.h>

/* A frame is shown from `start` until `end`, in the decoder's times. The last ends at infinity. */
typedef struct rfx_timed_frame {
    AVFrame *frame;
    double start, end;
} rfx_timed_frame;

enum { RFX_RECENT_REQUESTS = 128 };

typedef struct rfx_frame_store {
    pthread_mutex_t lock; /* guards all else */
    RFX_LIST(struct rfx_stored_frame *) slots;
    rfx_spill_file file;
    int64_t memory_bytes;
    bool is_disk_full;
    uint64_t clock;                     /* counts uses */
    double recent[RFX_RECENT_REQUESTS]; /* the times last asked for on the way back, as a ring */
    size_t request_count;
} rfx_frame_store;

void rfx_frame_store_init(rfx_frame_store *store);
void rfx_frame_store_free(rfx_frame_store *store);

bool rfx_frame_store_has(rfx_frame_store *store, double time);

/* A frame that cannot be kept is passed over, since it can be decoded again. It takes the place of
 * one that was shown, but not of the last `readers` or so, which a slower thread may yet ask for.
 */
void rfx_frame_store_put(rfx_frame_store *store, const rfx_timed_frame *frame, int readers);

/* Fills found->frame, if the store has that time. The frames from there up to `passed` count as
 * shown. `buffer` is the caller's to reuse and to release, and starts as NULL. */
bool rfx_frame_store_get(rfx_frame_store *store, double time, double passed, rfx_timed_frame *found,
                         AVBufferRef **buffer);

#endif
