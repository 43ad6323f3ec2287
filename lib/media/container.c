#include "media/container.h"

#include "media/chain.h"

/* These open other files, run scripts, or mistake any text for video. All protocols are disabled
 * too, so a demuxer that this list misses still cannot open anything. */
#define REFUSED_DEMUXERS                                                                     \
    "concat,hls,dash,imf,sdp,rtsp,rtp,image2,vobsub,avisynth,vapoursynth,lavfi,tty,bin,mlv," \
    "dvdvideo,"                                                                              \
    "webm_dash_manifest,svg_pipe"

enum {
    BUFFER_SIZE = 1 << 16,
    /* FFmpeg counts the padding of rows too. */
    MAX_PADDED_PIXELS = RFX_MAX_INPUT_PIXELS + 64 * RFX_MAX_INPUT_SIDE
};

// NOLINTNEXTLINE(readability-non-const-parameter): written through `into`
static int read_bytes(void *context, uint8_t *bytes, int size)
{
    rfx_container *container = context;
    const int64_t at = av_sat_add64(container->start, container->position);
    rfx_bytes into = {bytes,
                      (size_t)(container->end ? RFX_CLAMP(container->end - at, 0, size) : size)};
    container->read_failed =
        !rfx_input_read(container->input, at, &into, container->monitor, &container->read_error);
    if (container->read_failed)
        return AVERROR(EIO);
    container->position += (int64_t)into.size;
    return into.size ? (int)into.size : AVERROR_EOF;
}

/* A pipe reports no size even after it has ended, so FFmpeg always reads it the same way. */
static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    rfx_container *container = context;
    if (whence == AVSEEK_SIZE && !rfx_input_is_pipe(container->input))
        return (container->end ? container->end : rfx_input_get_size(container->input)) -
               container->start;
    return whence == SEEK_SET && position >= 0 ? (container->position = position) : AVERROR(ENOSYS);
}

bool rfx_container_is(const rfx_container *container, const char *names)
{
    return rfx_av_format_is(container->format, names);
}

bool rfx_container_has_index(const rfx_container *container)
{
    /* Matroska that was written to a pipe has neither a size nor an index. */
    if (rfx_container_is(container, "matroska"))
        return rfx_ebml_element_read_segment(container->input, 0).end > 0;
    if (!rfx_container_is(container, "flv"))
        return rfx_container_is(container, "mov,avi,nut,asf,mxf,ogg,yuv4mpegpipe");
    /* FFmpeg also indexes an FLV as it reads, so only an entry further on shows a stored index. */
    RFX_EACH (stream, container->format->streams, container->format->nb_streams) {
        const AVIndexEntry *last = rfx_av_stream_last_index_entry(*stream);
        if (last && last->pos > avio_tell(container->bytes))
            return true;
    }
    return false;
}

bool rfx_container_fail_damaged(const rfx_container *container, rfx_error *error)
{
    const char *message = rfx_av_log_message();
    if (container->read_failed)
        return rfx_fail(error, "%s", container->read_error.message);
    const bool is_cause = message[0] && rfx_av_log_has_error();
    return rfx_fail(error, "%s: it is cut short or damaged%s%s", container->path,
                    is_cause ? ": " : "", is_cause ? message : "");
}

static bool open_avio(rfx_container *container, rfx_error *error)
{
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer && (container->bytes = avio_alloc_context(buffer, BUFFER_SIZE, false, container,
                                                         read_bytes, NULL, seek_bytes)))
        return true;
    av_free(buffer);
    return rfx_out_of_memory(error);
}

/* FFmpeg would look for protocols and patterns in a file's name, so it is given only the bytes. It
 * cannot recognize PAM that way. */
static const AVInputFormat *probe_format(const rfx_container *container)
{
    uint8_t start[3];
    rfx_bytes head = {start, sizeof start};
    if (rfx_input_read(container->input, 0, &head, container->monitor, &(rfx_error){0}) &&
        RFX_HAS_TEXT(head, 0, "P7\n"))
        return av_find_input_format("pam_pipe");
    const AVInputFormat *format = NULL;
    return av_probe_input_buffer2(container->bytes, &format, "", NULL, 0, 0) > 1 ? format : NULL;
}

static rfx_packet_reader read_chain;

static bool open_at(rfx_container *container, rfx_input *input, int64_t start, const char *expected,
                    const rfx_monitor *monitor, rfx_error *error)
{
    *container = (rfx_container){.path = rfx_input_get_name(input),
                                 .input = input,
                                 .monitor = monitor,
                                 .start = start,
                                 .end = rfx_chain_find_next(input, start)};
    rfx_av_log_reset();
    if (!open_avio(container, error))
        return false;

    const AVInputFormat *format = probe_format(container);
    if (!format || av_match_list(format->name, REFUSED_DEMUXERS, ',') > 0)
        return container->read_failed
                   ? rfx_container_fail_damaged(container, error)
                   : rfx_fail(error, "%s: this is not %s", container->path, expected);
    if (!(container->format = avformat_alloc_context()))
        return rfx_out_of_memory(error);
    container->format->pb = container->bytes;
    container->format->protocol_whitelist = av_strdup("none");
    rfx_av_log_reset();
    /* Read piped stills a block at a time, and not to the end of the pipe. */
    AVDictionary *options = NULL;
    if (rfx_input_is_pipe(input) && strstr(format->name, "_pipe"))
        av_dict_set_int(&options, "frame_size", BUFFER_SIZE, 0);
    const int status = avformat_open_input(&container->format, "", format, &options);
    av_dict_free(&options);
    if (status < 0)
        return rfx_container_fail_damaged(container, error);
    if ((container->timeline = rfx_alloc(1, sizeof *container->timeline, error)))
        rfx_timeline_init(container->timeline, container->format, read_chain, container);
    return container->timeline != NULL;
}

