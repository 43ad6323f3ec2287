/* Finds the frame rate that a video was made at, although its header may lack it and its timestamps
 * may be rounded or jittery. */
#ifndef RFX_MEDIA_VIDEO_FRAME_RATE_H
#define RFX_MEDIA_VIDEO_FRAME_RATE_H

#include "media/container.h"

typedef struct rfx_frame_rate {
    AVRational nominal; /* 0 if there is none */
    double
        slack; /* how far a time may be from the rate's grid, in seconds; 0 for a variable rate */
    double max_error; /* the most that this file's own rounding or jitter explains, in seconds */
} rfx_frame_rate;

/* FFmpeg's guess. */
AVRational rfx_frame_rate_from_header(const rfx_container *file, AVStream *stream);

/* Examines the timestamps of the stream's next packets, without consuming them. */
rfx_frame_rate rfx_frame_rate_detect(const rfx_container *file, AVStream *stream);

/* The nearest time on the rate's grid if that is within the slack, and else `seconds`. */
double rfx_frame_rate_snap(rfx_frame_rate rate, double seconds);

/* When to start showing a frame. Its stored time, `seconds`, is a multiple of `tick`. */
double rfx_frame_rate_start_time(rfx_frame_rate rate, double seconds, double tick);

#endif
