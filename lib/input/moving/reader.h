/* A decoder that is asked for frames by time, and keeps the last few that it decoded. */
#ifndef RFX_INPUT_MOVING_READER_H
#define RFX_INPUT_MOVING_READER_H

#include "input/moving/video.h"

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

enum { RFX_MOST_KEPT_FRAMES = 256 };

/* Set the first four fields, and leave the rest zero. */
typedef struct rfx_reader {
    rfx_input *input;
    int threads, capacity;
    bool may_seek;
    rfx_video *video;
    rfx_timed_frame next; /* decoded ahead, to know when the one before ends */
    rfx_timed_frame kept[RFX_MOST_KEPT_FRAMES]; /* oldest first */
    int count;
    struct rfx_reader *next_idle; /* for its owner */
} rfx_reader;

/* Whether it can answer without losing a frame that was asked for a few steps before. */
bool rfx_reader_is_near(const rfx_reader *reader, const rfx_frame_request *request);

/* NULL on failure. The result lasts until the next call. */
const rfx_timed_frame *rfx_reader_find(rfx_reader *reader, const rfx_frame_request *request,
                                       rfx_error *error);
void rfx_reader_close(rfx_reader *reader);

#endif
