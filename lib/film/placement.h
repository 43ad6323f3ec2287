/* Where a layer's rectangle lies on the frame. */
#ifndef RFX_FILM_PLACEMENT_H
#define RFX_FILM_PLACEMENT_H

#include "effect/effect.h"
#include "job/tables.h"

typedef struct rfx_frame {
    rfx_size size;
    int pixel;
    rfx_size canvas;      /* the pixels that are drawn, before `pixel` enlarges them */
    double magnification; /* frame pixels to each of those that the film file counts in */
} rfx_frame;

/* These count drawn pixels. */
typedef struct rfx_placement {
    rfx_box place;
    int left, top, right, bottom; /* the pixels whose centres it covers, or tiles */
    rfx_box visible;              /* the part of its 0..1 square that lies on the frame */
} rfx_placement;

/* A scene is drawn to fit the canvas, whatever the options say. */
rfx_placement rfx_place_layer(const rfx_layer_options *options, rfx_size picture, bool is_scene,
                              const rfx_frame *frame);

static inline bool rfx_fills(const rfx_placement *at, rfx_size canvas)
{
    return at->right - at->left == canvas.width && at->bottom - at->top == canvas.height;
}

#endif
