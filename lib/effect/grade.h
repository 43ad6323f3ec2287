/* The arithmetic of a colour grade. */
#ifndef RFX_EFFECT_GRADE_H
#define RFX_EFFECT_GRADE_H

#include "base/color.h"
#include "effect/lut.h"

typedef struct rfx_grade {
    float matrix[3][4]; /* each channel from red, green, blue and 1, in levels of 0 to 255 */
    const rfx_lut *lut; /* or NULL */
} rfx_grade;

/* `pixels` is followed by RFX_ROW_PADDING. */
typedef void rfx_grade_kernel(const rfx_grade *grade, rfx_pixel *out, const rfx_pixel *pixels,
                              int count);
rfx_grade_kernel rfx_grade_row_c, rfx_grade_row_avx2, rfx_grade_row_avx512, rfx_grade_row_neon;

#endif
