#include "media/convert/metadata.h"

#include "media/convert/normalize.h"

#include <lcms2.h>
#include <libavutil/intreadwrite.h>
#include <libdeflate.h>
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <webp/demux.h>

#define EXIF_PREFIX "Exif\0\0"
#define ICC_PREFIX "ICC_PROFILE\0"

enum { MAX_PROFILE_SIZE = 16 << 20, EXIF_MIRRORED = 2 };

static rfx_bytes after(rfx_bytes bytes, size_t skipped)
{
    return (rfx_bytes){bytes.data + skipped, bytes.size - skipped};
}

static int read_orientation(rfx_bytes block)
{
    rfx_bytes prefixed = {0};
    if (!RFX_HAS_TEXT(block, 0, EXIF_PREFIX))
        rfx_bytes_append(&prefixed, EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
    rfx_bytes_append(&prefixed, block.data, block.size);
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
    rfx_bytes profile = {malloc(MAX_PROFILE_SIZE), 0};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!profile.data || !inflater || header > chunk.size ||
        libdeflate_zlib_decompress(inflater, chunk.data + header, chunk.size - header, profile.data,
                                   MAX_PROFILE_SIZE, &profile.size) != LIBDEFLATE_SUCCESS)
        profile.size = 0;
    libdeflate_free_decompressor(inflater);
    return profile;
}

/* A chunk's type lies just before its data. */
static bool is_chunk(rfx_bytes chunk, const char *type)
{
    return memcmp(chunk.data - 4, type, 4) == 0;
}

/* Moves to the next whole chunk, or to the first if `chunk` is all zero. */
static bool next_png_chunk(rfx_bytes file, rfx_bytes *chunk)
{
    enum { SIGNATURE = 8, LENGTH_AND_TYPE = 8, CRC = 4 };
    const size_t first = RFX_HAS_TEXT(file, 0, "\x89PNG") ? SIGNATURE : 0;
    const size_t at =
        (chunk->data ? (size_t)(chunk->data - file.data) + chunk->size + CRC : first) +
        LENGTH_AND_TYPE;
    if (at + CRC > file.size || (chunk->data && is_chunk(*chunk, "IEND")))
        return false;
    *chunk = (rfx_bytes){file.data + at, AV_RB32(file.data + at - LENGTH_AND_TYPE)};
    return chunk->size <= file.size - at - CRC;
}

bool rfx_png_is_animated(rfx_bytes file)
{
    /* A pipe may hold one PNG after another. */
    for (rfx_bytes chunk = {0}; next_png_chunk(file, &chunk);)
        if (is_chunk(chunk, "acTL") ||
            (is_chunk(chunk, "IEND") &&
             RFX_HAS_TEXT(file, (size_t)(chunk.data - file.data), "\xae\x42\x60\x82\x89PNG")))
            return true;
    return false;
}

/* Parses the four code points: primaries, transfer, matrix and range. Gives none unless they mean
 * RGB with a supported transfer. */
static rfx_cicp read_cicp(rfx_bytes codes)
{
    if (codes.size != 4 || codes.data[2] != AVCOL_SPC_RGB)
        return (rfx_cicp){0};
    const rfx_cicp cicp = {codes.data[0], codes.data[1], !codes.data[3]};
    return rfx_cicp_needs_tone_map(cicp) || rfx_cicp_fits_profile(cicp) ? cicp : (rfx_cicp){0};
}

/* An ICC profile marks HDR with a cicp tag. Older ones mark it only by their name. */
static rfx_cicp hdr_of_profile(rfx_bytes chunk, rfx_bytes profile)
{
    enum { TAG_HEADER = 8 };
    if (RFX_HAS_TEXT(chunk, 0, "ITUR_2100_PQ_FULL\0"))
        return (rfx_cicp){.primaries = AVCOL_PRI_BT2020, .transfer = AVCOL_TRC_SMPTE2084};
    uint8_t tag[TAG_HEADER + 4] = {0};
    cmsHPROFILE opened =
        profile.size ? cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size) : NULL;
    if (opened) {
        cmsReadRawTag(opened, (cmsTagSignature)AV_RB32("cicp"), tag, sizeof tag);
        cmsCloseProfile(opened);
    }
    const rfx_cicp cicp = read_cicp(after((rfx_bytes){tag, sizeof tag}, TAG_HEADER));
    return rfx_cicp_needs_tone_map(cicp) ? cicp : (rfx_cicp){0};
}

