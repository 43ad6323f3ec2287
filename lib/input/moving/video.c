#include "input/moving/video.h"

#include "input/moving/demuxer.h"
#include "input/moving/webp_animation.h"
#include "input/still/still.h"

enum { MOST_THREADS = 16, HEAD_SIZE = 128, MILLISECONDS = 1000 };

struct rfx_video {
    rfx_input *own_input;
    rfx_webp_animation webp; /* if it is one; otherwise, the rest */
    rfx_demuxer demuxer;
    AVCodecContext *decoder;
    AVPacket *packet;
    rfx_av_flags logged;
    bool is_our_y4m;
    int64_t frames, first_time;
    rfx_video_clock clock;
};

static bool is_a(const rfx_video *video, const char *container)
{
    return rfx_container_is(&video->demuxer.file, container);
}

static bool open_decoder(rfx_video *video, int threads, rfx_error *error)
{
    const rfx_container *file = &video->demuxer.file;
    const AVStream *stream = video->demuxer.stream;
    const AVCodecParameters *facts = stream->codecpar;
    if (facts->width && !rfx_check_picture_size(facts->width, facts->height, file->path, error))
        return false;
    if (facts->codec_tag == MKTAG('d', 'v', 'h', '1') ||
        facts->codec_tag == MKTAG('d', 'v', 'h', 'e'))
        return rfx_fail(error,
                        "%s: it is Dolby Vision with no HDR10 or HLG base; convert it to SDR",
                        file->path);
    /* FFmpeg's own VP8 and VP9 decoders drop alpha without a word. */
    const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
    const bool needs_libvpx =
        alpha && alpha->value[0] == '1' &&
        (facts->codec_id == AV_CODEC_ID_VP8 || facts->codec_id == AV_CODEC_ID_VP9);
    const AVCodec *libvpx =
        avcodec_find_decoder_by_name(facts->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (needs_libvpx && !libvpx)
        return rfx_fail(error, "%s: this FFmpeg lacks libvpx, which its alpha needs", file->path);
    AVCodecContext *decoder = video->decoder =
        rfx_decoder_for(file, stream, needs_libvpx ? libvpx : NULL, error);
    if (!decoder)
        return false;
    /* One more than the cores, since frames wait on each other. */
    decoder->thread_count = threads > 1 ? RFX_MIN(threads + 1, MOST_THREADS) : 1;
    decoder->pkt_timebase = video->demuxer.time_base;
    /* TIFF's decoder would explode at any tag that it does not know. */
    decoder->err_recognition =
        AV_EF_CRCCHECK | (facts->codec_id == AV_CODEC_ID_TIFF ? 0 : AV_EF_EXPLODE);
    rfx_av_flag_errors(decoder, &video->logged);
    return ((video->packet = av_packet_alloc()) || rfx_out_of_memory(error)) &&
           rfx_av_check(avcodec_open2(decoder, NULL, NULL), file->path, "decode it", error);
}

static bool open_video(rfx_video *video, rfx_input *input, int threads, const char *wanted,
                       const rfx_watch *watch, rfx_error *error)
{
    uint8_t start[HEAD_SIZE];
    rfx_bytes head = {start, sizeof start};
    if (!rfx_input_read(input, 0, &head, watch, error))
        return false;
    if (rfx_is_webp_animation(head)) {
        if (!rfx_webp_animation_open(&video->webp, input, watch, error))
            return false;
        video->clock =
            (rfx_video_clock){.rate = video->webp.frames / rfx_webp_animation_seconds(&video->webp),
                              .guessed = true,
                              .tick = 1.0 / MILLISECONDS};
        return true;
    }
    const rfx_demuxer *demuxer = &video->demuxer;
    if (!rfx_demuxer_open(&video->demuxer, input, wanted, watch, error))
        return false;
    static const char ours[] = "C420jpeg XCOLORRANGE";
    video->is_our_y4m = is_a(video, "yuv4mpeg") && memmem(start, head.size, ours, sizeof ours - 1);
    const double tick = av_q2d(demuxer->stream->time_base);
    video->clock.rate = av_q2d(demuxer->rate);
    video->clock.tick = demuxer->kind != RFX_STILLS && tick * video->clock.rate < 0.99 ? tick : 0;
    video->clock.guessed = demuxer->studied && video->clock.tick > 0;
    return open_decoder(video, threads, error);
}

rfx_video *rfx_video_of(rfx_input *input, int threads, const char *wanted, const rfx_watch *watch,
                        rfx_error *error)
{
    rfx_video *video = rfx_alloc(1, sizeof *video, error);
    if (!video || open_video(video, input, threads, wanted, watch, error))
        return video;
    rfx_video_close(video);
    return NULL;
}

rfx_video *rfx_video_open(const char *path, int threads, rfx_error *error)
{
    rfx_input *input = rfx_input_open(path, NULL, error);
    rfx_video *video =
        input ? rfx_video_of(input, threads, "a video, a picture or a list of frame hashes", NULL,
                             error)
              : NULL;
    if (video)
        video->own_input = input;
    else
        rfx_input_close(input);
    return video;
}

void rfx_video_close(rfx_video *video)
{
    if (!video)
        return;
    av_packet_free(&video->packet);
    avcodec_free_context(&video->decoder);
    rfx_container_close(&video->demuxer.file);
    rfx_webp_animation_close(&video->webp);
    rfx_input_close(video->own_input);
    free(video);
}

void rfx_video_watch(rfx_video *video, const rfx_watch *watch)
{
    video->demuxer.file.watch = watch;
}

static bool decode(rfx_video *video, AVFrame *frame, bool *ended, rfx_error *error)
{
    const rfx_container *file = &video->demuxer.file;
    int status;
    rfx_av_listen();
    while ((status = avcodec_receive_frame(video->decoder, frame)) == AVERROR(EAGAIN)) {
        status = rfx_demuxer_read(&video->demuxer, video->packet);
        if (status >= 0 || status == AVERROR_EOF)
            status = avcodec_send_packet(video->decoder, status >= 0 ? video->packet : NULL);
        if (status < 0)
            break;
    }
    *ended = status == AVERROR_EOF;
    if (status == AVERROR(ENOMEM) || video->logged.out_of_memory)
        return rfx_out_of_memory(error);
    if (status == AVERROR_PATCHWELCOME)
        return rfx_fail(error, "%s: it is a rare kind of %s, which FFmpeg cannot decode: %s",
                        file->path, video->decoder->codec->name, rfx_av_complaint());
    if ((status < 0 && !*ended) || rfx_av_heard_error() || video->logged.error ||
        (!*ended && frame->decode_error_flags))
        return rfx_refuse_damaged(file, error);
    if (*ended)
        return video->frames > 0 || rfx_fail(error, "%s: it holds no frames", file->path);
    /* QOI's flag for linear light is only a remark, which viewers ignore. */
    if (video->decoder->codec_id == AV_CODEC_ID_QOI)
        frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    /* y4m cannot name its matrix. */
    if (video->is_our_y4m)
        frame->colorspace = AVCOL_SPC_BT709;
    return rfx_check_picture_size(frame->width, frame->height, file->path, error);
}

static double seconds_per_tick(const rfx_video *video)
{
    return video->webp.decoder ? 1.0 / MILLISECONDS : av_q2d(video->demuxer.time_base);
}

bool rfx_video_read(rfx_video *video, AVFrame *frame, bool *ended, rfx_error *error)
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
        video->clock.time += 1 / fmax(video->clock.rate, 1);
    if (time != AV_NOPTS_VALUE)
        video->clock.time = ((double)time - (double)video->first_time) * seconds_per_tick(video);
    return true;
}

