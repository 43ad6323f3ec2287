/* Packs LZW codes into a GIF image's data, and follows the size of the decoder's dictionary. */
#ifndef RFX_OUTPUT_GIF_CODE_WRITER_H
#define RFX_OUTPUT_GIF_CODE_WRITER_H

#include "base/common.h"

#include <libavutil/intreadwrite.h>
#include <stdbool.h>
#include <stddef.h>

enum { RFX_LZW_CODE_BITS = 12, RFX_LZW_CODES = 1 << RFX_LZW_CODE_BITS };

typedef struct rfx_code_writer {
    uint8_t *start, *at;
    uint32_t pending;
    unsigned pending_bits;
    unsigned width, first_width;
    uint32_t next_code; /* RFX_LZW_CODES once the dictionary is full */
} rfx_code_writer;

/* The most bytes that an image of so many indices can take. */
static inline size_t rfx_code_writer_bound(size_t count)
{
    return count + count / 2 + count / 64 + 32;
}

static inline void rfx_code_writer_put(rfx_code_writer *writer, uint32_t code)
{
    writer->pending |= code << writer->pending_bits;
    writer->pending_bits += writer->width;
    AV_WL32(writer->at, writer->pending);
    writer->at += writer->pending_bits / 8;
    writer->pending >>= writer->pending_bits & ~7u;
    writer->pending_bits %= 8;
}

static inline void rfx_code_writer_clear(rfx_code_writer *writer)
{
    const uint32_t clear = 1u << (writer->first_width - 1);
    rfx_code_writer_put(writer, clear);
    writer->width = writer->first_width;
    writer->next_code = clear + 2;
}

/* Each index has at most `depth` bits. */
static inline rfx_code_writer rfx_code_writer_init(uint8_t *out, int depth)
{
    const unsigned width = (unsigned)RFX_MAX(depth, 2) + 1;
    rfx_code_writer writer = {.start = out, .at = out + 1, .width = width, .first_width = width};
    out[0] = (uint8_t)(width - 1);
    rfx_code_writer_clear(&writer);
    return writer;
}

static inline bool rfx_code_writer_is_full(const rfx_code_writer *writer)
{
    return writer->next_code == RFX_LZW_CODES;
}

/* Returns the code of a new string. The dictionary must not be full. */
static inline uint32_t rfx_code_writer_add(rfx_code_writer *writer)
{
    writer->width += writer->next_code == 1u << writer->width;
    return writer->next_code++;
}

/* A writer for a later part of the same image, which starts from an empty dictionary. */
rfx_code_writer rfx_code_writer_init_part(uint8_t *out, int depth);

/* Adds the next part's codes after the last of the writer's own. */
void rfx_code_writer_append(rfx_code_writer *writer, const rfx_code_writer *part);

/* Ends the data after its last code, and returns its size. */
size_t rfx_code_writer_finish(rfx_code_writer writer);

#endif
