#include "scene/import/resolve.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_beside(const char *model_path, const char *name, rfx_path *found)
{
    *found = rfx_path_resolve(model_path, name);
    struct stat status;
    return stat(found->text, &status) == 0 && S_ISREG(status.st_mode);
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
static bool is_beside_in_any_case(const char *model_path, const char *name, rfx_path *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", rfx_path_folder_length(model_path), model_path);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool found = false;
    for (int i = 0; i < count; i++) {
        found = found || (strcasecmp(entries[i]->d_name, name) == 0 &&
                          is_beside(model_path, entries[i]->d_name, path));
        free(entries[i]);
    }
    free(entries);
    return found;
}

bool rfx_model_resolve_path(const char *model_path, const char *name, rfx_path *path)
{
    if (is_beside(model_path, name, path))
        return true;
    char fixed[PATH_MAX];
    snprintf(fixed, sizeof fixed, "%s", name);
    decode_percents(fixed);
    for (char *backslash; (backslash = strchr(fixed, '\\'));)
        *backslash = '/';
    const char *bare = fixed + rfx_path_folder_length(fixed);
    return is_beside(model_path, fixed, path) || is_beside(model_path, bare, path) ||
           is_beside_in_any_case(model_path, bare, path);
}
