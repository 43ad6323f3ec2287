#include "media/video/video_decoder.h"

#include "media/convert/normalize.h"
#include "media/video/icon.h"
#include "media/video/stream_decoder.h"
#include "media/video/webp_animation.h"

enum { HEAD_SIZE = 128, MILLISECONDS = 1000 };

struct rfx_video_decoder {
    rfx_input *own_input;
    rfx_webp_animation webp;          /* open for an animated WebP, instead of the decoders */
    rfx_stream_decoder colors, alpha; /* `alpha` is open only for an AVIF with an alpha track */
    bool is_own_y4m;
    int64_t frames, first_time;
    rfx_video_clock clock;
};

static bool is_a(const rfx_video_decoder *video, const char *names)
{
    return rfx_container_is(&video->colors.demuxer.file, names);
}

static bool open_video(rfx_video_decoder *video, rfx_demuxer_params params, int threads,
                       rfx_error *error)
{
    rfx_input *input = params.input;
    const rfx_monitor *monitor = params.monitor;
    uint8_t start[HEAD_SIZE];
    rfx_bytes head = {start, sizeof start};
    if (!rfx_input_read(input, 0, &head, monitor, error))
        return false;
    if (rfx_webp_is_animated(head)) {
        if (!rfx_webp_animation_open(&video->webp, input, monitor, error))
            return false;
        const double seconds = (double)video->webp.starts[video->webp.frames] / MILLISECONDS;
        video->clock = (rfx_video_clock){
            .rate = video->webp.frames / seconds, .guessed = true, .tick = 1.0 / MILLISECONDS};
        return true;
    }
    const rfx_demuxer *demuxer = &video->colors.demuxer;
    if (!rfx_stream_decoder_open(&video->colors, params, threads, error))
        return false;
    static const char own_tags[] = "C420jpeg XCOLORRANGE";
    video->is_own_y4m =
        is_a(video, "yuv4mpegpipe") && memmem(start, head.size, own_tags, sizeof own_tags - 1);
    const double tick = av_q2d(demuxer->stream->time_base);
    video->clock.rate = av_q2d(demuxer->rate.nominal);
    video->clock.tick = demuxer->kind != RFX_STILLS && tick * video->clock.rate < 0.99 ? tick : 0;
    video->clock.guessed = demuxer->was_probed && video->clock.tick > 0;
    params.reads_alpha = true;
    return !demuxer->alpha_stream || rfx_stream_decoder_open(&video->alpha, params, threads, error);
}

static rfx_video_decoder *new_video(rfx_demuxer_params params, int threads, rfx_error *error)
{
    rfx_video_decoder *video = rfx_alloc(1, sizeof *video, error);
    if (!video || open_video(video, params, threads, error))
        return video;
    rfx_video_decoder_close(video);
    return NULL;
}

rfx_video_decoder *rfx_video_decoder_open_input(rfx_input *input, int threads, const char *expected,
                                                const rfx_monitor *monitor, rfx_error *error)
{
    return new_video((rfx_demuxer_params){.input = input, .expected = expected, .monitor = monitor},
                     threads, error);
}

rfx_video_decoder *rfx_video_decoder_open(const char *path, int threads, rfx_error *error)
{
    rfx_input *input = rfx_input_open(path, NULL, error);
    const rfx_demuxer_params params = {.input = input,
                                       .expected = "a video, a picture or a list of frame hashes",
                                       .keeps_short_delays = true};
    rfx_video_decoder *video = input ? new_video(params, threads, error) : NULL;
    if (video)
        video->own_input = input;
    else
        rfx_input_close(input);
    return video;
}

void rfx_video_decoder_close(rfx_video_decoder *video)
{
    if (!video)
        return;
    rfx_stream_decoder_close(&video->colors);
    rfx_stream_decoder_close(&video->alpha);
    rfx_webp_animation_close(&video->webp);
    rfx_input_close(video->own_input);
    free(video);
}

void rfx_video_decoder_set_monitor(rfx_video_decoder *video, const rfx_monitor *monitor)
{
    video->colors.demuxer.file.monitor = video->alpha.demuxer.file.monitor = monitor;
}

