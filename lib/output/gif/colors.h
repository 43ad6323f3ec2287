/* A GIF's one palette, and its frames as indices: the film's exact colours when they fit. */
#ifndef RFX_OUTPUT_GIF_COLORS_H
#define RFX_OUTPUT_GIF_COLORS_H

#include "output/gif/frame_cache.h"
#include "output/gif/quantizer.h"

typedef struct rfx_gif_colors {
    const rfx_palette *palette; /* each entry is opaque, or all zero */
    rfx_form form;              /* what rfx_gif_draw needs of its easel */
    rfx_palette found;
    rfx_quantizer quantizer;
    rfx_frame_cache cache;
} rfx_gif_colors;

/* Chooses the palette from every frame. `colors` is all zero, and must not move afterwards. After a
 * failure too, free it. */
bool rfx_gif_colors_init(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error);
void rfx_gif_colors_free(rfx_gif_colors *colors);

/* From any thread. The rows of `indices` are packed. */
bool rfx_gif_draw(rfx_gif_colors *colors, const rfx_easel *easel, int64_t frame, uint8_t *indices,
                  rfx_error *error);

#endif
