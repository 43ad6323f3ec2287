/* Splits a GIF into packets that FFmpeg decodes as browsers do. FFmpeg's own demuxer does not
 * notice truncation, and its versions treat delays and trailing bytes differently. */
#ifndef RFX_MEDIA_VIDEO_GIF_SPLITTER_H
#define RFX_MEDIA_VIDEO_GIF_SPLITTER_H

#include "media/ffmpeg.h"

/* A zeroed splitter is ready to read from the start of the file. */
typedef struct rfx_gif_splitter {
    bool has_started;
    uint8_t palette_flags; /* for a frame that has no palette of its own */
    uint8_t palette[3 * 256];
} rfx_gif_splitter;

/* Returns as av_read_frame does. The packet's duration is the stored delay, in 1/100 s. */
int rfx_gif_splitter_read(rfx_gif_splitter *gif, AVIOContext *bytes, AVPacket *packet);

#endif
