/* A job's input, loaded and laid out as layers on a frame: all of a film that its outputs share. */
#ifndef RFX_FILM_CAST_H
#define RFX_FILM_CAST_H

#include "film/layer.h"

enum { RFX_MOST_CAST_LAYERS = 2 };

typedef struct rfx_cast {
    const char *name; /* the input's, for messages */
    rfx_source still, staged;
    rfx_scene scene;
    rfx_size size;
    rfx_layer layers[RFX_MOST_CAST_LAYERS]; /* back to front */
    size_t layer_count;
    bool has_alpha; /* the input itself has, so a GIF keeps it */
} rfx_cast;

/* `cast` is all zero, and must not move afterwards. After a failure too, free it. */
bool rfx_load_cast(rfx_cast *cast, const rfx_job *job, const rfx_watch *watch, rfx_error *error);
void rfx_cast_free(rfx_cast *cast);

#endif
