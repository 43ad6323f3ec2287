/* Carries notes and progress from running work to its caller, and a cancel the other way. */
#ifndef RFX_BASE_WATCH_H
#define RFX_BASE_WATCH_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct rfx_watch {
    rfx_observer observer;
    atomic_bool cancelled;
    const struct rfx_watch *parent; /* cancelling it cancels this too; may be NULL */
    size_t output;
    _Atomic int64_t frames_done;
} rfx_watch;

extern const rfx_watch rfx_unwatched;

/* Thread-safe. The first returns false, and sets the error, after a cancel. */
bool rfx_keep_going(const rfx_watch *watch, rfx_error *error);
void rfx_count_frames(rfx_watch *watch, int64_t frames);

/* From the caller's thread only. */
void rfx_report_progress(const rfx_watch *watch);
void rfx_note(const rfx_watch *watch, const char *format, ...) RFX_PRINTF(2, 3);

#endif
