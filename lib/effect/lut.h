/* A colour look-up table, from a .cube file. */
#ifndef RFX_EFFECT_LUT_H
#define RFX_EFFECT_LUT_H

#include "media/input.h"

typedef struct rfx_lut_table {
    int size;              /* points along an axis; 0 if there is no such table */
    float low[3], high[3]; /* the inputs at the first and the last point */
    float (*points)[4];    /* red, green, blue and a spare. In a cube, red changes fastest. */
    size_t count;
} rfx_lut_table;

/* A colour goes through the curves, and then through the cube. */
typedef struct rfx_lut {
    rfx_lut_table curves, cube;
} rfx_lut;

/* After a failure too, free it. */
bool rfx_lut_read(rfx_lut *lut, rfx_input *input, const rfx_monitor *monitor, rfx_error *error);
void rfx_lut_free(rfx_lut *lut);

#endif
