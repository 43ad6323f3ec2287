/* The two ways to fill a video container. */
#ifndef RFX_OUTPUT_VIDEO_CONTAINERS_H
#define RFX_OUTPUT_VIDEO_CONTAINERS_H

#include "output/common/format.h"

/* Through one encoder, whose frames may lean on each other. */
bool rfx_write_stretches(const rfx_task *task, rfx_error *error);

/* With an encoder to each thread. The codec must give a key frame's packet at once. */
bool rfx_write_key_frames(const rfx_task *task, rfx_error *error);

/* Switches a copy of a video format to the encoder called `name`. */
bool rfx_format_set_codec(rfx_format *format, const char *name, rfx_error *error);

#endif
