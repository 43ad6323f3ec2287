#include "output/video/video_frame.h"

#include <libswscale/swscale.h>

enum { SWSCALE_ONE = 1 << 16 }; /* the contrast and saturation that change nothing */

/* Copies alpha to its plane. Chroma is averaged over 2x2 pixels, so a transparent pixel takes the
 * colour of the most opaque in its block, and does not tint it. */
static void split_alpha(rfx_pixel *const rows[2], uint8_t *const alphas[2], int width)
{
    for (int x = 0; x < width; x += 2) {
        rfx_pixel most = 0;
        for (int i = 0; i < 4; i++)
            most = RFX_MAX(most, rows[i / 2][x + i % 2]);
        for (int i = 0; i < 4; i++) {
            rfx_pixel *pixel = &rows[i / 2][x + i % 2];
            alphas[i / 2][x + i % 2] = (uint8_t)rfx_alpha(*pixel);
            *pixel = *pixel ? *pixel : most;
        }
    }
}

static bool draw_rgba(rfx_worker *worker, int64_t number, int width, int height, AVFrame **frame,
                      rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    if (!rfx_av_frame_prepare(frame, AV_PIX_FMT_RGBA, width, height, error) ||
        !rfx_worker_draw_rgba(worker, number, rfx_av_frame_row(*frame, 0, 0),
                              (size_t)(*frame)->linesize[0] / sizeof(rfx_pixel), error))
        return false;
    for (int y = 0; y < height; y++) {
        rfx_pixel *row = rfx_av_frame_row(*frame, 0, y);
        if (y == clip->height)
            memcpy(row, rfx_av_frame_row(*frame, 0, y - 1), (size_t)width * sizeof *row);
        row[width - 1] = row[clip->width - 1];
    }
    return true;
}

static bool draw_yuva(rfx_worker *worker, int64_t number, rfx_video_frame *drawn, rfx_error *error)
{
    const AVFrame *frame = drawn->frame;
    if (!draw_rgba(worker, number, frame->width, frame->height, &drawn->rgba, error))
        return false;
    for (int y = 0; y < frame->height; y += 2) {
        rfx_pixel *const rows[] = {rfx_av_frame_row(drawn->rgba, 0, y),
                                   rfx_av_frame_row(drawn->rgba, 0, y + 1)};
        split_alpha(
            rows,
            (uint8_t *const[]){rfx_av_frame_row(frame, 3, y), rfx_av_frame_row(frame, 3, y + 1)},
            frame->width);
        const rfx_yuv_rows out = {rfx_av_frame_row(frame, 0, y), rfx_av_frame_row(frame, 0, y + 1),
                                  rfx_av_frame_row(frame, 1, y / 2),
                                  rfx_av_frame_row(frame, 2, y / 2)};
        worker->clip->kernels->to_yuv(out, rows[0], rows[1], frame->width);
    }
    return true;
}

static void swap_red_and_blue(uint32_t *restrict out, const rfx_pixel *restrict pixels, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = rfx_pixel_to_bgra(pixels[x]);
}

static bool draw_bgra(rfx_worker *worker, int64_t number, const AVFrame *frame, rfx_error *error)
{
    if (!rfx_worker_seek(worker, number, error))
        return false;
    for (int y = 0; y < frame->height; y++)
        swap_red_and_blue(rfx_av_frame_row(frame, 0, y), rfx_worker_scratch_row(worker, y),
                          frame->width);
    return true;
}

/* Done here because swscale would round alpha. */
static bool draw_planar_rgb(rfx_worker *worker, int64_t number, const AVFrame *frame,
                            rfx_error *error)
{
    static const int channels[] = {1, 2, 0, 3};
    if (!rfx_worker_seek(worker, number, error))
        return false;
    for (int y = 0; y < frame->height; y++) {
        const rfx_pixel *row = rfx_worker_scratch_row(worker, y);
        for (int plane = 0; plane < 4 && frame->data[plane]; plane++)
            for (int x = 0; x < frame->width; x++)
                ((uint8_t *)rfx_av_frame_row(frame, plane, y))[x] =
                    (uint8_t)rfx_channel(row[x], channels[plane]);
    }
    return true;
}

static void to_ten_bits(uint16_t *restrict out, const rfx_pixel *restrict row, int count, int red,
                        int green, int blue, int black)
{
    enum { SHIFT = RFX_LUMA_SHIFT - 2 };
    for (int x = 0; x < count; x++)
        out[x] = (uint16_t)((rfx_channel(row[x], 0) * red + rfx_channel(row[x], 1) * green +
                             rfx_channel(row[x], 2) * blue + (black << RFX_LUMA_SHIFT) +
                             (1 << (SHIFT - 1))) >>
                            SHIFT);
}

