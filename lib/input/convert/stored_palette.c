#include "input/convert/metadata.h"

#include <libavutil/intreadwrite.h>

static rfx_stored_palette read_entries(rfx_bytes file, size_t at, size_t count, size_t size)
{
    rfx_stored_palette palette = {0};
    for (; (size_t)palette.count < count && palette.count < 256 && at + size <= file.size;
         at += size) {
        const rfx_pixel color = rfx_rgba(file.data[at], file.data[at + 1], file.data[at + 2], 255);
        palette.colors[palette.count++] = size == 3 ? color : rfx_to_bgra(color);
    }
    return palette;
}

rfx_stored_palette rfx_stored_palette_read(rfx_bytes file)
{
    enum { PNG_COLOR = 25, PNG_CHUNKS = 8, CHUNK_FRAMING = 12 };
    enum { GIF_FLAGS = 10, GIF_TABLE = 13, HAS_TABLE = 0x80 };
    enum { BMP_HEADER = 14, BMP_DEPTH = 28, BMP_COLORS = 46, WINDOWS_HEADER = 40 };
    if (RFX_HAS_TEXT(file, 0, "\x89PNG") && RFX_HAS_TEXT(file, PNG_COLOR, "\3"))
        for (size_t at = PNG_CHUNKS; at + CHUNK_FRAMING <= file.size;
             at += CHUNK_FRAMING + (size_t)AV_RB32(file.data + at))
            if (RFX_HAS_TEXT(file, at + 4, "PLTE"))
                return read_entries(file, at + 8, AV_RB32(file.data + at) / 3, 3);
    if (RFX_HAS_TEXT(file, 0, "GIF8") && file.size > GIF_TABLE && file.data[GIF_FLAGS] & HAS_TABLE)
        return read_entries(file, GIF_TABLE, 2u << (file.data[GIF_FLAGS] & 7), 3);
    if (RFX_HAS_TEXT(file, 0, "BM") && file.size > BMP_HEADER + WINDOWS_HEADER &&
        file.data[BMP_DEPTH] <= 8 && AV_RL32(file.data + BMP_HEADER) >= WINDOWS_HEADER) {
        const size_t used = AV_RL32(file.data + BMP_COLORS);
        return read_entries(file, BMP_HEADER + (size_t)AV_RL32(file.data + BMP_HEADER),
                            used ? used : 1u << file.data[BMP_DEPTH], 4);
    }
    return (rfx_stored_palette){0};
}
