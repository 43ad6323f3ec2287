#include "base/watch.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

const rfx_watch rfx_unwatched = {0};

bool rfx_keep_going(const rfx_watch *watch, rfx_error *error)
{
    for (; watch; watch = watch->parent)
        if (watch->cancelled)
            return rfx_fail(error, "interrupted");
    return true;
}

void rfx_count_frames(rfx_watch *watch, int64_t frames)
{
    watch->frames_done += frames;
}

void rfx_report_progress(const rfx_watch *watch)
{
    if (watch->observer.progress)
        watch->observer.progress(watch->observer.context, watch->output, watch->frames_done);
}

void rfx_note(const rfx_watch *watch, const char *format, ...)
{
    if (!watch->observer.note)
        return;
    rfx_text note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.chars, sizeof note.chars, format, arguments);
    va_end(arguments);
    watch->observer.note(watch->observer.context, note.chars);
}
