/* Choosing the frame's size. */
#ifndef RFX_FILM_FRAME_H
#define RFX_FILM_FRAME_H

#include "film/placement.h"
#include "job/script.h"

#define RFX_USUAL_SIZE ((rfx_size){1280, 720})

/* `natural` is the size of the source called `name`. After a failure the frame is still filled in,
 * with about the right shape. */
bool rfx_choose_frame(const rfx_script *script, rfx_size natural, const char *name,
                      const rfx_watch *watch, rfx_frame *frame, rfx_error *error);

#endif
