/* One frame as a PNG. libdeflate compresses it: FFmpeg's zlib encoder takes three times as long. */
#ifndef RFX_OUTPUT_PNG_ENCODER_H
#define RFX_OUTPUT_PNG_ENCODER_H

#include "output/common/task.h"

/* What a frame is like, which decides how it is best compressed. */
typedef enum rfx_png_content {
    RFX_PNG_INDEXED,
    RFX_PNG_BLOCKY,
    RFX_PNG_SMOOTH,
    RFX_PNG_CONTENTS
} rfx_png_content;

/* Starts all zero, and keeps its buffers from frame to frame of one feed. */
typedef struct rfx_png_encoder {
    struct libdeflate_compressor *compressors[RFX_PNG_CONTENTS];
    uint8_t *scanlines;
    uint8_t *file;
    size_t file_size;
} rfx_png_encoder;

static inline rfx_form rfx_png_form(const rfx_feed *feed)
{
    return feed->palette ? RFX_FORM_INDEXED : RFX_FORM_RGBA;
}

/* Draws the frame, whose file is then in `file`. The easel has rfx_png_form. */
bool rfx_png_encode(rfx_png_encoder *encoder, const rfx_easel *easel, int64_t frame,
                    rfx_error *error);

/* It takes a void pointer, as a pass's `release`. */
void rfx_png_encoder_free(void *png);

#endif
