/* A TIFF's first page, through libtiff. */
#include "input/still/decoders.h"

#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#define LARGEST_ALLOCATION ((tmsize_t)1 << 30)

typedef struct reader {
    rfx_bytes file;
    size_t at;
    char complaint[1024];
    bool makes_pixels_up;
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

static int keep_error(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments) RFX_PRINTF(4, 0);

static int keep_error(TIFF *tiff, void *context, const char *module, const char *format,
                      va_list arguments)
{
    (void)tiff;
    (void)module;
    reader *in = context;
    if (!in->complaint[0])
        vsnprintf(in->complaint, sizeof in->complaint, format, arguments);
    return true;
}

/* Most are about tags that it does not know. */
static int judge_warning(TIFF *tiff, void *context, const char *module, const char *format,
                         va_list arguments)
{
    (void)tiff;
    (void)format;
    (void)arguments;
    ((reader *)context)->makes_pixels_up |= module && strcmp(module, "JPEGLib") == 0;
    return true;
}

static int field_of(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* The RGBA reader would flip rows, multiply by alpha and guess at ink. Told that the file is
 * upright, premultiplied RGB, it leaves the samples alone. */
static void take_metadata(TIFF *tiff, rfx_metadata *metadata)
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

/* What the RGBA reader would get wrong without a word, or NULL. */
static const char *misread_kind(TIFF *tiff, uint32_t width)
{
    const int colors = field_of(tiff, TIFFTAG_PHOTOMETRIC),
              samples = field_of(tiff, TIFFTAG_SAMPLESPERPIXEL);
    uint32_t tile = 0;
    if (colors == PHOTOMETRIC_SEPARATED && samples != 4)
        return "it is a rare kind, with more than four inks or with alpha; save it as RGB";
    if (colors == PHOTOMETRIC_PALETTE && samples > 1)
        return "it is a rare kind, indexed with alpha; save it as RGB";
    if (is_deep_grey(tiff) && TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tile) && tile &&
        (width % tile || samples > 1))
        return "it is a rare kind, 16-bit grey in tiles; save it in strips";
    return NULL;
}

static bool read_page(TIFF *tiff, reader *in, rfx_still_decoder *job)
{
    uint32_t width = 0, height = 0, page_kind = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &page_kind) && page_kind & FILETYPE_REDUCEDIMAGE)
        return rfx_still_decoder_fail(
            job, "it starts with a preview, as camera raw files do; develop it into a JPEG or PNG");
    const char *misread = misread_kind(tiff, width);
    if (misread)
        return rfx_still_decoder_fail(job, misread);
    take_metadata(tiff, &job->metadata);
    /* libtiff would drop its alpha. */
    if (is_deep_grey(tiff) && field_of(tiff, TIFFTAG_SAMPLESPERPIXEL) > 1)
        return rfx_still_decode_ffmpeg(job);
    if (!TIFFRGBAImageOK(tiff, in->complaint))
        return rfx_still_decoder_fail(job, in->complaint);
    in->complaint[0] = '\0';
    return rfx_still_decoder_alloc_picture(job, width, height) &&
           ((TIFFReadRGBAImageOriented(tiff, width, height, job->picture.pixels,
                                       ORIENTATION_TOPLEFT, true) &&
             !in->complaint[0] && !in->makes_pixels_up) ||
            rfx_still_decoder_fail(job, in->complaint));
}

bool rfx_still_decode_tiff(rfx_still_decoder *job)
{
    reader in = {.file = job->file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return rfx_out_of_memory(job->error);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, &in);
    TIFFOpenOptionsSetWarningHandlerExtR(options, judge_warning, &in);
    TIFF *tiff = TIFFClientOpenExt("TIFF", "rm", &in, read_bytes, read_bytes, seek_bytes,
                                   close_bytes, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return rfx_fail(job->error, "%s: this TIFF is cut short or damaged (%s)", job->name,
                        in.complaint);
    const bool decoded = read_page(tiff, &in, job);
    TIFFClose(tiff);
    return decoded;
}
