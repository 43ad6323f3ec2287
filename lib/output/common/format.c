#include "output/common/format.h"

const char *const rfx_format_names[RFX_FORMAT_COUNT + 1] = {
    "auto", "mp4",       "gif",      "png", "webm", "mov",  "apng", "webp",
    "mkv",  "framehash", "framemd5", "y4m", "rgba", "null", NULL};

bool rfx_format_check(const rfx_task *task, const char *name, rfx_error *error)
{
    const rfx_format *format = task->format;
    if (format->max_side && RFX_MAX(task->clip->width, task->clip->height) > format->max_side)
        return rfx_fail(error, "%s: a .%s has at most %d pixels a side", name,
                        rfx_format_names[format->id], format->max_side);
    rfx_atomic_file unopened = rfx_atomic_file_init(name, task->monitor);
    rfx_task trial = *task;
    trial.file = &unopened;
    return !format->check || format->check(&trial, error);
}
