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

size_t rfx_code_writer_finish(rfx_code_writer writer)
{
    /* A decoder adds a string for the last code too, which may widen the one after it. */
    if (!rfx_code_writer_is_full(&writer))
        rfx_code_writer_add(&writer);
    rfx_code_writer_put(&writer, (1u << (writer.first_width - 1)) + 1);
    uint8_t *codes = writer.start + 1;
    return 1 + split_into_blocks(codes, (size_t)(writer.at - codes) + (writer.pending_bits > 0));
}
