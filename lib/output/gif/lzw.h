/* GIF's LZW compression. */
#ifndef RFX_OUTPUT_GIF_LZW_H
#define RFX_OUTPUT_GIF_LZW_H

#include "output/gif/code_writer.h"

/* Writes an image's data: the code size, the blocks and their terminator. There is at least one
 * index, and each has at most `depth` bits. Returns the size. */
size_t rfx_lzw_compress(const uint8_t *indices, size_t count, int depth, uint8_t *out);

#endif
