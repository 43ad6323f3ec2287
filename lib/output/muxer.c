#include "output/muxer.h"

enum { BUFFER_SIZE = 1 << 18 };

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t outgoing_byte;
#else
typedef uint8_t outgoing_byte;
#endif

static int write_bytes(void *context, outgoing_byte *bytes, int size)
{
    rfx_muxer *muxer = context;
    muxer->file_failed =
        muxer->file_failed || !rfx_file_write(muxer->file, bytes, (size_t)size, &muxer->file_error);
    return muxer->file_failed ? AVERROR(EIO) : size;
}

static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    rfx_muxer *muxer = context;
    if (whence == AVSEEK_SIZE)
        return muxer->file->size;
    if (whence != SEEK_SET)
        return AVERROR(ENOSYS);
    muxer->file_failed =
        muxer->file_failed || !rfx_file_seek(muxer->file, position, &muxer->file_error);
    return muxer->file_failed ? AVERROR(EIO) : position;
}

/* The file's own error says more than FFmpeg's echo of it. */
static bool check(const rfx_muxer *muxer, int status, rfx_error *error)
{
    if (muxer->file_failed)
        *error = muxer->file_error;
    return !muxer->file_failed && rfx_av_check(status, muxer->file->name, "write it", error);
}

static int add_stream(rfx_muxer *muxer, const AVCodecContext *encoder)
{
    AVStream *stream = avformat_new_stream(muxer->container, NULL);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (stream && buffer)
        muxer->container->pb =
            avio_alloc_context(buffer, BUFFER_SIZE, true, muxer, NULL, write_bytes, seek_bytes);
    if (!stream || !muxer->container->pb) {
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    muxer->container->flags |= AVFMT_FLAG_BITEXACT | AVFMT_FLAG_CUSTOM_IO;
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    return avcodec_parameters_from_context(stream->codecpar, encoder);
}

bool rfx_muxer_open(rfx_muxer *muxer, rfx_file *file, const char *container,
                    const AVCodecContext *encoder, AVDictionary **options, rfx_error *error)
{
    *muxer = (rfx_muxer){.file = file, .time_base = encoder->time_base};
    rfx_av_listen();
    int status = avformat_alloc_output_context2(&muxer->container, NULL, container, NULL);
    if (status >= 0)
        status = add_stream(muxer, encoder);
    if (status >= 0)
        status = avformat_write_header(muxer->container, options);
    av_dict_free(options);
    muxer->unfinished = status >= 0;
    return check(muxer, status, error);
}

bool rfx_muxer_write(rfx_muxer *muxer, AVPacket *packet, rfx_error *error)
{
    av_packet_rescale_ts(packet, muxer->time_base, muxer->container->streams[0]->time_base);
    return check(muxer, av_write_frame(muxer->container, packet), error);
}

bool rfx_muxer_finish(rfx_muxer *muxer, rfx_error *error)
{
    muxer->unfinished = false;
    return check(muxer, av_write_trailer(muxer->container), error);
}

void rfx_muxer_free(rfx_muxer *muxer)
{
    /* Only its trailer frees the GIF muxer's last packet. None of it reaches the file. */
    muxer->file_failed = true;
    if (muxer->unfinished)
        av_write_trailer(muxer->container);
    if (muxer->container && muxer->container->pb) {
        av_free(muxer->container->pb->buffer);
        avio_context_free(&muxer->container->pb);
    }
    avformat_free_context(muxer->container);
    muxer->container = NULL;
}
