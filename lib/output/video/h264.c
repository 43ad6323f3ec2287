#include "output/video/h264.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <string.h>

enum { NAL_TYPE_MASK = 0x1f, NAL_IDR = 5, NAL_SPS = 7, ESCAPE = 3 };

/* The profile and level are at the same offsets in an SPS and in an avcC. */
enum { PROFILE_AT = 1, LEVEL_AT = 3, AVCC_LENGTH_SIZE_AT = 4, AVCC_SPS_AT = 8 };
enum { SPS_MARKER, AVCC_MARKER };

/* Holds any SPS up to the fields that are read, and any slice header up to its idr_pic_id. */
enum { SPS_HEAD = 1024, SLICE_HEAD = 32 };

typedef struct nal_unit {
    const uint8_t *data;
    size_t size;
} nal_unit;

/* The start of a NAL unit, without emulation prevention bytes. Reading past the end gives ones. */
typedef struct bit_reader {
    uint8_t bytes[SPS_HEAD];
    size_t size, bit;
    size_t escaped_size;
} bit_reader;

/* Unescapes at least `wanted` bytes, and stops where no escape sequence can be cut in two. */
static void bit_reader_init(bit_reader *reader, nal_unit unit, size_t wanted)
{
    size_t size = 0, at = 0;
    for (; at < unit.size && size < SPS_HEAD && (size < wanted || unit.data[at - 1] <= ESCAPE);
         at++)
        if (at < 2 || AV_RB24(unit.data + at - 2) != ESCAPE)
            reader->bytes[size++] = unit.data[at];
    reader->size = size;
    reader->escaped_size = at;
    reader->bit = 8;
}

static uint32_t read_bits(bit_reader *reader, int count)
{
    uint32_t value = 0;
    for (; count > 0; count--, reader->bit++)
        value = value << 1 | (reader->bit / 8 >= reader->size ||
                              reader->bytes[reader->bit / 8] & 0x80 >> reader->bit % 8);
    return value;
}

static uint32_t read_golomb(bit_reader *reader)
{
    int zeros = 0;
    while (zeros < 31 && !read_bits(reader, 1))
        zeros++;
    return (1u << zeros) - 1 + read_bits(reader, zeros);
}

static void skip_golombs(bit_reader *reader, uint32_t count)
{
    while (count--)
        read_golomb(reader);
}

static void skip_scaling_list(bit_reader *reader, int size)
{
    for (uint8_t scale = 8; size > 0 && scale != 0; size--) {
        const uint32_t code = read_golomb(reader);
        scale = (uint8_t)(code % 2 ? scale + (code + 1) / 2 : scale - code / 2);
    }
}

/* Reads the SPS fields that decide where idr_pic_id lies in a slice header. */
static void read_sps(rfx_h264_stream *stream, nal_unit sps)
{
    enum { BASELINE = 66, MAIN = 77, EXTENDED = 88, CHROMA_444 = 3 };
    bit_reader reader;
    bit_reader_init(&reader, sps, SPS_HEAD);
    const uint32_t profile = read_bits(&reader, 24) >> 16;
    read_golomb(&reader); /* seq_parameter_set_id */
    if (profile != BASELINE && profile != MAIN && profile != EXTENDED) {
        const bool is_444 = read_golomb(&reader) == CHROMA_444;
        stream->colour_plane_bits = is_444 && read_bits(&reader, 1) ? 2 : 0;
        skip_golombs(&reader, 2); /* the bit depths */
        reader.bit++;             /* qpprime_y_zero_transform_bypass_flag */
        const int lists = !read_bits(&reader, 1) ? 0 : is_444 ? 12 : 8;
        for (int i = 0; i < lists; i++)
            if (read_bits(&reader, 1))
                skip_scaling_list(&reader, i < 6 ? 16 : 64);
    }
    stream->frame_num_bits = (int)(read_golomb(&reader) % 16) + 4;
    const uint32_t order_type = read_golomb(&reader);
    if (order_type == 0) {
        read_golomb(&reader); /* log2_max_pic_order_cnt_lsb_minus4 */
    } else if (order_type == 1) {
        reader.bit++; /* delta_pic_order_always_zero_flag, and then offsets */
        skip_golombs(&reader, 2);
        skip_golombs(&reader, read_golomb(&reader) % 256);
    }
    read_golomb(&reader);     /* max_num_ref_frames */
    reader.bit++;             /* gaps_in_frame_num_value_allowed_flag */
    skip_golombs(&reader, 2); /* the size */
    stream->has_fields = !read_bits(&reader, 1);
}

