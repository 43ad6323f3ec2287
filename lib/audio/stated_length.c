#include "audio/stated_length.h"

#include "audio/sample.h"
#include "media/chain.h"

#include <libavutil/intreadwrite.h>

/* A program that writes to a pipe cannot know the size, and states one near 2 or 4 GiB. */
static bool is_placeholder(int64_t bytes)
{
    enum { NEAR = 1 << 25 };
    return llabs(bytes - INT32_MAX) <= NEAR || llabs(bytes - UINT32_MAX) <= NEAR ||
           bytes > INT64_MAX / 4;
}

static bool read_at(const rfx_container *container, int64_t at, void *bytes, size_t size)
{
    rfx_bytes into = {bytes, size};
    return at >= 0 &&
           rfx_input_read(container->input, at, &into, container->monitor, &(rfx_error){0}) &&
           into.size == size;
}

/* The demuxer has just read the data chunk's header, and ignores a size that is too large. */
static int64_t bytes_of_wave(const rfx_container *container)
{
    enum { W64_HEADER = 24, RF64_DATA_SIZE = 28 };
    const int64_t data = avio_tell(container->bytes);
    uint8_t head[RF64_DATA_SIZE + 8], last[8];
    if (!read_at(container, 0, head, sizeof head) || !read_at(container, data - 8, last, 8))
        return 0;
    const int64_t size = rfx_container_is(container, "w64")
                             ? av_sat_sub64((int64_t)AV_RL64(last), W64_HEADER)
                         : memcmp(last, "data", 4) != 0   ? 0
                         : memcmp(head + 2, "64", 2) == 0 ? (int64_t)AV_RL64(head + RF64_DATA_SIZE)
                         : head[3] == 'X'                 ? AV_RB32(last + 4)
                                                          : AV_RL32(last + 4);
    /* Some writers count a byte of padding that they do not write. */
    return size <= 0 || is_placeholder(size) ? 0 : data + size - 1;
}

/* The demuxer has just read the frame that may hold a Xing tag and its LAME extension. FFmpeg
 * ignores the length in them for a pipe, and for a file with large cover art. */
static void read_xing_tag(const rfx_container *container, rfx_stated_length *stated)
{
    enum { LONGEST_FRAME = 1441, ALL_FIELDS = 15, FRAMES = 8, BYTES = 12, LAME = 120, PADS = 141 };
    uint8_t frame[LONGEST_FRAME];
    const int64_t end = avio_tell(container->bytes), size = RFX_MIN(end, LONGEST_FRAME);
    if (!read_at(container, end - size, frame, (size_t)size))
        return;
    for (int64_t at = size - PADS - 3; at >= 0; at--) {
        const uint8_t *tag = frame + at;
        if ((memcmp(tag, "Xing", 4) != 0 && memcmp(tag, "Info", 4) != 0) ||
            AV_RB32(tag + 4) != ALL_FIELDS)
            continue;
        if (rfx_input_is_pipe(container->input))
            stated->bytes = AV_RB32(tag + BYTES);
        if (memcmp(tag + LAME, "LAME", 4) == 0 || memcmp(tag + LAME, "Lav", 3) == 0) {
            stated->mp3_frames = AV_RB32(tag + FRAMES);
            stated->mp3_padding =
                (int)(AV_RB24(tag + PADS) >> 12) + (int)(AV_RB24(tag + PADS) & 0xfff);
        }
    }
}

static int64_t stated_duration(const rfx_container *container)
{
    if (!rfx_container_is(container, "flac,mp3,aiff,au,caf,wv,tta,ape") ||
        !container->format->nb_streams)
        return 0;
    const AVStream *stream = container->format->streams[0];
    const int64_t bits = (int64_t)av_get_bits_per_sample(stream->codecpar->codec_id) *
                         stream->codecpar->ch_layout.nb_channels;
    const int64_t duration =
        bits && rfx_container_is(container, "caf") ? stream->nb_frames : stream->duration;
    return duration <= 0 || (bits && is_placeholder(av_rescale(duration, bits, 8))) ? 0 : duration;
}

/* A short Matroska file may lack only its index and tags, so check its rounded duration instead. */
static rfx_stated_length length_of_matroska(const rfx_container *container)
{
    enum { ROUNDING = AV_TIME_BASE / 100 };
    const AVFormatContext *format = container->format;
    const int64_t bytes = RFX_MAX(rfx_ebml_element_read_segment(container->input, 0).end, 0);
    if (rfx_input_is_pipe(container->input) || rfx_input_get_size(container->input) >= bytes ||
        format->nb_streams != 1 || format->duration <= ROUNDING)
        return (rfx_stated_length){.bytes = bytes};
    return (rfx_stated_length){.duration = av_rescale_q(format->duration - ROUNDING, AV_TIME_BASE_Q,
                                                        format->streams[0]->time_base)};
}

rfx_stated_length rfx_stated_length_read(const rfx_container *container)
{
    if (rfx_container_is(container, "matroska"))
        return length_of_matroska(container);
    rfx_stated_length stated = {
        .bytes = rfx_container_is(container, "wav,w64") ? bytes_of_wave(container)
                 : rfx_container_is(container, "asf")   ? rfx_asf_read_file_size(container->input)
                                                        : 0,
        .duration = stated_duration(container),
    };
    if (rfx_container_is(container, "mp3"))
        read_xing_tag(container, &stated);
    return stated;
}

