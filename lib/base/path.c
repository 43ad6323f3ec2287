#include "base/path.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

int rfx_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

char *rfx_follow_links(const char *path, rfx_error *error)
{
    char *place = rfx_print(error, "%s", path);
    for (int links = 0; place && links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(place, target, sizeof target);
        if (length <= 0)
            break;
        char *link = place;
        place = rfx_print(error, "%.*s%.*s", target[0] == '/' ? 0 : rfx_folder_length(link), link,
                          (int)length, target);
        free(link);
    }
    return place;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Cuts the last name off `path`, which then names its folder, and returns that name. */
static const char *cut_last_name(char *path)
{
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (slash[1] != '\0' && strcmp(slash + 1, ".") != 0)
            return slash + 1;
    }
    return NULL;
}

bool rfx_same_place(const char *a, const char *b)
{
    /* The prefixes leave a name for the folder at the top. */
    rfx_error ignored;
    char *first = rfx_print(&ignored, "%s/%s", a[0] == '/' ? "/." : ".", a);
    char *second = rfx_print(&ignored, "%s/%s", b[0] == '/' ? "/." : ".", b);
    bool same = first && second;
    while (same && !same_file(first, second)) {
        const char *first_name = cut_last_name(first), *second_name = cut_last_name(second);
        same = first_name && second_name && strcmp(first_name, second_name) == 0;
    }
    free(first);
    free(second);
    return same;
}
