#include "output/gif/lzw.h"

#include <string.h>

/* The dictionary is a hash table. From the top, an entry's bits are a prefix's code, the index that
 * extends it, and the code of the longer string. An empty entry is 0. */
enum { ENTRIES = 4 * RFX_LZW_CODES, PROBE_STEP = 6151 };

size_t rfx_lzw_compress(const uint8_t *indices, size_t count, int depth, uint8_t *out)
{
    uint32_t entries[ENTRIES] = {0};
    rfx_code_writer writer = rfx_code_writer_init(out, depth);
    uint32_t prefix = indices[0];
    for (const uint8_t *at = indices + 1; at < indices + count; at++) {
        const uint32_t index = *at, key = prefix << 8 | index;
        uint32_t place = prefix << 2 ^ index * 0x9e3779b1u >> (32 - RFX_LZW_CODE_BITS - 2);
        uint32_t entry;
        while ((entry = entries[place]) && entry >> RFX_LZW_CODE_BITS != key)
            place = (place + PROBE_STEP) % ENTRIES;
        if (entry) {
            prefix = entry % RFX_LZW_CODES;
            continue;
        }
        rfx_code_writer_put(&writer, prefix);
        prefix = index;
        if (!rfx_code_writer_is_full(&writer)) {
            entries[place] = key << RFX_LZW_CODE_BITS | rfx_code_writer_add(&writer);
        } else {
            rfx_code_writer_clear(&writer);
            memset(entries, 0, sizeof entries);
        }
    }
    rfx_code_writer_put(&writer, prefix);
    return rfx_code_writer_finish(writer);
}
