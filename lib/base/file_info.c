#include "base/file_info.h"

#include "base/hash.h"
#include "base/path.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 256 };

#define HASH_OF(...) \
    rfx_hash_bytes(0, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static uint64_t identity_of(const struct stat *status)
{
    return HASH_OF(status->st_dev, status->st_ino);
}

/* A missing file is identified by its folder and its name. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static uint64_t identity_of_path(const char *path, int depth)
{
    struct stat status;
    if (stat(path[0] ? path : ".", &status) == 0)
        return identity_of(&status);
    char *folder = depth < MAX_DEPTH ? rfx_path_follow_links(path, &(rfx_error){0}) : NULL;
    if (!folder)
        return rfx_hash_text(0, path);
    char *name = folder + rfx_path_folder_length(folder);
    const bool names_folder = !name[0] || strcmp(name, ".") == 0;
    const uint64_t name_hash = rfx_hash_text(0, name);
    *(name > folder + 1 ? name - 1 : name) = '\0';
    const uint64_t folder_identity = identity_of_path(folder, depth + 1);
    free(folder);
    return names_folder ? folder_identity : rfx_hash_number(folder_identity, name_hash);
}

rfx_file_info rfx_file_info_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (rfx_file_info){.identity = identity_of_path(path, 0)};
    if (!S_ISREG(status.st_mode))
        return (rfx_file_info){.kind = S_ISDIR(status.st_mode) ? RFX_FILE_FOLDER : RFX_FILE_STREAM,
                               .identity = identity_of(&status),
                               .version = identity_of(&status)};
    return (rfx_file_info){
        .kind = RFX_FILE_REGULAR,
        .identity = identity_of(&status),
        .version =
            HASH_OF(identity_of(&status), (uint64_t)status.st_size, nanoseconds_of(status.st_mtim)),
        .change_time = nanoseconds_of(status.st_ctim),
        .attributes = HASH_OF(status.st_mode, status.st_nlink, status.st_uid, status.st_gid),
    };
}

/* Programs can set mtime back, but not ctime. A chmod or a new hard link also changes ctime, and is
 * ignored. A deleted file is not stale, since reading it will fail anyway. */
bool rfx_file_info_is_stale(const rfx_file_info *info, const char *path)
{
    const rfx_file_info now = rfx_file_info_of(path);
    return now.kind != RFX_FILE_MISSING &&
           (now.version != info->version ||
            (now.change_time != info->change_time && now.attributes == info->attributes));
}
