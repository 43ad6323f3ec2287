/* Decoding a video, an animation or a still with FFmpeg, frame by frame in the order shown. */
#ifndef RFX_INPUT_VIDEO_H
#define RFX_INPUT_VIDEO_H

#include "codec/ffmpeg.h"

typedef struct rfx_video rfx_video;

typedef struct rfx_video_clock {
    double rate;  /* nominal, or 0 for a still */
    bool guessed; /* from rounded times, since no header gives it */
    double tick;  /* how far a frame's time may have been rounded */
    double time;  /* of the frame last read, from the first */
} rfx_video_clock;

/* The path is literal and borrowed. No other file is ever opened on its behalf. */
rfx_video *rfx_video_open(const char *path, int threads, rfx_error *error);
void rfx_video_close(rfx_video *video);

/* Sets *ended after the last frame. A file that is damaged, cut short or frameless is an error. */
bool rfx_video_read(rfx_video *video, AVFrame *frame, bool *ended, rfx_error *error);

rfx_video_clock rfx_video_clock_of(const rfx_video *video);

bool rfx_is_yuv(const AVFrame *frame);

/* Both start NULL, and are kept for later frames. */
typedef struct rfx_converter {
    struct SwsContext *scaler;
    AVFrame *rgba;
} rfx_converter;

/* `frame` itself if it is RGBA, else the converter's. NULL on failure. */
const AVFrame *rfx_to_rgba(rfx_converter *converter, const AVFrame *frame, rfx_error *error);
void rfx_converter_free(rfx_converter *converter);

#endif
