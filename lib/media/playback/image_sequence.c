#include "media/playback/image_sequence.h"

#include "base/error.h"
#include "base/path.h"

#include <dirent.h>
#include <libavutil/avstring.h>
#include <string.h>
#include <unistd.h>

#define PICTURE_EXTENSIONS "png,jpg,jpeg,bmp,tga,tif,tiff,webp,ppm,qoi"

bool rfx_image_sequence_accepts_name(const char *name)
{
    return name[0] != '.' && strpbrk(name, "0123456789") &&
           av_match_name(rfx_path_extension(name), PICTURE_EXTENSIONS);
}

/* Takes the pattern from the last number in the shortest name, which shows the zero padding. */
static bool guess_pattern(rfx_pattern *pattern, DIR *listing, const char *path, rfx_error *error)
{
    char name[NAME_MAX + 1] = "";
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (rfx_image_sequence_accepts_name(entry->d_name) &&
            (!name[0] || strlen(entry->d_name) < strlen(name)))
            snprintf(name, sizeof name, "%s", entry->d_name);
    rewinddir(listing);
    if (!name[0])
        return rfx_fail(error, "%s: the folder holds no numbered pictures", path);
    int end = (int)strlen(name);
    while (name[end - 1] < '0' || name[end - 1] > '9')
        end--;
    while (pattern->digits < end && name[end - pattern->digits - 1] >= '0' &&
           name[end - pattern->digits - 1] <= '9')
        pattern->digits++;
    snprintf(pattern->before, sizeof pattern->before, "%.*s", end - pattern->digits, name);
    snprintf(pattern->after, sizeof pattern->after, "%s", name + end);
    return true;
}

static bool count_files(rfx_image_sequence *files, DIR *listing, const char *path, bool is_folder,
                        rfx_error *error)
{
    int64_t last = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const int64_t number = rfx_pattern_frame(&files->pattern, entry->d_name);
        if (number < 0 && is_folder && rfx_image_sequence_accepts_name(entry->d_name))
            return rfx_fail(error,
                            "%s: %s is not named like the other pictures; pick one sequence with a "
                            "pattern, such as f%%04d.png",
                            path, entry->d_name);
        if (number < 0)
            continue;
        files->first = files->count++ ? RFX_MIN(files->first, number) : number;
        last = RFX_MAX(last, number);
    }
    if (files->count == 0)
        return rfx_fail(error, "%s: no file has such a name", path);
    for (int64_t i = 0; last - files->first >= files->count && i < files->count; i++)
        if (access(rfx_image_sequence_path(files, i).text, F_OK) != 0)
            return rfx_fail(error, "%s: %s is missing", path,
                            rfx_image_sequence_path(files, i).text);
    return true;
}

bool rfx_image_sequence_find(rfx_image_sequence *files, const char *path, bool is_folder,
                             rfx_error *error)
{
    *files = (rfx_image_sequence){0};
    rfx_pattern *pattern = &files->pattern;
    if (is_folder)
        snprintf(pattern->folder, sizeof pattern->folder, "%s%s", path,
                 path[strlen(path) - 1] == '/' ? "" : "/");
    else if (!rfx_pattern_parse(pattern, path, error))
        return false;
    DIR *listing = opendir(pattern->folder);
    if (!listing)
        return rfx_fail_open(path, error);
    const bool found = (!is_folder || guess_pattern(pattern, listing, path, error)) &&
                       count_files(files, listing, path, is_folder, error);
    closedir(listing);
    return found;
}

rfx_path rfx_image_sequence_path(const rfx_image_sequence *files, int64_t index)
{
    return rfx_pattern_path(&files->pattern, files->pattern.folder, files->first + index);
}
