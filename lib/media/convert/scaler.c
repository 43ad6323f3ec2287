#include "media/convert/scaler.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum { FIXED_ONE = 1 << 16 };

bool rfx_av_frame_is_yuv(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    return !(layout->flags & AV_PIX_FMT_FLAG_RGB) && layout->nb_components >= 3;
}

const AVFrame *rfx_scaler_convert(rfx_scaler *scaler, const AVFrame *frame,
                                  enum AVPixelFormat format, int width, int height,
                                  rfx_error *error)
{
    const bool resizes = frame->width != width || frame->height != height;
    if (frame->format == format && !resizes)
        return frame;
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool is_yuv = rfx_av_frame_is_yuv(frame);
    /* Bit-exact mode would convert 24-bit RGB through YUV, instead of copying its bytes. */
    const int exactness =
        is_yuv || resizes || layout->comp[0].depth > 8 ? SWS_BITEXACT | SWS_ACCURATE_RND : 0;
    scaler->context = sws_getCachedContext(
        scaler->context, frame->width, frame->height, frame->format, width, height, format,
        SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | exactness, NULL, NULL, NULL);
    if (!scaler->context) {
        rfx_error_set(error, "cannot convert frames from %s", layout->name);
        return NULL;
    }
    if (!rfx_av_frame_prepare(&scaler->result, format, width, height, error))
        return NULL;
    /* An unknown matrix gets BT.601's, as it does in the ffmpeg command. */
    const int *matrix = sws_getCoefficients((int)frame->colorspace);
    if (format == frame->format) {
        scaler->result->colorspace = frame->colorspace;
        scaler->result->color_range = frame->color_range;
        scaler->result->chroma_location = frame->chroma_location;
    } else if (is_yuv) {
        sws_setColorspaceDetails(scaler->context, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                                 matrix, true, 0, FIXED_ONE, FIXED_ONE);
    }
    sws_scale(scaler->context, (const uint8_t *const *)frame->data, frame->linesize, 0,
              frame->height, scaler->result->data, scaler->result->linesize);
    return scaler->result;
}

const AVFrame *rfx_scaler_convert_to_rgba(rfx_scaler *scaler, const AVFrame *frame,
                                          rfx_error *error)
{
    return rfx_scaler_convert(scaler, frame, AV_PIX_FMT_RGBA, frame->width, frame->height, error);
}

/* Moves the pixels of `pixels` into `frame`, which keeps its times and tags. */
static bool replace_pixels(AVFrame *frame, AVFrame *pixels, rfx_error *error)
{
    if (av_frame_copy_props(pixels, frame) < 0)
        return rfx_out_of_memory(error);
    av_frame_unref(frame);
    av_frame_move_ref(frame, pixels);
    return true;
}

bool rfx_av_frame_convert(AVFrame *frame, enum AVPixelFormat format, rfx_error *error)
{
    rfx_scaler scaler = {0};
    const AVFrame *result =
        rfx_scaler_convert(&scaler, frame, format, frame->width, frame->height, error);
    const bool converted =
        result && (result == frame || replace_pixels(frame, scaler.result, error));
    rfx_scaler_free(&scaler);
    return converted;
}

/* The format with an alpha plane added, such as yuva420p for yuv420p; or AV_PIX_FMT_NONE. */
static enum AVPixelFormat format_with_alpha(enum AVPixelFormat format)
{
    const char *name = av_get_pix_fmt_name(format);
    char longer[32];
    snprintf(longer, sizeof longer, "%.3sa%s", name, name + 3);
    return av_get_pix_fmt(longer);
}

bool rfx_av_frame_attach_alpha(AVFrame *frame, const AVFrame *alpha, rfx_error *error)
{
    if (format_with_alpha(frame->format) == AV_PIX_FMT_NONE &&
        !rfx_av_frame_convert(frame, AV_PIX_FMT_GBRP, error))
        return false;
    AVFrame *joined = NULL;
    uint16_t *row = rfx_alloc((size_t)frame->width, sizeof *row, error);
    bool attached = row && rfx_av_frame_prepare(&joined, format_with_alpha(frame->format),
                                                frame->width, frame->height, error);
    if (attached) {
        const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(alpha->format),
                                 *to = av_pix_fmt_desc_get(joined->format);
        const unsigned from_max = (1U << from->comp[0].depth) - 1,
                       to_max = (1U << to->comp[3].depth) - 1;
        av_image_copy(joined->data, joined->linesize, (const uint8_t **)frame->data,
                      frame->linesize, frame->format, frame->width, frame->height);
        for (int y = 0; y < frame->height; y++) {
            av_read_image_line(row, (const uint8_t **)alpha->data, alpha->linesize, from, 0, y, 0,
                               frame->width, false);
            for (int x = 0; x < frame->width; x++) {
                const unsigned level = (row[x] * to_max + from_max / 2) / from_max;
                if (to_max > UINT8_MAX)
                    ((uint16_t *)rfx_av_frame_row(joined, 3, y))[x] = (uint16_t)level;
                else
                    ((uint8_t *)rfx_av_frame_row(joined, 3, y))[x] = (uint8_t)level;
            }
        }
        attached = replace_pixels(frame, joined, error);
    }
    av_frame_free(&joined);
    free(row);
    return attached;
}

void rfx_scaler_free(rfx_scaler *scaler)
{
    sws_freeContext(scaler->context);
    av_frame_free(&scaler->result);
}
