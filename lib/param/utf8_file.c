#include "param/utf8_file.h"

#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

size_t rfx_line_length(const char *text)
{
    const size_t length = strcspn(text, "\r\n");
    return length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
}

bool rfx_utf8_file_prefix_error(const rfx_utf8_file *source, size_t offset, const char *name,
                                rfx_error *error)
{
    size_t line = 1, column = 1;
    for (const char *at = source->data; at < source->data + RFX_MIN(offset, source->size); at++) {
        const bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    return rfx_error_prefix(error, rfx_text_format("%s:%zu:%zu", name, line, column).chars);
}

bool rfx_has_utf16_mark(const uint8_t *bytes, size_t size)
{
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

bool rfx_utf8_file_decode(rfx_utf8_file *text, const uint8_t *bytes, size_t size, const char *name,
                          rfx_error *error)
{
    const size_t mark = size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    const char *encoding = rfx_has_utf16_mark(bytes, size) ? "UTF-16" : "UTF-8";
    size_t left = size - mark, room = 2 * size;
    if (!(text->data = rfx_alloc(room + 1, 1, error)))
        return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return rfx_fail(error, "%s: cannot read %s: %s", name, encoding, strerror(errno));
    char *in = (char *)bytes + mark, *out = text->data;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    text->size = strlen(text->data);
    if (text->data + text->size < out)
        rfx_error_set(error, "this is a zero byte; save the file as UTF-8");
    else if (left)
        rfx_error_set(error, "the byte 0x%02x is not %s; save the file as UTF-8", (uint8_t)*in,
                      encoding);
    else
        return true;
    return rfx_utf8_file_prefix_error(text, text->size, name, error);
}
