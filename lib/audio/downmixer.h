/* Decoded frames of any format and channels, as stereo floats at one rate. */
#ifndef RFX_AUDIO_DOWNMIXER_H
#define RFX_AUDIO_DOWNMIXER_H

#include "audio/sample.h"
#include "codec/ffmpeg.h"

enum { RFX_MOST_INPUT_CHANNELS = 64 };

/* It starts all zero. */
typedef struct rfx_downmixer {
    int rate; /* the first frame's, unless it is set before */
    struct SwrContext *converter;
    AVFrame *shape; /* what the converter and the weights were made for */
    AVFrame *planar;
    float weights[RFX_CHANNELS][RFX_MOST_INPUT_CHANNELS];
} rfx_downmixer;

/* Gives FFmpeg's status. */
int rfx_downmixer_append(rfx_downmixer *downmixer, AVFrame *frame, rfx_float_pairs *samples);
void rfx_downmixer_free(rfx_downmixer *downmixer);

#endif
