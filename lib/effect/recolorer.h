/* Applies a palette effect, which changes a picture's colours but moves no pixel. */
#ifndef RFX_EFFECT_RECOLORER_H
#define RFX_EFFECT_RECOLORER_H

#include "effect/scanline.h"

typedef struct rfx_recolorer rfx_recolorer;

/* `picture` is the source's or is drawn from it, and may have no pixels yet. The palette comes from
 * a still or a video's first frame, so that it does not flicker; without `source` it is grey. */
rfx_recolorer *rfx_recolorer_create(const rfx_picture *picture, const rfx_source_picture *source,
                                    bool in_file_order, rfx_error *error);
void rfx_recolorer_free(rfx_recolorer *recolorer);

const rfx_picture *rfx_recolored(const rfx_recolorer *recolorer);
void rfx_recolor(rfx_recolorer *recolorer, bool is_new_picture, const rfx_scanline *effect,
                 const void *values, const rfx_moment *moment);

#endif
