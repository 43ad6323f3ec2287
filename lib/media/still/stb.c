/* PNG, BMP and TGA, through stb_image. */
#include "media/still/decoders.h"

#include <libavutil/intreadwrite.h>
#include <stb_image.h>
#include <stdlib.h>

/* stb_image pads a truncated BMP or TGA with zeros and succeeds, so check each of its reads. */
typedef struct checked_reader {
    rfx_bytes file;
    size_t at;
    const char *read_ahead_buffer; /* a short read into this buffer is normal */
    bool ran_out;
} checked_reader;

static int read_bytes(void *context, char *data, int size)
{
    checked_reader *reader = context;
    if (!reader->read_ahead_buffer)
        reader->read_ahead_buffer = data;
    const size_t got = RFX_MIN((size_t)size, reader->file.size - reader->at);
    memcpy(data, reader->file.data + reader->at, got);
    reader->at += got;
    if (got < (size_t)size && (got == 0 || data != reader->read_ahead_buffer))
        reader->ran_out = true;
    return (int)got;
}

static void skip_bytes(void *context, int size)
{
    checked_reader *reader = context;
    reader->at = RFX_MIN(reader->at + (size_t)size, reader->file.size);
}

static int is_at_end(void *context)
{
    const checked_reader *reader = context;
    return reader->at == reader->file.size;
}

/* The colour-map byte rules out GIF, PSD and Netpbm, which stb_image would accept too. */
bool rfx_still_probe_tga(rfx_bytes head)
{
    return head.size > 2 && head.data[1] <= 1 &&
           stbi_info_from_memory(head.data, (int)head.size, NULL, NULL, NULL);
}

bool rfx_still_decode_stb(rfx_still_decoder *decoder)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    int width = 0, height = 0; /* the height is negative in a top-down BMP */
    if (!stbi_info_from_memory(decoder->file.data, (int)decoder->file.size, &width, &height, NULL))
        return rfx_fail(decoder->error,
                        "%s: this %s is damaged, too large or of an unsupported kind",
                        decoder->name, decoder->format_name);
    if (!rfx_input_check_dimensions(width, llabs(height), decoder->name, decoder->error))
        return false;

    checked_reader reader = {.file = decoder->file};
    const bool is_deep = rfx_cicp_needs_tone_map(decoder->metadata.cicp);
    uint8_t *pixels =
        is_deep
            ? (uint8_t *)stbi_load_16_from_callbacks(&callbacks, &reader, &width, &height, NULL, 4)
            : stbi_load_from_callbacks(&callbacks, &reader, &width, &height, NULL, 4);
    bool decoded = reader.ran_out ? rfx_still_decoder_fail_truncated(decoder)
                   : !pixels      ? rfx_still_decoder_fail(decoder, stbi_failure_reason())
                                  : rfx_still_decoder_alloc_picture(decoder, width, height);
    if (decoded && is_deep)
        decoded = rfx_still_decoder_tone_map(
            decoder, &(rfx_rgb_samples){pixels, (size_t)width * 4 * sizeof(uint16_t), 4, 16});
    else if (decoded && pixels)
        memcpy(decoder->picture.pixels, pixels,
               rfx_picture_area(&decoder->picture) * sizeof(rfx_pixel));
    stbi_image_free(pixels);
    return decoded;
}

/* Run-length BMPs go to FFmpeg, since stb_image lacks them. FFmpeg would not notice truncation, so
 * check the stated size. */
bool rfx_still_decode_bmp(rfx_still_decoder *decoder)
{
    enum {
        FILE_SIZE = 2,
        HEADER_SIZE = 14,
        COMPRESSION = 30,
        WINDOWS_HEADER = 40,
        RLE8 = 1,
        RLE4 = 2
    };
    const rfx_bytes file = decoder->file;
    const uint32_t compression = file.size > HEADER_SIZE + WINDOWS_HEADER &&
                                         AV_RL32(file.data + HEADER_SIZE) >= WINDOWS_HEADER
                                     ? AV_RL32(file.data + COMPRESSION)
                                     : 0;
    if (compression != RLE8 && compression != RLE4)
        return rfx_still_decode_stb(decoder);
    return AV_RL32(file.data + FILE_SIZE) <= file.size ? rfx_still_decode_ffmpeg(decoder)
                                                       : rfx_still_decoder_fail_truncated(decoder);
}
