#include "media/input.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_IN_MEMORY = 1 << 30, PIPE_BLOCK = 1 << 16, CANCEL_CHECK_MS = 100 };

struct rfx_input {
    char *name;
    const uint8_t *memory;
    int descriptor;
    FILE *spool;
    pthread_mutex_t lock; /* guards `size` and `ended` while a pipe is read */
    int64_t size;         /* so far */
    bool ended;
};

static bool cannot_read(const rfx_input *input, rfx_error *error)
{
    return rfx_fail(error, "%s: cannot read it: %s", input->name, strerror(errno));
}

static bool spool_block(rfx_input *input, rfx_error *error)
{
    if (poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, CANCEL_CHECK_MS) <= 0)
        return true;
    char block[PIPE_BLOCK];
    const ssize_t got = read(input->descriptor, block, sizeof block);
    if (got < 0)
        return errno == EINTR || errno == EAGAIN || cannot_read(input, error);
    if (fwrite(block, 1, (size_t)got, input->spool) != (size_t)got || fflush(input->spool) != 0)
        return rfx_fail(error,
                        "%s: cannot keep it in a temporary file: %s; TMPDIR names their folder",
                        input->name, strerror(errno));
    input->size += got;
    input->ended = got == 0;
    return true;
}

/* Reads a pipe until it has given `wanted` bytes or has ended. Sets *size to the total so far. */
static bool wait_for_size(rfx_input *input, int64_t wanted, int64_t *size,
                          const rfx_monitor *monitor, rfx_error *error)
{
    bool ok = true;
    pthread_mutex_lock(&input->lock);
    while (ok && !input->ended && input->size < wanted)
        ok = (!monitor || rfx_monitor_check(monitor, error)) && spool_block(input, error);
    *size = input->size;
    pthread_mutex_unlock(&input->lock);
    return ok;
}

rfx_input *rfx_input_open_memory(rfx_bytes bytes, const char *name, rfx_error *error)
{
    rfx_input *input = rfx_alloc(1, sizeof *input, error);
    if (!input)
        return NULL;
    *input = (rfx_input){rfx_asprintf(error, "%s", name), bytes.data,          -1,  NULL,
                         PTHREAD_MUTEX_INITIALIZER,       (int64_t)bytes.size, true};
    if (input->name)
        return input;
    free(input);
    return NULL;
}

static bool open_descriptor(rfx_input *input, const char *path, const rfx_monitor *monitor,
                            rfx_error *error)
{
    struct stat status;
    input->descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
        return rfx_fail_open(input->name, error);
    input->ended = S_ISREG(status.st_mode) && lseek(input->descriptor, 0, SEEK_CUR) == 0;
    input->size = input->ended ? status.st_size : 0;
    if (!input->ended && !(input->spool = rfx_tmpfile()))
        return rfx_fail(error, "cannot make a temporary file: %s", strerror(errno));
    int64_t size;
    return wait_for_size(input, 1, &size, monitor, error) &&
           (size > 0 || rfx_fail(error, "%s: the file is empty", input->name));
}

rfx_input *rfx_input_open(const char *path, const rfx_monitor *monitor, rfx_error *error)
{
    rfx_input *input = rfx_input_open_memory((rfx_bytes){0}, rfx_input_name_for_path(path), error);
    if (!input || open_descriptor(input, path, monitor, error))
        return input;
    rfx_input_close(input);
    return NULL;
}

void rfx_input_close(rfx_input *input)
{
    if (!input)
        return;
    if (input->descriptor >= 0)
        close(input->descriptor);
    if (input->spool)
        fclose(input->spool);
    free(input->name);
    free(input);
}

const char *rfx_input_get_name(const rfx_input *input)
{
    return input->name;
}

bool rfx_input_is_pipe(const rfx_input *input)
{
    return input->spool != NULL;
}

int64_t rfx_input_get_size(rfx_input *input)
{
    pthread_mutex_lock(&input->lock);
    const int64_t size = input->ended ? input->size : -1;
    pthread_mutex_unlock(&input->lock);
    return size;
}

bool rfx_input_read(rfx_input *input, int64_t at, rfx_bytes *into, const rfx_monitor *monitor,
                    rfx_error *error)
{
    int64_t size;
    if (!wait_for_size(input, at + RFX_MIN((int64_t)into->size, INT64_MAX - at), &size, monitor,
                       error))
        return false;
    into->size = (size_t)RFX_CLAMP(size - at, 0, (int64_t)into->size);
    if (input->memory && into->size)
        memcpy(into->data, input->memory + at, into->size);
    for (size_t done = 0; !input->memory && done < into->size;) {
        const ssize_t got = pread(input->spool ? fileno(input->spool) : input->descriptor,
                                  into->data + done, into->size - done, at + (int64_t)done);
        if (got == 0)
            return rfx_fail(error, "%s: it changed while it was being read", input->name);
        if (got < 0 && errno != EINTR)
            return cannot_read(input, error);
        done += (size_t)RFX_MAX(got, 0);
    }
    return true;
}

rfx_bytes rfx_input_peek(rfx_input *input, int64_t at, rfx_bytes into)
{
    if (at < 0 || !rfx_input_read(input, at, &into, NULL, &(rfx_error){0}))
        into.size = 0;
    return into;
}

bool rfx_input_read_all(rfx_input *input, rfx_bytes *file, const rfx_monitor *monitor,
                        rfx_error *error)
{
    int64_t size;
    *file = (rfx_bytes){0};
    if (!wait_for_size(input, MAX_IN_MEMORY + 1, &size, monitor, error))
        return false;
    if (size > MAX_IN_MEMORY)
        return rfx_fail(error, "%s: the file is over the limit of 1 GiB", input->name);
    *file = (rfx_bytes){rfx_alloc((size_t)size + 1, 1, error), (size_t)size};
    if (file->data && rfx_input_read(input, 0, file, monitor, error))
        return true;
    free(file->data);
    *file = (rfx_bytes){0};
    return false;
}

bool rfx_input_check_dimensions(int64_t width, int64_t height, const char *name, rfx_error *error)
{
    if (width < 1 || height < 1)
        return rfx_fail(error, "%s: the picture has no pixels", name);
    return (RFX_MAX(width, height) <= RFX_MAX_INPUT_SIDE &&
            width * height <= RFX_MAX_INPUT_PIXELS) ||
           rfx_fail(error, "%s: %lldx%lld is over the limit of %d megapixels, or %d a side", name,
                    (long long)width, (long long)height, RFX_MAX_INPUT_PIXELS / 1000000,
                    RFX_MAX_INPUT_SIDE);
}
