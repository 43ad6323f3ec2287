#include "watcher.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

/* The steps of one save come closer together than this. A busy folder gets only so many waits. */
enum { QUIET_MILLISECONDS = 4, MOST_WAITS = 12 };

enum { MOST_LINKS = 8 };

/* Not IN_MODIFY, since a file that is still open for writing is seldom whole. */
#define EVENTS (IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ATTRIB | IN_ONLYDIR)

bool watcher_init(watcher *files, rfx_error *error)
{
    files->wakeups = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    files->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (files->wakeups >= 0 && files->changes >= 0)
        return true;
    snprintf(error->message, sizeof error->message,
             "cannot watch files: %s; see fs.inotify.max_user_instances", strerror(errno));
    watcher_free(files);
    return false;
}

void watcher_free(watcher *files)
{
    close(files->changes);
    close(files->wakeups);
}

static bool watch_folder(const watcher *files, const char *path)
{
    return inotify_add_watch(files->changes, path, EVENTS) >= 0 || errno != ENOSPC;
}

/* Any folder on the way may be missing, or be replaced. Those that it shares with the path before
 * are watched already. The path itself may be a folder of pictures. */
static bool watch_way_to(const watcher *files, const char *path, const char *before)
{
    char folder[PATH_MAX];
    bool going = watch_folder(files, path);
    for (const char *slash = strchr(path, '/'); going && slash; slash = strchr(slash + 1, '/')) {
        const int length = (int)(slash - path) + 1;
        snprintf(folder, sizeof folder, "%.*s", length, path);
        going = strncmp(path, before, (size_t)length) == 0 || watch_folder(files, folder);
    }
    return going;
}

/* A link's target is saved in a folder of its own. It may be missing too, or be another link. */
static bool watch_targets(const watcher *files, const char *path)
{
    char way[PATH_MAX], target[PATH_MAX];
    snprintf(way, sizeof way, "%s", path);
    bool going = true;
    ssize_t length;
    for (int i = 0; going && i < MOST_LINKS && (length = readlink(way, target, sizeof target)) > 0;
         i++) {
        const char *slash = strrchr(way, '/');
        const size_t kept = slash && target[0] != '/' ? (size_t)(slash - way) + 1 : 0;
        snprintf(way + kept, sizeof way - kept, "%.*s", (int)length, target);
        going = watch_way_to(files, way, "");
    }
    return going;
}

bool watcher_add(const watcher *files, rfx_names paths)
{
    bool going = watch_folder(files, ".");
    for (size_t i = 0; going && i < paths.count; i++)
        going = watch_way_to(files, paths.items[i], i ? paths.items[i - 1] : "") &&
                watch_targets(files, paths.items[i]);
    return going;
}

static bool drain(int descriptor)
{
    char events[4096];
    bool had_any = false;
    while (read(descriptor, events, sizeof events) > 0)
        had_any = true;
    return had_any;
}

void watcher_wait(const watcher *files)
{
    struct pollfd sources[] = {{files->changes, POLLIN, 0}, {files->wakeups, POLLIN, 0}};
    poll(sources, 2, -1);
    for (int i = 0; i < MOST_WAITS && drain(files->changes); i++)
        poll(sources, 1, QUIET_MILLISECONDS);
    drain(files->wakeups);
}

void watcher_wake(const watcher *files)
{
    eventfd_write(files->wakeups, 1);
}
