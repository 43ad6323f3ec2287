#include "output/video/video_encoder.h"

#include "output/video/codec.h"
#include "output/video/codec_options.h"
#include "output/video/x264.h"

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <string.h>

/* deadline=good takes three times as long and saves a tenth. With row-mt, any number of threads
 * from two up gives the same bytes. */
#define VP9_TUNING       \
    "crf=" AV_STRINGIFY( \
        RFX_VP9_USUAL_CRF) ":b=0:deadline=realtime:cpu-used=5:row-mt=1:tile-columns=2:g=240"
enum { MIN_VP9_THREADS = 2, MAX_THREADS = 16 };

#define X265_QUIET "log-level=none:info=0"

/* On narrower frames, x265's cu-tree writes past the end of a buffer. */
enum { NARROWEST_CU_TREE = 64 };

/* FFV1 version 3 has checksums, which show damage, but needs room for four slices. */
enum { CHECKED_FFV1 = 3, UNSLICED_FFV1 = 1, SMALLEST_SLICED_SIDE = 16 };

/* Each FFV1 encoder allocates a worst-case buffer. So large frames use few encoders, and many
 * slices to keep the threads busy. */
enum { FFV1_BYTES_PER_PIXEL = 37 * 4, MANY_SLICES = 16, LARGEST_IN_FEW_SLICES = 960 * 540 };

static void describe_frames(AVCodecContext *encoder, const AVCodec *codec, const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    const rfx_format *format = task->format;
    encoder->width = format->even_size ? rfx_even(clip->width) : clip->width;
    encoder->height = format->even_size ? rfx_even(clip->height) : clip->height;
    rfx_av_encoder_prepare(encoder, clip->fps);
    encoder->pix_fmt =
        rfx_video_codec_pixel_format(codec, format->alpha == RFX_ALPHA_FULL && !clip->opaque);
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(encoder->pix_fmt);
    const bool is_rgb = layout->flags & AV_PIX_FMT_FLAG_RGB,
               is_jpeg = codec->id == AV_CODEC_ID_MJPEG;
    encoder->colorspace = is_rgb ? AVCOL_SPC_RGB : is_jpeg ? AVCOL_SPC_BT470BG : AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    /* sRGB is what the pixels are, but ProRes has no number for it. */
    encoder->color_trc = codec->id == AV_CODEC_ID_PRORES || task->encoding->has_bt709_transfer
                             ? AVCOL_TRC_BT709
                             : AVCOL_TRC_IEC61966_2_1;
    encoder->color_range = is_rgb || is_jpeg ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (layout->log2_chroma_h)
        encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
}

/* Sets each codec's threads, and its defaults for whatever the user's options do not set. */
static bool set_codec_defaults(const rfx_task *task, const AVCodec *codec, AVCodecContext *encoder,
                               AVDictionary **options, rfx_error *error)
{
    encoder->thread_count = 1;
    encoder->thread_type = FF_THREAD_FRAME; /* slices would differ with the thread count */
    /* These control their rate, which each frame thread would do by itself. */
    if (task->format->takes_encoder_options && !av_match_name(codec->name, "mjpeg,amv,speedhq") &&
        avcodec_descriptor_get(codec->id)->props & AV_CODEC_PROP_INTRA_ONLY)
        encoder->thread_count = RFX_MIN(task->threads.count, MAX_THREADS);
    /* Nothing after a cut's key frame may refer to a frame before it. */
    if (rfx_video_codec_has_option(codec, "forced-idr"))
        av_dict_set(options, "forced-idr", "1", AV_DICT_DONT_OVERWRITE);
    if (codec->id == AV_CODEC_ID_FFV1) {
        encoder->gop_size = 1;
        encoder->thread_type = FF_THREAD_SLICE;
        encoder->thread_count = RFX_MIN(task->threads.count, MAX_THREADS);
        if (encoder->width * encoder->height > LARGEST_IN_FEW_SLICES &&
            RFX_MIN(encoder->width, encoder->height) >= MANY_SLICES * SMALLEST_SLICED_SIDE)
            encoder->slices = MANY_SLICES;
        encoder->level = RFX_MIN(encoder->width, encoder->height) < SMALLEST_SLICED_SIDE
                             ? UNSLICED_FFV1
                             : CHECKED_FFV1;
    } else if (strcmp(codec->name, "libvpx-vp9") == 0) {
        encoder->thread_count = RFX_CLAMP(task->threads.count, MIN_VP9_THREADS, MAX_THREADS);
        av_dict_parse_string(options, VP9_TUNING, "=", ":", AV_DICT_DONT_OVERWRITE);
        /* libvpx allocates 25 frames of look-ahead, which only other options put to use. */
        if (encoder->width * encoder->height > RFX_4K_PIXELS &&
            !task->encoding->codec_options.count)
            av_dict_set(options, "lag-in-frames", "0", 0);
    } else if (strcmp(codec->name, "libvpx") == 0) {
        av_dict_parse_string(options, "crf=10:b=20M:auto-alt-ref=0", "=", ":",
                             AV_DICT_DONT_OVERWRITE);
    } else if (strcmp(codec->name, "libx265") == 0) {
        return rfx_codec_options_prepend(
            options, "x265-params",
            encoder->width < NARROWEST_CU_TREE ? X265_QUIET ":cutree=0" : X265_QUIET, error);
    }
    return strcmp(codec->name, RFX_X264) != 0 || rfx_x264_configure(task, encoder, options, error);
}

