/* Random access, from any thread, to a file, a pipe or a block of memory. What has been read from a
 * pipe is kept in a temporary file. */
#ifndef RFX_MEDIA_INPUT_H
#define RFX_MEDIA_INPUT_H

#include "base/monitor.h"
#include "media/bytes.h"

enum { RFX_MAX_INPUT_PIXELS = 1 << 27, RFX_MAX_INPUT_SIDE = 65535 };

typedef struct rfx_input rfx_input;

/* "-" is standard input. An empty input is an error. `monitor` may be NULL, here and below;
 * cancelling it ends a wait for a pipe. */
rfx_input *rfx_input_open(const char *path, const rfx_monitor *monitor, rfx_error *error);

/* The bytes are borrowed. */
rfx_input *rfx_input_open_memory(rfx_bytes bytes, const char *name, rfx_error *error);
void rfx_input_close(rfx_input *input);

const char *rfx_input_get_name(const rfx_input *input);
bool rfx_input_is_pipe(const rfx_input *input);

/* -1 for a pipe that has not ended. */
int64_t rfx_input_get_size(rfx_input *input);

/* Shortens `into` if the input ends sooner. */
bool rfx_input_read(rfx_input *input, int64_t at, rfx_bytes *into, const rfx_monitor *monitor,
                    rfx_error *error);

/* Reads `size` bytes into a buffer that lives to the end of the enclosing block. At the end of the
 * input or after a failure, the result is shorter and the rest of the buffer is zero. */
#define RFX_INPUT_PEEK(input, at, size) \
    rfx_input_peek(input, at, (rfx_bytes){(uint8_t[size]){0}, size})
rfx_bytes rfx_input_peek(rfx_input *input, int64_t at, rfx_bytes into);

/* The caller frees the data. */
bool rfx_input_read_all(rfx_input *input, rfx_bytes *file, const rfx_monitor *monitor,
                        rfx_error *error);

/* Fails if a picture is empty or over the limits above. */
bool rfx_input_check_dimensions(int64_t width, int64_t height, const char *name, rfx_error *error);

#endif
