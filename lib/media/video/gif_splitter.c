#include "media/video/gif_splitter.h"

#include <libavutil/intreadwrite.h>

enum { EXTENSION = '!', IMAGE = ',', TRAILER = ';', HAS_PALETTE = 0x80, PALETTE_BITS = 7 };

/* The first bytes of a graphic control extension, which holds a frame's delay. */
enum { CONTROL_BLOCK = 0x21f904 };

static int palette_size(uint8_t flags)
{
    return flags & HAS_PALETTE ? 3 * (2 << (flags & PALETTE_BITS)) : 0;
}

static int append(AVPacket *packet, const uint8_t *data, int size)
{
    const int status = av_grow_packet(packet, size);
    if (status >= 0)
        memcpy(packet->data + packet->size - size, data, (size_t)size);
    return status;
}

static int copy(AVIOContext *bytes, AVPacket *packet, int size)
{
    const int status = av_grow_packet(packet, size);
    return status < 0 || avio_read(bytes, packet->data + packet->size - size, size) == size
               ? status
               : AVERROR_INVALIDDATA;
}

/* Copies one byte, and then length-prefixed sub-blocks up to the empty one. */
static int copy_blocks(AVIOContext *bytes, AVPacket *packet)
{
    int status = copy(bytes, packet, 2);
    while (status >= 0 && packet->data[packet->size - 1])
        status = copy(bytes, packet, packet->data[packet->size - 1] + 1);
    return status;
}

/* Browsers clear to transparent, but FFmpeg clears to the global palette's background colour. So
 * remove that palette from the header, and give it to each frame as a local one. */
static int copy_header(rfx_gif_splitter *gif, AVIOContext *bytes, int64_t at, AVPacket *packet)
{
    enum { FLAGS = 10, SIZE = 13 };
    gif->has_started = true;
    av_packet_unref(packet);
    const int status =
        avio_seek(bytes, at, SEEK_SET) < 0 ? AVERROR(EIO) : copy(bytes, packet, SIZE);
    if (status < 0)
        return status;
    gif->palette_flags = packet->data[FLAGS] & (HAS_PALETTE | PALETTE_BITS);
    packet->data[FLAGS] &= (uint8_t)~HAS_PALETTE;
    packet->flags |= AV_PKT_FLAG_KEY;
    const int size = palette_size(gif->palette_flags);
    return !size || avio_read(bytes, gif->palette, size) == size ? 0 : AVERROR_INVALIDDATA;
}

static int copy_image(const rfx_gif_splitter *gif, AVIOContext *bytes, AVPacket *packet)
{
    enum { DESCRIPTOR_SIZE = 9 };
    int status = copy(bytes, packet, DESCRIPTOR_SIZE);
    if (status < 0)
        return status;
    uint8_t *flags = &packet->data[packet->size - 1];
    if (*flags & HAS_PALETTE) {
        status = copy(bytes, packet, palette_size(*flags));
    } else {
        *flags = (uint8_t)((*flags & ~PALETTE_BITS) | gif->palette_flags);
        status = append(packet, gif->palette, palette_size(*flags));
    }
    return status < 0 ? status : copy_blocks(bytes, packet);
}

static bool has_more_frames(AVIOContext *bytes)
{
    for (uint32_t recent = 0; !avio_feof(bytes);)
        if ((recent = (recent << 8 | (uint32_t)avio_r8(bytes)) & 0xffffff) == CONTROL_BLOCK)
            return true;
    return false;
}

int rfx_gif_splitter_read(rfx_gif_splitter *gif, AVIOContext *bytes, AVPacket *packet)
{
    enum { DELAY = 4 };
    av_packet_unref(packet);
    int status = gif->has_started ? 0 : copy_header(gif, bytes, 0, packet);
    bool awaits_image = packet->size > 0;
    while (status >= 0) {
        const uint8_t label = (uint8_t)avio_r8(bytes);
        const int start = packet->size;
        if (label == TRAILER)
            return AVERROR_EOF;
        /* Some writers leave a stray zero between blocks, or leave out the trailer. */
        if (label == 0 && !avio_feof(bytes))
            continue;
        /* Pillow 9 repeats the header before a frame that is all transparent. */
        if (label == 'G' && avio_rb24(bytes) == MKBETAG(0, 'I', 'F', '8')) {
            status = copy_header(gif, bytes, avio_tell(bytes) - 4, packet);
            continue;
        }
        if (label != IMAGE && label != EXTENSION)
            return awaits_image || has_more_frames(bytes) || bytes->error ? AVERROR_INVALIDDATA
                                                                          : AVERROR_EOF;
        if ((status = append(packet, &label, 1)) < 0)
            break;
        if (label == IMAGE)
            return copy_image(gif, bytes, packet);
        if ((status = copy_blocks(bytes, packet)) >= 0 &&
            AV_RB24(packet->data + start) == CONTROL_BLOCK) {
            packet->duration = AV_RL16(packet->data + start + DELAY);
            awaits_image = true;
        }
    }
    return status;
}
