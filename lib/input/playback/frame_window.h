/* A decoder that is asked for frames by time, and keeps the last few that it decoded. */
#ifndef RFX_INPUT_PLAYBACK_FRAME_WINDOW_H
#define RFX_INPUT_PLAYBACK_FRAME_WINDOW_H

#include "input/moving/video_decoder.h"

/* Times are the video's own. The last frame ends at infinity. */
typedef struct rfx_timed_frame {
    AVFrame *frame;
    double start, end;
} rfx_timed_frame;

typedef struct rfx_frame_request {
    double time;
    double step; /* between the times that are being asked for */
    const rfx_watch *watch;
} rfx_frame_request;

enum { RFX_MAX_WINDOW_FRAMES = 256 };

typedef struct rfx_frame_window_params {
    rfx_input *input;
    int threads;  /* for the decoder */
    int capacity; /* in frames */
    bool may_seek;
} rfx_frame_window_params;

typedef struct rfx_frame_window {
    rfx_frame_window_params params;
    rfx_video_decoder *video;
    rfx_timed_frame next; /* decoded ahead, to know when the one before ends */
    rfx_timed_frame kept[RFX_MAX_WINDOW_FRAMES]; /* oldest first */
    int count;
    struct rfx_frame_window *next_idle; /* for its owner */
} rfx_frame_window;

void rfx_frame_window_init(rfx_frame_window *reader, const rfx_frame_window_params *params);

/* Whether it can answer without losing a frame that was asked for a few steps before. */
bool rfx_frame_window_is_near(const rfx_frame_window *reader, const rfx_frame_request *request);

/* NULL on failure. The result lasts until the next call. */
const rfx_timed_frame *rfx_frame_window_find(rfx_frame_window *reader,
                                             const rfx_frame_request *request, rfx_error *error);
void rfx_frame_window_close(rfx_frame_window *reader);

#endif
