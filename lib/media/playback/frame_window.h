/* A sliding window of decoded frames, looked up by time. It decodes or seeks as needed. */
#ifndef RFX_MEDIA_PLAYBACK_FRAME_WINDOW_H
#define RFX_MEDIA_PLAYBACK_FRAME_WINDOW_H

#include "media/playback/frame_store.h"
#include "media/video/video_decoder.h"

typedef struct rfx_frame_request {
    double time;
    double step; /* from each request to the next; negative when playing backwards */
    const rfx_monitor *monitor;
} rfx_frame_request;

enum { RFX_MAX_WINDOW_FRAMES = 256 };

typedef struct rfx_frame_window_params {
    rfx_input *input;
    int threads;  /* for the decoder */
    int capacity; /* in frames */
    bool may_seek;
    rfx_frame_store *store; /* takes what is decoded on the way to a backward request */
    int readers;            /* of that */
} rfx_frame_window_params;

typedef struct rfx_frame_window {
    rfx_frame_window_params params;
    rfx_video_decoder *decoder;
    rfx_timed_frame next; /* decoded ahead, to know when the one before ends */
    rfx_timed_frame frames[RFX_MAX_WINDOW_FRAMES]; /* oldest first */
    int count;
    struct rfx_frame_window *next_idle; /* links its owner's list of unused windows */
} rfx_frame_window;

void rfx_frame_window_init(rfx_frame_window *window, const rfx_frame_window_params *params);

/* Whether it can serve the request without dropping frames that other threads may still need. */
bool rfx_frame_window_is_near(const rfx_frame_window *window, const rfx_frame_request *request);

/* NULL on failure. The result lasts until the next call. */
const rfx_timed_frame *rfx_frame_window_find(rfx_frame_window *window,
                                             const rfx_frame_request *request, rfx_error *error);
void rfx_frame_window_close(rfx_frame_window *window);

#endif
