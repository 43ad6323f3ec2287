#include "scene/import/companion.h"

#include "base/path.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

static bool read_beside(const char *model_path, const char *name, rfx_bytes *file)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", name[0] == '/' ? 0 : rfx_folder_length(model_path),
             model_path, name[0] == '/' ? "" : "./", name);
    struct stat status;
    rfx_error ignored;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           rfx_read_file(path, file, &ignored);
}

static void decode_percents(char *text)
{
    char *out = text;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            *out++ = (char)strtol((const char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
}

/* Windows ignores case, so models made there often get it wrong. */
static bool read_in_any_case(const char *model_path, const char *name, rfx_bytes *file)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", rfx_folder_length(model_path), model_path);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool found = false;
    for (int i = 0; i < count; i++) {
        found = found || (strcasecmp(entries[i]->d_name, name) == 0 &&
                          read_beside(model_path, entries[i]->d_name, file));
        free(entries[i]);
    }
    free(entries);
    return found;
}

bool rfx_read_companion(const char *model_path, const char *name, rfx_bytes *file)
{
    if (read_beside(model_path, name, file))
        return true;
    char mended[PATH_MAX];
    snprintf(mended, sizeof mended, "%s", name);
    decode_percents(mended);
    for (char *backslash; (backslash = strchr(mended, '\\'));)
        *backslash = '/';
    const char *bare = mended + rfx_folder_length(mended);
    return read_beside(model_path, mended, file) || read_beside(model_path, bare, file) ||
           read_in_any_case(model_path, bare, file);
}
