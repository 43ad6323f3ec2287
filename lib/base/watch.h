/* The link between running work and its caller: notes and progress go out, a cancel comes in. */
#ifndef RFX_BASE_WATCH_H
#define RFX_BASE_WATCH_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct rfx_watch {
    rfx_observer observer;
    atomic_bool cancelled;
    const struct rfx_watch *parent; /* whose cancel is ours too; or NULL */
    size_t output;
    _Atomic int64_t frames_done;
} rfx_watch;

extern const rfx_watch rfx_unwatched;

/* From any thread. */
bool rfx_keep_going(const rfx_watch *watch, rfx_error *error);
void rfx_count_frames(rfx_watch *watch, int64_t frames);

/* From the caller's thread only. */
void rfx_report_progress(const rfx_watch *watch);
void rfx_note(const rfx_watch *watch, const char *format, ...) RFX_PRINTF(2, 3);

#endif
