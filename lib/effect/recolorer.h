/* Applies an effect that changes a picture's colours, and not its places. */
#ifndef RFX_EFFECT_RECOLORER_H
#define RFX_EFFECT_RECOLORER_H

#include "effect/scanline.h"

typedef struct rfx_recolorer rfx_recolorer;

/* `picture` is the source's, or was drawn from it, and may have no pixels yet. The colours are
 * those of a still or of a video's first frame, so that they do not flicker; with no `source` they
 * are greys. */
rfx_recolorer *rfx_recolorer_create(const rfx_picture *picture, const rfx_source_picture *source,
                                    bool in_file_order, rfx_error *error);
void rfx_recolorer_free(rfx_recolorer *recolorer);

const rfx_picture *rfx_recolored(const rfx_recolorer *recolorer);
void rfx_recolor(rfx_recolorer *recolorer, bool is_new_picture, const rfx_scanline *effect,
                 const void *values, const rfx_moment *moment);

#endif
