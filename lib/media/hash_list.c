#include "media/hash_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool rfx_hash_list_open(rfx_hash_list *list, const char *path, rfx_error *error)
{
    *list = (rfx_hash_list){
        .path = path, .lines = rfx_alloc(1, sizeof *list->lines, error), .stream = -1};
    rfx_input *input = list->lines ? rfx_input_open(path, NULL, error) : NULL;
    if (input)
        rfx_line_reader_init(list->lines, input, INT64_MAX, &rfx_null_monitor);
    return input != NULL;
}

void rfx_hash_list_close(rfx_hash_list *list)
{
    if (list->lines)
        rfx_input_close(list->lines->input);
    free(list->lines);
}

bool rfx_hash_list_probe(const char *path)
{
    rfx_hash_list list;
    rfx_error ignored;
    char *line;
    const bool is_list = rfx_hash_list_open(&list, path, &ignored) &&
                         rfx_line_reader_read(list.lines, &line, &ignored) && line &&
                         line[0] == '#';
    rfx_hash_list_close(&list);
    return is_list;
}

static bool fail_at_line(const rfx_hash_list *list, const char *reason, rfx_error *error)
{
    rfx_error_set(error, "%s", reason);
    return rfx_line_reader_prefix_error(list->lines, error);
}

// NOLINTBEGIN(cert-err34-c): every number has a width that its type holds

/* A stream's time base comes before its dimensions, which only video has. */
static void read_header(rfx_hash_list *list, const char *text)
{
    int stream, first, second;
    struct AVHashContext *hash;
    if (sscanf(text, "#hash: %15s", list->algorithm) == 1 &&
        av_hash_alloc(&hash, list->algorithm) >= 0) {
        list->digits = 2 * (size_t)av_hash_get_size(hash);
        av_hash_freep(&hash);
    } else if (list->stream >= 0) {
        return;
    } else if (sscanf(text, "#tb %9d: %9d/%9d", &stream, &first, &second) == 3 && second > 0) {
        list->tick = (double)first / second;
    } else if (sscanf(text, "#dimensions %9d: %9dx%9d", &stream, &list->width, &list->height) ==
               3) {
        list->stream = stream;
    }
}

static bool read_row(rfx_hash_list *list, const char *text, rfx_hash_list_entry *frame, bool *found,
                     rfx_error *error)
{
    int stream;
    int64_t duration;
    char *hex = frame->digest.hex;
    if (!list->digits || list->stream < 0)
        return fail_at_line(list,
                            "no header names a known #hash and the #dimensions; make the list with "
                            "ffmpeg -f framehash or -f framemd5",
                            error);
    if (sscanf(text, "%9d ,%*[^,],%*[^,],%18" SCNd64 " ,%18" SCNd64 " , %128[0-9a-fA-F]", &stream,
               &duration, &frame->bytes, hex) != 4 ||
        strlen(hex) != list->digits)
        return fail_at_line(list, "this line is cut short or damaged", error);
    for (char *digit = hex; *digit; digit++)
        *digit = (char)av_tolower(*digit);
    *found = stream == list->stream;
    if (*found && list->frames++ == 0 && list->tick > 0 && duration > 0)
        list->rate = 1 / (list->tick * (double)duration);
    return true;
}

// NOLINTEND(cert-err34-c)

bool rfx_hash_list_read(rfx_hash_list *list, rfx_hash_list_entry *frame, bool *ended,
                        rfx_error *error)
{
    bool found = false;
    while (!found) {
        char *line;
        if (!rfx_line_reader_read(list->lines, &line, error))
            return false;
        if (!line)
            break;
        if (line[0] == '#' && list->frames == 0)
            read_header(list, line);
        else if (line[0] != '#' && !read_row(list, line, frame, &found, error))
            return false;
    }
    *ended = !found;
    return list->frames > 0 || rfx_fail(error, "%s: it holds no frames", list->path);
}
