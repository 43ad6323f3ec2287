#include "media/convert/frame_converter.h"

#include "image/kernels.h"
#include "media/convert/normalize.h"
#include "media/convert/tone_map.h"
#include "media/input.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

enum { SCRATCH_ROWS = 3 };

double rfx_av_frame_display_width(const AVFrame *frame, AVRational aspect)
{
    if (aspect.num <= 0)
        aspect = frame->sample_aspect_ratio;
    return frame->width * (aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1);
}

void rfx_frame_converter_init(rfx_frame_converter *converter, rfx_display_format format,
                              rfx_cpu cpu)
{
    *converter = (rfx_frame_converter){.cpu = cpu, .format = format};
}

bool rfx_av_frame_has_alpha(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

static bool is_planar_yuv(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    return rfx_av_frame_is_yuv(frame) &&
           av_pix_fmt_count_planes(frame->format) == layout->nb_components &&
           (layout->comp[0].depth == 8 || layout->comp[0].depth == 10) &&
           layout->comp[0].shift == 0 && !(layout->flags & AV_PIX_FMT_FLAG_BE) &&
           layout->log2_chroma_w <= 1 && layout->log2_chroma_h <= 1;
}

static bool complete_tags(const rfx_frame_converter *converter, AVFrame *frame, rfx_error *error)
{
    if (frame->colorspace == AVCOL_SPC_UNSPECIFIED || frame->colorspace == AVCOL_SPC_RESERVED ||
        frame->colorspace == AVCOL_SPC_RGB)
        frame->colorspace = converter->format.default_matrix;
    if (strncmp(av_get_pix_fmt_name(frame->format), "yuvj", 4) == 0)
        frame->color_range = AVCOL_RANGE_JPEG;
    if (rfx_av_frame_is_yuv(frame) && frame->colorspace > AVCOL_SPC_SMPTE240M &&
        frame->colorspace != AVCOL_SPC_BT2020_NCL)
        return rfx_fail(error, "its colours use the unsupported matrix %s; convert it to BT.709",
                        av_color_space_name(frame->colorspace));
    return !(av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_FLOAT) ||
           rfx_fail(error, "its samples are floating-point HDR; export it with 8 or 16 bits");
}

static void map_planes(const rfx_frame_converter *converter, const AVFrame *gbra,
                       const rfx_picture *stored)
{
    static rfx_color_map_row_fn *const kernels[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_color_map_row)};
    for (int y = 0; y < stored->height; y++) {
        const uint16_t *const planes[] = {rfx_av_frame_row(gbra, 2, y),
                                          rfx_av_frame_row(gbra, 0, y),
                                          rfx_av_frame_row(gbra, 1, y)},
                              *alpha = gbra->data[3] ? rfx_av_frame_row(gbra, 3, y) : NULL;
        rfx_pixel *out = rfx_picture_row(stored, y);
        kernels[converter->cpu](converter->color_map, planes, out, stored->width);
        for (int x = 0; x < stored->width; x++)
            out[x] = alpha
                         ? (out[x] & ~RFX_BLACK) | (uint32_t)alpha[x] >> (RFX_CODED_BITS - 8) << 24
                         : out[x] | RFX_BLACK;
    }
}

/* swscale is fast at resizing planes but slow at making RGB, so it only resizes. */
static bool convert_planar_yuv(rfx_frame_converter *converter, const AVFrame *frame,
                               const rfx_color_map *color_map, const rfx_picture *stored,
                               rfx_error *error)
{
    static rfx_yuv_convert_fn *const kernels[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_yuv_convert)};
    if (!(frame = rfx_scaler_convert(&converter->scaler, frame, frame->format, stored->width,
                                     stored->height, error)) ||
        (!converter->scratch &&
         !(converter->scratch =
               rfx_alloc(SCRATCH_ROWS * ((size_t)converter->format.size.width + RFX_ROW_PADDING),
                         sizeof(int16_t), error))))
        return false;
    kernels[converter->cpu](frame, color_map, converter->scratch, stored);
    return true;
}

static bool tone_map(rfx_frame_converter *converter, const AVFrame *frame,
                     const rfx_picture *stored, rfx_error *error)
{
    const bool is_deep = av_pix_fmt_desc_get(frame->format)->comp[0].depth > 8;
    const AVFrame *rgba =
        rfx_scaler_convert(&converter->scaler, frame, is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA,
                           stored->width, stored->height, error);
    return rgba &&
           rfx_rgb_samples_tone_map(
               &(rfx_rgb_samples){rgba->data[0], (size_t)rgba->linesize[0], 4, is_deep ? 16 : 8},
               converter->format.cicp, &converter->color_map, stored, error);
}

