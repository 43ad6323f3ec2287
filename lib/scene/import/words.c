#include "scene/import/words.h"

#include "base/common.h"

#include <libavutil/avstring.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

rfx_bytes rfx_bytes_take(rfx_bytes *rest, size_t size)
{
    const rfx_bytes start = {rest->data, RFX_MIN(size, rest->size)};
    if (start.size)
        *rest = (rfx_bytes){rest->data + start.size, rest->size - start.size};
    return start;
}

rfx_bytes rfx_bytes_take_line(rfx_bytes *rest)
{
    const uint8_t *end = rest->size ? memchr(rest->data, '\n', rest->size) : NULL;
    const rfx_bytes line = rfx_bytes_take(rest, end ? (size_t)(end - rest->data) : rest->size);
    rfx_bytes_take(rest, 1);
    return line;
}

void rfx_bytes_skip_spaces(rfx_bytes *rest)
{
    while (rest->size && av_isspace(rest->data[0]))
        rfx_bytes_take(rest, 1);
}

rfx_bytes rfx_bytes_take_word(rfx_bytes *rest)
{
    rfx_bytes_skip_spaces(rest);
    size_t size = 0;
    while (size < rest->size && !av_isspace(rest->data[size]))
        size++;
    return rfx_bytes_take(rest, size);
}

bool rfx_bytes_equal(rfx_bytes a, rfx_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool rfx_word_is(rfx_bytes word, const char *text)
{
    return word.size == strlen(text) &&
           av_strncasecmp((const char *)word.data, text, word.size) == 0;
}

bool rfx_word_to_number(rfx_bytes word, double *number)
{
    char text[64];
    if (word.size == 0 || word.size >= sizeof text)
        return false;
    memcpy(text, word.data, word.size);
    text[word.size] = '\0';
    /* glibc's C locale is a constant, so this takes no lock and allocates nothing. */
    const locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        return false;
    char *end;
    const double value = strtod_l(text, &end, locale);
    freelocale(locale);
    if (end != text + word.size || !isfinite(value))
        return false;
    *number = value;
    return true;
}
