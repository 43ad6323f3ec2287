/* The frame that a destination gives a job which sets no size of its own. */
#ifndef RFX_PROJECT_DESTINATION_FRAME_H
#define RFX_PROJECT_DESTINATION_FRAME_H

#include "param/param.h"

/* `own` is the size that the job would have without it. */
rfx_size rfx_destination_frame(const rfx_destination *destination, rfx_size own, bool is_pixel_art);

#endif
