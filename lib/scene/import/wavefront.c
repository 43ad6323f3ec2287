#include "scene/import/wavefront.h"

#include "base/error.h"
#include "scene/import/memory_fs.h"

#include <ctype.h>

static bool is_blank(uint8_t c)
{
    return c == ' ' || c == '\t';
}

/* Other statements hold names, in which ".5" must not be changed. */
static bool holds_numbers(rfx_bytes line)
{
    return line.size > 1 &&
           (line.data[0] == 'v' || line.data[0] == 'K' ||
            (line.data[0] == 'd' && is_blank(line.data[1])) || RFX_HAS_TEXT(line, 0, "Tr"));
}

static bool is_face(rfx_bytes line)
{
    return line.size > 0 && line.data[0] == 'f' && (line.size == 1 || is_blank(line.data[1]));
}

static rfx_bytes trimmed(rfx_bytes line)
{
    while (line.size && is_blank(line.data[0]))
        line = (rfx_bytes){line.data + 1, line.size - 1};
    const uint8_t *comment =
        holds_numbers(line) || is_face(line) ? memchr(line.data, '#', line.size) : NULL;
    if (comment)
        line.size = (size_t)(comment - line.data);
    while (line.size && is_blank(line.data[line.size - 1]))
        line.size--;
    return line;
}

typedef enum face_state { WHOLE, TOO_FEW_CORNERS, LAST_CORNER_SHORT } face_state;

static face_state state_of_face(rfx_bytes line)
{
    size_t corners = 0, first_numbers = 0, numbers = 0;
    for (size_t i = 1; i < line.size; i++) {
        if (!is_blank(line.data[i]) && is_blank(line.data[i - 1])) {
            corners++;
            numbers = 0;
        }
        numbers += isdigit(line.data[i]) && !isdigit(line.data[i - 1]);
        first_numbers = corners == 1 ? numbers : first_numbers;
    }
    if (line.data[line.size - 1] == '\\')
        return WHOLE;
    return corners < 3 ? TOO_FEW_CORNERS : numbers < first_numbers ? LAST_CORNER_SHORT : WHOLE;
}

static uint8_t *put_line(uint8_t *out, rfx_bytes line)
{
    const bool libraries = RFX_HAS_TEXT(line, 0, "mtllib");
    const bool numbers = holds_numbers(line);
    for (size_t i = 0; i < line.size; i++) {
        if (numbers && i > 0 && line.data[i] == '.' && !isdigit(line.data[i - 1]))
            *out++ = '0';
        /* assimp would read several libraries as one name with spaces in it. */
        if (libraries && i >= 4 && RFX_HAS_TEXT(line, i - 4, ".mtl "))
            out = (uint8_t *)stpcpy((char *)out, "\nmtllib");
        *out++ = line.data[i];
    }
    *out++ = '\n';
    return out;
}

bool rfx_wavefront_fixup(rfx_bytes *file, rfx_error *error)
{
    /* Allocate for the worst case: pages that are never written cost nothing. */
    uint8_t *fixed = rfx_alloc(file->size + 1, 3, error), *out = fixed;
    if (!fixed)
        return false;
    for (size_t start = RFX_HAS_TEXT(*file, 0, "\xef\xbb\xbf") ? 3 : 0, end; start < file->size;
         start = end + 1) {
        for (end = start; end < file->size && file->data[end] != '\n' && file->data[end] != '\r';)
            end++;
        const rfx_bytes line = trimmed((rfx_bytes){file->data + start, end - start});
        const face_state face = is_face(line) ? state_of_face(line) : WHOLE;
        if (face != WHOLE && end == file->size)
            return rfx_fail(error, "this OBJ is cut short: it ends in the middle of a face");
        /* Drop faces of under three corners, for which assimp rejects the whole file. */
        if (face != TOO_FEW_CORNERS)
            out = put_line(out, line);
        end += RFX_HAS_TEXT(*file, end, "\r\n");
    }
    rfx_bytes_drop_pages(*file);
    *file = (rfx_bytes){fixed, (size_t)(out - fixed)};
    return true;
}