rfx_metadata rfx_metadata_read_png(rfx_bytes file)
{
    rfx_metadata found = {0};
    rfx_bytes profile = {0};
    bool past_pixels = false;
    for (rfx_bytes chunk = {0}; next_png_chunk(file, &chunk);) {
        past_pixels |= is_chunk(chunk, "IDAT");
        if (is_chunk(chunk, "eXIf")) {
            found.orientation = read_orientation(chunk);
        } else if (is_chunk(chunk, "iCCP") && !profile.data) {
            profile = chunk;
        } else if (is_chunk(chunk, "cICP") && !past_pixels) {
            found.cicp = read_cicp(chunk);
        } else if (is_chunk(chunk, "CgBI")) { /* Apple's, for iPhone apps */
            found.channels = RFX_PREMULTIPLIED;
            found.is_bgr = true;
        }
    }
    if (profile.data && !found.cicp.transfer) {
        found.profile = inflated_profile(profile);
        found.cicp = hdr_of_profile(profile, found.profile);
    }
    return found;
}

enum { APP1 = 0xe1, APP2 = 0xe2, START_OF_SCAN = 0xda };

typedef struct jpeg_segment {
    int marker;
    rfx_bytes body;
} jpeg_segment;

/* Moves to the next whole segment, or to the first if `segment` is all zero. Stops at the first
 * scan. */
static bool next_jpeg_segment(rfx_bytes file, jpeg_segment *segment)
{
    size_t at =
        segment->body.data ? (size_t)(segment->body.data - file.data) + segment->body.size : 2;
    while (RFX_HAS_TEXT(file, at, "\xff\xff"))
        at++;
    if (segment->marker == START_OF_SCAN || at + 4 > file.size || file.data[at] != 0xff)
        return false;
    const size_t length = AV_RB16(file.data + at + 2);
    *segment = (jpeg_segment){file.data[at + 1], {file.data + at + 4, length - 2}};
    return length >= 2 && length <= file.size - at - 2;
}

bool rfx_jpeg_is_animated(rfx_bytes file)
{
    static const char next_picture[] = "\xff\xd9\xff\xd8\xff";
    for (jpeg_segment at = {0}; next_jpeg_segment(file, &at);) {
        /* A camera's JPEG may be followed by previews and gain maps, which are not frames. */
        if (at.marker == APP1 || (at.marker == APP2 && RFX_HAS_TEXT(at.body, 0, "MPF")))
            return false;
        if (at.marker == START_OF_SCAN)
            return memmem(at.body.data, file.size - (size_t)(at.body.data - file.data),
                          next_picture, sizeof next_picture - 1);
    }
    return false;
}

rfx_metadata rfx_metadata_read_jpeg(rfx_bytes file)
{
    enum { ICC_HEADER = sizeof ICC_PREFIX - 1 + 2 }; /* the piece's number and the count follow */
    rfx_metadata found = {0};
    for (jpeg_segment at = {0}; next_jpeg_segment(file, &at);) {
        if (at.marker == APP1 && RFX_HAS_TEXT(at.body, 0, EXIF_PREFIX) && !found.orientation) {
            found.orientation = read_orientation(at.body);
        } else if (at.marker == APP2 && at.body.size > ICC_HEADER &&
                   RFX_HAS_TEXT(at.body, 0, ICC_PREFIX)) {
            const rfx_bytes piece = after(at.body, ICC_HEADER);
            rfx_bytes_append(&found.profile, piece.data, piece.size);
        }
    }
    return found;
}

bool rfx_webp_is_animated(rfx_bytes file)
{
    WebPBitstreamFeatures features;
    return RFX_HAS_TEXT(file, 8, "WEBP") &&
           WebPGetFeatures(file.data, file.size, &features) == VP8_STATUS_OK &&
           features.has_animation;
}

