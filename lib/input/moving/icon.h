/* A Windows icon, which holds one picture at several sizes and depths. */
#ifndef RFX_INPUT_MOVING_ICON_H
#define RFX_INPUT_MOVING_ICON_H

#include "input/container.h"

/* The stream of the largest picture, and of those the deepest. */
int rfx_icon_best_stream(const rfx_container *file);

/* Gives a frame that has no alpha the mask that follows its pixels, which FFmpeg ignores. */
bool rfx_icon_apply_mask(const AVPacket *packet, AVFrame *frame, rfx_error *error);

#endif
