/* Removes the combing that interlaced video shows wherever something moves. */
#ifndef RFX_MEDIA_VIDEO_DEINTERLACE_H
#define RFX_MEDIA_VIDEO_DEINTERLACE_H

#include "media/ffmpeg.h"

/* Attaches `next` to an interlaced frame, for motion detection. Later references share it. */
bool rfx_av_frame_link_next(AVFrame *frame, const AVFrame *next, rfx_error *error);

/* Interpolates the second field from the first, but only where it is combed and differs from the
 * next frame, so still areas keep every line. Progressive frames are unchanged. */
bool rfx_av_frame_deinterlace(AVFrame *frame, rfx_error *error);

#endif
