/* GIF's LZW compression. */
#ifndef RFX_OUTPUT_GIF_LZW_H
#define RFX_OUTPUT_GIF_LZW_H

#include "output/gif/code_writer.h"

/* How many bytes are equal from the start. */
static inline int rfx_count_equal(const uint8_t *a, const uint8_t *b, int count)
{
    int equal = 0;
    for (; equal + 8 <= count; equal += 8) {
        const uint64_t different = AV_RL64(a + equal) ^ AV_RL64(b + equal);
        if (different)
            return equal + __builtin_ctzll(different) / 8;
    }
    while (equal < count && a[equal] == b[equal])
        equal++;
    return equal;
}

/* Writes an image's data: the code size, the blocks and their terminator. There is at least one
 * index, and each has at most `depth` bits. Returns the size. */
size_t rfx_lzw_compress(const uint8_t *indices, size_t count, int depth, uint8_t *out);

#endif
