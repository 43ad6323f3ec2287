#include "output/png/encoder.h"

#include "image/picture.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"

enum { COLOR_RGB = 2, COLOR_INDEXED = 3, COLOR_RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP };
enum { CHUNK_HEADER = 8, OTHER_CHUNKS_SIZE = 2048 };
enum { PROBED_ROWS = 16, BLOCKY_PERCENT = 45 };

/* The kind of picture, which decides how it is filtered and compressed. */
typedef enum content_kind { INDEXED, BLOCKY, SMOOTH, CONTENT_KINDS } content_kind;

/* One worker's buffers, which are allocated on first use. */
typedef struct png_encoder {
    struct libdeflate_compressor *compressors[CONTENT_KINDS];
    uint8_t *scanlines;
    uint8_t *file;
    size_t file_size;
} png_encoder;

/* Deflate levels. On a smooth photo, a higher one takes twice as long and saves only 2%. */
static const int LEVELS[CONTENT_KINDS] = {[INDEXED] = 5, [BLOCKY] = 4, [SMOOTH] = 1};

static size_t bytes_per_pixel(const rfx_clip *clip)
{
    return clip->palette ? 1 : clip->opaque ? 3 : 4;
}

static size_t scanline_size(const rfx_clip *clip)
{
    return 1 + (size_t)clip->width * bytes_per_pixel(clip);
}

/* Copies four bytes a pixel. The fourth is overwritten next, or lands in spare room at the end. */
static void drop_alpha(uint8_t *out, const rfx_pixel *row, size_t width)
{
#pragma GCC unroll 8
    for (size_t x = 0; x < width; x++)
        memcpy(out + 3 * x, row + x, sizeof *row);
}

static void subtract_left(uint8_t *restrict out, const uint8_t *restrict bytes, size_t size,
                          size_t pixel_size)
{
    memcpy(out, bytes, pixel_size);
    for (size_t i = pixel_size; i < size; i++)
        out[i] = (uint8_t)(bytes[i] - bytes[i - pixel_size]);
}

/* Whether about half of the pixels, or more, repeat their neighbour. */
static bool is_blocky(const rfx_pixel *row, int width)
{
    int repeats = 0;
    for (int x = 1; x < width; x++)
        repeats += row[x] == row[x - 1];
    return repeats * 100 > width * BLOCKY_PERCENT;
}

static content_kind classify_frame(rfx_worker *worker)
{
    const rfx_clip *clip = worker->clip;
    if (clip->palette)
        return INDEXED;
    int blocky_rows = 0;
    for (int i = 0; i < PROBED_ROWS; i++) {
        rfx_worker_row(worker, (2 * i + 1) * clip->height / (2 * PROBED_ROWS), worker->rows[0]);
        blocky_rows += is_blocky(worker->rows[0], clip->width);
    }
    return blocky_rows > PROBED_ROWS / 4 ? BLOCKY : SMOOTH;
}

static void filter_row(const rfx_clip *clip, content_kind content, const rfx_pixel *row,
                       const rfx_pixel *above, uint8_t *scanline)
{
    const size_t width = (size_t)clip->width, pixel_size = bytes_per_pixel(clip);
    if (above && memcmp(row, above, width * sizeof *row) == 0) {
        scanline[0] = FILTER_UP;
        memset(scanline + 1, 0, width * pixel_size);
    } else if (content == INDEXED) {
        scanline[0] = FILTER_NONE;
        clip->kernels->to_bytes(scanline + 1, row, clip->width);
    } else {
        /* Pixel art's detailed rows are scaled copies of each other, and match best unfiltered. */
        const bool subtracts = content == SMOOTH || is_blocky(row, clip->width);
        scanline[0] = subtracts ? FILTER_SUB : FILTER_NONE;
        /* The next scanline is not written yet, so it serves as scratch. */
        uint8_t *packed = scanline + (subtracts ? scanline_size(clip) : 1);
        if (clip->opaque)
            drop_alpha(packed, row, width);
        else
            memcpy(packed, row, width * sizeof *row);
        if (subtracts)
            subtract_left(scanline + 1, packed, width * pixel_size, pixel_size);
    }
}

