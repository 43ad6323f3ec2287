/* Carries notes and progress from running work to its caller, and a cancel the other way. */
#ifndef RFX_BASE_MONITOR_H
#define RFX_BASE_MONITOR_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct rfx_monitor {
    rfx_observer observer;
    atomic_bool cancelled;
    const struct rfx_monitor *parent; /* cancelling it cancels this too; may be NULL */
    size_t output;
    _Atomic int64_t frames_done;
} rfx_monitor;

extern const rfx_monitor rfx_null_monitor;

/* Thread-safe. The first returns false, and sets the error, after a cancel. */
bool rfx_monitor_check(const rfx_monitor *monitor, rfx_error *error);
void rfx_monitor_add_frames(rfx_monitor *monitor, int64_t frames);

/* From the caller's thread only. */
void rfx_monitor_report(const rfx_monitor *monitor);
void rfx_monitor_note(const rfx_monitor *monitor, const char *format, ...) RFX_PRINTF(2, 3);

/* An observer's `note` whose context is an rfx_strings. A note that cannot be stored is lost. */
void rfx_collect_note(void *notes, const char *message);

#endif
