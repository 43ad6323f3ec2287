/* All that decides a frame's pixels, settled for one output. A frame is a pure function of a film
 * and a frame number. */
#ifndef RFX_FILM_FILM_H
#define RFX_FILM_FILM_H

#include "film/layer.h"
#include "film/timing.h"

typedef struct rfx_film {
    rfx_size size;
    int pixel;
    rfx_size canvas; /* the pixels that are drawn, before `pixel` enlarges them */
    rfx_pixel background;
    rfx_timing timing;
    rfx_layer *layers; /* back to front */
    size_t layer_count;
    const rfx_kernels *kernels;

    /* When one layer is copied texel by texel, its colours over the background are all there are,
     * and it can be drawn from `indices` instead. Otherwise `indices` has no pixels. */
    rfx_palette palette;
    rfx_picture indices;
    uint32_t background_index;
} rfx_film;

/* The size that the options ask for, or that suits the source. */
bool rfx_choose_frame_size(const rfx_frame_options *options, const rfx_source *source,
                           const rfx_watch *watch, rfx_size *size, rfx_error *error);

/* What a film is made from. */
typedef struct rfx_film_recipe {
    const rfx_job *job;
    const rfx_layer *layer;
    rfx_size size;
    const rfx_format *format;
    const char *output_name;
    const rfx_kernels *kernels;
    const rfx_watch *watch;
} rfx_film_recipe;

/* `film` is all zero. After a failure too, free it. */
bool rfx_film_init(rfx_film *film, const rfx_film_recipe *recipe, rfx_error *error);
void rfx_film_free(rfx_film *film);

bool rfx_film_is_opaque(const rfx_film *film);

#endif