static uint8_t *chunk_data(const png_encoder *encoder)
{
    return encoder->file + encoder->file_size + CHUNK_HEADER;
}

/* Puts a length, a type and a CRC round the `size` bytes that are already at chunk_data. */
static void end_chunk(png_encoder *encoder, const char type[4], size_t size)
{
    uint8_t *chunk = encoder->file + encoder->file_size;
    AV_WB32(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    AV_WB32(chunk + CHUNK_HEADER + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    encoder->file_size += CHUNK_HEADER + size + 4;
}

static void put_header(png_encoder *encoder, const rfx_clip *clip)
{
    const uint8_t color = clip->palette ? COLOR_INDEXED : clip->opaque ? COLOR_RGB : COLOR_RGBA;
    const uint8_t depth_and_kind[5] = {8, color};
    encoder->file_size = sizeof SIGNATURE - 1;
    memcpy(encoder->file, SIGNATURE, encoder->file_size);
    AV_WB32(chunk_data(encoder), (uint32_t)clip->width);
    AV_WB32(chunk_data(encoder) + 4, (uint32_t)clip->height);
    memcpy(chunk_data(encoder) + 8, depth_and_kind, sizeof depth_and_kind);
    end_chunk(encoder, "IHDR", 8 + sizeof depth_and_kind);
}

static void put_palette(png_encoder *encoder, const rfx_clip *clip)
{
    const size_t count = (size_t)clip->palette->count;
    for (size_t i = 0; i < count; i++)
        memcpy(chunk_data(encoder) + 3 * i, &clip->palette->colors[i], 3);
    end_chunk(encoder, "PLTE", 3 * count);
    if (clip->opaque)
        return;
    for (size_t i = 0; i < count; i++)
        chunk_data(encoder)[i] = (uint8_t)rfx_alpha(clip->palette->colors[i]);
    end_chunk(encoder, "tRNS", count);
}

static bool encode(const rfx_task *task, rfx_worker *worker, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    png_encoder *encoder = worker->tools;
    if (!rfx_worker_seek(worker, frame, error))
        return false;
    const content_kind content = classify_frame(worker);
    const size_t size = scanline_size(clip) * (size_t)clip->height;
    const size_t bound = libdeflate_zlib_compress_bound(NULL, size);
    if (!encoder->file) {
        encoder->scanlines =
            (uint8_t *)rfx_pixels_alloc(RFX_CEIL_DIV(size + scanline_size(clip), 4), error);
        encoder->file = malloc(bound + OTHER_CHUNKS_SIZE);
    }
    if (!encoder->compressors[content])
        encoder->compressors[content] = libdeflate_alloc_compressor(LEVELS[content]);
    if (!encoder->scanlines || !encoder->file || !encoder->compressors[content])
        return rfx_out_of_memory(error);

    const rfx_pixel *above = NULL;
    for (int y = 0; y < clip->height; y++) {
        const rfx_pixel *row = rfx_worker_scratch_row(worker, y);
        filter_row(clip, content, row, above, encoder->scanlines + (size_t)y * scanline_size(clip));
        above = row;
    }
    put_header(encoder, clip);
    if (clip->palette)
        put_palette(encoder, clip);
    end_chunk(encoder, "IDAT",
              libdeflate_zlib_compress(encoder->compressors[content], encoder->scanlines, size,
                                       chunk_data(encoder), bound));
    end_chunk(encoder, "IEND", 0);
    return rfx_packet_fill(packet, encoder->file, encoder->file_size, error);
}

static void free_encoder(void *tools)
{
    png_encoder *encoder = tools;
    for (int i = 0; i < CONTENT_KINDS; i++)
        libdeflate_free_compressor(encoder->compressors[i]);
    free(encoder->scanlines);
    free(encoder->file);
}

rfx_intra_writer rfx_png_writer_init(const rfx_clip *clip, rfx_packet_sink sink)
{
    return (rfx_intra_writer){
        .form = clip->palette ? RFX_FORM_INDEXED : RFX_FORM_RGBA,
        .toolkit = {.size = sizeof(png_encoder), .release = free_encoder},
        .encode = encode,
        .sink = sink,
    };
}
