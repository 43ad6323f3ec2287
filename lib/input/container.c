#include "input/container.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <sys/stat.h>
#include <unistd.h>

/* These open other files, run scripts, or take any text for video. With no protocol allowed, one
 * that is missing here could still open nothing. */
#define REFUSED_DEMUXERS                                                                     \
    "concat,hls,dash,imf,sdp,rtsp,rtp,image2,vobsub,avisynth,vapoursynth,lavfi,tty,bin,mlv," \
    "dvdvideo,"                                                                              \
    "webm_dash_manifest,svg_pipe"

enum { BUFFER_SIZE = 1 << 16, MOST_PIXELS = 1 << 28 };

static int read_bytes(void *context, uint8_t *bytes, int size)
{
    const ssize_t got = read(((const rfx_container *)context)->descriptor, bytes, (size_t)size);
    return got > 0 ? (int)got : got == 0 ? AVERROR_EOF : AVERROR(errno);
}

static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    const rfx_container *container = context;
    return whence == AVSEEK_SIZE ? container->size : lseek(container->descriptor, position, whence);
}

bool rfx_container_is(const rfx_container *container, const char *name)
{
    return strstr(container->format->iformat->name, name) != NULL;
}

bool rfx_refuse_damaged(const rfx_container *container, rfx_error *error)
{
    const char *complaint = rfx_av_complaint();
    return rfx_fail(error, "%s: it is cut short or damaged%s%s", container->path,
                    complaint[0] ? ": " : "", complaint);
}

static bool open_bytes(rfx_container *container, rfx_error *error)
{
    struct stat status;
    container->descriptor = open(container->path, O_RDONLY | O_CLOEXEC);
    container->open = container->descriptor >= 0;
    if (!container->open || fstat(container->descriptor, &status) != 0)
        return rfx_cannot_open(container->path, error);
    if (!S_ISREG(status.st_mode))
        return rfx_fail(error, "%s: this is %s, not a file", container->path,
                        S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if ((container->size = status.st_size) == 0)
        return rfx_fail(error, "%s: the file is empty", container->path);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer && (container->bytes = avio_alloc_context(buffer, BUFFER_SIZE, false, container,
                                                         read_bytes, NULL, seek_bytes)))
        return true;
    av_free(buffer);
    return rfx_out_of_memory(error);
}

bool rfx_container_open(rfx_container *container, const char *path, const char *wanted,
                        rfx_error *error)
{
    *container = (rfx_container){.path = path};
    rfx_av_listen();
    if (!open_bytes(container, error))
        return false;
    /* FFmpeg never sees the name, in which it would find protocols and patterns. */
    const AVInputFormat *format = NULL;
    if (av_probe_input_buffer2(container->bytes, &format, "", NULL, 0, 0) <= 1 ||
        av_match_list(format->name, REFUSED_DEMUXERS, ',') > 0)
        return rfx_fail(error, "%s: this is not %s", path, wanted);
    if (!(container->format = avformat_alloc_context()))
        return rfx_out_of_memory(error);
    container->format->pb = container->bytes;
    container->format->protocol_whitelist = av_strdup("none");
    rfx_av_listen();
    return avformat_open_input(&container->format, "", format, NULL) >= 0 ||
           rfx_refuse_damaged(container, error);
}

void rfx_container_close(rfx_container *container)
{
    avformat_close_input(&container->format);
    if (container->bytes)
        av_free(container->bytes->buffer);
    avio_context_free(&container->bytes);
    if (container->open)
        close(container->descriptor);
    container->open = false;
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
