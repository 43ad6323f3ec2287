#include "output/video/muxer.h"

#include "output/common/format.h"
#include "output/common/shard_info.h"

enum { BUFFER_SIZE = 1 << 18 };

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t outgoing_byte;
#else
typedef uint8_t outgoing_byte;
#endif

static int write_bytes(void *context, outgoing_byte *bytes, int size)
{
    rfx_muxer *muxer = context;
    if (!muxer->file->open)
        return size;
    if (muxer->is_h264 &&
        !rfx_h264_stream_scan(&muxer->h264, bytes, (size_t)size, muxer->file->position))
        return AVERROR(ENOMEM);
    muxer->file_failed =
        muxer->file_failed ||
        !rfx_atomic_file_write(muxer->file, bytes, (size_t)size, &muxer->file_error);
    return muxer->file_failed ? AVERROR(EIO) : size;
}

static int64_t seek_bytes(void *context, int64_t position, int whence)
{
    rfx_muxer *muxer = context;
    if (whence == AVSEEK_SIZE)
        return muxer->file->size;
    if (whence != SEEK_SET)
        return AVERROR(ENOSYS);
    if (!muxer->file->open)
        return position;
    muxer->file_failed =
        muxer->file_failed || !rfx_atomic_file_seek(muxer->file, position, &muxer->file_error);
    return muxer->file_failed ? AVERROR(EIO) : position;
}

/* If the file failed, its error says more than FFmpeg's status does. */
static bool check(const rfx_muxer *muxer, int status, rfx_error *error)
{
    if (muxer->file_failed)
        *error = muxer->file_error;
    return !muxer->file_failed && rfx_av_check(status, muxer->file->name, "write it", error);
}

static int attach_file(rfx_muxer *muxer)
{
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer)
        muxer->container->pb =
            avio_alloc_context(buffer, BUFFER_SIZE, true, muxer, NULL, write_bytes, seek_bytes);
    if (!muxer->container->pb) {
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    muxer->container->flags |= AVFMT_FLAG_BITEXACT | AVFMT_FLAG_CUSTOM_IO;
    return 0;
}

/* An MP4 states the bit rate that it has, and not a target, which `join` does not know. */
static void clear_rate_targets(AVCodecParameters *video)
{
    video->bit_rate = 0;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    av_packet_side_data_remove(video->coded_side_data, &video->nb_coded_side_data,
                               AV_PKT_DATA_CPB_PROPERTIES);
#endif
}

