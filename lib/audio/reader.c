#include "audio/reader.h"

#include "audio/reader_decoding.h"
#include "audio/reader_timing.h"

static bool fail_truncated(const rfx_sound_reader *reader, rfx_error *error)
{
    return rfx_fail(error, "%s: it is cut short: it holds less than it states",
                    reader->container.path);
}

bool rfx_sound_reader_open(rfx_sound_reader *reader, rfx_input *input, bool is_of_video,
                           const rfx_monitor *monitor, rfx_error *error)
{
    *reader = (rfx_sound_reader){.input = input,
                                 .monitor = monitor,
                                 .is_of_video = is_of_video,
                                 .packet = av_packet_alloc(),
                                 .frame = av_frame_alloc()};
    if (!reader->packet || !reader->frame)
        return rfx_out_of_memory(error);
    if (!rfx_sound_reader_open_container(reader, error))
        return false;
    reader->end_tag = rfx_container_is(&reader->container, "mp3,aac")
                          ? rfx_ape_tag_find(&reader->container)
                          : RFX_NO_END;
    return true;
}

void rfx_sound_reader_close(rfx_sound_reader *reader)
{
    rfx_downmixer_free(&reader->downmixer);
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    avcodec_free_context(&reader->decoder);
    rfx_container_close(&reader->container);
    free(reader->decoded.items);
    *reader = (rfx_sound_reader){0};
}

static int64_t decoded_end(const rfx_sound_reader *reader)
{
    return reader->first + (int64_t)reader->decoded.count;
}

/* Whether the packets reach the stated duration. Some formats state it to the nearest frame. */
static bool reaches_stated_duration(rfx_sound_reader *reader)
{
    const int64_t duration = reader->stated.duration;
    if (!rfx_container_is(&reader->container, "mp3"))
        rfx_container_seek(&reader->container, rfx_sound_reader_stream(reader), duration - 1);
    const AVPacket *packet = reader->packet;
    int64_t end = 0;
    for (int bad = 0;
         end < duration && bad <= RFX_MAX_BAD_PACKETS && !reader->monitor->cancelled;) {
        if (rfx_sound_reader_read_packet(reader) < 0)
            bad++;
        else if (packet->pts != AV_NOPTS_VALUE)
            end = av_sat_add64(av_sat_add64(packet->pts, packet->duration),
                               reader->info.is_lossy ? packet->duration : 0);
    }
    return end >= duration;
}

static bool check_length(rfx_sound_reader *reader, rfx_error *error)
{
    if (reader->is_of_video || rfx_input_is_pipe(reader->input))
        return true;
    if (!rfx_file_has_stated_size(&reader->container, rfx_sound_reader_stream(reader),
                                  reader->stated) ||
        (reader->stated.duration && !reaches_stated_duration(reader)))
        return rfx_monitor_check(reader->monitor, error) && fail_truncated(reader, error);
    return !reader->stated.duration || rfx_sound_reader_rewind(reader, error);
}

bool rfx_sound_reader_select(rfx_sound_reader *reader, int stream, rfx_error *error)
{
    rfx_sound_stream_info *info = &reader->info;
    reader->stream = stream;
    reader->downmixer.rate = 0;
    if (!rfx_sound_reader_rewind(reader, error))
        return false;
    const AVCodecDescriptor *codec =
        avcodec_descriptor_get(rfx_sound_reader_stream(reader)->codecpar->codec_id);
    *info = (rfx_sound_stream_info){.is_lossy = codec && codec->props & AV_CODEC_PROP_LOSSY};
    if (!check_length(reader, error) || !rfx_sound_reader_start_decoder(reader, error) ||
        !rfx_sound_reader_probe_timing(reader, error))
        return false;
    reader->unpadded =
        reader->is_of_video
            ? RFX_NO_END
            : rfx_stated_length_unpadded(&reader->container, rfx_sound_reader_stream(reader),
                                         reader->stated, info->rate);
    reader->seek_point = 0;
    return true;
}

/* Samples past the stated end are held back until it is known whether the file ends with them. */
static bool may_end_in_padding(const rfx_sound_reader *reader)
{
    const int64_t excess = decoded_end(reader) - reader->unpadded;
    return reader->unpadded != RFX_NO_END && excess > 0 && excess < RFX_MAX_PADDING;
}

static bool check_end(rfx_sound_reader *reader, rfx_error *error)
{
    const int rate = reader->info.rate;
    const int64_t stated = av_rescale_q(
        reader->stated.duration, rfx_sound_reader_stream(reader)->time_base, (AVRational){1, rate});
    if (may_end_in_padding(reader))
        reader->decoded.count = (size_t)RFX_MAX(reader->unpadded - reader->first, 0);
    return reader->is_of_video ||
           (rfx_file_has_stated_size(&reader->container, rfx_sound_reader_stream(reader),
                                     reader->stated) &&
            (decoded_end(reader) + (reader->info.is_lossy ? RFX_MAX_PADDING : 0) >= stated ||
             (reader->seek_point > 0 && decoded_end(reader) == 0))) ||
           fail_truncated(reader, error);
}

static bool decode_more(rfx_sound_reader *reader, rfx_error *error)
{
    if (!may_end_in_padding(reader)) {
        reader->first = decoded_end(reader);
        reader->decoded.count = 0;
    }
    if (!rfx_sound_reader_decode_frame(reader, error))
        return false;
    if (reader->is_of_video && !reader->ended)
        reader->first += rfx_sound_reader_gap_before_frame(reader);
    return true;
}

bool rfx_sound_reader_read(rfx_sound_reader *reader, int64_t seek_point, int64_t at, int count,
                           rfx_stereo_float *out, int64_t *end, rfx_error *error)
{
    if ((seek_point != reader->seek_point || at < reader->next) &&
        !rfx_sound_reader_seek(reader, seek_point, error))
        return false;
    reader->next = at + count;
    *end = RFX_NO_END;
    memset(out, 0, (size_t)count * sizeof *out);
    for (int64_t now = at; now < at + count;) {
        if (!reader->ended && (now >= decoded_end(reader) || may_end_in_padding(reader))) {
            if (!decode_more(reader, error))
                return false;
            continue;
        }
        if (reader->ended && !check_end(reader, error))
            return false;
        if (now >= decoded_end(reader)) {
            *end = now > at ? now : decoded_end(reader);
            break;
        }
        const int64_t from = RFX_MAX(now, reader->first);
        now = RFX_MIN(decoded_end(reader), at + count);
        if (from < now)
            memcpy(out + (from - at), reader->decoded.items + (from - reader->first),
                   (size_t)(now - from) * sizeof *out);
    }
    return true;
}