bool rfx_container_open_input(rfx_container *container, rfx_input *input, const char *expected,
                              const rfx_monitor *monitor, rfx_error *error)
{
    return open_at(container, input, 0, expected, monitor, error);
}

static void close_file(rfx_container *container)
{
    if (container->timeline)
        rfx_timeline_free(container->timeline);
    free(container->timeline);
    container->timeline = NULL;
    avformat_close_input(&container->format);
    if (container->bytes)
        av_free(container->bytes->buffer);
    avio_context_free(&container->bytes);
}

static void close_later(rfx_container *container)
{
    if (container->later)
        close_file(container->later);
    free(container->later);
    container->later = NULL;
}

/* Only the listed decoders accept new extradata in mid-stream. */
static bool can_share_decoder(const AVCodecParameters *first, const AVCodecParameters *later)
{
    return first->codec_id == later->codec_id &&
           (first->codec_id == AV_CODEC_ID_H264 || first->codec_id == AV_CODEC_ID_HEVC ||
            first->codec_id == AV_CODEC_ID_AV1 || first->codec_id == AV_CODEC_ID_AAC ||
            first->codec_id == AV_CODEC_ID_FLAC || !first->extradata_size ||
            (first->extradata_size == later->extradata_size &&
             memcmp(first->extradata, later->extradata, (size_t)first->extradata_size) == 0));
}

static bool open_later(rfx_container *container, int64_t start)
{
    rfx_error *error = &container->read_error;
    close_later(container);
    rfx_container *later = container->later = rfx_alloc(1, sizeof *later, error);
    if (!later || !open_at(later, container->input, start, "whole", container->monitor, error) ||
        !rfx_container_probe_streams(later, error))
        return false;
    const AVFormatContext *first = container->format;
    for (unsigned i = 0; i < first->nb_streams; i++)
        if (first->streams[i]->discard != AVDISCARD_ALL &&
            (i >= later->format->nb_streams ||
             !can_share_decoder(first->streams[i]->codecpar, later->format->streams[i]->codecpar)))
            return rfx_fail(error,
                            "%s: it joins files that are coded differently; give each a shot",
                            container->path);
    return true;
}

/* Gives a later file's packet the first file's time base, and that file's own extradata. */
static int remap_packet(const rfx_container *container, AVPacket *packet)
{
    const AVStream *from = container->later->format->streams[packet->stream_index];
    av_packet_rescale_ts(packet, from->time_base,
                         container->format->streams[packet->stream_index]->time_base);
    if (packet->pos >= 0)
        packet->pos += container->later->start;
    const size_t size = (size_t)from->codecpar->extradata_size;
    if (!size || !(packet->flags & AV_PKT_FLAG_KEY))
        return 0;
    uint8_t *headers = av_packet_new_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, size);
    if (headers)
        memcpy(headers, from->codecpar->extradata, size);
    return headers ? 0 : AVERROR(ENOMEM);
}

static int read_chain(void *context, AVPacket *packet)
{
    rfx_container *container = context;
    while (!container->read_failed) {
        const rfx_container *file = container->later ? container->later : container;
        const int status = av_read_frame(file->format, packet);
        if (status == AVERROR_EOF && file->end)
            container->read_failed = !open_later(container, file->end);
        else if (status < 0 || file == container)
            return status;
        else if ((unsigned)packet->stream_index < container->format->nb_streams)
            return remap_packet(container, packet);
        av_packet_unref(packet);
    }
    return AVERROR(EIO);
}

bool rfx_container_open(rfx_container *container, const char *path, const char *expected,
                        rfx_error *error)
{
    *container = (rfx_container){0};
    rfx_input *input = rfx_input_open(path, NULL, error);
    const bool opened = input && rfx_container_open_input(container, input, expected, NULL, error);
    container->own_input = input;
    return opened;
}

void rfx_container_close(rfx_container *container)
{
    close_later(container);
    close_file(container);
    rfx_input_close(container->own_input);
    container->own_input = NULL;
}

bool rfx_container_probe_streams(const rfx_container *container, rfx_error *error)
{
    const unsigned count = container->format->nb_streams;
    AVDictionary **options = rfx_alloc(count + 1, sizeof(AVDictionary *), error);
    if (!options)
        return false;
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", MAX_PADDED_PIXELS, 0);
    rfx_av_log_take_demuxer_error();
    const int status = avformat_find_stream_info(container->format, options);
    rfx_timeline_check_log(container->timeline);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    free(options);
    return status >= 0 || rfx_container_fail_damaged(container, error);
}

int rfx_container_read(const rfx_container *container, const AVStream *stream, AVPacket *packet)
{
    return rfx_timeline_read(container->timeline, stream, packet);
}

bool rfx_container_seek(const rfx_container *container, const AVStream *stream, int64_t time)
{
    close_later(container->timeline->context);
    rfx_timeline_reset(container->timeline);
    return av_seek_frame(container->format, stream->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
}

AVCodecContext *rfx_container_alloc_decoder(const rfx_container *container, const AVStream *stream,
                                            const AVCodec *codec, rfx_error *error)
{
    if (!codec && !(codec = avcodec_find_decoder(stream->codecpar->codec_id))) {
        rfx_error_set(error, "%s: this FFmpeg cannot decode %s", container->path,
                      avcodec_get_name(stream->codecpar->codec_id));
        return NULL;
    }
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, stream->codecpar) < 0) {
        avcodec_free_context(&decoder);
        rfx_error_set(error, "out of memory");
        return NULL;
    }
    decoder->max_pixels = MAX_PADDED_PIXELS;
    decoder->pkt_timebase = stream->time_base;
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    return decoder;
}
