/* Decodes a Photoshop file's composite picture. FFmpeg and stb_image would mistake any extra
 * channel for alpha. */
#include "media/convert/normalize.h"
#include "media/still/decoders.h"
#include "media/still/psd.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>

enum { PALETTE_SIZE = 256, MAX_COLORS = 4 };

static uint32_t color_channels(const rfx_psd *psd)
{
    return psd->mode == RFX_PSD_CMYK ? 4 : psd->mode == RFX_PSD_RGB ? 3 : 1;
}

/* Why it cannot be read, or NULL. */
static const char *unsupported_reason(const rfx_psd *psd)
{
    if (psd->lacks_merged && psd->layers.size)
        return "it holds only layers; save it with Maximize Compatibility, or export a PNG";
    if (psd->depth == 32)
        return "its samples are floating-point HDR; save it with 8 or 16 bits";
    if (psd->mode > RFX_PSD_CMYK && psd->mode != RFX_PSD_DUOTONE)
        return "Lab and multichannel are unsupported; save it as RGB";
    if (psd->compression > RFX_PSD_RUN_LENGTH)
        return "ZIP compression is unsupported; export a PNG";
    const bool fits = psd->mode == RFX_PSD_BITMAP ? psd->depth == 1
                      : psd->mode == RFX_PSD_INDEXED
                          ? psd->depth == 8 && psd->palette.size / 3 >= PALETTE_SIZE
                          : psd->depth == 8 || psd->depth == 16;
    return fits && psd->channels >= color_channels(psd) ? NULL : "it is damaged";
}

static size_t row_size(const rfx_psd *psd)
{
    return ((size_t)psd->width * psd->depth + 7) / 8;
}

/* Run-length data starts with the size of every row of every channel. */
static size_t index_size(const rfx_psd *psd)
{
    return psd->compression == RFX_PSD_RAW
               ? 0
               : (size_t)psd->channels * psd->height * (psd->is_large ? 4 : 2);
}

static size_t stored_row_size(const rfx_psd *psd, uint32_t channel, uint32_t y)
{
    const size_t row = (size_t)channel * psd->height + y;
    if (psd->compression == RFX_PSD_RAW)
        return row_size(psd);
    return psd->is_large ? AV_RB32(psd->merged.data + 4 * row)
                         : AV_RB16(psd->merged.data + 2 * row);
}

/* Locates the colour channels and the one after them. False if any channel is truncated. */
static bool find_channels(const rfx_psd *psd, rfx_bytes channels[MAX_COLORS + 1])
{
    size_t at = index_size(psd);
    for (uint32_t c = 0; c < psd->channels && at <= psd->merged.size; c++) {
        const size_t start = at;
        for (uint32_t y = 0; y < psd->height; y++)
            at += stored_row_size(psd, c, y);
        if (c <= MAX_COLORS)
            channels[c] = (rfx_bytes){psd->merged.data + start, at - start};
    }
    return at <= psd->merged.size;
}

/* PackBits. What lies past the row's end is padding. */
static bool unpack_row(rfx_bytes packed, rfx_bytes row)
{
    enum { NO_OPERATION = 128 };
    size_t filled = 0;
    for (size_t at = 0; filled < row.size && at < packed.size;) {
        const size_t code = packed.data[at++];
        if (code == NO_OPERATION)
            continue;
        const bool repeats = code > NO_OPERATION;
        const size_t count = RFX_MIN(repeats ? 257 - code : code + 1, row.size - filled),
                     used = repeats ? 1 : count;
        if (used > packed.size - at)
            return false;
        if (repeats)
            memset(row.data + filled, packed.data[at], count);
        else
            memcpy(row.data + filled, packed.data + at, count);
        at += used;
        filled += count;
    }
    return filled == row.size;
}

static uint8_t sample_at(const uint8_t *row, uint32_t depth, size_t x)
{
    if (depth == 1)
        return row[x / 8] << x % 8 & 0x80 ? 0 : 255;
    return depth == 8 ? row[x] : (uint8_t)((AV_RB16(row + 2 * x) + 128) / 257);
}

/* Decodes a channel to 8-bit samples that are `step` bytes apart. */
static bool read_channel(const rfx_still_decoder *decoder, const rfx_psd *psd, uint32_t channel,
                         uint8_t *stored, uint8_t *out, size_t step)
{
    const rfx_bytes row = {rfx_alloc(row_size(psd), 1, decoder->error), row_size(psd)};
    const bool is_raw = psd->compression == RFX_PSD_RAW;
    const uint32_t width = psd->width, depth = psd->depth;
    bool ok = row.data != NULL;
    for (uint32_t y = 0; ok && y < psd->height; y++) {
        const size_t size = stored_row_size(psd, channel, y);
        ok = is_raw || unpack_row((rfx_bytes){stored, size}, row) ||
             rfx_still_decoder_fail(decoder, NULL);
        for (size_t x = 0; x < width; x++, out += step)
            *out = sample_at(is_raw ? stored : row.data, depth, x);
        stored += size;
    }
    free(row.data);
    return ok;
}