/* Takes the next NAL unit off the front of `rest`. */
static bool next_unit(nal_unit *rest, int length_size, nal_unit *unit)
{
    static const uint8_t start_code[] = {0, 0, 1};
    const uint8_t *end = rest->data + rest->size;
    if (length_size) {
        if (rest->size <= (size_t)length_size)
            return false;
        size_t size = 0;
        for (int i = 0; i < length_size; i++)
            size = size << 8 | rest->data[i];
        *unit =
            (nal_unit){rest->data + length_size, RFX_MIN(size, rest->size - (size_t)length_size)};
    } else {
        const uint8_t *code = memmem(rest->data, rest->size, start_code, sizeof start_code);
        if (!code)
            return false;
        unit->data = code + sizeof start_code;
        const uint8_t *next =
            memmem(unit->data, (size_t)(end - unit->data), start_code, sizeof start_code);
        for (unit->size = (size_t)((next ? next : end) - unit->data);
             unit->size > 0 && unit->data[unit->size - 1] == 0;)
            unit->size--;
    }
    rest->data = unit->data + unit->size;
    rest->size = (size_t)(end - rest->data);
    return unit->size > 0;
}

/* Finds the SPS in an avcC or an Annex B header. One shorter than a marker is skipped. */
static nal_unit sps_in(const uint8_t *header, int size)
{
    enum { LENGTH_SIZE = 2 };
    const bool is_avcc = size > AVCC_SPS_AT && header[0] == 1;
    const size_t skipped = is_avcc ? AVCC_SPS_AT - LENGTH_SIZE : 0;
    nal_unit rest = {header + skipped, (size_t)size - skipped}, unit;
    while (next_unit(&rest, is_avcc ? LENGTH_SIZE : 0, &unit))
        if ((unit.data[0] & NAL_TYPE_MASK) == NAL_SPS && unit.size >= RFX_H264_MARKER_SIZE)
            return unit;
    return (nal_unit){0};
}

bool rfx_h264_stream_init(rfx_h264_stream *stream, const AVCodecContext *encoder)
{
    *stream = (rfx_h264_stream){0};
    const uint8_t *header = encoder->extradata;
    if (encoder->codec_id != AV_CODEC_ID_H264 || !header)
        return false;
    const nal_unit sps = sps_in(header, encoder->extradata_size);
    if (!sps.data)
        return false;
    stream->level = sps.data[LEVEL_AT];
    stream->length_size = header[0] == 1 ? (header[AVCC_LENGTH_SIZE_AT] & 3) + 1 : 0;
    stream->last_idr_id = -1;
    read_sps(stream, sps);
    rfx_h264_meter_init(&stream->meter, sps.data[PROFILE_AT], av_q2d(encoder->framerate));

    /* Version 1, the profile and level, lengths of four bytes, and one SPS after its size. */
    uint8_t avcc[RFX_H264_MARKER_SIZE] = {1, sps.data[1], sps.data[2], sps.data[3], 0xff, 0xe1};
    AV_WB16(avcc + AVCC_SPS_AT - 2, (uint16_t)sps.size);
    memcpy(avcc + AVCC_SPS_AT, sps.data, sizeof avcc - AVCC_SPS_AT);
    memcpy(stream->markers[AVCC_MARKER], stream->length_size ? header : avcc, sizeof avcc);
    memcpy(stream->markers[SPS_MARKER], sps.data, RFX_H264_MARKER_SIZE);
    return true;
}

void rfx_h264_stream_free(rfx_h264_stream *stream)
{
    free(stream->level_positions.items);
    *stream = (rfx_h264_stream){0};
}

bool rfx_h264_stream_merge_header(rfx_h264_stream *stream, const uint8_t *first,
                                  const uint8_t *other, int size)
{
    const ptrdiff_t level_at = sps_in(first, size).data + LEVEL_AT - first;
    for (int i = 0; i < size; i++)
        if (first[i] != other[i] && i != level_at && !(stream->length_size && i == LEVEL_AT))
            return false;
    stream->level = RFX_MAX(stream->level, other[level_at]);
    return true;
}

/* Leaves the reader at the start of idr_pic_id. */
static void read_to_idr_id(bit_reader *reader, const rfx_h264_stream *stream, nal_unit slice)
{
    bit_reader_init(reader, slice, SLICE_HEAD);
    skip_golombs(reader, 3); /* first_mb_in_slice, slice_type and pic_parameter_set_id */
    reader->bit += (size_t)(stream->colour_plane_bits + stream->frame_num_bits);
    if (stream->has_fields && read_bits(reader, 1))
        reader->bit++; /* bottom_field_flag */
}

/* Writes the slice's start with a new idr_pic_id, and returns its size. Four zeros before the
 * Exp-Golomb code and four ones after it make a valid code one byte longer, so the rest of the
 * slice stays aligned. */
static size_t lengthen_idr_id(bit_reader *reader, uint8_t *out)
{
    const size_t start = reader->bit;
    read_golomb(reader);
    const size_t end = reader->bit;
    size_t size = 0;
    reader->bit = 0;
    for (size_t bit = 0; bit < 8 * (reader->size + 1);) {
        uint32_t byte = 0;
        for (int i = 0; i < 8; i++, bit++) {
            const bool is_zero = bit >= start && bit < start + 4;
            const bool is_one = bit >= end + 4 && bit < end + 8;
            byte = byte << 1 | (is_zero || is_one ? is_one : read_bits(reader, 1));
        }
        if (size >= 2 && AV_RB16(out + size - 2) == 0 && byte <= ESCAPE)
            out[size++] = ESCAPE;
        out[size++] = (uint8_t)byte;
    }
    if (size > 0 && out[size - 1] == 0)
        out[size++] = ESCAPE;
    return size;
}

