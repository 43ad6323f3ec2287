#include "output/video/video_encoder.h"

#include "output/video/x264_tuning.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <stdlib.h>
#include <string.h>

#define X264 "libx264"
#define X264_PARAMS "x264-params"

/* With these, x264 gives the same bytes on any CPU, with any number of threads from
 * fewest_x264_threads up. Stitchable headers do not depend on the CRF. */
#define X264_REPEATABLE "cpu-independent=1:lookahead-threads=1:stitchable=1:mvrange-thread=%d%s"
enum { MAX_X264_THREADS = 32, X264_MOST_B_FRAMES = 16 };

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

/* These are checked here, because x264 prints its error for a bad one straight to the terminal. */
static const rfx_param X264_CHOICES[] = {
    {.name = "preset",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("ultrafast", "superfast", "veryfast", "faster", "fast", "medium",
                            "slow", "slower", "veryslow", "placebo")},
    {.name = "codec-option tune",
     .type = RFX_TYPE_CHOICES,
     .choices = RFX_CHOICES("film", "animation", "grain", "stillimage", "psnr", "ssim",
                            "fastdecode", "zerolatency")},
    {.name = "codec-option profile",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("baseline", "main", "high", "high10", "high422", "high444")},
};

static bool is_x264(const AVCodec *codec)
{
    return strcmp(codec->name, X264) == 0;
}

static bool has_option(const AVCodec *codec, const char *name)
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

const AVCodec *rfx_video_encoder_find(const char *name, const char *container, rfx_error *error)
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

static bool check_x264_names(const AVDictionary *options, rfx_error *error)
{
    for (size_t i = 0; i < RFX_COUNT(X264_CHOICES); i++) {
        const char *name = X264_CHOICES[i].name, *space = strchr(name, ' ');
        const AVDictionaryEntry *given = av_dict_get(options, space ? space + 1 : name, NULL, 0);
        rfx_choice_pair unused;
        if (given && !rfx_param_store(&X264_CHOICES[i], given->value, &unused, error))
            return false;
    }
    return true;
}

static void set_crf(AVDictionary **options, double crf)
{
    char text[32];
    snprintf(text, sizeof text, "%de-3", (int)(crf * 1000 + 0.5));
    av_dict_set(options, "crf", text, 0);
}

static bool add_user_options(const rfx_encoding *encoding, AVDictionary **options, rfx_error *error)
{
    if (rfx_rational_is_set(encoding->crf))
        set_crf(options, rfx_rational_to_double(encoding->crf));
    if (encoding->preset)
        av_dict_set(options, "preset", encoding->preset, 0);
    for (size_t i = 0; i < encoding->codec_options.count; i++) {
        const char *pair = encoding->codec_options.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return rfx_fail(error, "--codec-option: '%s' is not KEY=VALUE", pair);
        av_dict_set(options, av_strndup(pair, (size_t)(equals - pair)), equals + 1,
                    AV_DICT_DONT_STRDUP_KEY);
    }
    return true;
}

static bool has(const AVDictionary *options, const char *key)
{
    return av_dict_get(options, key, NULL, AV_DICT_MATCH_CASE) != NULL;
}

/* Puts our parameters before the user's, so that the user's override them. */
static bool add_params(AVDictionary **options, const char *key, const char *ours, rfx_error *error)
{
    const AVDictionaryEntry *users = av_dict_get(*options, key, NULL, 0);
    char *joined = rfx_asprintf(error, "%s%s%s", ours, users ? ":" : "", users ? users->value : "");
    if (!joined)
        return false;
    av_dict_set(options, key, joined, 0);
    free(joined);
    return true;
}

/* A user's option could make two tunings' headers differ, so with any, all segments get one
 * tuning. */
static rfx_x264_tuning add_x264_tuning(const rfx_task *task, AVDictionary **options)
{
    const rfx_encoding *encoding =
        task->format->takes_encoder_options ? task->encoding : &(rfx_encoding){0};
    rfx_x264_tuning tuning =
        rfx_x264_tuning_choose(task->clip, encoding->codec_options.count ? NULL : task->segment);
    /* A zone would override the user's options. */
    if (encoding->codec_options.count) {
        tuning.params = "";
        av_dict_set(options, "refs", "1", AV_DICT_DONT_OVERWRITE);
    }
    av_dict_parse_string(options, tuning.options, "=", ":", AV_DICT_DONT_OVERWRITE);
    av_dict_set_int(options, "bf", tuning.b_frames, AV_DICT_DONT_OVERWRITE);
    if (!encoding->codec_options.count || !has(*options, "crf"))
        set_crf(options, rfx_x264_tuning_crf(&tuning, encoding->crf));
    return tuning;
}

/* A B-frame's quantiser comes from those of the frames around it, and x264 rounds theirs anew when
 * they finish. With this many threads, they are always still in flight, so the bytes are fixed. */
static int fewest_x264_threads(const AVDictionary *options)
{
    const AVDictionaryEntry *given = av_dict_get(options, "bf", NULL, 0),
                            *preset = av_dict_get(options, "preset", NULL, 0);
    long b_frames = !strcmp(preset->value, "placebo")     ? X264_MOST_B_FRAMES
                    : !strcmp(preset->value, "veryslow")  ? 8
                    : !strcmp(preset->value, "ultrafast") ? 0
                                                          : 3;
    if (given && given->value[0] != '-')
        b_frames = RFX_CLAMP(strtol(given->value, NULL, 10), 0, X264_MOST_B_FRAMES);
    /* Those are a P-frame and its B-frames, the next P-frame, and the first half of its own. */
    return b_frames ? (int)(1 + b_frames + 1 + (b_frames + 1) / 2) : 2;
}