/* Whether the composite was blended over white, as Photoshop and GIMP do. It was not if a pixel is
 * too dark for its alpha, or if its channels are byte for byte those of a layer. */
static bool is_matted(const rfx_psd *psd, const rfx_bytes *channels, const rfx_picture *picture,
                      const uint8_t *alpha)
{
    enum { ROUNDING = 3 };
    const int colors = (int)color_channels(psd);
    bool is_partial = false;
    for (size_t i = 0; i < rfx_picture_area(picture); i++) {
        is_partial |= alpha[i] > 0 && alpha[i] < 255;
        for (int c = 0; c < colors; c++)
            if (rfx_channel(picture->pixels[i], c) + alpha[i] + ROUNDING < 255)
                return false;
    }
    for (int c = 0; is_partial && c < colors; c++)
        if (!memmem(psd->layers.data, psd->layers.size, channels[c].data, channels[c].size))
            return true;
    return false;
}

static void remove_matte(const rfx_picture *picture, uint32_t colors, const uint8_t *alpha)
{
    for (size_t i = 0; i < rfx_picture_area(picture); i++) {
        uint8_t *samples = (uint8_t *)&picture->pixels[i];
        for (uint32_t c = 0; alpha[i] > 0 && alpha[i] < 255 && c < colors; c++)
            samples[c] =
                (uint8_t)RFX_MAX(255 - ((255 - samples[c]) * 255 + alpha[i] / 2) / alpha[i], 0);
    }
}

static rfx_pixel pixel_of(const rfx_psd *psd, rfx_pixel samples)
{
    const uint8_t first = (uint8_t)samples;
    if (psd->mode == RFX_PSD_CMYK)
        return ~samples; /* no ink is stored as 255 */
    if (psd->mode == RFX_PSD_RGB)
        return samples | RFX_BLACK;
    if (psd->mode != RFX_PSD_INDEXED)
        return rfx_rgba(first, first, first, 255);
    const uint8_t *red = psd->palette.data + first, *green = red + PALETTE_SIZE;
    return rfx_rgba(*red, *green, green[PALETTE_SIZE], first == psd->transparent_index ? 0 : 255);
}

static void add_alpha(rfx_still_decoder *decoder, const uint8_t *alpha)
{
    /* CMYK fills all four bytes, so convert it to RGB first. */
    if (decoder->metadata.channels == RFX_CMYK) {
        rfx_normalize_colors(&decoder->picture, &decoder->metadata, true);
        decoder->metadata.channels = RFX_STRAIGHT;
        decoder->metadata.profile.size = 0;
    }
    for (size_t i = 0; i < rfx_picture_area(&decoder->picture); i++)
        decoder->picture.pixels[i] = (decoder->picture.pixels[i] & ~RFX_BLACK) | (rfx_pixel)alpha[i]
                                                                                     << 24;
}

static bool read_pixels(rfx_still_decoder *decoder, const rfx_psd *psd, const rfx_bytes *channels)
{
    const rfx_picture *picture = &decoder->picture;
    const uint32_t colors = color_channels(psd);
    const size_t area = rfx_picture_area(picture);
    bool ok = true;
    for (uint32_t c = 0; ok && c < colors; c++)
        ok = read_channel(decoder, psd, c, channels[c].data, (uint8_t *)picture->pixels + c,
                          sizeof(rfx_pixel));
    uint8_t *alpha = NULL;
    if (ok && psd->has_transparency && psd->channels > colors)
        ok = (alpha = rfx_alloc(area, 1, decoder->error)) &&
             read_channel(decoder, psd, colors, channels[colors].data, alpha, 1);
    if (ok && alpha && psd->mode != RFX_PSD_INDEXED && is_matted(psd, channels, picture, alpha))
        remove_matte(picture, colors, alpha);
    for (size_t i = 0; ok && i < area; i++)
        picture->pixels[i] = pixel_of(psd, picture->pixels[i]);
    if (ok && alpha)
        add_alpha(decoder, alpha);
    free(alpha);
    return ok;
}

bool rfx_still_decode_psd(rfx_still_decoder *decoder)
{
    rfx_psd psd;
    rfx_bytes channels[MAX_COLORS + 1] = {0};
    if (!rfx_psd_init(&psd, decoder->file))
        return rfx_still_decoder_fail_truncated(decoder);
    if (unsupported_reason(&psd))
        return rfx_still_decoder_fail(decoder, unsupported_reason(&psd));
    if (!rfx_input_check_dimensions(psd.width, psd.height, decoder->name, decoder->error))
        return false;
    if (!find_channels(&psd, channels))
        return rfx_still_decoder_fail_truncated(decoder);
    decoder->metadata.channels = psd.mode == RFX_PSD_CMYK ? RFX_CMYK : RFX_STRAIGHT;
    if (psd.profile.size)
        rfx_bytes_append(&decoder->metadata.profile, psd.profile.data, psd.profile.size);
    return rfx_still_decoder_alloc_picture(decoder, psd.width, psd.height) &&
           read_pixels(decoder, &psd, channels);
}
