/* FFmpeg's GIF encoder, steered round its faults. */
#ifndef RFX_OUTPUT_GIF_ENCODER_H
#define RFX_OUTPUT_GIF_ENCODER_H

#include "codec/ffmpeg.h"
#include "output/gif_colors.h"

/* Delays are hundredths of a second. */
enum { RFX_GIF_TICKS = 100 };

/* Changes suit only opaque films: FFmpeg loses pixels when it crops a transparent frame. */
typedef enum rfx_gif_storage {
    RFX_GIF_WHOLE_FRAMES,
    RFX_GIF_CHANGES,
    RFX_GIF_STORAGES
} rfx_gif_storage;

AVCodecContext *rfx_open_gif_encoder(const rfx_task *task, rfx_gif_storage storage,
                                     rfx_error *error);

/* Draws a frame into *scratch and encodes it. The packet depends only on that frame and the one
 * that the encoder was given before; an encoder's first packet holds the file's header. */
bool rfx_gif_encode(AVCodecContext *encoder, const rfx_gif_colors *colors, const rfx_easel *easel,
                    int64_t frame, AVFrame **scratch, AVPacket *packet, rfx_error *error);

#endif
