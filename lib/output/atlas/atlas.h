/* A sprite atlas: one picture that holds every frame of one or more clips, and its JSON. */
#ifndef RFX_OUTPUT_ATLAS_ATLAS_H
#define RFX_OUTPUT_ATLAS_ATLAS_H

#include "graph/clip.h"

/* One clip's frames, which start on a new row. */
typedef struct rfx_atlas_animation {
    char *tag;
    rfx_size cell;
    int frames;
    rfx_rational *times; /* when each frame starts, and then when the last ends */
    int columns, top;
} rfx_atlas_animation;

/* All zero is empty. It must not move once it is laid out. */
typedef struct rfx_atlas {
    rfx_node node;
    RFX_LIST(rfx_atlas_animation) animations;
    int frames;
    rfx_indexed indexed; /* only its palette */
    bool lacks_palette, has_alpha;
    /* The node draws `source` under that monitor; or, if it is NULL, shows `page`. */
    const rfx_clip *source;
    const rfx_monitor *monitor;
    rfx_picture page;
} rfx_atlas;

void rfx_atlas_free(rfx_atlas *atlas);

/* Makes room for a clip, and keeps neither it nor the tag. If that clip alone is over the limits,
 * the error says what would fit. */
bool rfx_atlas_add(rfx_atlas *atlas, const rfx_clip *clip, const char *tag, rfx_error *error);

/* After the last clip. One clip gets a grid that is nearly square. Several get a row each, which
 * wraps at the longest side. */
bool rfx_atlas_lay_out(rfx_atlas *atlas, rfx_error *error);

rfx_rectangle rfx_atlas_cell(const rfx_atlas_animation *animation, int frame);

/* Draws a clip that was added into `page`, which is allocated if it is empty. */
bool rfx_atlas_draw(const rfx_atlas *atlas, size_t index, const rfx_clip *clip, rfx_threads threads,
                    const rfx_monitor *monitor, rfx_picture *page, rfx_error *error);

/* The atlas as a still, which borrows it. */
rfx_clip rfx_atlas_to_clip(rfx_atlas *atlas, rfx_rational fps, const rfx_kernels *kernels);

/* Aseprite's array form. `image` is the picture's name in the JSON's folder. Free the result. */
char *rfx_atlas_to_json(const rfx_atlas *atlas, const char *image, rfx_error *error);

#endif
