#include "input/bytes.h"

#include "base/error.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/base64.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 1 << 16, LARGEST_FILE = 1 << 30 };

static bool too_large(const char *path, rfx_error *error)
{
    return rfx_fail(error, "%s: the file is over the limit of 1 GiB", path);
}

static bool read_all(int descriptor, const char *path, rfx_bytes *file, rfx_error *error)
{
    struct stat status;
    const size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    if (expected > LARGEST_FILE)
        return too_large(path, error);

    for (size_t capacity = 0;;) {
        if (file->size == capacity) {
            capacity = RFX_MAX(2 * capacity, expected) + FIRST_READ;
            uint8_t *larger = realloc(file->data, capacity);
            if (!larger)
                return rfx_out_of_memory(error);
            file->data = larger;
        }
        const ssize_t got = read(descriptor, file->data + file->size, capacity - file->size);
        if (got == 0)
            return file->size > 0 || rfx_fail(error, "%s: the file is empty", path);
        if (got < 0 && errno != EINTR)
            return rfx_fail(error, "%s: cannot read it: %s", path, strerror(errno));
        file->size += (size_t)RFX_MAX(got, 0);
        if (file->size > LARGEST_FILE)
            return too_large(path, error);
    }
}

bool rfx_read_file(const char *path, rfx_bytes *file, rfx_error *error)
{
    *file = (rfx_bytes){0};
    const int descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return rfx_cannot_open(path, error);
    const bool whole = read_all(descriptor, path, file, error);
    close(descriptor);
    if (!whole) {
        free(file->data);
        *file = (rfx_bytes){0};
    }
    return whole;
}

bool rfx_decode_base64(const char *text, rfx_bytes *bytes)
{
    const size_t room = strlen(text);
    uint8_t *data = room <= LARGEST_FILE ? malloc(room + 1) : NULL;
    const int size = data ? av_base64_decode(data, text, (int)room) : -1;
    if (size >= 0)
        *bytes = (rfx_bytes){data, (size_t)size};
    else
        free(data);
    return size >= 0;
}
