/* A blend between two colours over a rectangle. */
#ifndef RFX_IMAGE_GRADIENT_H
#define RFX_IMAGE_GRADIENT_H

#include "image/kernels.h"

typedef struct rfx_gradient {
    double width, height;
    bool is_radial;
    double across, down; /* what one pixel adds to a linear one's share */
} rfx_gradient;

/* A row filled with each colour, and one for scratch. */
typedef struct rfx_gradient_rows {
    const rfx_pixel *from, *to;
    uint32_t *shares;
} rfx_gradient_rows;

/* At 0 degrees it runs up, and at 90 to the right. As in CSS, the two colours lie exactly on two
 * opposite corners. A radial one runs from the centre to the corners. */
rfx_gradient rfx_gradient_make(double width, double height, double angle, bool is_radial);

/* `x` and `y` are the first pixel's centre, from the rectangle's centre. */
void rfx_gradient_draw(const rfx_gradient *gradient, const rfx_kernels *kernels, double x, double y,
                       rfx_gradient_rows rows, rfx_pixel *out, int count);

#endif
