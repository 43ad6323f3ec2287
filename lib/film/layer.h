/* A source, its effect, and the rectangle where it lies on the frame. */
#ifndef RFX_FILM_LAYER_H
#define RFX_FILM_LAYER_H

#include "film/job.h"
#include "film/source.h"
#include "film/timing.h"

typedef struct rfx_layer {
    const rfx_source *source;
    const rfx_effect *effect;
    const void *values;
    rfx_traits traits;
    rfx_motion motion;
    rfx_rational from, until; /* the times between which it shows, where given */
    rfx_filter filter;
    rfx_edges edges;
    /* These count drawn pixels, of which `--pixel` makes fewer than the frame has. */
    rfx_box place;
    int left, top, right, bottom; /* the pixels whose centres it covers */
    rfx_box visible;
} rfx_layer;

/* The pixels that are drawn, before `pixel` enlarges them. */
rfx_size rfx_canvas_of(rfx_size frame, int pixel);

rfx_layer rfx_layer_of(const rfx_job *job, const rfx_source *source, rfx_size frame);

/* Whether it scrolls past an edge that does not repeat, and so snaps back at the end of a lap. */
bool rfx_layer_jumps(const rfx_layer *layer);

/* Whether every pixel that it draws is either opaque or fully missed. */
bool rfx_layer_is_solid(const rfx_layer *layer);

/* Whether it hides all that lies behind it on a canvas of drawn pixels. */
bool rfx_layer_hides(const rfx_layer *layer, rfx_size canvas);

/* Its speed as the user would give it. */
rfx_rational rfx_layer_speed(const rfx_layer *layer);

bool rfx_layer_shows(const rfx_layer *layer, rfx_rational time);
rfx_moment rfx_layer_moment(const rfx_layer *layer, rfx_rational time);
rfx_scene_moment rfx_layer_scene_moment(const rfx_layer *layer, rfx_rational time);

/* What row `y` reads, from pixel `left` on. False if the layer leaves that row empty. */
bool rfx_layer_span(const rfx_layer *layer, const rfx_moment *moment, int y, rfx_span *span);

#endif