/* Gives a slice in the packet a new idr_pic_id, and updates `slice` to its new place and size. */
static bool renumber_slice(const rfx_h264_stream *stream, AVPacket *packet, nal_unit *slice,
                           bit_reader *reader)
{
    uint8_t head[2 * SPS_HEAD];
    const size_t size = lengthen_idr_id(reader, head), replaced = reader->escaped_size;
    const size_t at = (size_t)(slice->data - packet->data);
    const size_t following = (size_t)packet->size - at - replaced;
    if (av_grow_packet(packet, (int)size) < 0)
        return false;
    uint8_t *start = packet->data + at;
    memmove(start + size, start + replaced, following);
    memcpy(start, head, size);
    av_shrink_packet(packet, (int)(at + size + following));
    *slice = (nal_unit){start, slice->size + size - replaced};
    for (int i = 0; i < stream->length_size; i++)
        start[-1 - i] = (uint8_t)(slice->size >> 8 * i);
    return true;
}

static bool edit_key_frame(rfx_h264_stream *stream, AVPacket *packet)
{
    if (av_packet_make_writable(packet) < 0)
        return false;
    const int64_t previous_id = stream->last_idr_id;
    nal_unit rest = {packet->data, (size_t)packet->size}, unit;
    while (next_unit(&rest, stream->length_size, &unit)) {
        const int type = unit.data[0] & NAL_TYPE_MASK;
        /* Give an in-band SPS the first one's level, so that it is found and patched too. */
        if (type == NAL_SPS && unit.size > LEVEL_AT)
            packet->data[unit.data - packet->data + LEVEL_AT] =
                stream->markers[SPS_MARKER][LEVEL_AT];
        if (type != NAL_IDR || stream->is_shard)
            continue;
        bit_reader reader;
        read_to_idr_id(&reader, stream, unit);
        const size_t id_at = reader.bit;
        stream->last_idr_id = read_golomb(&reader);
        if (stream->last_idr_id != previous_id)
            continue;
        reader.bit = id_at;
        if (!renumber_slice(stream, packet, &unit, &reader))
            return false;
        stream->last_idr_id = ((previous_id + 1) << 4 | 0xf) - 1; /* a code is its value plus one */
        rest.data = unit.data + unit.size;
    }
    return true;
}

bool rfx_h264_stream_add(rfx_h264_stream *stream, AVPacket *packet, rfx_error *error)
{
    if (packet->flags & AV_PKT_FLAG_KEY && !edit_key_frame(stream, packet))
        return rfx_out_of_memory(error);
    rfx_h264_meter_add(&stream->meter, packet->size);
    return true;
}

static bool find_markers(rfx_h264_stream *stream, const uint8_t *bytes, size_t size,
                         int64_t position)
{
    for (size_t i = 0; i < RFX_COUNT(stream->markers); i++)
        for (const uint8_t *at = bytes; (at = memmem(at, (size_t)(bytes + size - at),
                                                     stream->markers[i], RFX_H264_MARKER_SIZE));
             at++)
            if (!RFX_APPEND(stream->level_positions, position + (at - bytes) + LEVEL_AT))
                return false;
    return true;
}

/* FFmpeg's muxers cannot change a header once they have it, and do not say where they put it. */
bool rfx_h264_stream_scan(rfx_h264_stream *stream, const uint8_t *bytes, size_t size,
                          int64_t position)
{
    enum { TAIL = sizeof stream->tail };
    uint8_t boundary[2 * TAIL];
    const size_t head = RFX_MIN(size, TAIL);
    memcpy(boundary, stream->tail, TAIL);
    memcpy(boundary + TAIL, bytes, head);
    memcpy(stream->tail, size < TAIL ? boundary + size : bytes + size - TAIL, TAIL);
    return find_markers(stream, boundary, TAIL + head, position - TAIL) &&
           find_markers(stream, bytes, size, position);
}

bool rfx_h264_stream_write_level(const rfx_h264_stream *stream, rfx_atomic_file *file,
                                 rfx_error *error)
{
    const uint8_t level =
        (uint8_t)(stream->keeps_level
                      ? stream->level
                      : rfx_h264_meter_level(&stream->meter, stream->level, !stream->is_shard));
    if (level == stream->markers[SPS_MARKER][LEVEL_AT])
        return true;
    RFX_EACH (position, stream->level_positions.items, stream->level_positions.count)
        if (!rfx_atomic_file_seek(file, *position, error) ||
            !rfx_atomic_file_write(file, &level, 1, error))
            return false;
    return true;
}
