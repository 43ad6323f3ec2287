#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_CAPACITY = 1 << 20, SYNC_INTERVAL = 8 << 20 };

bool rfx_fail_write(const char *name, rfx_error *error)
{
    if (errno == EPIPE)
        return rfx_fail(error, "%s: the reader closed the pipe", name);
    return rfx_fail(error, "%s: cannot write it: %s", name, strerror(errno));
}

/* Starts writing to the disk, so that a later sync has less to wait for. */
static void start_sync(int descriptor)
{
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)descriptor;
#endif
}

/* Some file systems do not support fsync. */
static bool finish_sync(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static bool is_standard_output(const char *name)
{
    return strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0 ||
           strcmp(name, "/dev/fd/1") == 0;
}

static bool check_folder(const char *name, rfx_error *error)
{
    char *path = rfx_path_follow_links(name, error);
    if (!path)
        return false;
    path[rfx_path_folder_length(path)] = '\0';
    const bool writable = access(path[0] ? path : ".", W_OK | X_OK) == 0;
    if (!writable && errno == ENOENT)
        rfx_error_set(error, "%s: the folder %s does not exist", name, path);
    else if (!writable)
        rfx_fail_write(name, error);
    free(path);
    return writable;
}

rfx_atomic_file rfx_atomic_file_init(const char *name, const rfx_monitor *monitor)
{
    return (rfx_atomic_file){.name = name, .monitor = monitor};
}

bool rfx_atomic_file_check(const char *name, rfx_error *error)
{
    if (is_standard_output(name))
        return !isatty(STDOUT_FILENO) ||
               rfx_fail(error, "%s: standard output is a terminal; pipe it to a program", name);
    struct stat status;
    if (stat(name, &status) != 0)
        return errno == ENOENT ? check_folder(name, error) : rfx_fail_write(name, error);
    if (S_ISDIR(status.st_mode))
        return rfx_fail(error, "%s: this is a folder; add a slash to fill it with PNGs", name);
    if (access(name, W_OK) != 0)
        return rfx_fail_write(name, error);
    return !S_ISREG(status.st_mode) || check_folder(name, error);
}

static int open_temporary(rfx_atomic_file *file, rfx_error *error)
{
    int descriptor = -1;
    errno = EEXIST;
    for (int attempt = 0; descriptor < 0 && errno == EEXIST; attempt++) {
        char *temp_path =
            rfx_asprintf(error, "%.*s.rasterfx-%ld-%d.part", rfx_path_folder_length(file->path),
                         file->path, (long)getpid(), attempt);
        if (!temp_path)
            break;
        descriptor = open(temp_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0)
            file->temp_path = temp_path;
        else
            free(temp_path);
    }
    return descriptor;
}

bool rfx_atomic_file_open(rfx_atomic_file *file, const char *name, const rfx_monitor *monitor,
                          rfx_error *error)
{
    *file = rfx_atomic_file_init(name, monitor);
    struct stat earlier;
    const bool exists = stat(name, &earlier) == 0;
    if (is_standard_output(name)) {
        file->name = "standard output";
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(earlier.st_mode)) {
        file->descriptor = open(name, O_WRONLY | O_CLOEXEC);
    } else {
        /* Renaming onto a symbolic link would replace the link. */
        if (!(file->path = rfx_path_follow_links(name, error)))
            return false;
        file->descriptor = open_temporary(file, error);
        if (exists && file->descriptor >= 0)
            fchmod(file->descriptor, earlier.st_mode & 0777);
    }
    file->open = file->descriptor >= 0;
    if (!file->open)
        return rfx_monitor_check(monitor, error) && rfx_fail_write(file->name, error);
#ifdef F_SETPIPE_SZ
    /* A frame would take dozens of writes through the default 64 KiB pipe. Files ignore this. */
    fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_CAPACITY);
#endif
    return true;
}

bool rfx_atomic_file_allow_seeking(rfx_atomic_file *file, rfx_error *error)
{
    if (file->temp_path || file->spool)
        return true;
    if (!(file->spool = rfx_tmpfile()))
        return rfx_fail_write("a temporary file", error);
    file->stream = file->descriptor;
    file->descriptor = fileno(file->spool);
    return true;
}

