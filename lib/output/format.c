#include "output/format.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *const rfx_format_names[RFX_FORMAT_COUNT + 1] = {
    "auto", "mp4",       "gif",      "png", "webm", "mov",  "apng", "webp",
    "mkv",  "framehash", "framemd5", "y4m", "rgba", "null", NULL};

static const rfx_format *const FORMATS[RFX_FORMAT_COUNT] = {
    [RFX_FORMAT_MP4] = &rfx_mp4,
    [RFX_FORMAT_GIF] = &rfx_gif,
    [RFX_FORMAT_PNG] = &rfx_png,
    [RFX_FORMAT_WEBM] = &rfx_webm,
    [RFX_FORMAT_MOV] = &rfx_mov,
    [RFX_FORMAT_APNG] = &rfx_apng,
    [RFX_FORMAT_WEBP] = &rfx_webp,
    [RFX_FORMAT_MKV] = &rfx_mkv,
    [RFX_FORMAT_FRAMEHASH] = &rfx_framehash,
    [RFX_FORMAT_FRAMEMD5] = &rfx_framemd5,
    [RFX_FORMAT_Y4M] = &rfx_y4m,
    [RFX_FORMAT_RGBA] = &rfx_raw_rgba,
    [RFX_FORMAT_NULL] = &rfx_null,
};

static rfx_format_id format_named_by(const char *path)
{
    if (path[rfx_folder_length(path)] == '\0')
        return RFX_FORMAT_PNG;
    for (rfx_format_id id = RFX_FORMAT_MP4; id < RFX_FORMAT_NULL; id++)
        if (strcasecmp(rfx_extension_of(path), rfx_format_names[id]) == 0)
            return id;
    return RFX_FORMAT_AUTO;
}

static void explain_unknown(const char *path, rfx_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        rfx_file_check(path, error);
        return;
    }
    rfx_set_error(error, "%s: the name gives no known format; end it with", path);
    for (rfx_format_id id = RFX_FORMAT_MP4; id < RFX_FORMAT_NULL; id++)
        rfx_extend_error(error, " .%s,", rfx_format_names[id]);
    rfx_extend_error(
        error, " or a slash for a folder of PNGs, or add --format; --format null writes nothing");
}

const rfx_format *rfx_format_for(const char *path, rfx_format_id fallback, rfx_error *error)
{
    if (!path)
        return &rfx_null;
    rfx_format_id id = format_named_by(path);
    if (id == RFX_FORMAT_AUTO)
        id = fallback == RFX_FORMAT_AUTO && strcmp(path, "-") == 0 ? RFX_FORMAT_Y4M : fallback;
    if (id == RFX_FORMAT_AUTO)
        explain_unknown(path, error);
    return id == RFX_FORMAT_PNG && rfx_is_pattern(path) ? &rfx_png_sequence : FORMATS[id];
}

bool rfx_format_check(const rfx_task *task, const char *name, rfx_error *error)
{
    const rfx_format *format = task->format;
    if (format->longest_side &&
        RFX_MAX(task->feed->width, task->feed->height) > format->longest_side)
        return rfx_fail(error, "%s: a .%s has at most %d pixels a side", name,
                        rfx_format_names[format->id], format->longest_side);
    rfx_task trial = *task;
    trial.file = &(rfx_file){.name = name};
    return !format->check || format->check(&trial, error);
}
