#include "media/still/still.h"

#include "media/convert/normalize.h"
#include "media/still/decoders.h"

#include <stdlib.h>

typedef struct still_format {
    const char *name;
    const char *magic;
    size_t magic_size, magic_at;
    rfx_still_decode_fn *decode; /* NULL refuses the format, with `advice` */
    rfx_metadata (*metadata)(rfx_bytes file);
    bool (*is_animated)(rfx_bytes file);
    const char *advice;
} still_format;

#define MAGIC(text, at) text, sizeof(text) - 1, at
#define LINEAR_LIGHT \
    "its samples are floating-point HDR; export it as a PNG, at the exposure that you want"

static const still_format FORMATS[] = {
    {"PNG", MAGIC("\x89PNG", 0), rfx_still_decode_stb, rfx_metadata_read_png, rfx_png_is_animated,
     NULL},
    {"JPEG", MAGIC("\xff\xd8\xff", 0), rfx_still_decode_jpeg, rfx_metadata_read_jpeg,
     rfx_jpeg_is_animated, NULL},
    {"BMP", MAGIC("BM", 0), rfx_still_decode_bmp, rfx_metadata_read_bmp, NULL, NULL},
    {"WebP", MAGIC("WEBP", 8), rfx_still_decode_webp, rfx_metadata_read_webp, rfx_webp_is_animated,
     NULL},
    {"camera raw", MAGIC("CR\2", 8), NULL, NULL, NULL, "develop it into a JPEG or PNG"},
    {"camera raw", MAGIC("ftypcrx", 4), NULL, NULL, NULL, "develop it into a JPEG or PNG"},
    {"TIFF", MAGIC("II*\0", 0), rfx_still_decode_tiff, NULL, NULL, NULL},
    {"TIFF", MAGIC("MM\0*", 0), rfx_still_decode_tiff, NULL, NULL, NULL},
    {"TIFF", MAGIC("II+\0", 0), rfx_still_decode_tiff, NULL, NULL, NULL},
    {"TIFF", MAGIC("MM\0+", 0), rfx_still_decode_tiff, NULL, NULL, NULL},
    {"HEIC", MAGIC("ftyphei", 4), rfx_still_decode_heif, NULL, NULL, NULL},
    {"HEIF", MAGIC("ftypmif1", 4), rfx_still_decode_heif, NULL, NULL, NULL},
    {"AVIF", MAGIC("ftypavif", 4), rfx_still_decode_heif, NULL, NULL, NULL},
    {"QOI", MAGIC("qoif", 0), rfx_still_decode_qoi, NULL, NULL, NULL},
    {"Sun raster", MAGIC("Y\xa6j\x95", 0), rfx_still_decode_sun, NULL, NULL, NULL},
    {"Photoshop file", MAGIC("8BPS", 0), rfx_still_decode_psd, NULL, NULL, NULL},
    {"OpenEXR", MAGIC("v/1\1", 0), NULL, NULL, NULL, LINEAR_LIGHT},
    {"Radiance", MAGIC("#?R", 0), NULL, NULL, NULL, LINEAR_LIGHT},
    {"PDF", MAGIC("%PDF", 0), NULL, NULL, NULL, "export a page as a PNG"},
    {"SVG", MAGIC("<svg", 0), NULL, NULL, NULL, "export it as a PNG"},
    {"XML or SVG", MAGIC("<?xml", 0), NULL, NULL, NULL, "export it as a PNG"},
};

/* TGA has no magic bytes. */
static const still_format TGA = {"TGA", MAGIC("", 0), rfx_still_decode_stb, rfx_metadata_read_tga,
                                 NULL,  NULL};
static const still_format OTHER = {"picture", MAGIC("", 0), rfx_still_decode_ffmpeg,
                                   NULL,      NULL,         NULL};

static const still_format *format_of(rfx_bytes file)
{
    RFX_EACH (format, FORMATS, RFX_COUNT(FORMATS))
        if (rfx_bytes_match(file, format->magic_at, format->magic, format->magic_size))
            return format;
    return rfx_still_probe_tga(file) ? &TGA : &OTHER;
}

bool rfx_still_probe(rfx_bytes head)
{
    return format_of(head) != &OTHER;
}

bool rfx_still_is_animated(rfx_bytes file)
{
    const still_format *format = format_of(file);
    return format->is_animated && format->is_animated(file);
}

bool rfx_still_decoder_alloc_picture(rfx_still_decoder *decoder, int64_t width, int64_t height)
{
    return rfx_input_check_dimensions(width, height, decoder->name, decoder->error) &&
           rfx_picture_alloc(&decoder->picture, (int)width, (int)height, decoder->error);
}

bool rfx_still_decoder_tone_map(rfx_still_decoder *decoder, const rfx_rgb_samples *samples)
{
    if (samples->bits < 8 || samples->bits > 16)
        return rfx_still_decoder_fail(decoder, "its bit depth is unsupported");
    rfx_color_map *map = NULL;
    const bool mapped = rfx_rgb_samples_tone_map(samples, decoder->metadata.cicp, &map,
                                                 &decoder->picture, decoder->error);
    decoder->metadata.cicp = (rfx_cicp){0};
    decoder->metadata.profile.size = 0;
    free(map);
    return mapped;
}

bool rfx_still_decoder_fail_truncated(const rfx_still_decoder *decoder)
{
    return rfx_fail(decoder->error, "%s: this %s is cut short", decoder->name,
                    decoder->format_name);
}

bool rfx_still_decoder_fail(const rfx_still_decoder *decoder, const char *reason)
{
    if (reason && strcmp(reason, "outofmem") == 0)
        return rfx_out_of_memory(decoder->error);
    if (!reason || !reason[0])
        reason = "it is damaged";
    return rfx_fail(decoder->error, "%s: cannot decode this %s (%.*s)", decoder->name,
                    decoder->format_name, (int)strcspn(reason, "\n"), reason);
}

static bool normalize(rfx_still_decoder *decoder, bool is_tga, rfx_still_use use,
                      rfx_picture *picture)
{
    rfx_metadata *metadata = &decoder->metadata;
    /* Textures skip orientation and profiles, except that a TGA's direction is part of its storage,
     * and CMYK needs its profile. */
    if (use == RFX_AS_STORED && !is_tga)
        metadata->orientation = 0;
    if (use == RFX_AS_STORED && metadata->channels != RFX_CMYK) {
        metadata->profile.size = 0;
    } else if (metadata->cicp.transfer) {
        free(metadata->profile.data);
        metadata->profile = rfx_cicp_make_profile(metadata->cicp);
    }
    rfx_normalize_colors(&decoder->picture, metadata, use == RFX_AS_STORED);
    if (metadata->orientation > 1)
        return rfx_normalize_orientation(&decoder->picture, metadata->orientation, picture,
                                         decoder->error);
    *picture = decoder->picture;
    decoder->picture = (rfx_picture){0};
    return true;
}

bool rfx_still_decode(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error)
{
    const still_format *format = format_of(file);
    if (!format->decode)
        return rfx_fail(error, "%s: cannot read %s files: %s", name, format->name, format->advice);
    rfx_still_decoder decoder = {
        .file = file, .name = name, .format_name = format->name, .error = error};
    if (format->metadata)
        decoder.metadata = format->metadata(file);
    if (use == RFX_AS_STORED)
        decoder.metadata.cicp = (rfx_cicp){0};
    *picture = (rfx_picture){0};
    const bool decoded =
        format->decode(&decoder) && normalize(&decoder, format == &TGA, use, picture);
    rfx_picture_free(&decoder.picture);
    free(decoder.metadata.profile.data);
    return decoded;
}
