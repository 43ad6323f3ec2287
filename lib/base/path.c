#include "base/path.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MAX_CANDIDATES = 4096 };

int rfx_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *rfx_path_extension(const char *path)
{
    const char *dot = strrchr(path + rfx_path_folder_length(path), '.');
    return dot ? dot + 1 : "";
}

rfx_path rfx_path_resolve(const char *owner, const char *path)
{
    rfx_path joined;
    snprintf(joined.text, sizeof joined.text, "%.*s%s",
             path[0] == '/' ? 0 : rfx_path_folder_length(owner), owner,
             strcmp(path, "-") == 0 ? "./-" : path);
    return joined;
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void suggest_file(rfx_error *error, const char *path)
{
    if (strchr(path, '\\'))
        rfx_error_append(error, "; write / between folders, not \\");
    rfx_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", rfx_path_folder_length(path), path);
    struct dirent **entries = NULL;
    const int count = scandir(folder.text, &entries, is_shown, alphasort);
    const char *names[MAX_CANDIDATES + 1] = {NULL};
    for (int i = 0; i < RFX_MIN(count, MAX_CANDIDATES); i++)
        names[i] = entries[i]->d_name;
    const char *typed = path + rfx_path_folder_length(path), *closest = rfx_suggest(typed, names);
    if (closest && strcmp(closest, typed) != 0)
        rfx_error_append(error, "; did you mean '%s'?", closest);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

bool rfx_fail_open(const char *path, rfx_error *error)
{
    const int cause = errno;
    rfx_error_set(error, "%s: cannot open it: %s", path, strerror(cause));
    if (cause == ENOENT)
        suggest_file(error, path);
    return false;
}

char *rfx_path_follow_links(const char *path, rfx_error *error)
{
    char *place = rfx_asprintf(error, "%s", path);
    for (int links = 0; place && links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(place, target, sizeof target);
        if (length <= 0)
            break;
        char *link = place;
        place = rfx_asprintf(error, "%.*s%.*s", target[0] == '/' ? 0 : rfx_path_folder_length(link),
                             link, (int)length, target);
        free(link);
    }
    return place;
}

FILE *rfx_tmpfile(void)
{
    const char *folder = getenv("TMPDIR");
    rfx_path path;
    snprintf(path.text, sizeof path.text, "%s/rasterfx-XXXXXX",
             folder && folder[0] ? folder : P_tmpdir);
    const int descriptor = mkostemp(path.text, O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    unlink(path.text);
    FILE *file = fdopen(descriptor, "w+");
    if (!file)
        close(descriptor);
    return file;
}

int64_t rfx_tmpfile_room(FILE *file, int64_t most)
{
    struct statvfs disk;
    struct rlimit file_limit;
    if (fstatvfs(fileno(file), &disk) != 0 || getrlimit(RLIMIT_FSIZE, &file_limit) != 0)
        return 0;
    const uint64_t share = (uint64_t)disk.f_bavail * disk.f_frsize / 4;
    return (int64_t)RFX_MIN(RFX_MIN(share, (uint64_t)most), file_limit.rlim_cur);
}
