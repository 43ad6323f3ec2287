#include "media/line_reader.h"

#include "base/error.h"
#include "base/text.h"

#include <libavutil/avstring.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void rfx_line_reader_init(rfx_line_reader *reader, rfx_input *input, int64_t most_bytes,
                          const rfx_monitor *monitor)
{
    *reader = (rfx_line_reader){.input = input, .monitor = monitor, .most_bytes = most_bytes};
}

bool rfx_line_reader_prefix_error(const rfx_line_reader *reader, rfx_error *error)
{
    return rfx_error_prefix(error, rfx_text_format("%s:%d", rfx_input_get_name(reader->input),
                                                   RFX_MAX(reader->number, 1))
                                       .chars);
}

/* Afterwards the buffer holds a whole line with its ending, unless that is too long. */
static bool refill(rfx_line_reader *reader, rfx_error *error)
{
    const size_t kept = reader->end - reader->start;
    if (kept > RFX_LONGEST_LINE + 1 || reader->position == rfx_input_get_size(reader->input))
        return true;
    memmove(reader->buffer, reader->buffer + reader->start, kept);
    rfx_bytes more = {(uint8_t *)reader->buffer + kept, sizeof reader->buffer - 1 - kept};
    if (!rfx_monitor_check(reader->monitor, error) ||
        !rfx_input_read(reader->input, reader->position, &more, reader->monitor, error))
        return false;
    reader->position += (int64_t)more.size;
    reader->start = 0;
    reader->end = kept + more.size;
    reader->buffer[reader->end] = '\0';
    return RFX_MAX(reader->position, rfx_input_get_size(reader->input)) <= reader->most_bytes ||
           rfx_fail(error, "%s: it is over the limit of %lld MiB",
                    rfx_input_get_name(reader->input), (long long)(reader->most_bytes >> 20));
}

static char *trimmed(char *text, size_t length)
{
    while (length && av_isspace(text[length - 1]))
        length--;
    text[length] = '\0';
    if (av_strstart(text, BYTE_ORDER_MARK, NULL))
        text += strlen(BYTE_ORDER_MARK);
    return text + strspn(text, " \t");
}

bool rfx_line_reader_read(rfx_line_reader *reader, char **line, rfx_error *error)
{
    while (refill(reader, error)) {
        *line = NULL;
        if (reader->start >= reader->end)
            return true;
        char *text = reader->buffer + reader->start;
        const size_t length = strcspn(text, "\r\n");
        const bool is_last = reader->start + length == reader->end;
        reader->number++;
        if (length > RFX_LONGEST_LINE || (!text[length] && !is_last)) {
            rfx_error_set(error, length > RFX_LONGEST_LINE
                                     ? "this line is far too long"
                                     : "this is not plain text; save it as ASCII or UTF-8");
            return rfx_line_reader_prefix_error(reader, error);
        }
        reader->start += length + !is_last + (text[length] == '\r' && text[length + 1] == '\n');
        if (*(*line = trimmed(text, length)))
            return true;
    }
    return false;
}
