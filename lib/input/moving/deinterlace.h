/* Interlaced frames hold two moments, which show as combs wherever something moves. */
#ifndef RFX_INPUT_MOVING_DEINTERLACE_H
#define RFX_INPUT_MOVING_DEINTERLACE_H

#include "codec/ffmpeg.h"

/* Lets an interlaced frame, and every reference to it, know the frame that follows. */
bool rfx_av_frame_link_next(AVFrame *frame, const AVFrame *next, rfx_error *error);

/* Where the later field is combed and the next frame differs, it is filled in from the earlier
 * field. What stands still keeps every line. Other frames are left alone. */
bool rfx_av_frame_deinterlace(AVFrame *frame, rfx_error *error);

#endif
