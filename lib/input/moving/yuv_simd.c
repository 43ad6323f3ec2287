/* These plain integer loops are left for the compiler to vectorize, once for each instruction set.
 */
#include "input/moving/printer.h"
#include "kernel/simd.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

/* Chroma is blended in quarters, down and then across. */
enum { MATRIX_BITS = 16, CHROMA_BITS = 4, GREY = 128 << CHROMA_BITS };

typedef struct yuv_matrix {
    int black, luma, red_v, green_u, green_v, blue_u;
} yuv_matrix;

/* swscale's coefficients are for limited range. */
static yuv_matrix matrix_of(const AVFrame *frame)
{
    const int *known = sws_getCoefficients((int)frame->colorspace);
    const bool full = frame->color_range == AVCOL_RANGE_JPEG;
    int chroma[4];
    for (int i = 0; i < 4; i++)
        chroma[i] = (known[i] * (full ? 224 : 255) / 255 + (1 << (CHROMA_BITS - 1))) >> CHROMA_BITS;
    return (yuv_matrix){.black = full ? 0 : 16,
                        .luma = (255 << MATRIX_BITS) / (full ? 255 : 219),
                        .red_v = chroma[0],
                        .blue_u = chroma[1],
                        .green_u = chroma[2],
                        .green_v = chroma[3]};
}

/* Entry 0 and the one past the end repeat their neighbours. */
static void blend_down(int16_t *restrict out, const uint8_t *restrict near,
                       const uint8_t *restrict far, int count)
{
    for (int i = 0; i < count; i++)
        out[i + 1] = (int16_t)(3 * near[i] + far[i]);
    out[0] = out[1];
    out[count + 1] = out[count];
}

static void spread_across(int16_t *restrict out, const int16_t *restrict row, int count,
                          bool centred)
{
    const int16_t before = centred, after = centred ? 1 : 2;
    for (int i = 0; i < count; i++) {
        out[2 * i] = (int16_t)((4 - before) * row[i + 1] + before * row[i] - GREY);
        out[2 * i + 1] = (int16_t)((4 - after) * row[i + 1] + after * row[i + 2] - GREY);
    }
}

static void read_chroma(const AVFrame *frame, int plane, int y, int16_t *scratch,
                        int16_t *restrict out)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const int count = AV_CEIL_RSHIFT(frame->width, layout->log2_chroma_w);
    const int near = y >> layout->log2_chroma_h,
              last = AV_CEIL_RSHIFT(frame->height, layout->log2_chroma_h) - 1;
    const int far = layout->log2_chroma_h ? RFX_CLAMP(near + (y % 2 ? 1 : -1), 0, last) : near;
    blend_down(scratch, rfx_av_row(frame, plane, near), rfx_av_row(frame, plane, far), count);
    if (layout->log2_chroma_w)
        spread_across(out, scratch, count, frame->chroma_location == AVCHROMA_LOC_CENTER);
    for (int i = 0; !layout->log2_chroma_w && i < count; i++)
        out[i] = (int16_t)(4 * scratch[i + 1] - GREY);
}

RFX_INLINE uint32_t to_byte(int value)
{
    return (uint32_t)RFX_CLAMP(value >> MATRIX_BITS, 0, 255);
}

static void apply_matrix(rfx_pixel *restrict out, const uint8_t *restrict luma,
                         const int16_t *restrict u, const int16_t *restrict v, int count,
                         yuv_matrix m)
{
    for (int x = 0; x < count; x++) {
        const int grey = (luma[x] - m.black) * m.luma + (1 << (MATRIX_BITS - 1));
        out[x] = rfx_rgba(to_byte(grey + m.red_v * v[x]),
                          to_byte(grey - m.green_u * u[x] - m.green_v * v[x]),
                          to_byte(grey + m.blue_u * u[x]), 255);
    }
}

static void apply_alpha(rfx_pixel *restrict out, const uint8_t *restrict alpha, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = (out[x] & ~RFX_BLACK) | (uint32_t)alpha[x] << 24;
}

void RFX_SIMD_NAME(rfx_read_yuv)(const AVFrame *frame, int16_t *scratch, const rfx_picture *picture)
{
    const yuv_matrix matrix = matrix_of(frame);
    const ptrdiff_t stride = frame->width + 4;
    int16_t *u = scratch + stride, *v = u + stride;
    for (int y = 0; y < frame->height; y++) {
        read_chroma(frame, 1, y, scratch, u);
        read_chroma(frame, 2, y, scratch, v);
        apply_matrix(rfx_picture_row(picture, y), rfx_av_row(frame, 0, y), u, v, frame->width,
                     matrix);
        if (rfx_has_alpha(frame))
            apply_alpha(rfx_picture_row(picture, y), rfx_av_row(frame, 3, y), frame->width);
    }
}
