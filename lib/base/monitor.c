#include "base/monitor.h"

#include "base/list.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

const rfx_monitor rfx_null_monitor = {0};

bool rfx_monitor_check(const rfx_monitor *monitor, rfx_error *error)
{
    for (; monitor; monitor = monitor->parent)
        if (monitor->cancelled)
            return rfx_fail(error, "interrupted");
    return true;
}

void rfx_monitor_add_frames(rfx_monitor *monitor, int64_t frames)
{
    monitor->frames_done += frames;
}

void rfx_monitor_report(const rfx_monitor *monitor)
{
    if (monitor->observer.progress)
        monitor->observer.progress(monitor->observer.context, monitor->output,
                                   monitor->frames_done);
}

void rfx_monitor_note(const rfx_monitor *monitor, const char *format, ...)
{
    if (!monitor->observer.note)
        return;
    rfx_text note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.chars, sizeof note.chars, format, arguments);
    va_end(arguments);
    monitor->observer.note(monitor->observer.context, note.chars);
}

void rfx_collect_note(void *notes, const char *message)
{
    rfx_strings_append(notes, message, &(rfx_error){0});
}
