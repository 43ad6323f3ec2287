/* Draws one layer's rows, for one thread. It holds the layer's source for as long as it is open. */
#ifndef RFX_PAINT_LAYER_PAINTER_H
#define RFX_PAINT_LAYER_PAINTER_H

#include "film/film.h"
#include "output/common/feed.h"
#include "paint/recolorer.h"

/* What every part of one painter shares. */
typedef struct rfx_studio {
    const rfx_film *film;
    const rfx_frame *frame;
    rfx_form form;
    int threads;
} rfx_studio;

typedef struct rfx_link_painter {
    void *values; /* as the keyframes leave them */
    rfx_moment moment;
    rfx_recolorer *recolorer; /* if the effect changes colours */
    rfx_sampler sampler;
    rfx_picture drawn; /* for the next link to read */
} rfx_link_painter;

/* Set the first two fields, and leave the rest zero. */
typedef struct rfx_layer_painter {
    const rfx_studio *studio;
    const rfx_layer *layer;
    const rfx_source *source; /* NULL until it first shows */
    const rfx_source *reel;   /* the same; or under the mirage, what its scene shows */
    rfx_video_reader cursor;
    rfx_scene_renderer scene_renderer;
    rfx_thread_pool *pool;
    rfx_link_painter *links;

    rfx_layer_options options;
    rfx_placement at;
    int opacity; /* up to 255; 0 if it does not show */
} rfx_layer_painter;

/* Sets the last three fields for a time in the shot. */
void rfx_position_layer(rfx_layer_painter *painter, rfx_rational time);

/* Then readies the rows. `blank` is drawn where part of a row misses the picture. */
bool rfx_prepare_layer(rfx_layer_painter *painter, rfx_rational time, rfx_pixel blank,
                       rfx_error *error);

/* Draws from pixel `at.left` to `at.right` of a row, under the rules of rfx_sample. */
rfx_sampled rfx_paint_layer_row(rfx_layer_painter *painter, int y, rfx_pixel *row);

void rfx_close_layer_painter(rfx_layer_painter *painter);

#endif
