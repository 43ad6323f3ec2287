#include "media/bytes.h"

#include "media/input.h"

#include <libavutil/base64.h>
#include <limits.h>
#include <stdlib.h>

bool rfx_bytes_read_file(const char *path, rfx_bytes *file, rfx_error *error)
{
    *file = (rfx_bytes){0};
    rfx_input *input = rfx_input_open(path, NULL, error);
    const bool read = input && rfx_input_read_all(input, file, NULL, error);
    rfx_input_close(input);
    return read;
}

void rfx_bytes_append(rfx_bytes *bytes, const void *more, size_t size)
{
    uint8_t *longer = realloc(bytes->data, bytes->size + size + 1);
    if (!longer)
        return;
    memcpy(longer + bytes->size, more, size);
    *bytes = (rfx_bytes){longer, bytes->size + size};
}

bool rfx_bytes_decode_base64(const char *text, rfx_bytes *bytes)
{
    const size_t room = strlen(text);
    uint8_t *data = room < INT_MAX ? malloc(room + 1) : NULL;
    const int size = data ? av_base64_decode(data, text, (int)room) : -1;
    if (size >= 0)
        *bytes = (rfx_bytes){data, (size_t)size};
    else
        free(data);
    return size >= 0;
}
