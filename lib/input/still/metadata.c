#include "input/still/metadata.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <webp/demux.h>

#define EXIF_PREFIX "Exif\0\0"
#define ICC_PREFIX "ICC_PROFILE\0"

enum { LARGEST_PROFILE = 16 << 20, MIRRORED_ACROSS = 2 };

static rfx_bytes after(rfx_bytes bytes, size_t skipped)
{
    return (rfx_bytes){bytes.data + skipped, bytes.size - skipped};
}

static int orientation_in(rfx_bytes block)
{
    rfx_bytes prefixed = {0};
    if (!RFX_HAS_TEXT(block, 0, EXIF_PREFIX))
        rfx_append_bytes(&prefixed, EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
    rfx_append_bytes(&prefixed, block.data, block.size);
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
        const rfx_bytes chunk = {file.data + at + LENGTH_AND_TYPE, AV_RB32(file.data + at)};
        if (chunk.size > file.size - at - FRAMING)
            break;
        /* A pipe may hold one PNG after another. */
        if (RFX_HAS_TEXT(file, at + 4, "acTL") ||
            RFX_HAS_TEXT(file, at + 4, "IEND\xae\x42\x60\x82\x89PNG"))
            found.animated = true;
        else if (RFX_HAS_TEXT(file, at + 4, "eXIf"))
            found.orientation = orientation_in(chunk);
        else if (RFX_HAS_TEXT(file, at + 4, "iCCP") && !found.profile.data)
            found.profile = inflated_profile(chunk);
        if (RFX_HAS_TEXT(file, at + 4, "IEND"))
            break;
        at += FRAMING + chunk.size;
    }
    return found;
}

rfx_metadata rfx_jpeg_metadata(rfx_bytes file)
{
    enum { APP1 = 0xe1, APP2 = 0xe2, START_OF_SCAN = 0xda, FILL = 0xff };
    enum { ICC_HEADER = sizeof ICC_PREFIX - 1 + 2 }; /* the piece's number and the count follow */
    static const char next_picture[] = "\xff\xd9\xff\xd8\xff";
    rfx_metadata found = {0};
    bool may_append = false; /* as cameras do, with previews and gain maps */
    for (size_t at = 2; at + 4 <= file.size && file.data[at] == FILL;) {
        const int marker = file.data[at + 1];
        const size_t length = AV_RB16(file.data + at + 2);
        if (marker == FILL) {
            at++;
            continue;
        }
        if (marker == START_OF_SCAN && !may_append)
            found.animated =
                memmem(file.data + at, file.size - at, next_picture, sizeof next_picture - 1);
        if (marker == START_OF_SCAN || length < 2 || length > file.size - at - 2)
            break;
        const rfx_bytes segment = {file.data + at + 4, length - 2};
        may_append |= marker == APP1 || (marker == APP2 && RFX_HAS_TEXT(segment, 0, "MPF"));
        if (marker == APP1 && RFX_HAS_TEXT(segment, 0, EXIF_PREFIX) && !found.orientation) {
            found.orientation = orientation_in(segment);
        } else if (marker == APP2 && segment.size > ICC_HEADER &&
                   RFX_HAS_TEXT(segment, 0, ICC_PREFIX)) {
            const rfx_bytes piece = after(segment, ICC_HEADER);
            rfx_append_bytes(&found.profile, piece.data, piece.size);
        }
        at += 2 + length;
    }
    return found;
}

rfx_metadata rfx_webp_metadata(rfx_bytes file)
{
    rfx_metadata found = {0};
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file.data, file.size});
    if (!chunks)
        return found;
    found.animated = WebPDemuxGetI(chunks, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG;
    WebPChunkIterator at;
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &at))
        found.orientation = orientation_in((rfx_bytes){(uint8_t *)at.chunk.bytes, at.chunk.size});
    if (WebPDemuxGetChunk(chunks, "ICCP", 1, &at))
        rfx_append_bytes(&found.profile, at.chunk.bytes, at.chunk.size);
    WebPDemuxDelete(chunks);
    return found;
}

rfx_metadata rfx_bmp_metadata(rfx_bytes file)
{
    enum { HEADER = 14, V5_SIZE = 124, SPACE = HEADER + 56, PROFILE = HEADER + 112 };
    rfx_metadata found = {0};
    if (file.size < HEADER + V5_SIZE || AV_RL32(file.data + HEADER) != V5_SIZE ||
        !RFX_HAS_TEXT(file, SPACE, "DEBM"))
        return found;
    const size_t at = HEADER + (size_t)AV_RL32(file.data + PROFILE),
                 size = AV_RL32(file.data + PROFILE + 4);
    if (at + size <= file.size)
        rfx_append_bytes(&found.profile, file.data + at, size);
    return found;
}

/* The profile is resource 1039, which has no name. */
rfx_metadata rfx_psd_metadata(rfx_bytes file)
{
    static const char mark[] = "8BIM\x04\x0f\0";
    rfx_metadata found = {0};
    const uint8_t *start = memmem(file.data, file.size, mark, sizeof mark);
    const rfx_bytes rest =
        after(file, start ? (size_t)(start - file.data) + sizeof mark : file.size);
    if (rest.size >= 4 && AV_RB32(rest.data) <= rest.size - 4)
        rfx_append_bytes(&found.profile, rest.data + 4, AV_RB32(rest.data));
    return found;
}

/* Unless the extension says that the fourth byte is alpha, all zeros mean that it is unused. */
static rfx_channels tga_channels(rfx_bytes file)
{
    enum { FOOTER = 26, SIGNATURE = 18, ALPHA_KIND = 494, USEFUL = 3, PREMULTIPLIED = 4 };
    if (file.size < FOOTER || !RFX_HAS_TEXT(file, file.size - SIGNATURE, "TRUEVISION-XFILE."))
        return RFX_ALPHA_IF_ANY;
    const size_t extension = AV_RL32(file.data + file.size - FOOTER);
    if (extension == 0 || extension + ALPHA_KIND >= file.size)
        return RFX_ALPHA_IF_ANY;
    const int kind = file.data[extension + ALPHA_KIND];
    return kind == PREMULTIPLIED ? RFX_PREMULTIPLIED
           : kind == USEFUL      ? RFX_STRAIGHT
                                 : RFX_ALPHA_IF_ANY;
}

rfx_metadata rfx_tga_metadata(rfx_bytes file)
{
    enum { DESCRIPTOR = 17, RIGHT_TO_LEFT = 0x10 };
    const bool mirrored = file.size > DESCRIPTOR && file.data[DESCRIPTOR] & RIGHT_TO_LEFT;
    return (rfx_metadata){.channels = tga_channels(file),
                          .orientation = mirrored ? MIRRORED_ACROSS : 0};
}
