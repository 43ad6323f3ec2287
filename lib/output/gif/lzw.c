#include "output/gif/lzw.h"

#include "base/common.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum { MAX_CODE_BITS = 12, CODES = 1 << MAX_CODE_BITS, MIN_DEPTH = 2, BLOCK = 255 };

/* The dictionary is a hash table. From the top, an entry's bits are a prefix's code, the index that
 * extends it, and the code of the longer string. An empty entry is 0. */
enum { ENTRIES = 4 * CODES, PROBE_STEP = 6151 };

typedef struct bit_writer {
    uint8_t *at;
    uint32_t pending;
    unsigned count;
} bit_writer;

static inline void put_code(bit_writer *writer, uint32_t code, unsigned width)
{
    writer->pending |= code << writer->count;
    writer->count += width;
    AV_WL32(writer->at, writer->pending);
    writer->at += writer->count / 8;
    writer->pending >>= writer->count & ~7u;
    writer->count %= 8;
}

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

size_t rfx_lzw_bound(size_t count)
{
    return count + count / 2 + count / 64 + 32;
}

size_t rfx_lzw_compress(const uint8_t *indices, size_t count, int depth, uint8_t *out)
{
    const unsigned first_width = (unsigned)RFX_MAX(depth, MIN_DEPTH) + 1;
    const uint32_t clear = 1u << (first_width - 1), end = clear + 1;
    const uint8_t *at = indices + 1, *const last = indices + count;
    uint32_t entries[ENTRIES];
    bit_writer writer = {.at = out + 1};
    out[0] = (uint8_t)(first_width - 1);

    uint32_t prefix = indices[0];
    unsigned width = first_width;
    uint32_t next_code;
    do {
        put_code(&writer, clear, width);
        memset(entries, 0, sizeof entries);
        width = first_width;
        next_code = end + 1;
        while (at < last) {
            const uint32_t index = *at++, key = prefix << 8 | index;
            uint32_t place = prefix << 2 ^ index * 0x9e3779b1u >> (32 - MAX_CODE_BITS - 2);
            uint32_t entry;
            while ((entry = entries[place]) && entry >> MAX_CODE_BITS != key)
                place = (place + PROBE_STEP) % ENTRIES;
            if (entry) {
                prefix = entry % CODES;
                continue;
            }
            put_code(&writer, prefix, width);
            prefix = index;
            if (next_code == CODES)
                break;
            entries[place] = key << MAX_CODE_BITS | next_code;
            width += next_code++ == 1u << width;
        }
    } while (at < last && next_code == CODES);

    /* A decoder adds an entry for the last code too, which may widen the one after it. */
    put_code(&writer, prefix, width);
    put_code(&writer, end, width + (next_code == 1u << width && width < MAX_CODE_BITS));
    return 1 + split_into_blocks(out + 1, (size_t)(writer.at - out - 1) + (writer.count > 0));
}
