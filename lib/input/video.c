#include "input/video.h"

#include <errno.h>
#include <fcntl.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <sys/stat.h>
#include <unistd.h>

/* None of these opens another file, as a playlist would. */
#define CONTAINERS                                                                                 \
    "mov,matroska,avi,nut,flv,mpegts,yuv4mpegpipe,gif,apng,png_pipe,jpeg_pipe,bmp_pipe,webp_pipe," \
    "tiff_pipe,ppm_pipe"

enum { BUFFER_SIZE = 1 << 16, MOST_PIXELS = 1 << 28, LONGEST_SIDE = 65535, MOST_THREADS = 16 };
enum { TS_PACKET = 188, TIMED_TS_PACKET = 192 };

struct rfx_video {
    const char *path;
    int descriptor;
    int64_t size, packets, packets_end, last_packet_time, last_step, frames, first_time;
    AVIOContext *bytes;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *decoder;
    atomic_bool damaged;
    rfx_video_clock clock;
};

static int read_bytes(void *context, uint8_t *bytes, int size)
{
    const ssize_t got = read(((const rfx_video *)context)->descriptor, bytes, (size_t)size);
    return got > 0 ? (int)got : got == 0 ? AVERROR_EOF : AVERROR(errno);
}

static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    const rfx_video *video = context;
    return whence == AVSEEK_SIZE ? video->size : lseek(video->descriptor, position, whence);
}

static bool is_a(const rfx_video *video, const char *container)
{
    return strstr(video->container->iformat->name, container) != NULL;
}

static bool refuse_damaged(const rfx_video *video, rfx_error *error)
{
    const char *complaint = rfx_av_complaint();
    return rfx_fail(error, "%s: it is cut short or damaged%s%s", video->path,
                    complaint[0] ? ": " : "", complaint);
}

static bool open_container(rfx_video *video, rfx_error *error)
{
    struct stat status;
    video->descriptor = open(video->path, O_RDONLY | O_CLOEXEC);
    if (video->descriptor < 0 || fstat(video->descriptor, &status) != 0)
        return rfx_fail(error, "%s: cannot open it: %s", video->path, strerror(errno));
    if ((video->size = status.st_size) == 0)
        return rfx_fail(error, "%s: the file is empty", video->path);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (!buffer || !(video->bytes = avio_alloc_context(buffer, BUFFER_SIZE, false, video,
                                                       read_bytes, NULL, seek_bytes))) {
        av_free(buffer);
        return rfx_out_of_memory(error);
    }
    const AVInputFormat *format = NULL;
    if (av_probe_input_buffer2(video->bytes, &format, "", NULL, 0, 0) < 0 ||
        av_match_list(format->name, CONTAINERS, ',') <= 0)
        return rfx_fail(error, "%s: this is not a video, a picture or a list of frame hashes",
                        video->path);
    if (!(video->container = avformat_alloc_context()))
        return rfx_out_of_memory(error);
    video->container->pb = video->bytes;
    video->container->protocol_whitelist = av_strdup("none");
    rfx_av_listen();
    return avformat_open_input(&video->container, "", format, NULL) >= 0 ||
           refuse_damaged(video, error);
}