static bool convert(rfx_frame_converter *converter, const AVFrame *frame, const rfx_picture *stored,
                    rfx_error *error)
{
    if (rfx_cicp_needs_tone_map(converter->format.cicp))
        return tone_map(converter, frame, stored, error);
    const bool maps = !converter->format.cicp.transfer && rfx_color_map_is_needed(frame);
    if (maps && !rfx_color_map_prepare(&converter->color_map, frame, error))
        return false;
    if (is_planar_yuv(frame))
        return convert_planar_yuv(converter, frame, maps ? converter->color_map : NULL, stored,
                                  error);
    /* FFmpeg 9 leaves part of the picture black when it adds alpha to deep RGB planes. */
    const enum AVPixelFormat planar =
        rfx_av_frame_has_alpha(frame) ? AV_PIX_FMT_GBRAP12 : AV_PIX_FMT_GBRP12;
    const AVFrame *rgba =
        rfx_scaler_convert(&converter->scaler, frame, maps ? planar : AV_PIX_FMT_RGBA,
                           stored->width, stored->height, error);
    if (!rgba)
        return false;
    const int row_size = stored->width * (int)sizeof(rfx_pixel);
    if (maps)
        map_planes(converter, rgba, stored);
    else
        av_image_copy_plane((uint8_t *)stored->pixels, row_size, rgba->data[0], rgba->linesize[0],
                            row_size, stored->height);
    return true;
}

/* Centres the frame between bars if its aspect ratio differs from the first frame's by more than
 * rounding. */
static bool letterbox(rfx_frame_converter *converter, const AVFrame *frame,
                      const rfx_picture *stored, rfx_error *error)
{
    const double widening = rfx_av_frame_display_width(frame, converter->format.pixel_aspect) *
                            stored->height / ((double)frame->height * stored->width);
    const int width = (int)fmax(round(stored->width * fmin(widening, 1)), 1),
              height = (int)fmax(round(stored->height / fmax(widening, 1)), 1);
    if (fabs(widening - 1) < 0.01 || (width == stored->width && height == stored->height))
        return convert(converter, frame, stored, error);
    rfx_picture *fitted = &converter->fitted;
    if (fitted->width != width || fitted->height != height)
        rfx_picture_free(fitted);
    if ((!fitted->pixels && !rfx_picture_alloc(fitted, width, height, error)) ||
        !convert(converter, frame, fitted, error))
        return false;
    const rfx_pixel bar = rfx_av_frame_has_alpha(frame) ? 0 : RFX_BLACK;
    RFX_EACH (pixel, stored->pixels, rfx_picture_area(stored))
        *pixel = bar;
    for (int y = 0; y < height; y++)
        memcpy(rfx_picture_row(stored, (stored->height - height) / 2 + y) +
                   (stored->width - width) / 2,
               rfx_picture_row(fitted, y), (size_t)width * sizeof(rfx_pixel));
    return true;
}

/* The colour conversion that is left to do once the frame is RGBA. */
static rfx_metadata remaining_metadata(const rfx_display_format *format, const AVFrame *frame)
{
    if (rfx_cicp_needs_tone_map(format->cicp))
        return (rfx_metadata){0};
    if (format->cicp.transfer || format->profile.size)
        return (rfx_metadata){.profile = format->profile, .cicp = format->cicp};
    const AVFrameSideData *profile = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
    return profile && !rfx_color_map_is_needed(frame)
               ? (rfx_metadata){.profile = {profile->data, profile->size}}
               : (rfx_metadata){0};
}

bool rfx_frame_converter_convert(rfx_frame_converter *converter, AVFrame *frame,
                                 rfx_picture *picture, rfx_error *error)
{
    const rfx_display_format *format = &converter->format;
    rfx_picture *stored = format->orientation > 1 ? &converter->stored : picture;
    if (!rfx_input_check_dimensions(format->size.width, format->size.height, "with square pixels",
                                    error) ||
        (!stored->pixels &&
         !rfx_picture_alloc(stored, format->size.width, format->size.height, error)) ||
        !complete_tags(converter, frame, error) || !letterbox(converter, frame, stored, error))
        return false;
    const rfx_metadata metadata = remaining_metadata(format, frame);
    stored->opaque = true;
    if (metadata.profile.size || metadata.cicp.is_narrow || rfx_av_frame_has_alpha(frame))
        rfx_normalize_colors(stored, &metadata, false);
    return stored == picture ||
           rfx_normalize_orientation(stored, format->orientation, picture, error);
}

void rfx_frame_converter_free(rfx_frame_converter *converter)
{
    rfx_scaler_free(&converter->scaler);
    rfx_picture_free(&converter->stored);
    rfx_picture_free(&converter->fitted);
    free(converter->color_map);
    free(converter->scratch);
}
