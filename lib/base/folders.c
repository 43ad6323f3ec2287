#include "base/folders.h"

#include "base/atomic_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Finds the outermost folder of the path that does not exist. */
static bool find_missing(const char *path, rfx_path *folder)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat status;
        snprintf(folder->text, sizeof folder->text, "%.*s", (int)(slash - path), path);
        if (slash > path && lstat(folder->text, &status) != 0 && errno == ENOENT)
            return true;
    }
    return false;
}

void rfx_made_folders_init(rfx_made_folders *made)
{
    *made = (rfx_made_folders){.lock = PTHREAD_MUTEX_INITIALIZER};
}

bool rfx_made_folders_add(rfx_made_folders *made, const char *path, rfx_error *error)
{
    bool going = true;
    pthread_mutex_lock(&made->lock);
    for (rfx_path folder; going && find_missing(path, &folder);)
        going = mkdir(folder.text, 0777) == 0 ? rfx_strings_append(&made->paths, folder.text, error)
                                              : errno == EEXIST || rfx_fail_write(path, error);
    pthread_mutex_unlock(&made->lock);
    return going;
}

void rfx_made_folders_free(rfx_made_folders *made)
{
    for (size_t i = made->paths.count; i-- > 0;)
        rmdir(made->paths.items[i]);
    rfx_strings_free(&made->paths);
}

bool rfx_check_file_in_new_folder(const char *path, rfx_error *error)
{
    rfx_path folder;
    if (!find_missing(path, &folder))
        return rfx_atomic_file_check(path, error);
    for (const char *name = path; *name; name += strspn(name, "/")) {
        const size_t length = strcspn(name, "/");
        if (length > NAME_MAX)
            return rfx_fail(error, "%s: the name is too long", path);
        name += length;
    }
    folder.text[rfx_path_folder_length(folder.text)] = '\0';
    return access(folder.text[0] ? folder.text : ".", W_OK | X_OK) == 0 ||
           rfx_fail_write(path, error);
}
