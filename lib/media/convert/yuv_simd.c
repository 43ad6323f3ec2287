/* YUV to RGB, in plain integer loops that the compiler vectorizes for each instruction set. */
#include "image/kernels.h"
#include "image/simd.h"
#include "media/convert/frame_converter.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

/* Chroma is interpolated in quarters along each axis, which adds CHROMA_BITS. */
enum { MATRIX_BITS = 16, CHROMA_BITS = 4 };

typedef struct yuv_matrix {
    int black, luma, red_v, green_u, green_v, blue_u;
} yuv_matrix;

/* For RGB from 0 to `white`. swscale's coefficients are for 8-bit limited range. */
static yuv_matrix matrix_of(const AVFrame *frame, int depth, int64_t white)
{
    const int *coefficients = sws_getCoefficients((int)frame->colorspace);
    const bool full = frame->color_range == AVCOL_RANGE_JPEG;
    const int64_t steps = (1 << depth) - 1, luma_steps = full ? steps : 219 << (depth - 8),
                  chroma_steps = full ? steps : 224 << (depth - 8);
    int chroma[4];
    for (int i = 0; i < 4; i++)
        chroma[i] = (int)(coefficients[i] * white * 224 / (255 * chroma_steps) +
                          (1 << (CHROMA_BITS - 1))) >>
                    CHROMA_BITS;
    return (yuv_matrix){.black = full ? 0 : 16 << (depth - 8),
                        .luma = (int)((white << MATRIX_BITS) / luma_steps),
                        .red_v = chroma[0],
                        .blue_u = chroma[1],
                        .green_u = chroma[2],
                        .green_v = chroma[3]};
}

/* A damaged stream may set the bits above the depth. */
RFX_INLINE int sample_at(const void *row, int x, int depth)
{
    return depth == 8 ? ((const uint8_t *)row)[x] : ((const uint16_t *)row)[x] & ((1 << depth) - 1);
}

/* Pads `out` with one repeated sample at each end. */
RFX_INLINE void upsample_vertically(int16_t *restrict out, const void *restrict near,
                                    const void *restrict far, int count, int depth)
{
    for (int i = 0; i < count; i++)
        out[i + 1] = (int16_t)(3 * sample_at(near, i, depth) + sample_at(far, i, depth));
    out[0] = out[1];
    out[count + 1] = out[count];
}

static void upsample_horizontally(int16_t *restrict out, const int16_t *restrict row, int count,
                                  bool centred, int grey)
{
    const int16_t before = centred, after = centred ? 1 : 2;
    for (int i = 0; i < count; i++) {
        out[2 * i] = (int16_t)((4 - before) * row[i + 1] + before * row[i] - grey);
        out[2 * i + 1] = (int16_t)((4 - after) * row[i + 1] + after * row[i + 2] - grey);
    }
}

RFX_INLINE void read_chroma(const AVFrame *frame, int plane, int y, int16_t *scratch,
                            int16_t *restrict out, int depth)
{
    const int grey = 1 << (depth - 1 + CHROMA_BITS);
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const int count = AV_CEIL_RSHIFT(frame->width, layout->log2_chroma_w);
    const int near = y >> layout->log2_chroma_h,
              last = AV_CEIL_RSHIFT(frame->height, layout->log2_chroma_h) - 1;
    const int far = layout->log2_chroma_h ? RFX_CLAMP(near + (y % 2 ? 1 : -1), 0, last) : near;
    upsample_vertically(scratch, rfx_av_frame_row(frame, plane, near),
                        rfx_av_frame_row(frame, plane, far), count, depth);
    if (layout->log2_chroma_w)
        upsample_horizontally(out, scratch, count, frame->chroma_location == AVCHROMA_LOC_CENTER,
                              grey);
    for (int i = 0; !layout->log2_chroma_w && i < count; i++)
        out[i] = (int16_t)(4 * scratch[i + 1] - grey);
}

typedef struct levels {
    uint32_t red, green, blue;
} levels;

RFX_INLINE uint32_t to_level(int value, int white)
{
    return (uint32_t)RFX_CLAMP(value >> MATRIX_BITS, 0, white);
}

RFX_INLINE levels levels_of(yuv_matrix m, int luma, int u, int v, int white)
{
    const int grey = (luma - m.black) * m.luma + (1 << (MATRIX_BITS - 1));
    return (levels){to_level(grey + m.red_v * v, white),
                    to_level(grey - m.green_u * u - m.green_v * v, white),
                    to_level(grey + m.blue_u * u, white)};
}

RFX_INLINE void to_pixels(rfx_pixel *restrict out, const void *restrict luma,
                          const int16_t *restrict u, const int16_t *restrict v, int count,
                          yuv_matrix m, int depth)
{
    for (int x = 0; x < count; x++) {
        const levels color = levels_of(m, sample_at(luma, x, depth), u[x], v[x], 255);
        out[x] = rfx_rgba(color.red, color.green, color.blue, 255);
    }
}

/* Works in place: green overwrites U, and blue overwrites V. */
RFX_INLINE void to_planes(int16_t *restrict red, const void *restrict luma, int16_t *restrict u,
                          int16_t *restrict v, int count, yuv_matrix m, int depth)
{
    for (int x = 0; x < count; x++) {
        const levels color =
            levels_of(m, sample_at(luma, x, depth), u[x], v[x], RFX_CODED_LEVELS - 1);
        red[x] = (int16_t)color.red;
        u[x] = (int16_t)color.green;
        v[x] = (int16_t)color.blue;
    }
}

RFX_INLINE void apply_alpha(rfx_pixel *restrict out, const void *restrict alpha, int count,
                            int depth)
{
    for (int x = 0; x < count; x++)
        out[x] = (out[x] & ~RFX_BLACK) | (uint32_t)sample_at(alpha, x, depth) >> (depth - 8) << 24;
}

RFX_INLINE void read_rows(const AVFrame *frame, const rfx_color_map *color_map, int16_t *scratch,
                          const rfx_picture *picture, int depth)
{
    const yuv_matrix matrix = matrix_of(frame, depth, color_map ? RFX_CODED_LEVELS - 1 : 255);
    const int width = frame->width;
    int16_t *u = scratch + width + RFX_ROW_PADDING, *v = u + width + RFX_ROW_PADDING;
    for (int y = 0; y < frame->height; y++) {
        rfx_pixel *out = rfx_picture_row(picture, y);
        read_chroma(frame, 1, y, scratch, u, depth);
        read_chroma(frame, 2, y, scratch, v, depth);
        if (color_map) {
            to_planes(scratch, rfx_av_frame_row(frame, 0, y), u, v, width, matrix, depth);
            RFX_SIMD_NAME(rfx_color_map_row)
            (color_map,
             (const uint16_t *const[]){(uint16_t *)scratch, (uint16_t *)u, (uint16_t *)v}, out,
             width);
        } else {
            to_pixels(out, rfx_av_frame_row(frame, 0, y), u, v, width, matrix, depth);
        }
        if (rfx_av_frame_has_alpha(frame))
            apply_alpha(out, rfx_av_frame_row(frame, 3, y), width, depth);
    }
}

void RFX_SIMD_NAME(rfx_yuv_convert)(const AVFrame *frame, const rfx_color_map *color_map,
                                    int16_t *scratch, const rfx_picture *picture)
{
    if (av_pix_fmt_desc_get(frame->format)->comp[0].depth == 8)
        read_rows(frame, color_map, scratch, picture, 8);
    else
        read_rows(frame, color_map, scratch, picture, 10);
}
