#include "base/cache_folder.h"

#include "base/file_info.h"
#include "base/folders.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, BLOCK_SIZE = 4096, HOUR = 3600, DAY = 24 * HOUR };

static const char SUFFIX[] = ".rfxc";

rfx_cache_name rfx_cache_name_of(rfx_disk_key key)
{
    rfx_cache_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 "%s", key.high, key.low,
             SUFFIX);
    return name;
}

static bool is_own_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, SUFFIX) == 0;
}

int64_t rfx_cache_folder_space_for(int64_t size)
{
    return RFX_CEIL_DIV(size, BLOCK_SIZE) * BLOCK_SIZE;
}

typedef struct listed_file {
    rfx_cache_name name;
    int64_t space;
    struct timespec used;
} listed_file;

typedef RFX_LIST(listed_file) listed_files;

static listed_files list_own_files(int folder)
{
    listed_files files = {0};
    const int descriptor = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    for (const struct dirent *item; listing && (item = readdir(listing));) {
        struct stat status;
        if (!is_own_name(item->d_name) ||
            fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        listed_file file = {.space = rfx_cache_folder_space_for(status.st_size),
                            .used = status.st_mtim};
        memcpy(file.name.text, item->d_name, KEY_DIGITS + sizeof SUFFIX);
        if (!RFX_APPEND(files, file))
            break;
    }
    if (listing)
        closedir(listing);
    else if (descriptor >= 0)
        close(descriptor);
    return files;
}

/* Whoever may write in the named folder could replace entries anyway, and so shares them. No one
 * else may read them. The umask does not count, since it would undo the sharing. */
static mode_t mode_in(const struct stat *named)
{
    const mode_t writers = named->st_mode & S_ISVTX ? 0 : named->st_mode & (S_IWGRP | S_IWOTH);
    return S_IRUSR | S_IWUSR | writers | writers << 1;
}

/* A file system without owners refuses both calls, and then its own rules hold. */
static void set_permissions(const rfx_cache_folder *folder, int descriptor, bool is_folder)
{
    mode_t mode = folder->mode;
    if (mode & S_IWGRP && fchown(descriptor, (uid_t)-1, folder->group) != 0 && !(mode & S_IWOTH))
        mode &= ~(mode_t)S_IRWXG;
    fchmod(descriptor, is_folder ? mode | (mode & 0444) >> 2 : mode);
}

static int open_subfolder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static int create_file(const rfx_cache_folder *folder, int parent, const char *name)
{
    const int descriptor = openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        set_permissions(folder, descriptor, false);
    return descriptor;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
    if (descriptor < 0)
        return false;
    const bool written = write(descriptor, bytes, size) == (ssize_t)size;
    return close(descriptor) == 0 && written;
}

/* In a folder that is open to all, such as /tmp, each user has a subfolder of their own. */
static bool open_entries(rfx_cache_folder *folder, const char *path, bool makes)
{
    struct stat named, own;
    if (stat(path, &named) != 0)
        return false;
    const bool is_public = named.st_mode & S_ISVTX;
    rfx_path name;
    snprintf(name.text, sizeof name.text, "%s/rasterfx-cache%s", path,
             is_public ? rfx_text_format("-%ju", (uintmax_t)geteuid()).chars : "");
    if (makes && mkdir(name.text, S_IRWXU) != 0 && errno != EEXIST)
        return false;
    *folder =
        (rfx_cache_folder){open_subfolder(AT_FDCWD, name.text), -1, mode_in(&named), named.st_gid};
    if (folder->entries >= 0 && is_public &&
        (fstat(folder->entries, &own) != 0 || own.st_uid != geteuid())) {
        rfx_cache_folder_close(folder);
        errno = EACCES;
    }
    return folder->entries >= 0;
}

bool rfx_cache_folder_open(rfx_cache_folder *folder, const char *path)
{
    return open_entries(folder, path, false);
}

static void make_named_folder(const char *path)
{
    rfx_path name;
    snprintf(name.text, sizeof name.text, "%s", path);
    for (size_t end = strlen(name.text); end > 1 && name.text[end - 1] == '/'; end--)
        name.text[end - 1] = '\0';
    rfx_made_folders parents;
    rfx_made_folders_init(&parents);
    rfx_made_folders_add(&parents, name.text, &(rfx_error){0});
    mkdir(name.text, S_IRWXU);
    rfx_made_folders_free(&parents);
}

/* What a killed process left. If its writer is only slow, it loses that one entry. */
static void delete_stale_drafts(const rfx_cache_folder *folder)
{
    const listed_files drafts = list_own_files(folder->drafts);
    RFX_EACH (draft, drafts.items, drafts.count)
        if (draft->used.tv_sec < time(NULL) - HOUR)
            unlinkat(folder->drafts, draft->name.text, 0);
    free(drafts.items);
}

bool rfx_cache_folder_make(rfx_cache_folder *folder, const char *path)
{
    /* These keep footage out of commits and backups. */
    static const char IGNORE[] = "*\n", TAG[] = "Signature: 8a477f597d28d172789f06886806bc55\n";
    make_named_folder(path);
    if (!open_entries(folder, path, true))
        return false;
    if (mkdirat(folder->entries, "drafts", S_IRWXU) != 0 && errno != EEXIST)
        return false;
    if ((folder->drafts = open_subfolder(folder->entries, "drafts")) < 0)
        return false;
    set_permissions(folder, folder->drafts, true);
    set_permissions(folder, folder->entries, true);
    write_and_close(create_file(folder, folder->entries, ".gitignore"), IGNORE, strlen(IGNORE));
    write_and_close(create_file(folder, folder->entries, "CACHEDIR.TAG"), TAG, strlen(TAG));
    delete_stale_drafts(folder);
    return true;
}

int rfx_cache_folder_create_draft(const rfx_cache_folder *folder, rfx_cache_name *name)
{
    /* Process numbers repeat between hosts and containers. */
    rfx_disk_key random;
    if (getentropy(&random, sizeof random) != 0)
        return -1;
    *name = rfx_cache_name_of(random);
    return create_file(folder, folder->drafts, name->text);
}

int rfx_cache_folder_open_file(const rfx_cache_folder *folder, const char *name, int flags,
                               struct stat *status)
{
    const int descriptor =
        openat(folder->entries, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || (fstat(descriptor, status) == 0 && S_ISREG(status->st_mode)))
        return descriptor;
    close(descriptor);
    return -1;
}

/* A log of sizes saves listing the folder. It holds when the folder was last listed and its size
 * then, and a number is appended for each addition. One that is lost in a race is missed only until
 * the next listing. */
static const char SIZE_LOG_NAME[] = "sizes.rfxc";
enum { SIZE_LOG_CAPACITY = 4096 };

static bool log_and_check_size(const rfx_cache_folder *folder, int64_t added, int64_t max_bytes)
{
    struct stat status;
    const int descriptor =
        rfx_cache_folder_open_file(folder, SIZE_LOG_NAME, O_RDWR | O_APPEND, &status);
    if (descriptor < 0)
        return false;
    int64_t sizes[SIZE_LOG_CAPACITY];
    const ssize_t size =
        status.st_nlink == 1 && write(descriptor, &added, sizeof added) == sizeof added
            ? pread(descriptor, sizes, sizeof sizes, 0)
            : 0;
    close(descriptor);
    const size_t count = (size_t)RFX_MAX(size, 0) / sizeof *sizes;
    if (count < 3 || count == SIZE_LOG_CAPACITY || (size_t)size % sizeof *sizes ||
        sizes[0] < time(NULL) - DAY || sizes[0] > time(NULL) + DAY)
        return false;
    RFX_EACH (bytes, sizes + 1, count - 1)
        if (*bytes < 0 || (max_bytes -= *bytes) < 0)
            return false;
    return true;
}

static void start_size_log(const rfx_cache_folder *folder, int64_t total)
{
    const int64_t sizes[] = {time(NULL), total};
    rfx_cache_name draft;
    const int descriptor = rfx_cache_folder_create_draft(folder, &draft);
    if (descriptor >= 0 &&
        !(write_and_close(descriptor, sizes, sizeof sizes) &&
          renameat(folder->drafts, draft.text, folder->entries, SIZE_LOG_NAME) == 0))
        unlinkat(folder->drafts, draft.text, 0);
}

static int compare_use(const void *a, const void *b)
{
    const struct timespec first = ((const listed_file *)a)->used,
                          second = ((const listed_file *)b)->used;
    return first.tv_sec != second.tv_sec ? RFX_COMPARE(first.tv_sec, second.tv_sec)
                                         : RFX_COMPARE(first.tv_nsec, second.tv_nsec);
}

void rfx_cache_folder_account(const rfx_cache_folder *folder, int64_t added, int64_t max_bytes)
{
    if (log_and_check_size(folder, added, max_bytes))
        return;
    const listed_files files = list_own_files(folder->entries);
    int64_t total = 0;
    RFX_EACH (file, files.items, files.count)
        total += file->space;
    if (files.items && total > max_bytes) {
        qsort(files.items, files.count, sizeof *files.items, compare_use);
        /* Room to spare keeps listings rare. */
        for (size_t i = 0; i < files.count && total > max_bytes - max_bytes / 8; i++)
            if (unlinkat(folder->entries, files.items[i].name.text, 0) == 0 || errno == ENOENT)
                total -= files.items[i].space;
    }
    free(files.items);
    start_size_log(folder, total);
}

void rfx_cache_folder_close(rfx_cache_folder *folder)
{
    if (folder->entries >= 0)
        close(folder->entries);
    if (folder->drafts >= 0)
        close(folder->drafts);
    *folder = RFX_CACHE_FOLDER_INIT;
}