static bool open_with_options(AVCodecContext *encoder, const AVCodec *codec, AVDictionary **options,
                              rfx_error *error)
{
    /* Changing one of these would make the encoder misread our frames. */
    static const char *const fixed[] = {"pixel_format", "video_size", "time_base", "flags"};
    for (size_t i = 0; i < RFX_COUNT(fixed); i++) {
        const AVDictionaryEntry *set = av_dict_get(*options, fixed[i], NULL, 0);
        if (set && (set->value[0] != '+' || strcmp(fixed[i], "flags") != 0))
            return rfx_fail(error,
                            "--codec-option: %s cannot be set: frames follow the codec, --size and "
                            "--fps, and flags take a + in front",
                            fixed[i]);
    }
    rfx_av_log_reset();
    if (!rfx_av_check(avcodec_open2(encoder, codec, options), codec->name, "start encoding", error))
        return false;
    /* FFmpeg only warns of a bad key in x264-params. */
    if (strstr(rfx_av_log_message(), "Error parsing option"))
        return rfx_fail(error, "--codec-option: %s", rfx_av_log_message());
    const AVDictionaryEntry *unused = av_dict_get(*options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    return !unused || rfx_fail(error, "%s has no option '%s'; `ffmpeg -h encoder=%s` lists them",
                               codec->name, unused->key, codec->name);
}

/* prores_aw is the faster ProRes encoder, but it needs an even width, and a worst-case packet (16
 * bytes a pixel) whose size fits an int. */
static const char *encoder_name_for(const rfx_task *task)
{
    enum { LARGEST_FAST_PRORES = INT_MAX / 16 - (1 << 16) };
    const rfx_clip *clip = task->clip;
    const bool needs_slow_prores =
        clip->width % 2 ||
        (int64_t)FFALIGN(clip->width, 16) * FFALIGN(clip->height, 16) > LARGEST_FAST_PRORES;
    return needs_slow_prores && av_match_name(task->format->codec, "prores_aw,prores")
               ? "prores_ks"
               : task->format->codec;
}

AVCodecContext *rfx_video_encoder_open(const rfx_task *task, rfx_error *error)
{
    const AVCodec *codec =
        rfx_video_codec_find(encoder_name_for(task), task->format->container, error);
    if (!codec)
        return NULL;
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    if (!encoder) {
        rfx_error_set(error, "out of memory");
        return NULL;
    }
    describe_frames(encoder, codec, task);
    AVDictionary *options = NULL;
    if ((task->format->takes_encoder_options &&
         !rfx_codec_options_from_encoding(task->encoding, &options, error)) ||
        !set_codec_defaults(task, codec, encoder, &options, error) ||
        !open_with_options(encoder, codec, &options, error))
        avcodec_free_context(&encoder);
    av_dict_free(&options);
    return encoder;
}

bool rfx_video_encoder_follows_crf(const rfx_task *task)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(task->format->codec);
    return codec && rfx_video_codec_has_option(codec, "crf") &&
           !rfx_encoding_overrides_crf(task->encoding);
}

size_t rfx_video_encoder_memory(const AVCodecContext *encoder)
{
    return encoder->codec_id == AV_CODEC_ID_FFV1
               ? (size_t)encoder->width * (size_t)encoder->height * FFV1_BYTES_PER_PIXEL
               : 0;
}

/* SVT-AV1 hangs if it is closed before it has had a frame and been drained. */
void rfx_video_encoder_close(AVCodecContext **encoder)
{
    AVFrame *blank = NULL;
    AVPacket *packet = av_packet_alloc();
    if (*encoder && packet && strcmp((*encoder)->codec->name, "libsvtav1") == 0 &&
        rfx_av_frame_prepare(&blank, (*encoder)->pix_fmt, (*encoder)->width, (*encoder)->height,
                             &(rfx_error){0})) {
        memset(blank->buf[0]->data, 0, blank->buf[0]->size);
        blank->pts = INT32_MAX;
        avcodec_send_frame(*encoder, blank);
        avcodec_send_frame(*encoder, NULL);
        while (avcodec_receive_packet(*encoder, packet) >= 0)
            continue;
    }
    av_packet_free(&packet);
    av_frame_free(&blank);
    avcodec_free_context(encoder);
}
