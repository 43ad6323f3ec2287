#include "input/container.h"

#include "input/still/still.h"

#include <libavutil/avstring.h>

/* These open other files, run scripts, or take any text for video. With no protocol allowed, one
 * that is missing here could still open nothing. */
#define REFUSED_DEMUXERS                                                                     \
    "concat,hls,dash,imf,sdp,rtsp,rtp,image2,vobsub,avisynth,vapoursynth,lavfi,tty,bin,mlv," \
    "dvdvideo,"                                                                              \
    "webm_dash_manifest,svg_pipe"

enum {
    BUFFER_SIZE = 1 << 16,
    /* FFmpeg counts the padding of rows too. */
    MOST_PIXELS = RFX_MOST_PIXELS + 64 * RFX_LONGEST_INPUT_SIDE
};

// NOLINTNEXTLINE(readability-non-const-parameter): written through `into`
static int read_bytes(void *context, uint8_t *bytes, int size)
{
    rfx_container *container = context;
    rfx_bytes into = {bytes, (size_t)size};
    container->read_failed = !rfx_input_read(container->input, container->position, &into,
                                             container->watch, &container->read_error);
    if (container->read_failed)
        return AVERROR(EIO);
    container->position += (int64_t)into.size;
    return into.size ? (int)into.size : AVERROR_EOF;
}

/* A pipe has no size, even once it has ended, so that it reads the same at any time. */
static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    rfx_container *container = context;
    if (whence == AVSEEK_SIZE && !rfx_is_pipe(container->input))
        return rfx_size_of(container->input);
    return whence == SEEK_SET && position >= 0 ? (container->position = position) : AVERROR(ENOSYS);
}

bool rfx_container_is(const rfx_container *container, const char *name)
{
    return strstr(container->format->iformat->name, name) != NULL;
}

bool rfx_refuse_damaged(const rfx_container *container, rfx_error *error)
{
    const char *complaint = rfx_av_complaint();
    if (container->read_failed)
        return rfx_fail(error, "%s", container->read_error.message);
    if (strstr(complaint, "exceeds specified max pixel") || strstr(complaint, "Picture size"))
        return rfx_fail(error, "%s: it is over the limit of %d megapixels", container->path,
                        RFX_MOST_PIXELS / 1000000);
    const bool is_cause = complaint[0] && !strstr(complaint, "ignoring");
    return rfx_fail(error, "%s: it is cut short or damaged%s%s", container->path,
                    is_cause ? ": " : "", is_cause ? complaint : "");
}

static bool open_bytes(rfx_container *container, rfx_error *error)
{
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer && (container->bytes = avio_alloc_context(buffer, BUFFER_SIZE, false, container,
                                                         read_bytes, NULL, seek_bytes)))
        return true;
    av_free(buffer);
    return rfx_out_of_memory(error);
}

/* FFmpeg never sees the name, in which it would find protocols and patterns. A PAM it knows only by
 * its name. */
static const AVInputFormat *format_of(const rfx_container *container)
{
    uint8_t start[3];
    rfx_bytes head = {start, sizeof start};
    if (rfx_input_read(container->input, 0, &head, container->watch, &(rfx_error){0}) &&
        RFX_HAS_TEXT(head, 0, "P7\n"))
        return av_find_input_format("pam_pipe");
    const AVInputFormat *format = NULL;
    return av_probe_input_buffer2(container->bytes, &format, "", NULL, 0, 0) > 1 ? format : NULL;
}

bool rfx_container_of(rfx_container *container, rfx_input *input, const char *wanted,
                      const rfx_watch *watch, rfx_error *error)
{
    *container = (rfx_container){.path = rfx_name_of(input), .input = input, .watch = watch};
    rfx_av_listen();
    if (!open_bytes(container, error))
        return false;

    const AVInputFormat *format = format_of(container);
    if (!format || av_match_list(format->name, REFUSED_DEMUXERS, ',') > 0)
        return container->read_failed
                   ? rfx_refuse_damaged(container, error)
                   : rfx_fail(error, "%s: this is not %s", container->path, wanted);
    if (!(container->format = avformat_alloc_context()))
        return rfx_out_of_memory(error);
    container->format->pb = container->bytes;
    container->format->protocol_whitelist = av_strdup("none");
    rfx_av_listen();
    /* A run of stills is read in pieces of this size, and not all at once. */
    AVDictionary *options = NULL;
    if (rfx_is_pipe(input) && strstr(format->name, "_pipe"))
        av_dict_set_int(&options, "frame_size", BUFFER_SIZE, 0);
    const int status = avformat_open_input(&container->format, "", format, &options);
    av_dict_free(&options);
    return status >= 0 || rfx_refuse_damaged(container, error);
}

bool rfx_container_open(rfx_container *container, const char *path, const char *wanted,
                        rfx_error *error)
{
    *container = (rfx_container){0};
    rfx_input *input = rfx_input_open(path, NULL, error);
    const bool opened = input && rfx_container_of(container, input, wanted, NULL, error);
    container->own_input = input;
    return opened;
}

void rfx_container_close(rfx_container *container)
{
    avformat_close_input(&container->format);
    if (container->bytes)
        av_free(container->bytes->buffer);
    avio_context_free(&container->bytes);
    rfx_input_close(container->own_input);
    container->own_input = NULL;
}

bool rfx_container_study(const rfx_container *container, rfx_error *error)
{
    const unsigned count = container->format->nb_streams;
    AVDictionary **options = rfx_alloc(count + 1, sizeof(AVDictionary *), error);
    if (!options)
        return false;
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", MOST_PIXELS, 0);
    const int status = avformat_find_stream_info(container->format, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    free(options);
    return status >= 0 || rfx_refuse_damaged(container, error);
}

int rfx_container_read(const rfx_container *container, const AVStream *stream, AVPacket *packet)
{
    int status;
    do {
        av_packet_unref(packet);
        status = av_read_frame(container->format, packet);
        /* A transport stream says so at every join too. There the decoder is left to judge. */
        if (status >= 0 && packet->flags & AV_PKT_FLAG_CORRUPT &&
            !rfx_container_is(container, "mpegts"))
            return AVERROR_INVALIDDATA;
    } while (status >= 0 && packet->stream_index != stream->index);
    return status;
}

AVCodecContext *rfx_decoder_for(const rfx_container *container, const AVStream *stream,
                                const AVCodec *codec, rfx_error *error)
{
    if (!codec && !(codec = avcodec_find_decoder(stream->codecpar->codec_id))) {
        rfx_set_error(error, "%s: this FFmpeg cannot decode %s", container->path,
                      avcodec_get_name(stream->codecpar->codec_id));
        return NULL;
    }
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, stream->codecpar) < 0) {
        avcodec_free_context(&decoder);
        rfx_set_error(error, "out of memory");
        return NULL;
    }
    decoder->max_pixels = MOST_PIXELS;
    decoder->pkt_timebase = stream->time_base;
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    return decoder;
}