bool rfx_file_has_stated_size(const rfx_container *container, AVStream *stream,
                              rfx_stated_length stated)
{
    const int64_t size = rfx_input_get_size(container->input);
    if (size < 0)
        return true;
    /* Ogg states only the length of each page. Some recorders never mark the last one. */
    if (rfx_container_is(container, "ogg"))
        return rfx_ogg_page_read_last(container->input).end <= size;
    const AVIndexEntry *last =
        rfx_container_is(container, "mov") ? rfx_av_stream_last_index_entry(stream) : NULL;
    return size >= (last ? last->pos + last->size : stated.bytes);
}

typedef struct byte_range {
    int64_t from, to;
} byte_range;

/* The contents of the MP4 box of this type, after skipping `skipped` of them; or an empty range. */
static byte_range find_box(const rfx_container *container, byte_range within, const char *type,
                           int skipped)
{
    uint8_t head[16];
    while (within.from < within.to && read_at(container, within.from, head, sizeof head)) {
        const bool is_large = AV_RB32(head) == 1;
        const int64_t size = is_large ? (int64_t)AV_RB64(head + 8) : AV_RB32(head);
        if (size < 8 || size > within.to - within.from)
            break;
        if (memcmp(head + 4, type, 4) == 0 && skipped-- == 0)
            return (byte_range){within.from + (is_large ? 16 : 8), within.from + size};
        within.from += size;
    }
    return (byte_range){0};
}

/* FFmpeg gives the edit list's duration, which is rounded to the movie's coarser ticks. The media's
 * own is exact, if it ends in the same place. */
static int64_t mp4_duration(const rfx_container *container, AVStream *stream)
{
    enum { COARSEST_MOVIE_RATE = 600 };
    byte_range box = find_box(container, (byte_range){0, INT64_MAX}, "moov", 0);
    box = find_box(container, box, "trak", stream->index);
    box = find_box(container, find_box(container, box, "mdia", 0), "mdhd", 0);
    const AVIndexEntry *first = avformat_index_get_entry(stream, 0);
    uint8_t header[32];
    if (!box.to || !first || !read_at(container, box.from, header, sizeof header))
        return stream->duration;
    const int64_t exact = av_sat_add64(
        header[0] ? (int64_t)AV_RB64(header + 24) : AV_RB32(header + 16), first->timestamp);
    return exact > 0 &&
                   llabs(exact - stream->duration) <= stream->time_base.den / COARSEST_MOVIE_RATE
               ? exact
               : stream->duration;
}

/* The tag's fields are hexadecimal: a reserved one, the priming, the padding and the length. */
static int64_t itunes_length(const rfx_container *container)
{
    const AVDictionaryEntry *tag = av_dict_get(container->format->metadata, "iTunSMPB", NULL, 0);
    int64_t field = 0;
    char *at = tag ? tag->value : NULL;
    for (int i = 0; at && i < 4; i++)
        field = strtoll(at, &at, 16);
    return field;
}

/* FFmpeg itself drops the priming, and the padding that Opus and Matroska state. */
int64_t rfx_stated_length_unpadded(const rfx_container *container, AVStream *stream,
                                   rfx_stated_length stated, int rate)
{
    if (stated.mp3_frames)
        return stated.mp3_frames * (rate >= 32000 ? 1152 : 576) - stated.mp3_padding;
    const bool is_mp4 = rfx_container_is(container, "mov");
    const int64_t tagged = is_mp4 ? itunes_length(container) : 0;
    if (stream->duration <= 0 || !(is_mp4 || (rfx_container_is(container, "ogg") &&
                                              stream->codecpar->codec_id != AV_CODEC_ID_OPUS)))
        return RFX_NO_END;
    const AVRational sample = {1, rate};
    const int64_t length = av_rescale_q(is_mp4 ? mp4_duration(container, stream) : stream->duration,
                                        stream->time_base, sample);
    /* A tag that was copied from another file is far from this one's length. */
    const int64_t scaled = tagged > 0 ? av_rescale_q(tagged, stream->time_base, sample) : 0;
    return scaled > 0 && llabs(scaled - length) < RFX_MAX_PADDING ? scaled : length;
}

int64_t rfx_ape_tag_find(const rfx_container *container)
{
    enum { FOOTER = 32, SIZE = 12, FLAGS = 23, HAS_HEADER = 0x80, ID3V1 = 128 };
    uint8_t footer[FOOTER];
    const int64_t size =
        rfx_input_is_pipe(container->input) ? 0 : rfx_input_get_size(container->input);
    for (int64_t end = size; end >= size - ID3V1; end -= ID3V1)
        if (read_at(container, end - FOOTER, footer, FOOTER) && memcmp(footer, "APETAGEX", 8) == 0)
            return end - AV_RL32(footer + SIZE) - (footer[FLAGS] & HAS_HEADER ? FOOTER : 0);
    return RFX_NO_END;
}