bool rfx_video_seek(rfx_video *video, double seconds)
{
    const int64_t time =
        av_sat_add64(video->first_time, (int64_t)fmin(seconds / seconds_per_tick(video), 0x1p62));
    avcodec_flush_buffers(video->decoder);
    video->demuxer.last_time = AV_NOPTS_VALUE;
    return av_seek_frame(video->demuxer.file.format, video->demuxer.stream->index, time,
                         AVSEEK_FLAG_BACKWARD) >= 0;
}

bool rfx_video_measure(rfx_video *video, double origin, double *seconds, rfx_error *error)
{
    return rfx_demuxer_measure(&video->demuxer, origin, seconds, error);
}

bool rfx_video_list_times(rfx_video *video, rfx_frame_times *times, rfx_error *error)
{
    if (!RFX_APPEND(*times, rfx_whole(0)))
        return rfx_out_of_memory(error);
    if (video->webp.decoder) {
        int64_t end = 0;
        for (int frame = 0; frame < video->webp.frames; frame++) {
            end += rfx_webp_animation_delay(&video->webp, frame);
            if (!RFX_APPEND(*times, rfx_ratio(end, MILLISECONDS)))
                return rfx_out_of_memory(error);
        }
        return true;
    }
    int status;
    rfx_av_listen();
    while ((status = rfx_demuxer_read(&video->demuxer, video->packet)) >= 0)
        if (!RFX_APPEND(*times, video->demuxer.elapsed))
            return rfx_out_of_memory(error);
    return (status == AVERROR_EOF && times->count > 1) ||
           rfx_refuse_damaged(&video->demuxer.file, error);
}

rfx_video_clock rfx_video_clock_of(const rfx_video *video)
{
    return video->clock;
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

rfx_video_facts rfx_video_facts_of(const rfx_video *video)
{
    if (video->webp.decoder)
        return (rfx_video_facts){.kind = RFX_ANIMATION,
                                 .orientation = video->webp.metadata.orientation};
    const rfx_demuxer *demuxer = &video->demuxer;
    AVFormatContext *format = demuxer->file.format;
    bool has_sound = false;
    for (unsigned i = 0; i < format->nb_streams; i++)
        has_sound |= format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    return (rfx_video_facts){
        .kind = demuxer->kind,
        .rate = demuxer->rate,
        .pixel_aspect = demuxer->stream->sample_aspect_ratio,
        .display_matrix = display_matrix_of(demuxer->stream),
        .has_sound = has_sound,
        /* Elsewhere frames lose their times, or there is no way to find a key frame. */
        .can_seek = rfx_size_of(demuxer->file.input) >= 0 &&
                    (is_a(video, "mov") || is_a(video, "matroska") || is_a(video, "nut") ||
                     is_a(video, "yuv4mpeg") || is_a(video, "flv") || is_a(video, "mpegts")),
        /* An AVI times packets, and so reordered frames come out late. */
        .origin = (double)(is_a(video, "avi") ? demuxer->first_time : video->first_time) *
                  seconds_per_tick(video),
    };
}
