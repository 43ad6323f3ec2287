#include "media/hash_list.h"

#include "base/path.h"

#include <errno.h>
#include <inttypes.h>
#include <libavutil/avstring.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_LINE = 4096 };

static const char *skip_blanks(const char *line)
{
    av_strstart(line, BYTE_ORDER_MARK, &line);
    return line + strspn(line, " \t\r\n");
}

bool rfx_hash_list_probe(const char *path)
{
    char start[16] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_list =
        fread(start, 1, sizeof start - 1, file) > 0 && skip_blanks(start)[0] == '#';
    fclose(file);
    return is_list;
}

bool rfx_hash_list_open(rfx_hash_list *list, const char *path, rfx_error *error)
{
    *list = (rfx_hash_list){.path = path, .file = fopen(path, "re"), .stream = -1};
    return list->file || rfx_fail_open(path, error);
}

void rfx_hash_list_close(rfx_hash_list *list)
{
    if (list->file)
        fclose(list->file);
}

static bool fail_at_line(const rfx_hash_list *list, const char *reason, rfx_error *error)
{
    return rfx_fail(error, "%s:%" PRId64 ": %s", list->path, list->line, reason);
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
    char line[MAX_LINE];
    bool found = false;
    while (!found && fgets(line, sizeof line, list->file)) {
        const char *text = skip_blanks(line);
        list->line++;
        if (text[0] == '#' && list->frames == 0)
            read_header(list, text);
        else if (text[0] && text[0] != '#' && !read_row(list, text, frame, &found, error))
            return false;
    }
    *ended = !found;
    if (ferror(list->file))
        return rfx_fail(error, "%s: cannot read it: %s", list->path, strerror(errno));
    return list->frames > 0 || rfx_fail(error, "%s: it holds no frames", list->path);
}