/* Done here because swscale makes opaque alpha 1020, not 1023. */
static bool draw_ten_bit_444(rfx_worker *worker, int64_t number, const AVFrame *frame,
                             rfx_error *error)
{
    if (!rfx_worker_seek(worker, number, error))
        return false;
    const int width = frame->width;
    for (int y = 0; y < frame->height; y++) {
        const rfx_pixel *row = rfx_worker_scratch_row(worker, y);
        to_ten_bits(rfx_av_frame_row(frame, 0, y), row, width, RFX_Y_RED, RFX_Y_GREEN, RFX_Y_BLUE,
                    16);
        to_ten_bits(rfx_av_frame_row(frame, 1, y), row, width, RFX_U_RED, RFX_U_GREEN, RFX_U_BLUE,
                    128);
        to_ten_bits(rfx_av_frame_row(frame, 2, y), row, width, RFX_V_RED, RFX_V_GREEN, RFX_V_BLUE,
                    128);
        uint16_t *alpha = frame->data[3] ? rfx_av_frame_row(frame, 3, y) : NULL;
        for (int x = 0; alpha && x < width; x++)
            alpha[x] = (uint16_t)(rfx_alpha(row[x]) << 2 | rfx_alpha(row[x]) >> 6);
    }
    return true;
}

static bool draw_with_swscale(rfx_worker *worker, int64_t number, const AVCodecContext *encoder,
                              rfx_video_frame *drawn, rfx_error *error)
{
    const AVFrame *frame = drawn->frame;
    if (!draw_rgba(worker, number, frame->width, frame->height, &drawn->rgba, error))
        return false;
    if (!drawn->scaler) {
        const int *matrix = sws_getCoefficients((int)encoder->colorspace);
        /* With SWS_BITEXACT, swscale would convert 24-bit RGB through YUV. */
        const int exactness =
            encoder->colorspace == AVCOL_SPC_RGB ? 0 : SWS_BITEXACT | SWS_ACCURATE_RND;
        if (!(drawn->scaler = sws_getContext(frame->width, frame->height, AV_PIX_FMT_RGBA,
                                             frame->width, frame->height, frame->format,
                                             SWS_BICUBIC | exactness, NULL, NULL, NULL)))
            return rfx_fail(error, "cannot convert frames for %s", encoder->codec->name);
        sws_setColorspaceDetails(drawn->scaler, matrix, true, matrix,
                                 encoder->color_range == AVCOL_RANGE_JPEG, 0, SWSCALE_ONE,
                                 SWSCALE_ONE);
    }
    sws_scale(drawn->scaler, (const uint8_t *const *)drawn->rgba->data, drawn->rgba->linesize, 0,
              frame->height, frame->data, frame->linesize);
    return true;
}

static bool draw(rfx_worker *worker, int64_t number, const AVCodecContext *encoder,
                 rfx_video_frame *drawn, rfx_error *error)
{
    const AVFrame *frame = drawn->frame;
    switch (encoder->pix_fmt) {
    case AV_PIX_FMT_YUV420P:
        return rfx_worker_draw_yuv(worker, number, frame->data, frame->linesize, error);
    case AV_PIX_FMT_YUVA420P:
        return draw_yuva(worker, number, drawn, error);
    case AV_PIX_FMT_BGRA:
    case AV_PIX_FMT_BGR0:
        return draw_bgra(worker, number, frame, error);
    case AV_PIX_FMT_GBRP:
    case AV_PIX_FMT_GBRAP:
        return draw_planar_rgb(worker, number, frame, error);
    case AV_PIX_FMT_YUV444P10:
    case AV_PIX_FMT_YUVA444P10:
        return draw_ten_bit_444(worker, number, frame, error);
    default:
        return draw_with_swscale(worker, number, encoder, drawn, error);
    }
}

/* 4:2:0 is drawn at an even size, and then cropped to the size that the encoder takes. */
bool rfx_video_frame_draw(rfx_video_frame *drawn, rfx_worker *worker, int64_t number,
                          const AVCodecContext *encoder, rfx_error *error)
{
    const bool is_420 =
        encoder->pix_fmt == AV_PIX_FMT_YUV420P || encoder->pix_fmt == AV_PIX_FMT_YUVA420P;
    const int width = is_420 ? rfx_even(encoder->width) : encoder->width,
              height = is_420 ? rfx_even(encoder->height) : encoder->height;
    if (drawn->frame) {
        drawn->frame->width = width;
        drawn->frame->height = height;
    }
    if (!rfx_av_frame_prepare(&drawn->frame, encoder->pix_fmt, width, height, error) ||
        !draw(worker, number, encoder, drawn, error))
        return false;
    AVFrame *frame = drawn->frame;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->colorspace = encoder->colorspace;
    frame->color_primaries = encoder->color_primaries;
    frame->color_trc = encoder->color_trc;
    frame->color_range = encoder->color_range;
    return true;
}

void rfx_video_frame_free(void *frame)
{
    rfx_video_frame *drawn = frame;
    av_frame_free(&drawn->frame);
    av_frame_free(&drawn->rgba);
    sws_freeContext(drawn->scaler);
}
