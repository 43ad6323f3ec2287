/* One row of the dissolve transition. */
#ifndef RFX_COMPOSE_DISSOLVE_H
#define RFX_COMPOSE_DISSOLVE_H

#include "image/kernels.h"

/* Rows have RFX_ROW_PADDING. */
typedef struct rfx_dissolve_row {
    uint32_t *gone; /* 255 where the outgoing shot has gone, else 0 */
    rfx_pixel *glow;
    int count;
    float y, step;    /* in the noise's units */
    float remoteness; /* as the mirage counts it */
    float phase;
    rfx_pixel color;
} rfx_dissolve_row;

typedef void rfx_dissolver(const rfx_dissolve_row *row);
rfx_dissolver rfx_dissolve_c, rfx_dissolve_neon, rfx_dissolve_avx2, rfx_dissolve_avx512;

#endif
