/* Built once for each instruction set. Nothing is fused, so every build gives the same bits. */
#include "effect/grade.h"
#include "image/simd.h"

/* How a table's inputs map to positions among its points. */
typedef struct axes {
    float low[3], scale[3];
    int last;
} axes;

RFX_INLINE axes axes_of(const rfx_lut_table *table)
{
    axes along = {.last = table->size - 1};
    for (int c = 0; c < 3; c++) {
        along.low[c] = table->low[c];
        along.scale[c] = (float)along.last / (table->high[c] - table->low[c]);
    }
    return along;
}

/* Gives the point before a value, and leaves the value as its share of the way to the next. */
RFX_INLINE vword locate(const axes *along, int channel, vfloat *value)
{
    const vfloat position =
        v_clamp((*value - along->low[channel]) * along->scale[channel], 0, (float)along->last);
    const vint point = v_min_int(v_to_int(position), (vint){0} + (along->last - 1));
    *value = position - v_to_float(point);
    return (vword)point;
}

RFX_INLINE void apply_curves(const void *points, const axes *along, vfloat color[3])
{
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
        const vword index = locate(along, c, &color[c]) * 4 + (uint32_t)c;
        const vfloat before = (vfloat)v_gather(points, index),
                     after = (vfloat)v_gather(points, index + 4);
        color[c] = before + (after - before) * color[c];
    }
}

/* Tetrahedral: the corners lie on a path across the cell, along the largest share's axis first. */
RFX_INLINE void apply_cube(const void *points, const axes *along, vfloat color[3])
{
    const uint32_t size = (uint32_t)along->last + 1, red_step = sizeof(float[4]),
                   green_step = red_step * size, blue_step = green_step * size;
    const vword first = locate(along, 0, &color[0]) * red_step +
                        locate(along, 1, &color[1]) * green_step +
                        locate(along, 2, &color[2]) * blue_step;
    const vword last = first + (red_step + green_step + blue_step);
    const vfloat red = color[0], green = color[1], blue = color[2];
    const vfloat upper = v_max(red, green), lower = v_min(red, green);
    const vfloat most = v_max(upper, blue), middle = v_max(lower, v_min(upper, blue)),
                 least = v_min(lower, blue);
    const vword upper_step = v_select(red > green, v_splat(red_step), v_splat(green_step));
    const vword lower_step = red_step + green_step - upper_step;
    const vword corners[4] = {first, first + v_select(blue > upper, v_splat(blue_step), upper_step),
                              last - v_select(blue < lower, v_splat(blue_step), lower_step), last};
    const vfloat weights[4] = {1 - most, most - middle, middle - least, least};
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        vfloat point[4];
        v_load_records(points, corners[k], point);
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            color[c] = k ? color[c] + point[c] * weights[k] : point[c] * weights[k];
    }
}

RFX_INLINE void grade_row(rfx_grade grade, const rfx_lut *lut, rfx_pixel *out,
                          const rfx_pixel *pixels, int count)
{
    const axes curves = lut ? axes_of(&lut->curves) : (axes){0},
               cube = lut ? axes_of(&lut->cube) : (axes){0};
    for (int x = 0; x < count; x += LANES) {
        const vword given = v_load(pixels + x), alpha = given & RFX_BLACK;
        const vfloat red = v_to_float((vint)(given & 0xff)),
                     green = v_to_float((vint)(given >> 8 & 0xff)),
                     blue = v_to_float((vint)(given >> 16 & 0xff));
        vfloat color[3];
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            const float *row = grade.matrix[c];
            color[c] = v_clamp(red * row[0] + green * row[1] + (blue * row[2] + row[3]), 0, 255);
            color[c] = lut ? color[c] * (1.0f / 255) : color[c];
        }
        if (curves.last > 0)
            apply_curves(lut->curves.points, &curves, color);
        if (cube.last > 0)
            apply_cube(lut->cube.points, &cube, color);
        vword graded = alpha;
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            graded |= (vword)v_to_int((lut ? v_clamp(color[c], 0, 1) * 255 : color[c]) + 0.5f)
                      << 8 * c;
        v_store_some(out + x, graded & (vword)(alpha != 0), count - x);
    }
}

void RFX_SIMD_NAME(rfx_grade_row)(const rfx_grade *grade, rfx_pixel *out, const rfx_pixel *pixels,
                                  int count)
{
    if (grade->lut)
        grade_row(*grade, grade->lut, out, pixels, count);
    else
        grade_row(*grade, NULL, out, pixels, count);
}
