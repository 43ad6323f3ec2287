/* The two ways to fill a video container. */
#ifndef RFX_OUTPUT_MOVIE_H
#define RFX_OUTPUT_MOVIE_H

#include "output/format.h"

/* Through one encoder, whose frames may lean on each other. */
bool rfx_write_stretches(const rfx_task *task, rfx_error *error);

/* With an encoder to each thread. The codec must give a key frame's packet at once. */
bool rfx_write_key_frames(const rfx_task *task, rfx_error *error);

#endif
