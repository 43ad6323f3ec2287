/* A Windows icon, which holds one picture at several sizes and depths. */
#ifndef RFX_MEDIA_VIDEO_ICON_H
#define RFX_MEDIA_VIDEO_ICON_H

#include "media/container.h"

/* The index of the stream with the largest picture. The higher bit depth breaks a tie. */
int rfx_icon_best_stream(const rfx_container *file);

/* Applies the 1-bit transparency mask, which FFmpeg ignores, to a frame that has no alpha. */
bool rfx_icon_apply_mask(const AVPacket *packet, AVFrame *frame, rfx_error *error);

#endif
