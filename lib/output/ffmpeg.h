/* FFmpeg's failures as our errors, and the frames that its encoders take. */
#ifndef RFX_OUTPUT_FFMPEG_H
#define RFX_OUTPUT_FFMPEG_H

#include "base/error.h"

#include <libavcodec/avcodec.h>

/* Keeps FFmpeg off the terminal, and forgets this thread's last complaint. */
void rfx_av_listen(void);

/* The first warning or error logged on this thread since rfx_av_listen, or "". */
const char *rfx_av_complaint(void);

/* True if `status` is no failure. Else the error reads "NAME: cannot ACTION: reason". */
bool rfx_av_check(int status, const char *name, const char *action, rfx_error *error);

/* Makes *frame a writable frame of this shape, reusing the one that is there. */
bool rfx_av_prepare_frame(AVFrame **frame, enum AVPixelFormat format, int width, int height,
                          rfx_error *error);

#endif
