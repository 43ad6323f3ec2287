/* Encodes a GIF's frames with loss. It decides what an error would cost at each pixel, so that
 * errors go where things move, and what is still does not flicker. */
#ifndef RFX_OUTPUT_GIF_LOSS_H
#define RFX_OUTPUT_GIF_LOSS_H

#include "base/thread_pool.h"
#include "output/gif/encoder.h"
#include "output/gif/lookahead.h"
#include "output/gif/lossy_lzw.h"

typedef struct rfx_gif_loss {
    const rfx_gif_screen *screen;
    rfx_threads threads;
    rfx_lossy_lzw lzw;
    rfx_gif_source first; /* its indices are those that it shows */
    rfx_lossy_pixel *pixels;
    uint8_t *data, *band_data;
} rfx_gif_loss;

/* How many threads can share the compressing of so many pixels. */
int rfx_gif_loss_bands(size_t count);

/* `amount` is from 1 to 100. After a failure too, free it. */
bool rfx_gif_loss_init(rfx_gif_loss *loss, const rfx_gif_screen *screen, int amount,
                       rfx_threads threads, rfx_error *error);
void rfx_gif_loss_free(rfx_gif_loss *loss);

/* Frames come in order, with only what they erase as their area. This grows the area over what is
 * worth drawing, and changes the frame's picture to what it shows. The packet stays empty if the
 * frame would do nothing. */
bool rfx_gif_loss_encode(rfx_gif_loss *loss, rfx_gif_frame *frame, const rfx_gif_source *source,
                         AVPacket *packet, rfx_error *error);

#endif
