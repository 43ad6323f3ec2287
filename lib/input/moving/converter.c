#include "input/moving/converter.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum { UNCHANGED = 1 << 16 };

bool rfx_is_yuv(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    return !(layout->flags & AV_PIX_FMT_FLAG_RGB) && layout->nb_components >= 3;
}

const AVFrame *rfx_convert(rfx_converter *converter, const AVFrame *frame,
                           enum AVPixelFormat format, int width, int height, rfx_error *error)
{
    const bool resizes = frame->width != width || frame->height != height;
    if (frame->format == format && !resizes)
        return frame;
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool is_yuv = rfx_is_yuv(frame);
    /* Asked to be bit-exact, swscale would take 24-bit RGB through YUV and not just move its bytes.
     */
    const int exactness =
        is_yuv || resizes || layout->comp[0].depth > 8 ? SWS_BITEXACT | SWS_ACCURATE_RND : 0;
    converter->scaler = sws_getCachedContext(
        converter->scaler, frame->width, frame->height, frame->format, width, height, format,
        SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | exactness, NULL, NULL, NULL);
    if (!converter->scaler) {
        rfx_set_error(error, "cannot convert frames from %s", layout->name);
        return NULL;
    }
    if (!rfx_av_prepare_frame(&converter->result, format, width, height, error))
        return NULL;
    /* An unknown matrix gets BT.601's, as it does in the ffmpeg command. */
    const int *matrix = sws_getCoefficients((int)frame->colorspace);
    if (format == frame->format) {
        converter->result->colorspace = frame->colorspace;
        converter->result->color_range = frame->color_range;
        converter->result->chroma_location = frame->chroma_location;
    } else if (is_yuv) {
        sws_setColorspaceDetails(converter->scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                                 matrix, true, 0, UNCHANGED, UNCHANGED);
    }
    sws_scale(converter->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
              frame->height, converter->result->data, converter->result->linesize);
    return converter->result;
}

const AVFrame *rfx_to_rgba(rfx_converter *converter, const AVFrame *frame, rfx_error *error)
{
    return rfx_convert(converter, frame, AV_PIX_FMT_RGBA, frame->width, frame->height, error);
}

void rfx_converter_free(rfx_converter *converter)
{
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->result);
}
