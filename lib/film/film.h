/* All that decides a frame's pixels, settled for one output. A frame is a pure function of a film
 * and a frame number. */
#ifndef RFX_FILM_FILM_H
#define RFX_FILM_FILM_H

#include "film/cast.h"
#include "film/timing.h"

typedef struct rfx_film {
    const rfx_cast *cast;
    rfx_motion motion; /* the cast's, retimed for this output */
    rfx_timing timing;
    int64_t first, frames;  /* all of the timing's, or a shard's */
    rfx_frame_numbers cuts; /* as a feed's */
    rfx_pixel matte;        /* what lies behind even the background */
    rfx_cpu cpu;
    const rfx_kernels *kernels;

    /* When one layer is copied texel by texel, its colours over the background are all there are,
     * and it can be drawn from `indices` instead. Otherwise `indices` has no pixels. */
    rfx_palette palette;
    rfx_picture indices;
    uint32_t background_index;
} rfx_film;

/* What a film is made from. */
typedef struct rfx_film_recipe {
    const rfx_cast *cast;
    const rfx_format *format;
    const char *output_name;
    rfx_cpu cpu;
    const rfx_watch *watch;
} rfx_film_recipe;

/* `film` is all zero. After a failure too, free it. */
bool rfx_film_init(rfx_film *film, const rfx_film_recipe *recipe, rfx_error *error);
void rfx_film_free(rfx_film *film);

/* At a time in the shot. A NULL shot stands for the nothing before the first. */
rfx_pixel rfx_background_at(const rfx_film *film, const rfx_shot *shot, double seconds);

bool rfx_film_is_opaque(const rfx_film *film);

#endif
