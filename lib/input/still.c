#include "input/still.h"

#include "base/error.h"
#include "input/develop.h"

#include <stb_image.h>
#include <stdlib.h>

enum { MOST_PIXELS = 1 << 27, LONGEST_SIDE = 65535 };

typedef struct still_format {
    const char *name;
    const char *magic;
    size_t magic_at;
    bool readable;
    rfx_metadata (*metadata)(rfx_bytes file);
} still_format;

/* The others are here so that they are refused by name. */
static const still_format FORMATS[] = {
    {"PNG", "\x89PNG", 0, true, rfx_png_metadata},
    {"JPEG", "\xff\xd8\xff", 0, true, rfx_jpeg_metadata},
    {"BMP", "BM", 0, true, NULL},
    {"GIF", "GIF8", 0, false, NULL},
    {"WebP", "WEBP", 8, false, NULL},
    {"TIFF", "II*", 0, false, NULL},
    {"TIFF", "II+", 0, false, NULL},
    {"TIFF", "MM", 0, false, NULL},
    {"QOI", "qoif", 0, false, NULL},
    {"Photoshop", "8BPS", 0, false, NULL},
    {"Radiance", "#?", 0, false, NULL},
    {"Netpbm", "P5", 0, false, NULL},
    {"Netpbm", "P6", 0, false, NULL},
    {"MP4, HEIC or AVIF", "ftyp", 4, false, NULL},
    {"Matroska", "\x1a\x45\xdf\xa3", 0, false, NULL},
};

/* It has no magic bytes, so it is what is left. */
static const still_format TGA = {"TGA", "", 0, true, rfx_tga_metadata};

#define READABLE_FORMATS "use a still PNG, JPEG, BMP or TGA"

static const still_format *format_of(rfx_bytes file)
{
    for (size_t i = 0; i < RFX_COUNT(FORMATS); i++)
        if (rfx_bytes_have(file, FORMATS[i].magic_at, FORMATS[i].magic, strlen(FORMATS[i].magic)))
            return &FORMATS[i];
    return &TGA;
}

/* stb_image fills a cut BMP or TGA with zeros and succeeds, so we watch what it asks for. */
typedef struct watched_reader {
    rfx_bytes file;
    size_t at;
    const char *read_ahead_buffer; /* filling this short is no fault */
    bool ran_out;
} watched_reader;

static int read_watched(void *context, char *data, int size)
{
    watched_reader *reader = context;
    if (!reader->read_ahead_buffer)
        reader->read_ahead_buffer = data;
    const size_t got = RFX_MIN((size_t)size, reader->file.size - reader->at);
    memcpy(data, reader->file.data + reader->at, got);
    reader->at += got;
    if (got < (size_t)size && (got == 0 || data != reader->read_ahead_buffer))
        reader->ran_out = true;
    return (int)got;
}

static void skip_watched(void *context, int size)
{
    watched_reader *reader = context;
    reader->at = RFX_MIN(reader->at + (size_t)size, reader->file.size);
}

static int at_end_watched(void *context)
{
    const watched_reader *reader = context;
    return reader->at == reader->file.size;
}

static bool check_size(rfx_bytes file, const still_format *format, const char *name,
                       rfx_still_use use, rfx_error *error)
{
    int width = 0, height = 0;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL)) {
        if (format == &TGA)
            return rfx_fail(error, "%s: this is not a picture; " READABLE_FORMATS "%s", name,
                            use == RFX_AS_SHOWN ? ", or a glTF, GLB, OBJ, FBX, PLY or STL model"
                                                : "");
        return rfx_fail(error, "%s: this %s is damaged, too large or of a rare kind", name,
                        format->name);
    }
    const long long rows = llabs(height); /* negative in a top-down BMP */
    if (width < 1 || rows < 1)
        return rfx_fail(error, "%s: the picture has no pixels", name);
    if (width > LONGEST_SIDE || rows > LONGEST_SIDE || width * rows > MOST_PIXELS)
        return rfx_fail(error, "%s: %dx%lld is over the limit of %d megapixels, or %d a side", name,
                        width, rows, MOST_PIXELS / 1000000, LONGEST_SIDE);
    return true;
}

static bool decode(rfx_bytes file, const still_format *format, const rfx_metadata *metadata,
                   const char *name, rfx_still_use use, rfx_picture *picture, rfx_error *error)
{
    static const stbi_io_callbacks watched = {read_watched, skip_watched, at_end_watched};
    if (metadata->animated)
        return rfx_fail(error, "%s: cannot read an animated PNG; " READABLE_FORMATS, name);

    watched_reader reader = {.file = file};
    rfx_picture stored = {0};
    stored.pixels = (rfx_pixel *)stbi_load_from_callbacks(&watched, &reader, &stored.width,
                                                          &stored.height, NULL, 4);
    bool decoded = false;
    if (reader.ran_out)
        rfx_set_error(error, "%s: this %s is cut short", name, format->name);
    else if (!stored.pixels)
        rfx_set_error(error, "%s: cannot decode this %s (%s)", name, format->name,
                      stbi_failure_reason());
    else
        decoded = rfx_develop(&stored, metadata, use == RFX_AS_STORED, picture, error);
    stbi_image_free(stored.pixels);
    return decoded;
}

bool rfx_decode_still(rfx_bytes file, const char *name, rfx_still_use use, rfx_picture *picture,
                      rfx_error *error)
{
    const still_format *format = format_of(file);
    if (!format->readable)
        return rfx_fail(error, "%s: cannot read %s files; " READABLE_FORMATS, name, format->name);
    if (!check_size(file, format, name, use, error))
        return false;
    /* A TGA's direction is part of how it is stored. */
    const bool heeded = format->metadata && (use == RFX_AS_SHOWN || format == &TGA);
    const rfx_metadata metadata = heeded ? format->metadata(file) : (rfx_metadata){0};
    const bool decoded = decode(file, format, &metadata, name, use, picture, error);
    free(metadata.profile.data);
    return decoded;
}