/* Sets x264's defaults for whatever the user's options do not set. */
static bool add_x264_options(const rfx_task *task, AVCodecContext *encoder, AVDictionary **options,
                             rfx_error *error)
{
    const bool sets_quality = has(*options, "b") || has(*options, "qp");
    const bool sets_crf = has(*options, "crf");
    rfx_x264_tuning tuning = {.params = "", .reach = RFX_X264_USUAL_REACH};
    if (has(*options, "preset"))
        av_dict_set_int(options, "crf", RFX_X264_PRESET_CRF, AV_DICT_DONT_OVERWRITE);
    else
        tuning = add_x264_tuning(task, options);
    if (sets_quality && !sets_crf)
        av_dict_set(options, "crf", NULL, 0);
    /* Bit rate control depends on how many frames are in flight, so it stays on one thread. */
    if (!task->format->takes_encoder_options || !rfx_encoding_targets_bit_rate(task->encoding))
        encoder->thread_count = RFX_MAX(RFX_MIN(task->threads.count * 3 / 2, MAX_X264_THREADS),
                                        fewest_x264_threads(*options));
    char params[128];
    snprintf(params, sizeof params, X264_REPEATABLE, tuning.reach, tuning.params);
    return add_params(options, X264_PARAMS, params, error) && check_x264_names(*options, error);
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
static enum AVPixelFormat pixel_format_for(const AVCodec *codec, bool with_alpha)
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
    const uint64_t flags = av_pix_fmt_desc_get(pixel_format_for(codec, true))->flags;
    return flags & AV_PIX_FMT_FLAG_ALPHA && !(flags & AV_PIX_FMT_FLAG_PAL);
}

bool rfx_video_codec_needs_even_size(const AVCodec *codec, bool with_alpha)
{
    return codec->id != AV_CODEC_ID_VP9 && codec->id != AV_CODEC_ID_VP8 &&
           av_pix_fmt_desc_get(pixel_format_for(codec, with_alpha))->log2_chroma_w > 0;
}

static void describe_frames(AVCodecContext *encoder, const AVCodec *codec, const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    const rfx_format *format = task->format;
    encoder->width = format->even_size ? rfx_even(clip->width) : clip->width;
    encoder->height = format->even_size ? rfx_even(clip->height) : clip->height;
    rfx_av_encoder_prepare(encoder, clip->fps);
    encoder->pix_fmt = pixel_format_for(codec, format->alpha == RFX_ALPHA_FULL && !clip->opaque);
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
    if (has_option(codec, "forced-idr"))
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
    } else if (strcmp(codec->name, "libvpx") == 0) {
        av_dict_parse_string(options, "crf=10:b=20M:auto-alt-ref=0", "=", ":",
                             AV_DICT_DONT_OVERWRITE);
    } else if (strcmp(codec->name, "libx265") == 0) {
        return add_params(options, "x265-params",
                          encoder->width < NARROWEST_CU_TREE ? X265_QUIET ":cutree=0" : X265_QUIET,
                          error);
    }
    return !is_x264(codec) || add_x264_options(task, encoder, options, error);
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
        rfx_video_encoder_find(encoder_name_for(task), task->format->container, error);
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
         !add_user_options(task->encoding, &options, error)) ||
        !set_codec_defaults(task, codec, encoder, &options, error) ||
        !open_with_options(encoder, codec, &options, error))
        avcodec_free_context(&encoder);
    av_dict_free(&options);
    return encoder;
}

bool rfx_video_encoder_follows_crf(const rfx_task *task)
{
    const rfx_strings *options = &task->encoding->codec_options;
    RFX_EACH (pair, options->items, options->count)
        if (strstr(*pair, "crf=") || av_strstart(*pair, "qp=", NULL) ||
            (av_strstart(*pair, "b=", NULL) && strcmp(*pair, "b=0") != 0))
            return false;
    const AVCodec *codec = avcodec_find_encoder_by_name(task->format->codec);
    return codec && has_option(codec, "crf");
}

bool rfx_video_encoder_looks_ahead(const rfx_task *task)
{
    const rfx_encoding *encoding = task->encoding;
    return strcmp(task->format->codec, X264) == 0 &&
           (encoding->preset || (!encoding->codec_options.count &&
                                 rfx_x264_tuning_choose(task->clip, task->segment).looks_ahead));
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

void rfx_video_encoder_strip_version(const AVCodecContext *encoder, AVPacket *packet)
{
    static const uint8_t start_code[] = {0, 0, 1}, unregistered_sei[] = {0, 0, 1, 6, 5};
    if (!is_x264(encoder->codec) || !(packet->flags & AV_PKT_FLAG_KEY))
        return;
    /* With repeat-headers, there is a second one after the SPS. */
    for (uint8_t *sei = packet->data;
         (sei = memmem(sei, (size_t)(packet->data + packet->size - sei), unregistered_sei,
                       sizeof unregistered_sei));) {
        const uint8_t *text = sei + sizeof unregistered_sei, *end = packet->data + packet->size;
        const uint8_t *next = memmem(text, (size_t)(end - text), start_code, sizeof start_code);
        if (!next)
            return;
        memmove(sei, next, (size_t)(end - next));
        av_shrink_packet(packet, packet->size - (int)(next - sei));
    }
}
