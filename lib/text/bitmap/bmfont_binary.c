/* BMFont's binary form: "BMF", a version, and blocks that each have a type and a size. */
#include "text/bitmap/bmfont_file.h"

#include <libavutil/intreadwrite.h>

enum { VERSION = 3, FILE_HEADER = 4, BLOCK_HEADER = 5 };
enum { INFO = 1, COMMON, PAGES, CHARS, KERNING };
enum { INFO_SIZE = 14, COMMON_SIZE = 15, CHAR_SIZE = 20, PAIR_SIZE = 10 };

/* Writers differ on which end of the byte the flags count from. */
enum { UNICODE_FLAGS = 0x42, PACKED_FLAGS = 0x81 };

bool rfx_bmfont_probe_binary(rfx_bytes start)
{
    return RFX_HAS_TEXT(start, 0, "BMF") && (start.size < FILE_HEADER || start.data[3] < ' ');
}

static bool read_pages(rfx_bmfont_file *file, rfx_bytes block, rfx_error *error)
{
    if (block.size && block.data[block.size - 1])
        return rfx_fail(error, "the name of its last page has no end");
    int id = 0;
    for (size_t at = 0; at < block.size; at++) {
        const char *name = (const char *)block.data + at;
        if (name[0] && !rfx_bmfont_file_add_page(file, id++, name, 0, error))
            return false;
        at += strlen(name);
    }
    return true;
}

static bool read_chars(rfx_bmfont_file *file, rfx_bytes block, rfx_error *error)
{
    for (const uint8_t *at = block.data; at < block.data + block.size; at += CHAR_SIZE) {
        const rfx_bmfont_char glyph = {.id = (int32_t)AV_RL32(at),
                                       .x = AV_RL16(at + 4),
                                       .y = AV_RL16(at + 6),
                                       .width = AV_RL16(at + 8),
                                       .height = AV_RL16(at + 10),
                                       .x_offset = (int16_t)AV_RL16(at + 12),
                                       .y_offset = (int16_t)AV_RL16(at + 14),
                                       .advance = (int16_t)AV_RL16(at + 16),
                                       .page = at[18],
                                       .channel = at[19]};
        if (!RFX_APPEND(file->chars, glyph))
            return rfx_out_of_memory(error);
    }
    return true;
}

static bool read_kerning(rfx_bmfont_file *file, rfx_bytes block, rfx_error *error)
{
    for (const uint8_t *at = block.data; at < block.data + block.size; at += PAIR_SIZE) {
        const rfx_kerning_pair pair = {AV_RL32(at), AV_RL32(at + 4), (int16_t)AV_RL16(at + 8)};
        if (!RFX_APPEND(file->kerning, pair))
            return rfx_out_of_memory(error);
    }
    return true;
}

static bool read_block(rfx_bmfont_file *file, int type, rfx_bytes block, rfx_error *error)
{
    const uint8_t *data = block.data;
    if (type == INFO && block.size >= INFO_SIZE) {
        file->size = (int16_t)AV_RL16(data);
        file->code_page = data[2] & UNICODE_FLAGS ? NULL : rfx_bmfont_find_code_page(NULL, data[3]);
        return true;
    }
    if (type == COMMON && block.size >= COMMON_SIZE) {
        file->has_common = true;
        file->line_height = AV_RL16(data);
        file->base = (int16_t)AV_RL16(data + 2);
        file->is_packed = data[10] & PACKED_FLAGS;
        file->packs_outlines = data[11] == RFX_BMFONT_GLYPH_AND_OUTLINE;
        return true;
    }
    if (type == PAGES)
        return read_pages(file, block, error);
    if (type == CHARS && block.size % CHAR_SIZE == 0)
        return read_chars(file, block, error);
    if (type == KERNING && block.size % PAIR_SIZE == 0)
        return read_kerning(file, block, error);
    return rfx_fail(error, "this BMFont is damaged: no block has type %d and %zu bytes", type,
                    block.size);
}

bool rfx_bmfont_file_read_binary(rfx_bmfont_file *file, rfx_bytes bytes, rfx_error *error)
{
    if (bytes.size >= FILE_HEADER && bytes.data[3] != VERSION)
        return rfx_fail(error, "this binary BMFont is of version %d, not %d; export it as text",
                        bytes.data[3], VERSION);
    for (size_t at = FILE_HEADER; at != bytes.size;) {
        const size_t start = at + BLOCK_HEADER;
        if (start > bytes.size || AV_RL32(bytes.data + at + 1) > bytes.size - start)
            return rfx_fail(error, "this BMFont is cut short");
        const rfx_bytes block = {bytes.data + start, AV_RL32(bytes.data + at + 1)};
        if (!read_block(file, bytes.data[at], block, error))
            return false;
        at = start + block.size;
    }
    return true;
}
