/* An animated WebP, which FFmpeg 5 cannot read. */
#ifndef RFX_MEDIA_VIDEO_WEBP_ANIMATION_H
#define RFX_MEDIA_VIDEO_WEBP_ANIMATION_H

#include "media/ffmpeg.h"
#include "media/input.h"

/* A zeroed animation is closed. */
typedef struct rfx_webp_animation {
    const char *name;
    rfx_bytes file;
    struct WebPAnimDecoder *decoder;
    int width, height, frames, next;
    int64_t *starts; /* of each frame, and then the end, in milliseconds */
} rfx_webp_animation;

/* Close it after a failure too. */
bool rfx_webp_animation_open(rfx_webp_animation *webp, rfx_input *input, const rfx_monitor *monitor,
                             rfx_error *error);
void rfx_webp_animation_close(rfx_webp_animation *webp);

/* Call it only while next < frames. The frame's timestamp is in milliseconds. */
bool rfx_webp_animation_read(rfx_webp_animation *webp, AVFrame *frame, rfx_error *error);

#endif
