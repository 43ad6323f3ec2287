#include "output/gif/code_writer.h"

#include <string.h>

enum { BLOCK = 255 };

/* Splits bytes in place into GIF sub-blocks, each led by its size, and adds the empty last one. */
static size_t split_into_blocks(uint8_t *bytes, size_t size)
{
    const size_t blocks = RFX_CEIL_DIV(size, BLOCK);
    bytes[size + blocks] = 0;
    for (size_t i = blocks; i-- > 0;) {
        const size_t length = RFX_MIN(size - i * BLOCK, BLOCK);
        memmove(bytes + i * (BLOCK + 1) + 1, bytes + i * BLOCK, length);
        bytes[i * (BLOCK + 1)] = (uint8_t)length;
    }
    return size + blocks + 1;
}

/* A decoder adds a string for the last code too, which may widen the one after it. */
static void add_last_string(rfx_code_writer *writer)
{
    if (!rfx_code_writer_is_full(writer))
        rfx_code_writer_add(writer);
}

rfx_code_writer rfx_code_writer_init_part(uint8_t *out, int depth)
{
    rfx_code_writer part = rfx_code_writer_init(out, depth);
    part.at = part.start;
    part.pending = part.pending_bits = 0;
    return part;
}

void rfx_code_writer_append(rfx_code_writer *writer, const rfx_code_writer *part)
{
    add_last_string(writer);
    rfx_code_writer_clear(writer);
    writer->width = 8;
    RFX_EACH (byte, part->start, part->at - part->start)
        rfx_code_writer_put(writer, *byte);
    writer->width = part->pending_bits;
    rfx_code_writer_put(writer, part->pending);
    writer->width = part->width;
    writer->next_code = part->next_code;
}

size_t rfx_code_writer_finish(rfx_code_writer writer)
{
    add_last_string(&writer);
    rfx_code_writer_put(&writer, (1u << (writer.first_width - 1)) + 1);
    uint8_t *codes = writer.start + 1;
    return 1 + split_into_blocks(codes, (size_t)(writer.at - codes) + (writer.pending_bits > 0));
}
