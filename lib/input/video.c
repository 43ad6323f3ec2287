#include "input/video.h"

#include "input/container.h"

#include <unistd.h>

enum { LONGEST_SIDE = 65535, MOST_THREADS = 16 };
enum { TS_PACKET = 188, TIMED_TS_PACKET = 192 };

struct rfx_video {
    rfx_container file;
    int64_t packets, packets_end, last_packet_time, last_step, frames, first_time;
    AVStream *stream;
    AVCodecContext *decoder;
    atomic_bool damaged;
    rfx_video_clock clock;
};

static bool is_a(const rfx_video *video, const char *container)
{
    return rfx_container_is(&video->file, container);
}

/* Studying decodes frames, one at a time. Only it finds how far H.264 in Matroska is reordered. */
static bool header_says_enough(const rfx_video *video)
{
    const int index = av_find_best_stream(video->file.format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    const AVStream *stream = index < 0 ? NULL : video->file.format->streams[index];
    return stream && stream->r_frame_rate.num > 0 &&
           (is_a(video, "mov") ||
            (is_a(video, "matroska") && stream->codecpar->codec_id != AV_CODEC_ID_H264));
}

static bool choose_stream(rfx_video *video, rfx_error *error)
{
    const bool is_still = is_a(video, "_pipe");
    const bool needs_study = !is_still && !header_says_enough(video);
    if (needs_study && !(rfx_container_study(&video->file, error) &&
                         (!rfx_av_heard_error() || rfx_refuse_damaged(&video->file, error))))
        return false;
    const int index = av_find_best_stream(video->file.format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0)
        return rfx_fail(error, "%s: it holds no video", video->file.path);
    video->stream = video->file.format->streams[index];
    if (!is_still) {
        const double tick = av_q2d(video->stream->time_base);
        video->clock.rate = av_q2d(av_guess_frame_rate(video->file.format, video->stream, NULL));
        video->clock.tick = tick * video->clock.rate < 0.99 ? tick : 0;
        video->clock.guessed = needs_study && video->clock.tick > 0;
    }
    return true;
}

static bool open_decoder(rfx_video *video, int threads, rfx_error *error)
{
    const AVCodecParameters *facts = video->stream->codecpar;
    /* FFmpeg's own VP8 and VP9 decoders drop alpha without a word. */
    const AVDictionaryEntry *alpha = av_dict_get(video->stream->metadata, "alpha_mode", NULL, 0);
    const bool needs_libvpx =
        alpha && alpha->value[0] == '1' &&
        (facts->codec_id == AV_CODEC_ID_VP8 || facts->codec_id == AV_CODEC_ID_VP9);
    const AVCodec *libvpx =
        avcodec_find_decoder_by_name(facts->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (needs_libvpx && !libvpx)
        return rfx_fail(error, "%s: this FFmpeg lacks libvpx, which its alpha needs",
                        video->file.path);
    AVCodecContext *decoder = video->decoder =
        rfx_decoder_for(&video->file, video->stream, needs_libvpx ? libvpx : NULL, error);
    if (!decoder)
        return false;
    /* One more than the cores, since frames wait on each other. */
    decoder->thread_count = threads > 1 ? RFX_MIN(threads + 1, MOST_THREADS) : 1;
    /* TIFF's decoder would explode at any tag that it does not know. */
    decoder->err_recognition =
        AV_EF_CRCCHECK | (facts->codec_id == AV_CODEC_ID_TIFF ? 0 : AV_EF_EXPLODE);
    rfx_av_flag_errors(decoder, &video->damaged);
    return rfx_av_check(avcodec_open2(decoder, NULL, NULL), video->file.path, "decode it", error);
}

rfx_video *rfx_video_open(const char *path, int threads, rfx_error *error)
{
    rfx_video *video = rfx_alloc(1, sizeof *video, error);
    if (!video)
        return NULL;
    if (rfx_container_open(&video->file, path, "a video, a picture or a list of frame hashes",
                           error) &&
        choose_stream(video, error) && open_decoder(video, threads, error))
        return video;
    rfx_video_close(video);
    return NULL;
}

void rfx_video_close(rfx_video *video)
{
    if (!video)
        return;
    avcodec_free_context(&video->decoder);
    rfx_container_close(&video->file);
    free(video);
}

static bool ends_with(const rfx_video *video, const char *expected)
{
    char last[16];
    const ssize_t size = (ssize_t)strlen(expected);
    return pread(video->file.descriptor, last, (size_t)size, video->file.size - size) == size &&
           memcmp(last, expected, (size_t)size) == 0;
}

/* These demuxers take a cut for the end. */
static bool is_whole(const rfx_video *video)
{
    if (is_a(video, "gif"))
        return ends_with(video, ";");
    if (is_a(video, "apng"))
        return ends_with(video, "IEND\xae\x42\x60\x82");
    if (is_a(video, "yuv4mpeg"))
        return video->packets_end == video->file.size;
    if (is_a(video, "mpegts"))
        return video->file.size % TS_PACKET == 0 || video->file.size % TIMED_TS_PACKET == 0;
    if (is_a(video, "mov"))
        return video->packets >= avformat_index_get_entries_count(video->stream);
    return !is_a(video, "avi") ||
           av_sat_add64(video->last_packet_time, RFX_MAX(video->last_step, 1)) >=
               video->stream->nb_frames;
}

static bool feed_decoder(rfx_video *video)
{
    AVPacket *packet = av_packet_alloc();
    int status = packet ? rfx_container_read(&video->file, video->stream, packet) : AVERROR(ENOMEM);
    if (status >= 0) {
        video->packets++;
        video->packets_end = packet->pos + packet->size;
        video->last_step = av_sat_sub64(packet->dts, video->last_packet_time);
        video->last_packet_time = packet->dts;
        status = packet->flags & AV_PKT_FLAG_CORRUPT ? AVERROR_INVALIDDATA
                                                     : avcodec_send_packet(video->decoder, packet);
    } else if (status == AVERROR_EOF && is_whole(video)) {
        status = avcodec_send_packet(video->decoder, NULL);
    }
    av_packet_free(&packet);
    return status >= 0;
}

bool rfx_video_read(rfx_video *video, AVFrame *frame, bool *ended, rfx_error *error)
{
    int status;
    rfx_av_listen();
    while ((status = avcodec_receive_frame(video->decoder, frame)) == AVERROR(EAGAIN) &&
           feed_decoder(video))
        continue;
    *ended = status == AVERROR_EOF;
    if ((status < 0 && !*ended) || rfx_av_heard_error() || video->damaged ||
        (!*ended && frame->decode_error_flags))
        return rfx_refuse_damaged(&video->file, error);
    if (*ended)
        return video->frames > 0 || rfx_fail(error, "%s: it holds no frames", video->file.path);
    if (RFX_MAX(frame->width, frame->height) > LONGEST_SIDE)
        return rfx_fail(error, "%s: it is over the limit of %d pixels a side", video->file.path,
                        LONGEST_SIDE);

    /* y4m cannot name its matrix, and ours is BT.709. */
    if (is_a(video, "yuv4mpeg"))
        frame->colorspace = AVCOL_SPC_BT709;
    if (video->frames++ == 0)
        video->first_time = frame->best_effort_timestamp;
    video->clock.time = ((double)frame->best_effort_timestamp - (double)video->first_time) *
                        av_q2d(video->stream->time_base);
    return true;
}

rfx_video_clock rfx_video_clock_of(const rfx_video *video)
{
    return video->clock;
}