static bool add_alpha(rfx_video_decoder *video, AVFrame *frame, rfx_error *error)
{
    AVFrame *alpha = av_frame_alloc();
    bool ended;
    const bool added =
        (alpha || rfx_out_of_memory(error)) &&
        rfx_stream_decoder_read(&video->alpha, alpha, &ended, error) &&
        ((!ended && alpha->width == frame->width && alpha->height == frame->height) ||
         rfx_container_fail_damaged(&video->alpha.demuxer.file, error)) &&
        rfx_av_frame_attach_alpha(frame, alpha, error);
    av_frame_free(&alpha);
    return added;
}

static bool decode(rfx_video_decoder *video, AVFrame *frame, bool *ended, rfx_error *error)
{
    const rfx_container *file = &video->colors.demuxer.file;
    if (!rfx_stream_decoder_read(&video->colors, frame, ended, error))
        return false;
    if (*ended)
        return video->frames > 0 || rfx_fail(error, "%s: it holds no frames", file->path);
    /* QOI's linear-light flag is only informative, and viewers ignore it. */
    if (video->colors.codec->codec_id == AV_CODEC_ID_QOI)
        frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    /* y4m has no tag for the matrix, and rasterfx writes it in BT.709. */
    if (video->is_own_y4m)
        frame->colorspace = AVCOL_SPC_BT709;
    return rfx_input_check_dimensions(frame->width, frame->height, file->path, error) &&
           (!video->alpha.codec || add_alpha(video, frame, error)) &&
           (!is_a(video, "ico") || rfx_icon_apply_mask(video->colors.packet, frame, error));
}

static double seconds_per_tick(const rfx_video_decoder *video)
{
    return video->webp.decoder ? 1.0 / MILLISECONDS : av_q2d(video->colors.demuxer.time_base);
}

bool rfx_video_decoder_read(rfx_video_decoder *video, AVFrame *frame, bool *ended, rfx_error *error)
{
    rfx_webp_animation *webp = &video->webp;
    *ended = webp->decoder && webp->next == webp->frames;
    if (!*ended && !(webp->decoder ? rfx_webp_animation_read(webp, frame, error)
                                   : decode(video, frame, ended, error)))
        return false;
    if (*ended)
        return true;
    const int64_t time = frame->best_effort_timestamp;
    if (video->frames++ == 0)
        video->first_time = time == AV_NOPTS_VALUE ? 0 : time;
    else if (time == AV_NOPTS_VALUE)
        video->clock.time += video->clock.rate > 0 ? 1 / video->clock.rate : 1;
    if (time != AV_NOPTS_VALUE)
        video->clock.time = ((double)time - (double)video->first_time) * seconds_per_tick(video);
    const rfx_demuxer *demuxer = &video->colors.demuxer;
    const bool is_rounded = !webp->decoder && demuxer->kind == RFX_VIDEO;
    video->clock.start = rfx_frame_rate_start_time(demuxer->rate, video->clock.time,
                                                   is_rounded ? video->clock.tick : 0);
    return true;
}

bool rfx_video_decoder_seek(rfx_video_decoder *video, double seconds)
{
    const int64_t time =
        av_sat_add64(video->first_time, (int64_t)fmin(seconds / seconds_per_tick(video), 0x1p62));
    /* The time is unknown until a frame has a timestamp. */
    video->clock.time = INFINITY;
    return rfx_stream_decoder_seek(&video->colors, time);
}

bool rfx_video_decoder_measure(rfx_video_decoder *video, double origin, rfx_video_extent *extent,
                               rfx_error *error)
{
    return rfx_demuxer_measure(&video->colors.demuxer, origin, extent, error);
}

bool rfx_video_decoder_list_times(rfx_video_decoder *video, rfx_frame_times *times,
                                  rfx_error *error)
{
    if (video->webp.decoder) {
        RFX_EACH (start, video->webp.starts, video->webp.frames + 1)
            if (!RFX_APPEND(*times, rfx_rational_make(*start, MILLISECONDS)))
                return rfx_out_of_memory(error);
        return true;
    }
    if (!RFX_APPEND(*times, rfx_rational_int(0)))
        return rfx_out_of_memory(error);
    int status;
    rfx_av_log_reset();
    while ((status = rfx_demuxer_read(&video->colors.demuxer, video->colors.packet)) >= 0)
        if (!RFX_APPEND(*times, video->colors.demuxer.elapsed))
            return rfx_out_of_memory(error);
    return (status == AVERROR_EOF && times->count > 1) ||
           rfx_container_fail_damaged(&video->colors.demuxer.file, error);
}

rfx_video_clock rfx_video_decoder_get_clock(const rfx_video_decoder *video)
{
    return video->clock;
}

