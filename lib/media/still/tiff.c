/* A TIFF's first page, through libtiff. */
#include "media/still/decoders.h"

#include <stdio.h>
#include <tiffio.h>

#define MAX_ALLOCATION ((tmsize_t)1 << 30)

typedef struct reader {
    rfx_bytes file;
    size_t at;
    char message[1024];
    bool has_jpeg_warning;
} reader;

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    reader *in = handle;
    const size_t got = RFX_MIN((size_t)size, in->file.size - in->at);
    memcpy(bytes, in->file.data + in->at, got);
    in->at += got;
    return (tmsize_t)got;
}

static toff_t seek_bytes(thandle_t handle, toff_t offset, int whence)
{
    reader *in = handle;
    offset += whence == SEEK_CUR ? in->at : whence == SEEK_END ? in->file.size : 0;
    in->at = (size_t)RFX_MIN(offset, in->file.size);
    return offset;
}

static toff_t size_of(thandle_t handle)
{
    return ((const reader *)handle)->file.size;
}

static int close_bytes(thandle_t handle)
{
    (void)handle;
    return 0;
}

RFX_PRINTF(4, 0)
static int handle_error(TIFF *tiff, void *context, const char *module, const char *format,
                        va_list arguments)
{
    (void)tiff;
    (void)module;
    reader *in = context;
    if (!in->message[0])
        vsnprintf(in->message, sizeof in->message, format, arguments);
    return true;
}

/* Most warnings are about unknown tags. One from libjpeg means that pixels are missing. */
static int handle_warning(TIFF *tiff, void *context, const char *module, const char *format,
                          va_list arguments)
{
    (void)tiff;
    (void)format;
    (void)arguments;
    ((reader *)context)->has_jpeg_warning |= module && strcmp(module, "JPEGLib") == 0;
    return true;
}

static int field_of(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* libtiff's RGBA reader would flip rows, premultiply alpha and convert CMYK without its profile.
 * Retag the file as upright, premultiplied RGB, so that it leaves the samples alone. */
static void read_metadata(TIFF *tiff, rfx_metadata *metadata)
{
    metadata->orientation = RFX_MIN(field_of(tiff, TIFFTAG_ORIENTATION), 8);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    uint32_t size = 0;
    void *profile = NULL;
    if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile))
        rfx_bytes_append(&metadata->profile, profile, size);

    uint16_t count = 0, *extras = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &extras);
    if (field_of(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED) {
        metadata->channels = RFX_CMYK;
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    } else if (count == 0) {
        return;
    } else if (extras[0] != EXTRASAMPLE_UNASSALPHA) {
        metadata->channels = extras[0] == EXTRASAMPLE_ASSOCALPHA ? RFX_PREMULTIPLIED : RFX_NO_ALPHA;
    }
    if (count <= 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_ASSOCALPHA});
    else if (metadata->channels == RFX_STRAIGHT)
        metadata->channels = RFX_PREMULTIPLIED;
}

static bool is_deep_grey(TIFF *tiff)
{
    return field_of(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK &&
           field_of(tiff, TIFFTAG_BITSPERSAMPLE) == 16;
}

/* Names a variant that the RGBA reader would silently misread, or gives NULL. */
static const char *unsupported_reason(TIFF *tiff, uint32_t width)
{
    const int colors = field_of(tiff, TIFFTAG_PHOTOMETRIC),
              samples = field_of(tiff, TIFFTAG_SAMPLESPERPIXEL);
    uint32_t tile = 0;
    if (colors == PHOTOMETRIC_SEPARATED && samples != 4)
        return "CMYK with more inks or with alpha is unsupported; save it as RGB";
    if (colors == PHOTOMETRIC_PALETTE && samples > 1)
        return "indexed colour with alpha is unsupported; save it as RGB";
    if (is_deep_grey(tiff) && TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tile) && tile &&
        (width % tile || samples > 1))
        return "16-bit grey in tiles is unsupported; save it in strips";
    return NULL;
}

static bool read_page(TIFF *tiff, reader *in, rfx_still_decoder *decoder)
{
    uint32_t width = 0, height = 0, page_kind = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &page_kind) && page_kind & FILETYPE_REDUCEDIMAGE)
        return rfx_still_decoder_fail(
            decoder,
            "it starts with a preview, as camera raw files do; develop it into a JPEG or PNG");
    const char *unsupported = unsupported_reason(tiff, width);
    if (unsupported)
        return rfx_still_decoder_fail(decoder, unsupported);
    read_metadata(tiff, &decoder->metadata);
    /* libtiff would drop its alpha. */
    if (is_deep_grey(tiff) && field_of(tiff, TIFFTAG_SAMPLESPERPIXEL) > 1)
        return rfx_still_decode_ffmpeg(decoder);
    if (!TIFFRGBAImageOK(tiff, in->message))
        return rfx_still_decoder_fail(decoder, in->message);
    in->message[0] = '\0';
    return rfx_still_decoder_alloc_picture(decoder, width, height) &&
           ((TIFFReadRGBAImageOriented(tiff, width, height, decoder->picture.pixels,
                                       ORIENTATION_TOPLEFT, true) &&
             !in->message[0] && !in->has_jpeg_warning) ||
            rfx_still_decoder_fail(decoder, in->message));
}

bool rfx_still_decode_tiff(rfx_still_decoder *decoder)
{
    reader in = {.file = decoder->file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return rfx_out_of_memory(decoder->error);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, handle_error, &in);
    TIFFOpenOptionsSetWarningHandlerExtR(options, handle_warning, &in);
    TIFF *tiff = TIFFClientOpenExt("TIFF", "rm", &in, read_bytes, read_bytes, seek_bytes,
                                   close_bytes, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return rfx_fail(decoder->error, "%s: this TIFF is cut short or damaged (%s)", decoder->name,
                        in.message);
    const bool decoded = read_page(tiff, &in, decoder);
    TIFFClose(tiff);
    return decoded;
}
