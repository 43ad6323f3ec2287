#include "scene/import/wavefront.h"

#include "base/error.h"
#include "scene/import/shelf.h"

#include <ctype.h>

static bool is_blank(uint8_t c)
{
    return c == ' ' || c == '\t';
}

/* The other statements hold names, where ".5" must stay as it is. */
static bool holds_numbers(rfx_bytes line)
{
    return line.size > 1 &&
           (line.data[0] == 'v' || line.data[0] == 'K' ||
            (line.data[0] == 'd' && is_blank(line.data[1])) || RFX_HAS_TEXT(line, 0, "Tr"));
}

static uint8_t *put_line(uint8_t *out, rfx_bytes line)
{
    while (line.size && is_blank(line.data[0]))
        line = (rfx_bytes){line.data + 1, line.size - 1};
    while (line.size && is_blank(line.data[line.size - 1]))
        line.size--;
    const bool numbers = holds_numbers(line);
    for (size_t i = 0; i < line.size; i++) {
        if (numbers && i > 0 && line.data[i] == '.' && !isdigit(line.data[i - 1]))
            *out++ = '0';
        *out++ = line.data[i];
    }
    *out++ = '\n';
    return out;
}

bool rfx_mend_wavefront(rfx_bytes *file, rfx_error *error)
{
    /* Pages that are never written cost nothing. */
    uint8_t *mended = rfx_alloc(file->size + 1, 2, error), *out = mended;
    if (!mended)
        return false;
    for (size_t start = RFX_HAS_TEXT(*file, 0, "\xef\xbb\xbf") ? 3 : 0, end; start < file->size;
         start = end + 1) {
        for (end = start; end < file->size && file->data[end] != '\n' && file->data[end] != '\r';)
            end++;
        out = put_line(out, (rfx_bytes){file->data + start, end - start});
        end += RFX_HAS_TEXT(*file, end, "\r\n");
    }
    rfx_drop_pages(*file);
    *file = (rfx_bytes){mended, (size_t)(out - mended)};
    return true;
}
