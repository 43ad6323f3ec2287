#include "output/path.h"

#include "base/error.h"

#include <limits.h>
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

bool rfx_same_place(const char *a, const char *b)
{
    if (strcmp(a, b) == 0 || same_file(a, b))
        return true;
    const int a_length = rfx_folder_length(a), b_length = rfx_folder_length(b);
    rfx_error ignored;
    char *a_folder = rfx_print(&ignored, "%.*s.", a_length, a);
    char *b_folder = rfx_print(&ignored, "%.*s.", b_length, b);
    const bool same = a_folder && b_folder && strcmp(a + a_length, b + b_length) == 0 &&
                      same_file(a_folder, b_folder);
    free(a_folder);
    free(b_folder);
    return same;
}
