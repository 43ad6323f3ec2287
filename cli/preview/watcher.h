/* Sleeps until something happens in a folder that leads to one of some files. It watches folders,
 * since an editor's save often replaces a file with another. */
#ifndef PREVIEW_WATCHER_H
#define PREVIEW_WATCHER_H

#include "rasterfx.h"

typedef struct watcher {
    int changes; /* inotify's descriptor */
    int wakeups;
} watcher;

bool watcher_init(watcher *files, rfx_error *error);
void watcher_free(watcher *files);

/* Adds to what it watches. A file need not exist yet. False if the system's limit is reached. */
bool watcher_add(const watcher *files, rfx_names paths);

/* Returns once a burst of changes is over, or on a wakeup. */
void watcher_wait(const watcher *files);

/* From any thread. */
void watcher_wake(const watcher *files);

#endif
