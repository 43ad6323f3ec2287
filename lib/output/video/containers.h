/* The video containers: MP4, WebM, QuickTime and Matroska. */
#ifndef RFX_OUTPUT_VIDEO_CONTAINERS_H
#define RFX_OUTPUT_VIDEO_CONTAINERS_H

#include "output/common/format.h"

/* Encodes on one encoder, whose frames may refer to each other. */
bool rfx_video_write_segments(const rfx_task *task, rfx_error *error);

/* Encodes on one encoder per worker. The codec must return each frame at once, as a key frame. */
bool rfx_video_write_intra_only(const rfx_task *task, rfx_error *error);

/* Switches a copy of a video format to the encoder called `name`. */
bool rfx_format_set_codec(rfx_format *format, const char *name, rfx_error *error);

/* For a shard that has no frames. */
bool rfx_video_write_empty(const rfx_task *task, rfx_error *error);

/* About how many bytes of an MP4 or a WebM are not its frames: the index and the sound. */
int64_t rfx_video_estimate_overhead(const rfx_task *task);

#endif
