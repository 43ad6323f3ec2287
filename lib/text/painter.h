/* Draws a laid-out text at any scale: its box, then its shadow, its outline and its letters. */
#ifndef RFX_TEXT_PAINTER_H
#define RFX_TEXT_PAINTER_H

#include "image/gradient.h"
#include "image/picture.h"
#include "text/layout.h"
#include "text/rasterizer.h"

/* All that decides a picture of a layout. It has no padding, so it can be hashed. */
typedef struct rfx_text_paint {
    rfx_transform transform; /* from the layout's pixels to the picture's */
    double angle;            /* of a gradient */
    rfx_pixel from, to;      /* the same, unless the letters have a gradient */
    rfx_pixel outline_color, shadow_color, box_color;
    uint32_t is_radial;
    uint32_t shown_clusters;
    uint32_t keeps_texels; /* a bitmap font's edges fall on whole pixels */
    int64_t top;           /* the first row to paint, which becomes the picture's row 0 */
    int32_t width, height; /* the picture's */
} rfx_text_paint;

/* The least `shown_clusters` that paints the same rows. It lets rows that are already typed out
 * stay as they are. */
uint32_t rfx_text_layout_clusters_in_rows(const rfx_text_layout *layout,
                                          const rfx_text_paint *paint);

/* Allocates the picture, which is all zero. Free it after a failure too. */
bool rfx_text_layout_paint(const rfx_text_layout *layout, const rfx_text_paint *paint,
                           const rfx_kernels *kernels, rfx_picture *picture, rfx_error *error);

#endif