/* Studying decodes frames, one at a time. Only it finds how far H.264 in Matroska is reordered. */
static bool header_says_enough(const rfx_video *video)
{
    const int index = av_find_best_stream(video->container, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    const AVStream *stream = index < 0 ? NULL : video->container->streams[index];
    return stream && stream->r_frame_rate.num > 0 &&
           (is_a(video, "mov") ||
            (is_a(video, "matroska") && stream->codecpar->codec_id != AV_CODEC_ID_H264));
}

static bool study_streams(const rfx_video *video, rfx_error *error)
{
    const unsigned count = video->container->nb_streams;
    AVDictionary **options = rfx_alloc(count + 1, sizeof(AVDictionary *), error);
    if (!options)
        return false;
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", MOST_PIXELS, 0);
    const int status = avformat_find_stream_info(video->container, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    free(options);
    return (status >= 0 && !rfx_av_heard_error()) || refuse_damaged(video, error);
}

static bool choose_stream(rfx_video *video, rfx_error *error)
{
    const bool is_still = is_a(video, "_pipe");
    const bool needs_study = !is_still && !header_says_enough(video);
    if (needs_study && !study_streams(video, error))
        return false;
    const int index = av_find_best_stream(video->container, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0)
        return rfx_fail(error, "%s: it holds no video", video->path);
    video->stream = video->container->streams[index];
    if (!is_still) {
        const double tick = av_q2d(video->stream->time_base);
        video->clock.rate = av_q2d(av_guess_frame_rate(video->container, video->stream, NULL));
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
    const AVCodec *codec = needs_libvpx
                               ? avcodec_find_decoder_by_name(
                                     facts->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
                               : avcodec_find_decoder(facts->codec_id);
    if (!codec)
        return rfx_fail(error, "%s: this FFmpeg cannot decode %s", video->path,
                        avcodec_get_name(facts->codec_id));
    AVCodecContext *decoder = video->decoder = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, facts) < 0)
        return rfx_out_of_memory(error);
    /* One more than the cores, since frames wait on each other. */
    decoder->thread_count = threads > 1 ? RFX_MIN(threads + 1, MOST_THREADS) : 1;
    decoder->max_pixels = MOST_PIXELS;
    decoder->pkt_timebase = video->stream->time_base;
    /* TIFF's decoder would explode at any tag that it does not know. */
    decoder->err_recognition = AV_EF_CRCCHECK | (codec->id == AV_CODEC_ID_TIFF ? 0 : AV_EF_EXPLODE);
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    rfx_av_flag_errors(decoder, &video->damaged);
    return rfx_av_check(avcodec_open2(decoder, codec, NULL), video->path, "decode it", error);
}

rfx_video *rfx_video_open(const char *path, int threads, rfx_error *error)
{
    rfx_video *video = rfx_alloc(1, sizeof *video, error);
    if (!video)
        return NULL;
    video->path = path;
    rfx_av_listen();
    if (open_container(video, error) && choose_stream(video, error) &&
        open_decoder(video, threads, error))
        return video;
    rfx_video_close(video);
    return NULL;
}

void rfx_video_close(rfx_video *video)
{
    if (!video)
        return;
    avcodec_free_context(&video->decoder);
    avformat_close_input(&video->container);
    if (video->bytes)
        av_free(video->bytes->buffer);
    avio_context_free(&video->bytes);
    if (video->descriptor >= 0)
        close(video->descriptor);
    free(video);
}

static bool ends_with(const rfx_video *video, const char *expected)
{
    char last[16];
    const ssize_t size = (ssize_t)strlen(expected);
    return pread(video->descriptor, last, (size_t)size, video->size - size) == size &&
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
        return video->packets_end == video->size;
    if (is_a(video, "mpegts"))
        return video->size % TS_PACKET == 0 || video->size % TIMED_TS_PACKET == 0;
    if (is_a(video, "mov"))
        return video->packets >= avformat_index_get_entries_count(video->stream);
    return !is_a(video, "avi") ||
           av_sat_add64(video->last_packet_time, RFX_MAX(video->last_step, 1)) >=
               video->stream->nb_frames;
}

static bool feed_decoder(rfx_video *video)
{
    AVPacket *packet = av_packet_alloc();
    int status = packet ? 0 : AVERROR(ENOMEM);
    while (status >= 0 && (status = av_read_frame(video->container, packet)) >= 0 &&
           packet->stream_index != video->stream->index)
        av_packet_unref(packet);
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
        return refuse_damaged(video, error);
    if (*ended)
        return video->frames > 0 || rfx_fail(error, "%s: it holds no frames", video->path);
    if (RFX_MAX(frame->width, frame->height) > LONGEST_SIDE)
        return rfx_fail(error, "%s: it is over the limit of %d pixels a side", video->path,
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
