#include "output/formats.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const rfx_format *const FORMATS[RFX_FORMAT_COUNT] = {
    [RFX_FORMAT_MP4] = &rfx_mp4_format,
    [RFX_FORMAT_GIF] = &rfx_gif_format,
    [RFX_FORMAT_PNG] = &rfx_png_format,
    [RFX_FORMAT_WEBM] = &rfx_webm_format,
    [RFX_FORMAT_MOV] = &rfx_mov_format,
    [RFX_FORMAT_APNG] = &rfx_apng_format,
    [RFX_FORMAT_WEBP] = &rfx_webp_format,
    [RFX_FORMAT_MKV] = &rfx_mkv_format,
    [RFX_FORMAT_FRAMEHASH] = &rfx_framehash_format,
    [RFX_FORMAT_FRAMEMD5] = &rfx_framemd5_format,
    [RFX_FORMAT_Y4M] = &rfx_y4m_format,
    [RFX_FORMAT_RGBA] = &rfx_rgba_format,
    [RFX_FORMAT_NULL] = &rfx_null_format,
};

static rfx_format_id format_from_extension(const char *path)
{
    if (path[rfx_path_folder_length(path)] == '\0')
        return RFX_FORMAT_PNG;
    for (rfx_format_id id = RFX_FORMAT_MP4; id < RFX_FORMAT_NULL; id++)
        if (strcasecmp(rfx_path_extension(path), rfx_format_names[id]) == 0)
            return id;
    return RFX_FORMAT_AUTO;
}

static void explain_unknown(const char *path, rfx_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        rfx_atomic_file_check(path, error);
        return;
    }
    rfx_error_set(error, "%s: the name gives no known format; end it with", path);
    for (rfx_format_id id = RFX_FORMAT_MP4; id < RFX_FORMAT_NULL; id++)
        rfx_error_append(error, " .%s,", rfx_format_names[id]);
    rfx_error_append(
        error, " or a slash for a folder of PNGs, or add --format; --format null writes nothing");
}

const rfx_format *rfx_format_find(const char *path, rfx_format_id fallback, rfx_error *error)
{
    if (!path)
        return &rfx_null_format;
    rfx_format_id id = format_from_extension(path);
    if (id == RFX_FORMAT_AUTO)
        id = fallback == RFX_FORMAT_AUTO && strcmp(path, "-") == 0 ? RFX_FORMAT_Y4M : fallback;
    if (id == RFX_FORMAT_AUTO)
        explain_unknown(path, error);
    return id == RFX_FORMAT_PNG && rfx_path_is_pattern(path) ? &rfx_png_sequence_format
                                                             : FORMATS[id];
}
