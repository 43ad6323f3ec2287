/* Splits a GIF into packets that FFmpeg decodes as browsers do. FFmpeg's own demuxer takes a cut
 * for the end, and its versions differ over delays and over bytes after the end. */
#ifndef RFX_INPUT_MOVING_GIF_SPLITTER_H
#define RFX_INPUT_MOVING_GIF_SPLITTER_H

#include "codec/ffmpeg.h"

/* All zero is one at its start. */
typedef struct rfx_gif_splitter {
    bool has_started;
    uint8_t palette_flags; /* for a frame that has no palette of its own */
    uint8_t palette[3 * 256];
} rfx_gif_splitter;

/* With av_read_frame's status. The packet's duration is the stored delay, in hundredths. */
int rfx_gif_splitter_read(rfx_gif_splitter *gif, AVIOContext *bytes, AVPacket *packet);

#endif
