/* Chooses a clip's palette, and draws frames as indices into it. If the clip has few enough
 * colours, they are kept exactly. */
#ifndef RFX_OUTPUT_GIF_COLORS_H
#define RFX_OUTPUT_GIF_COLORS_H

#include "output/gif/frame_cache.h"
#include "output/gif/quantizer.h"

typedef struct rfx_gif_colors {
    const rfx_palette *palette; /* each entry is opaque, or all zero */
    rfx_form form;              /* the form that rfx_gif_colors_draw needs frames in */
    rfx_palette exact;
    rfx_quantizer quantizer; /* used if the colours do not fit `exact` */
    rfx_frame_cache cache;
} rfx_gif_colors;

/* Draws every frame to choose the palette, unless the clip has one. `colors` must not move
 * afterwards. After a failure too, free it. */
bool rfx_gif_colors_init(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error);
void rfx_gif_colors_free(rfx_gif_colors *colors);

/* From any thread. Rows are packed. `targets` is NULL, or takes the colours that a lossy encoder
 * measures its errors from. */
bool rfx_gif_colors_draw(rfx_gif_colors *colors, rfx_worker *worker, int64_t frame,
                         uint8_t *indices, rfx_pixel *targets, rfx_error *error);

#endif