rfx_video_info rfx_video_decoder_get_info(const rfx_video_decoder *video)
{
    if (video->webp.decoder)
        return (rfx_video_info){.kind = RFX_ANIMATION};
    const rfx_demuxer *demuxer = &video->colors.demuxer;
    AVFormatContext *format = demuxer->file.format;
    bool has_sound = false;
    for (unsigned i = 0; i < format->nb_streams; i++)
        has_sound |= format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    return (rfx_video_info){
        .kind = demuxer->kind,
        .rate = demuxer->rate.nominal,
        .has_sound = has_sound,
        /* An AVIF's alpha track may have its key frames elsewhere. */
        .can_seek = rfx_demuxer_can_seek(demuxer) && !demuxer->alpha_stream,
        /* An AVI stores only decoding times, so a reordered first frame has a late timestamp. */
        .origin = (double)(is_a(video, "avi") ? demuxer->first_time : video->first_time) *
                  seconds_per_tick(video),
    };
}

static const int32_t *display_matrix_of(const AVStream *stream)
{
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const AVPacketSideData *side =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side ? (const int32_t *)side->data : NULL;
#else
    return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

/* The EXIF orientation that is nearest to a display matrix. */
static int orientation_of(const int32_t matrix[9])
{
    const bool is_transposed = llabs(matrix[1]) > llabs(matrix[0]);
    const bool first_flipped = matrix[is_transposed ? 1 : 0] < 0,
               second_flipped = matrix[is_transposed ? 3 : 4] < 0;
    static const int orientations[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 6}, {8, 7}}};
    return orientations[is_transposed][first_flipped][second_flipped];
}

/* FFmpeg 5 ignores a PNG's cICP chunk and an APNG's profile, so read them from the header chunks.
 */
static rfx_metadata read_metadata(const rfx_video_decoder *video)
{
    if (video->webp.decoder)
        return rfx_metadata_read_webp(video->webp.file);
    const AVCodecContext *codec = video->colors.codec;
    const AVPacket *first = video->colors.packet;
    const bool is_apng = is_a(video, "apng");
    if (!is_apng && !is_a(video, "png_pipe"))
        return (rfx_metadata){0};
    rfx_metadata png =
        rfx_metadata_read_png(is_apng ? (rfx_bytes){codec->extradata, (size_t)codec->extradata_size}
                                      : (rfx_bytes){first->data, (size_t)first->size});
    /* Joined PNGs each keep the profile that FFmpeg finds. */
    if (png.cicp.transfer || !is_apng) {
        free(png.profile.data);
        png.profile = rfx_cicp_make_profile(png.cicp);
    }
    return (rfx_metadata){.profile = png.profile, .cicp = png.cicp};
}

rfx_display_format rfx_video_decoder_get_display_format(const rfx_video_decoder *video,
                                                        const AVFrame *first)
{
    enum { HD_WIDTH = 1280, SD_HEIGHT = 576 };
    const AVStream *stream = video->colors.demuxer.stream; /* NULL for a WebP */
    const bool is_video = stream && video->colors.demuxer.kind == RFX_VIDEO;
    const AVFrameSideData *own_matrix = av_frame_get_side_data(first, AV_FRAME_DATA_DISPLAYMATRIX);
    const int32_t *matrix = own_matrix ? (const int32_t *)own_matrix->data
                            : stream   ? display_matrix_of(stream)
                                       : NULL;
    /* A still's aspect ratio comes from its print density, which viewers ignore. */
    const AVRational aspect = is_video ? stream->sample_aspect_ratio : (AVRational){1, 1};
    rfx_metadata metadata = read_metadata(video);
    /* This spares each frame a conversion that would change nothing. */
    if (metadata.profile.size && rfx_profile_is_srgb(metadata.profile))
        metadata.profile.size = 0;
    return (rfx_display_format){
        .size = {(int)RFX_CLAMP(round(rfx_av_frame_display_width(first, aspect)), 1, INT_MAX),
                 first->height},
        .pixel_aspect = aspect,
        .orientation = matrix ? orientation_of(matrix) : metadata.orientation,
        .default_matrix = is_video && (first->width >= HD_WIDTH || first->height > SD_HEIGHT)
                              ? AVCOL_SPC_BT709
                              : AVCOL_SPC_SMPTE170M,
        .cicp = metadata.cicp,
        .profile = metadata.profile,
    };
}