bool rfx_atomic_file_open_scratch(rfx_atomic_file *file, const char *name,
                                  const rfx_monitor *monitor, rfx_error *error)
{
    *file = rfx_atomic_file_init(name, monitor);
    file->descriptor = -1;
    return (file->open = rfx_atomic_file_allow_seeking(file, error));
}

bool rfx_atomic_file_seek(rfx_atomic_file *file, int64_t position, rfx_error *error)
{
    file->position = position;
    return lseek(file->descriptor, position, SEEK_SET) >= 0 || rfx_fail_write(file->name, error);
}

bool rfx_atomic_file_write(rfx_atomic_file *file, const void *bytes, size_t size, rfx_error *error)
{
    for (size_t done = 0; done < size;) {
        if (!rfx_monitor_check(file->monitor, error))
            return false;
        const ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return rfx_fail_write(file->name, error);
        done += (size_t)RFX_MAX(written, 0);
    }
    const int64_t syncs_before = file->position / SYNC_INTERVAL;
    file->position += (int64_t)size;
    if (file->temp_path && file->position / SYNC_INTERVAL > syncs_before)
        start_sync(file->descriptor);
    file->size = RFX_MAX(file->size, file->position);
    return true;
}

static FILE *detach_spool(rfx_atomic_file *file)
{
    FILE *spool = file->spool;
    file->spool = NULL;
    file->descriptor = file->stream;
    return spool;
}

static bool copy_spool(rfx_atomic_file *file, FILE *spool, int64_t size, rfx_error *error)
{
    file->position = 0;
    char block[1 << 16];
    bool copied = true;
    while (copied && file->position < size) {
        const ssize_t got = pread(fileno(spool), block, sizeof block, file->position);
        copied = got > 0 ? rfx_atomic_file_write(file, block, (size_t)got, error)
                         : rfx_fail_write(file->name, error);
    }
    return copied;
}

static bool copy_spool_to_stream(rfx_atomic_file *file, rfx_error *error)
{
    FILE *spool = detach_spool(file);
    const bool copied = copy_spool(file, spool, file->size, error);
    fclose(spool);
    return copied;
}

bool rfx_atomic_file_copy(rfx_atomic_file *file, const rfx_atomic_file *scratch, rfx_error *error)
{
    return copy_spool(file, scratch->spool, scratch->size, error);
}

bool rfx_atomic_file_write_text(rfx_atomic_file *file, const rfx_text *text, rfx_error *error)
{
    return rfx_atomic_file_write(file, text->chars, strlen(text->chars), error);
}

bool rfx_atomic_file_close(rfx_atomic_file *file, rfx_error *error)
{
    if (file->spool && !copy_spool_to_stream(file, error))
        return false;
    /* Otherwise a power cut could leave an empty file under the final name. */
    if (file->temp_path && !finish_sync(file->descriptor))
        return rfx_fail_write(file->name, error);
    file->open = false;
    return close(file->descriptor) == 0 || rfx_fail_write(file->name, error);
}

bool rfx_atomic_file_commit(rfx_atomic_file *file, rfx_error *error)
{
    if (file->temp_path && rename(file->temp_path, file->path) != 0)
        return rfx_fail_write(file->name, error);
    free(file->temp_path);
    file->temp_path = NULL;
    return true;
}

void rfx_atomic_file_discard(rfx_atomic_file *file)
{
    if (file->spool)
        fclose(detach_spool(file));
    if (file->open && file->descriptor >= 0)
        close(file->descriptor);
    if (file->temp_path)
        unlink(file->temp_path);
    free(file->temp_path);
    free(file->path);
    *file = (rfx_atomic_file){0};
}

bool rfx_file_write_new(const char *path, const char *name, const void *bytes, size_t size,
                        const rfx_monitor *monitor, rfx_error *error)
{
    rfx_atomic_file file = rfx_atomic_file_init(name, monitor);
    if ((file.descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0)
        return rfx_fail_write(name, error);
    const bool written = rfx_atomic_file_write(&file, bytes, size, error);
    if (written)
        start_sync(file.descriptor);
    const bool closed = close(file.descriptor) == 0;
    return written && (closed || rfx_fail_write(name, error));
}

bool rfx_file_sync(const char *path, const char *name, rfx_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool synced = (descriptor >= 0 && finish_sync(descriptor)) || rfx_fail_write(name, error);
    if (descriptor >= 0)
        close(descriptor);
    return synced;
}
