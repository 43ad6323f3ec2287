#include "input/metadata.h"

#include <libdeflate.h>
#include <libexif/exif-data.h>
#include <stdlib.h>

#define EXIF_PREFIX "Exif\0\0"
#define ICC_PREFIX "ICC_PROFILE\0"

enum { LARGEST_PROFILE = 16 << 20, MIRRORED_ACROSS = 2 };

static size_t big_endian(const uint8_t *bytes, int count)
{
    size_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static rfx_bytes after(rfx_bytes bytes, size_t skipped)
{
    return (rfx_bytes){bytes.data + skipped, bytes.size - skipped};
}

static void append(rfx_bytes *bytes, const void *more, size_t size)
{
    uint8_t *longer = realloc(bytes->data, bytes->size + size + 1);
    if (!longer)
        return;
    memcpy(longer + bytes->size, more, size);
    *bytes = (rfx_bytes){longer, bytes->size + size};
}

static int orientation_in(rfx_bytes block)
{
    rfx_bytes prefixed = {0};
    if (!RFX_HAS_TEXT(block, 0, EXIF_PREFIX))
        append(&prefixed, EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
    append(&prefixed, block.data, block.size);
    ExifData *exif = exif_data_new_from_data(prefixed.data, (unsigned)prefixed.size);
    free(prefixed.data);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 0;
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}

/* An iCCP chunk holds a name, a zero, a method byte and a zlib stream. */
static rfx_bytes inflated_profile(rfx_bytes chunk)
{
    const size_t header = strnlen((const char *)chunk.data, chunk.size) + 2;
    rfx_bytes profile = {malloc(LARGEST_PROFILE), 0};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!profile.data || !inflater || header > chunk.size ||
        libdeflate_zlib_decompress(inflater, chunk.data + header, chunk.size - header, profile.data,
                                   LARGEST_PROFILE, &profile.size) != LIBDEFLATE_SUCCESS)
        profile.size = 0;
    libdeflate_free_decompressor(inflater);
    return profile;
}

rfx_metadata rfx_png_metadata(rfx_bytes file)
{
    enum { SIGNATURE = 8, LENGTH_AND_TYPE = 8, FRAMING = LENGTH_AND_TYPE + 4 };
    rfx_metadata found = {0};
    for (size_t at = SIGNATURE; at + FRAMING <= file.size;) {
        const rfx_bytes chunk = {file.data + at + LENGTH_AND_TYPE, big_endian(file.data + at, 4)};
        if (chunk.size > file.size - at - FRAMING)
            break;
        if (RFX_HAS_TEXT(file, at + 4, "acTL"))
            found.animated = true;
        else if (RFX_HAS_TEXT(file, at + 4, "eXIf"))
            found.orientation = orientation_in(chunk);
        else if (RFX_HAS_TEXT(file, at + 4, "iCCP") && !found.profile.data)
            found.profile = inflated_profile(chunk);
        at += FRAMING + chunk.size;
    }
    return found;
}

rfx_metadata rfx_jpeg_metadata(rfx_bytes file)
{
    enum { APP1 = 0xe1, APP2 = 0xe2, START_OF_SCAN = 0xda, FILL = 0xff };
    enum { ICC_HEADER = sizeof ICC_PREFIX - 1 + 2 }; /* the piece's number and the count follow */
    rfx_metadata found = {0};
    for (size_t at = 2; at + 4 <= file.size && file.data[at] == FILL;) {
        const int marker = file.data[at + 1];
        const size_t length = big_endian(file.data + at + 2, 2);
        if (marker == FILL) {
            at++;
            continue;
        }
        if (marker == START_OF_SCAN || length < 2 || length > file.size - at - 2)
            break;
        const rfx_bytes segment = {file.data + at + 4, length - 2};
        if (marker == APP1 && RFX_HAS_TEXT(segment, 0, EXIF_PREFIX) && !found.orientation) {
            found.orientation = orientation_in(segment);
        } else if (marker == APP2 && segment.size > ICC_HEADER &&
                   RFX_HAS_TEXT(segment, 0, ICC_PREFIX)) {
            const rfx_bytes piece = after(segment, ICC_HEADER);
            append(&found.profile, piece.data, piece.size);
        }
        at += 2 + length;
    }
    return found;
}

rfx_metadata rfx_tga_metadata(rfx_bytes file)
{
    enum { DESCRIPTOR = 17, RIGHT_TO_LEFT = 0x10 };
    const bool mirrored = file.size > DESCRIPTOR && file.data[DESCRIPTOR] & RIGHT_TO_LEFT;
    return (rfx_metadata){.orientation = mirrored ? MIRRORED_ACROSS : 0};
}