static int add_stream(rfx_muxer *muxer, const AVCodecContext *encoder)
{
    AVStream *stream = avformat_new_stream(muxer->container, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    const int status = avcodec_parameters_from_context(stream->codecpar, encoder);
    if (encoder->codec_type == AVMEDIA_TYPE_VIDEO)
        clear_rate_targets(stream->codecpar);
    /* Apple's players refuse HEVC under the other tag. */
    if (encoder->codec_id == AV_CODEC_ID_HEVC &&
        av_codec_get_id(muxer->container->oformat->codec_tag, MKTAG('h', 'v', 'c', '1')))
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    return status;
}

static int add_label(rfx_muxer *muxer, const AVCodecContext *encoder)
{
    rfx_shard_info info = *muxer->part;
    info.header_size = encoder->extradata_size;
    info.keeps_level = muxer->h264.keeps_level;
    return av_dict_set(&muxer->container->metadata, RFX_SHARD_LABEL_TAG,
                       rfx_shard_info_to_label(&info).text, 0);
}

/* A shard's sound is lossless, which WebM does not allow, though Matroska does. */
static const char *container_of(const rfx_task *task)
{
    return task->clip->part && task->format->id == RFX_FORMAT_WEBM ? "matroska"
                                                                   : task->format->container;
}

static int write_header(rfx_muxer *muxer, const rfx_clip *clip, const char *container,
                        const AVCodecContext *encoder, AVDictionary **options)
{
    int status = avformat_alloc_output_context2(&muxer->container, NULL, container, NULL);
    if (status >= 0)
        status = attach_file(muxer);
    if (status >= 0)
        status = add_stream(muxer, encoder);
    if (status >= 0 && clip->sound)
        status = (muxer->sound_packet = av_packet_alloc()) ? add_stream(muxer, muxer->sound.encoder)
                                                           : AVERROR(ENOMEM);
    if (status >= 0 && clip->part)
        status = add_label(muxer, encoder);
    return status < 0 ? status : avformat_write_header(muxer->container, options);
}

bool rfx_muxer_open(rfx_muxer *muxer, const rfx_task *task, const char *sound_codec,
                    const AVCodecContext *encoder, AVDictionary **options, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    *muxer = (rfx_muxer){.file = task->file, .part = clip->part, .time_base = encoder->time_base};
    muxer->is_h264 = rfx_h264_stream_init(&muxer->h264, encoder);
    muxer->h264.keeps_level =
        muxer->is_h264 && task->encoding && rfx_encoding_sets_level(task->encoding);
    muxer->h264.is_shard = clip->part != NULL;
    rfx_av_log_reset();
    const bool opened =
        (!clip->sound || rfx_sound_encoder_init(&muxer->sound, clip->sound, sound_codec,
                                                rfx_encoding_sound_kbps(task->encoding),
                                                task->file->name, error)) &&
        check(muxer, write_header(muxer, clip, container_of(task), encoder, options), error);
    av_dict_free(options);
    return opened;
}

bool rfx_muxer_accept_header(rfx_muxer *muxer, const uint8_t *header, int size)
{
    const AVCodecParameters *first = muxer->container->streams[0]->codecpar;
    if (first->extradata_size != size)
        return false;
    return muxer->is_h264
               ? rfx_h264_stream_merge_header(&muxer->h264, first->extradata, header, size)
               : !size || memcmp(first->extradata, header, (size_t)size) == 0;
}

static bool write_packet(rfx_muxer *muxer, AVPacket *packet, int stream, AVRational time_base,
                         rfx_error *error)
{
    packet->stream_index = stream;
    av_packet_rescale_ts(packet, time_base, muxer->container->streams[stream]->time_base);
    return check(muxer, av_write_frame(muxer->container, packet), error);
}

/* Writes the sound that belongs before `frame`. */
static bool write_sound(rfx_muxer *muxer, int64_t frame, rfx_error *error)
{
    const AVCodecContext *encoder = muxer->sound.encoder;
    if (!encoder)
        return true;
    const int64_t until = av_rescale_q_rnd(frame, muxer->time_base, encoder->time_base,
                                           AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
    for (;;) {
        if (!rfx_sound_encoder_read(&muxer->sound, until, muxer->sound_packet, error))
            return false;
        if (muxer->sound_packet->size == 0)
            return true;
        if (muxer->drops_sound_priming && muxer->sound_packet->pts < 0)
            continue;
        if (!write_packet(muxer, muxer->sound_packet, 1, encoder->time_base, error))
            return false;
    }
}

bool rfx_muxer_write(rfx_muxer *muxer, AVPacket *packet, rfx_error *error)
{
    packet->dts = muxer->frames++ - muxer->reorder_delay;
    packet->duration = 1;
    /* Sound goes first, so that a muxer which shifts negative times sees the earliest. */
    return write_sound(muxer, RFX_MAX(packet->dts, 0) + 1, error) &&
           (!muxer->is_h264 || rfx_h264_stream_add(&muxer->h264, packet, error)) &&
           write_packet(muxer, packet, 0, muxer->time_base, error);
}

static bool write_to_sink(void *muxer, AVPacket *packet, rfx_error *error)
{
    return rfx_muxer_write(muxer, packet, error);
}

rfx_packet_sink rfx_muxer_sink(rfx_muxer *muxer)
{
    return (rfx_packet_sink){write_to_sink, muxer};
}

/* FFmpeg writes no cluster without a packet, but cannot open Matroska that has none. */
static void write_empty_cluster(const rfx_muxer *muxer)
{
    static const uint8_t cluster[] = {0x1f, 0x43, 0xb6, 0x75, 0x83, 0xe7, 0x81, 0x00};
    avio_write(muxer->container->pb, cluster, sizeof cluster);
}

bool rfx_muxer_finish(rfx_muxer *muxer, rfx_error *error)
{
    if (muxer->frames == 0 && strcmp(muxer->container->oformat->name, "matroska") == 0)
        write_empty_cluster(muxer);
    return write_sound(muxer, INT64_MAX, error) &&
           check(muxer, av_write_trailer(muxer->container), error) &&
           (!muxer->is_h264 || rfx_h264_stream_write_level(&muxer->h264, muxer->file, error)) &&
           (!muxer->part || rfx_shard_info_write_checksum(muxer->part, muxer->file, error));
}

void rfx_muxer_free(rfx_muxer *muxer)
{
    if (muxer->container && muxer->container->pb) {
        av_free(muxer->container->pb->buffer);
        avio_context_free(&muxer->container->pb);
    }
    avformat_free_context(muxer->container);
    muxer->container = NULL;
    rfx_sound_encoder_free(&muxer->sound);
    av_packet_free(&muxer->sound_packet);
    rfx_h264_stream_free(&muxer->h264);
}