rfx_metadata rfx_metadata_read_webp(rfx_bytes file)
{
    rfx_metadata found = {0};
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file.data, file.size});
    if (!chunks)
        return found;
    WebPChunkIterator at;
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &at))
        found.orientation = read_orientation((rfx_bytes){(uint8_t *)at.chunk.bytes, at.chunk.size});
    if (WebPDemuxGetChunk(chunks, "ICCP", 1, &at))
        rfx_bytes_append(&found.profile, at.chunk.bytes, at.chunk.size);
    WebPDemuxDelete(chunks);
    return found;
}

rfx_metadata rfx_metadata_read_bmp(rfx_bytes file)
{
    enum { HEADER = 14, V5_SIZE = 124, SPACE = HEADER + 56, PROFILE = HEADER + 112 };
    rfx_metadata found = {0};
    if (file.size < HEADER + V5_SIZE || AV_RL32(file.data + HEADER) != V5_SIZE ||
        !RFX_HAS_TEXT(file, SPACE, "DEBM"))
        return found;
    const size_t at = HEADER + (size_t)AV_RL32(file.data + PROFILE),
                 size = AV_RL32(file.data + PROFILE + 4);
    if (at + size <= file.size)
        rfx_bytes_append(&found.profile, file.data + at, size);
    return found;
}

/* Unless the extension area declares alpha, a fourth byte that is always zero is unused. */
static rfx_channel_layout tga_channels(rfx_bytes file)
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

rfx_metadata rfx_metadata_read_tga(rfx_bytes file)
{
    enum { DESCRIPTOR = 17, RIGHT_TO_LEFT = 0x10 };
    const bool mirrored = file.size > DESCRIPTOR && file.data[DESCRIPTOR] & RIGHT_TO_LEFT;
    return (rfx_metadata){.channels = tga_channels(file),
                          .orientation = mirrored ? EXIF_MIRRORED : 0};
}

static rfx_stored_palette read_palette(rfx_bytes file, size_t at, size_t count, size_t size)
{
    rfx_stored_palette palette = {0};
    for (; (size_t)palette.count < count && palette.count < 256 && at + size <= file.size;
         at += size) {
        const rfx_pixel color = rfx_rgba(file.data[at], file.data[at + 1], file.data[at + 2], 255);
        palette.colors[palette.count++] = size == 3 ? color : rfx_pixel_to_bgra(color);
    }
    return palette;
}

rfx_stored_palette rfx_stored_palette_read(rfx_bytes file)
{
    enum { PNG_COLOR = 25 };
    enum { GIF_FLAGS = 10, GIF_TABLE = 13, HAS_TABLE = 0x80 };
    enum { BMP_HEADER = 14, BMP_DEPTH = 28, BMP_COLORS = 46, WINDOWS_HEADER = 40 };
    if (RFX_HAS_TEXT(file, 0, "\x89PNG") && RFX_HAS_TEXT(file, PNG_COLOR, "\3"))
        for (rfx_bytes chunk = {0}; next_png_chunk(file, &chunk);)
            if (is_chunk(chunk, "PLTE"))
                return read_palette(chunk, 0, chunk.size / 3, 3);
    if (RFX_HAS_TEXT(file, 0, "GIF8") && file.size > GIF_TABLE && file.data[GIF_FLAGS] & HAS_TABLE)
        return read_palette(file, GIF_TABLE, 2u << (file.data[GIF_FLAGS] & 7), 3);
    if (RFX_HAS_TEXT(file, 0, "BM") && file.size > BMP_HEADER + WINDOWS_HEADER &&
        file.data[BMP_DEPTH] <= 8 && AV_RL32(file.data + BMP_HEADER) >= WINDOWS_HEADER) {
        const size_t used = AV_RL32(file.data + BMP_COLORS);
        return read_palette(file, BMP_HEADER + (size_t)AV_RL32(file.data + BMP_HEADER),
                            used ? used : 1u << file.data[BMP_DEPTH], 4);
    }
    return (rfx_stored_palette){0};
}
