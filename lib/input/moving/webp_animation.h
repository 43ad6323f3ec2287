/* An animated WebP, which FFmpeg 5 cannot read. */
#ifndef RFX_INPUT_MOVING_WEBP_ANIMATION_H
#define RFX_INPUT_MOVING_WEBP_ANIMATION_H

#include "input/convert/metadata.h"
#include "input/moving/video_decoder.h"

/* All zero is one that is not open. */
typedef struct rfx_webp_animation {
    const char *name;
    rfx_bytes file;
    rfx_metadata metadata;
    struct WebPAnimDecoder *decoder;
    int width, height, frames, next;
    int64_t shown_ms; /* of the frames before `next` */
} rfx_webp_animation;

/* After a failure too, close it. */
bool rfx_webp_animation_open(rfx_webp_animation *webp, rfx_input *input, const rfx_watch *watch,
                             rfx_error *error);
void rfx_webp_animation_close(rfx_webp_animation *webp);

/* There is a next frame. Its pts is in milliseconds. */
bool rfx_webp_animation_read(rfx_webp_animation *webp, AVFrame *frame, rfx_error *error);

/* In milliseconds. */
int rfx_webp_animation_delay(const rfx_webp_animation *webp, int frame);
double rfx_webp_animation_seconds(const rfx_webp_animation *webp);

#endif
