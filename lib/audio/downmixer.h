/* Converts decoded frames of any format and layout to stereo floats at one rate. */
#ifndef RFX_AUDIO_DOWNMIXER_H
#define RFX_AUDIO_DOWNMIXER_H

#include "audio/sample.h"
#include "media/ffmpeg.h"

enum { RFX_MAX_INPUT_CHANNELS = 64 };

/* All zero is one that has seen no frame. */
typedef struct rfx_downmixer {
    int rate; /* of the output; if 0, the next frame sets it */
    struct SwrContext *converter;
    AVFrame *model; /* a frame in the format that the converter and the weights are for */
    AVFrame *planar;
    float weights[RFX_CHANNELS][RFX_MAX_INPUT_CHANNELS];
} rfx_downmixer;

/* Returns an AVERROR code, or 0. */
int rfx_downmixer_append(rfx_downmixer *downmixer, AVFrame *frame, rfx_stereo_floats *samples);
void rfx_downmixer_free(rfx_downmixer *downmixer);

#endif
