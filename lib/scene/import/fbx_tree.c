#include "scene/import/fbx_tree.h"

#include "scene/import/words.h"

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <math.h>

/* Properties lie no deeper than this. */
enum { MAX_DEPTH = 5 };
enum { VERSION_AT = 23, BINARY_HEADER = 27, FIRST_WIDE_VERSION = 7500 };

typedef struct tree_reader {
    rfx_bytes file;
    size_t offset_size; /* in a binary record's header */
    rfx_arena *arena;
    rfx_error *error;
} tree_reader;

/* False at an array, at the end, or at damage. */
static bool take_binary_value(rfx_bytes *rest, rfx_fbx_value *value)
{
    static const uint8_t sizes[128] = {
        ['C'] = 1, ['Y'] = 2, ['I'] = 4, ['F'] = 4, ['D'] = 8, ['L'] = 8, ['S'] = 4, ['R'] = 4};
    const uint8_t type = rest->size ? rfx_bytes_take(rest, 1).data[0] : 0;
    if (type >= sizeof sizes || sizes[type] == 0 || rest->size < sizes[type])
        return false;
    value->bytes = rfx_bytes_take(rest, sizes[type]);
    const uint8_t *data = value->bytes.data;
    const double number = type == 'I'   ? (double)(int32_t)AV_RL32(data)
                          : type == 'F' ? (double)av_int2float(AV_RL32(data))
                          : type == 'D' ? av_int2double(AV_RL64(data))
                                        : 0;
    value->number = isfinite(number) ? number : 0;
    if (type == 'S' || type == 'R')
        value->bytes = rfx_bytes_take(rest, AV_RL32(data));
    return true;
}

static uint64_t take_offset(const tree_reader *reader, rfx_bytes *rest)
{
    const uint8_t *data = rfx_bytes_take(rest, reader->offset_size).data;
    return reader->offset_size == 8 ? AV_RL64(data) : AV_RL32(data);
}

/* A header has the offset of the record's end, its values' count and size, and its name's size. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool read_binary(const tree_reader *reader, rfx_bytes rest, int depth, rfx_fbx_record **link)
{
    while (depth < MAX_DEPTH && rest.size > 3 * reader->offset_size) {
        const uint64_t end = take_offset(reader, &rest);
        take_offset(reader, &rest);
        const uint64_t values_size = take_offset(reader, &rest);
        const size_t name_size = rfx_bytes_take(&rest, 1).data[0];
        const size_t at = (size_t)(rest.data - reader->file.data);
        if (end <= at)
            break;
        if (!RFX_NEW(reader->arena, *link, 1, reader->error))
            return false;
        rfx_fbx_record *record = *link;
        rfx_bytes body = rfx_bytes_take(&rest, end - at);
        record->name = rfx_bytes_take(&body, name_size);
        rfx_bytes values = rfx_bytes_take(&body, values_size);
        for (int i = 0; i < RFX_FBX_VALUES && take_binary_value(&values, &record->values[i]);)
            i++;
        if (!read_binary(reader, body, depth + 1, &record->children))
            return false;
        link = &record->next;
    }
    return true;
}

/* A zero byte ends it too. */
static rfx_bytes take_until(rfx_bytes *rest, const char *ends)
{
    size_t size = 0;
    while (size < rest->size && !strchr(ends, rest->data[size]))
        size++;
    return rfx_bytes_take(rest, size);
}

typedef enum token_kind { END, NAME, VALUE, OPEN, CLOSE } token_kind;

static token_kind take_token(rfx_bytes *rest, rfx_bytes *token)
{
    for (rfx_bytes_skip_spaces(rest); rest->size; rfx_bytes_skip_spaces(rest)) {
        *token = take_until(rest, " \t\r\n,:;{}\"");
        if (token->size)
            return RFX_HAS_TEXT(*rest, 0, ":") ? NAME : VALUE;
        switch (rfx_bytes_take(rest, 1).data[0]) {
        case '{':
            return OPEN;
        case '}':
            return CLOSE;
        case '"':
            *token = take_until(rest, "\"");
            rfx_bytes_take(rest, 1);
            return VALUE;
        case ';':
            take_until(rest, "\r\n");
            break;
        default:
            break;
        }
    }
    return END;
}

static bool read_text(const tree_reader *reader, rfx_fbx_record *root)
{
    rfx_fbx_record **links[MAX_DEPTH] = {&root->children}, *record = NULL;
    size_t depth = 0, value_count = 0;
    rfx_bytes rest = reader->file, token;
    for (token_kind kind; (kind = take_token(&rest, &token)) != END;) {
        if (kind == VALUE && record && value_count < RFX_FBX_VALUES) {
            rfx_fbx_value *value = &record->values[value_count++];
            value->bytes = token;
            rfx_word_to_number(token, &value->number);
        } else if (kind == NAME && depth < MAX_DEPTH) {
            if (!RFX_NEW(reader->arena, record, 1, reader->error))
                return false;
            record->name = token;
            *links[depth] = record;
            links[depth] = &record->next;
            value_count = 0;
        } else if (kind == OPEN) {
            if (!record && depth < MAX_DEPTH)
                break;
            if (++depth < MAX_DEPTH)
                links[depth] = &record->children;
            record = NULL;
        } else if (kind == CLOSE) {
            depth -= depth > 0;
            record = NULL;
        }
    }
    return true;
}

bool rfx_fbx_tree_read(rfx_fbx_record *root, rfx_bytes file, rfx_arena *arena, rfx_error *error)
{
    *root = (rfx_fbx_record){0};
    tree_reader reader = {.file = file, .arena = arena, .error = error};
    if (!RFX_HAS_TEXT(file, 0, "Kaydara FBX") || file.size < BINARY_HEADER)
        return read_text(&reader, root);
    reader.offset_size = AV_RL32(file.data + VERSION_AT) >= FIRST_WIDE_VERSION ? 8 : 4;
    rfx_bytes_take(&file, BINARY_HEADER);
    return read_binary(&reader, file, 0, &root->children);
}

const rfx_fbx_record *rfx_fbx_find(const rfx_fbx_record *record, const char *name)
{
    while (record && !rfx_word_is(record->name, name))
        record = record->next;
    return record;
}
