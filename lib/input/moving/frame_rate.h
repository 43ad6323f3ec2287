/* The rate that a video was made at, which its header may lack and its times may only come near. */
#ifndef RFX_INPUT_MOVING_FRAME_RATE_H
#define RFX_INPUT_MOVING_FRAME_RATE_H

#include "input/container.h"

typedef struct rfx_frame_rate {
    AVRational nominal; /* 0 if there is none */
    double slack;       /* seconds that a time may be off its place at that rate; 0 if it varies */
    double max_error;   /* the most that this file's own rounding or jitter explains, in seconds */
} rfx_frame_rate;

/* FFmpeg's guess. */
AVRational rfx_frame_rate_from_header(const rfx_container *file, AVStream *stream);

/* Looks at the times of the stream's next packets, and leaves them to be read. */
rfx_frame_rate rfx_frame_rate_detect(const rfx_container *file, AVStream *stream);

/* The time's place at the nominal rate if it is within the slack, and else the time itself. */
double rfx_frame_rate_snap(rfx_frame_rate rate, double seconds);

/* The earliest time at which to show a frame. Its stored time, `seconds`, is a multiple of `tick`.
 */
double rfx_frame_rate_start_time(rfx_frame_rate rate, double seconds, double tick);

#endif
