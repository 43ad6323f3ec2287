/* Reads a text file a line at a time, and holds little of it. */
#ifndef RFX_MEDIA_LINE_READER_H
#define RFX_MEDIA_LINE_READER_H

#include "media/input.h"

enum { RFX_LONGEST_LINE = 16383 };

typedef struct rfx_line_reader {
    rfx_input *input;
    const rfx_monitor *monitor;
    int64_t most_bytes, position;
    int number; /* of the last line given, from 1 */
    size_t start, end;
    char buffer[2 * (RFX_LONGEST_LINE + 1) + 1];
} rfx_line_reader;

/* The input is borrowed. If it has over `most_bytes`, reading it is an error. */
void rfx_line_reader_init(rfx_line_reader *reader, rfx_input *input, int64_t most_bytes,
                          const rfx_monitor *monitor);

/* Gives the next line that is not blank, without the spaces round it, or NULL at the end. Lines end
 * in LF, CRLF or CR. The line lasts until the next call. */
bool rfx_line_reader_read(rfx_line_reader *reader, char **line, rfx_error *error);

/* Prefixes the error with the file and the last line. Returns false. */
bool rfx_line_reader_prefix_error(const rfx_line_reader *reader, rfx_error *error);

#endif
