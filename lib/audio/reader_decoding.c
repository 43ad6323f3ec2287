#include "audio/reader_decoding.h"

#include <libavutil/intreadwrite.h>

bool rfx_sound_reader_open_container(rfx_sound_reader *reader, rfx_error *error)
{
    rfx_container *container = &reader->container;
    rfx_container_close(container);
    if (!rfx_container_open_input(container, reader->input, "a sound file that FFmpeg reads",
                                  reader->monitor, error))
        return false;
    if (!reader->is_of_video)
        reader->stated = rfx_stated_length_read(container);
    reader->is_at_start = true;
    return rfx_container_is(&reader->container, "mov") ||
           rfx_container_probe_streams(container, error);
}

bool rfx_sound_reader_rewind(rfx_sound_reader *reader, rfx_error *error)
{
    if (!reader->is_at_start && !rfx_sound_reader_open_container(reader, error))
        return false;
    const AVFormatContext *format = reader->container.format;
    if ((unsigned)reader->stream >= format->nb_streams)
        return rfx_container_fail_damaged(&reader->container, error);
    for (unsigned i = 0; i < format->nb_streams; i++)
        format->streams[i]->discard =
            i == (unsigned)reader->stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    reader->is_at_start = false;
    return true;
}

/* FFmpeg trims too much from Vorbis that fits in one page, and newer versions trim an MP4 to its
 * edit list's rounded length. So we trim these by the stated length. */
static void keep_padding(const rfx_sound_reader *reader)
{
    enum { PADDING_AT = 4, PADDING_END = 8 };
    const AVStream *stream = rfx_sound_reader_stream(reader);
    const AVPacket *packet = reader->packet;
    const bool is_vorbis = stream->codecpar->codec_id == AV_CODEC_ID_VORBIS &&
                           rfx_container_is(&reader->container, "ogg");
    size_t size;
    uint8_t *skips = av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
    if (skips && size >= PADDING_END && !reader->is_of_video &&
        av_sat_add64(packet->pts, packet->duration) >= stream->duration &&
        (is_vorbis || rfx_container_is(&reader->container, "mov")))
        AV_WL32(skips + PADDING_AT, 0);
}

int rfx_sound_reader_read_packet(rfx_sound_reader *reader)
{
    AVPacket *packet = reader->packet;
    const int status =
        rfx_container_read(&reader->container, rfx_sound_reader_stream(reader), reader->packet);
    /* A WAV of no stated length ends in a short packet, which FFmpeg marks as corrupt. */
    if (status == AVERROR_INVALIDDATA && packet->size > 0 &&
        rfx_container_is(&reader->container, "wav,w64"))
        return 0;
    if (status < 0)
        return status;
    keep_padding(reader);
    return packet->pos >= reader->end_tag ? AVERROR_EOF : 0;
}

/* Opens a new decoder, since a flush keeps some of the old one's state. */
bool rfx_sound_reader_start_decoder(rfx_sound_reader *reader, rfx_error *error)
{
    avcodec_free_context(&reader->decoder);
    rfx_downmixer_free(&reader->downmixer);
    reader->bad_packets = 0;
    reader->ended = false;
    reader->first = 0;
    reader->decoded.count = 0;
    return (reader->decoder = rfx_container_alloc_decoder(
                &reader->container, rfx_sound_reader_stream(reader), NULL, error)) &&
           rfx_av_check(avcodec_open2(reader->decoder, NULL, NULL), reader->container.path,
                        "decode it", error);
}

/* A tag between two joined files reaches the decoder as a bad packet, so a lone one is passed over,
 * as players do. */
bool rfx_sound_reader_decode_frame(rfx_sound_reader *reader, rfx_error *error)
{
    while (rfx_monitor_check(reader->monitor, error)) {
        int status = avcodec_receive_frame(reader->decoder, reader->frame);
        if ((reader->ended = status == AVERROR_EOF))
            return true;
        if (status >= 0)
            return rfx_av_check(
                rfx_downmixer_append(&reader->downmixer, reader->frame, &reader->decoded),
                reader->container.path, "convert its sound", error);
        if (status == AVERROR(EAGAIN)) {
            status = rfx_sound_reader_read_packet(reader);
            if (status >= 0 || status == AVERROR_EOF)
                status = avcodec_send_packet(reader->decoder, status >= 0 ? reader->packet : NULL);
        }
        if (status < 0 && ++reader->bad_packets > RFX_MAX_BAD_PACKETS)
            return rfx_container_fail_damaged(&reader->container, error);
    }
    return false;
}
