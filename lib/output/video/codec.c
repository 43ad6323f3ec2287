#include "output/video/codec.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <string.h>

bool rfx_video_codec_has_option(const AVCodec *codec, const char *name)
{
    const AVClass *options = codec->priv_class;
    return options && av_opt_find(&options, name, NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
}

static bool container_holds(const AVCodec *codec, const char *container)
{
    /* Matroska also wraps whatever AVI can hold. */
    const bool is_wrapped = strcmp(container, "matroska") == 0 &&
                            avformat_query_codec(av_guess_format("avi", NULL, NULL), codec->id,
                                                 FF_COMPLIANCE_NORMAL) == 1;
    return av_codec_is_encoder(codec) && codec->type == AVMEDIA_TYPE_VIDEO &&
           (is_wrapped || avformat_query_codec(av_guess_format(container, NULL, NULL), codec->id,
                                               FF_COMPLIANCE_NORMAL) == 1);
}

const AVCodec *rfx_video_codec_find(const char *name, const char *container, rfx_error *error)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    const AVCodecDescriptor *kind = avcodec_descriptor_get_by_name(name);
    if (!codec && kind)
        codec = avcodec_find_encoder(kind->id);
    if (codec && container_holds(codec, container))
        return codec;

    if (codec)
        rfx_error_set(error, "--codec: a %s file cannot hold %s", container,
                      avcodec_get_name(codec->id));
    else
        rfx_error_set(error, "this FFmpeg has no %s encoder called '%s' for --codec", container,
                      name);
    const char *names[128] = {NULL};
    void *position = NULL;
    for (size_t count = 0; count + 1 < RFX_COUNT(names) && (codec = av_codec_iterate(&position));)
        if (container_holds(codec, container) &&
            !(codec->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID)))
            names[count++] = codec->name;
    rfx_error_suggest(error, name, names);
    return NULL;
}

static const enum AVPixelFormat *pixel_formats_of(const AVCodec *codec)
{
    static const enum AVPixelFormat any[] = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_RGBA, AV_PIX_FMT_NONE};
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const enum AVPixelFormat *formats = NULL;
    avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0,
                                 (const void **)&formats, NULL);
#else
    const enum AVPixelFormat *formats = codec->pix_fmts;
#endif
    return formats ? formats : any;
}

/* Players expect 4:2:0, so that comes first wherever it is offered. */
enum AVPixelFormat rfx_video_codec_pixel_format(const AVCodec *codec, bool with_alpha)
{
    if (codec->id == AV_CODEC_ID_FFV1)
        return with_alpha ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR0;
    if (codec->id == AV_CODEC_ID_MJPEG)
        return AV_PIX_FMT_YUVJ420P;
    const enum AVPixelFormat usual = with_alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
    for (const enum AVPixelFormat *format = pixel_formats_of(codec); *format != AV_PIX_FMT_NONE;
         format++)
        if (*format == usual)
            return usual;
    return avcodec_find_best_pix_fmt_of_list(
        pixel_formats_of(codec), with_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24, with_alpha, NULL);
}

bool rfx_video_codec_keeps_alpha(const AVCodec *codec)
{
    const uint64_t flags = av_pix_fmt_desc_get(rfx_video_codec_pixel_format(codec, true))->flags;
    return flags & AV_PIX_FMT_FLAG_ALPHA && !(flags & AV_PIX_FMT_FLAG_PAL);
}

bool rfx_video_codec_needs_even_size(const AVCodec *codec, bool with_alpha)
{
    return codec->id != AV_CODEC_ID_VP9 && codec->id != AV_CODEC_ID_VP8 &&
           av_pix_fmt_desc_get(rfx_video_codec_pixel_format(codec, with_alpha))->log2_chroma_w > 0;
}
