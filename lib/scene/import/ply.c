#include "scene/import/ply.h"

#include "base/error.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ELEMENTS = 32, MAX_PROPERTIES = 256 };

typedef enum encoding { ASCII, LOW_BYTE_FIRST, HIGH_BYTE_FIRST } encoding;

typedef struct property {
    size_t size;
    size_t length_size; /* 0 unless it is a list */
} property;

typedef struct element {
    uint64_t count;
    size_t property_count;
    property properties[MAX_PROPERTIES];
} element;

typedef struct ply {
    rfx_bytes file;
    size_t at;
    encoding encoding;
    bool has_faces, in_faces, has_face_colors;
    size_t first_element_at;
    size_t element_count;
    element elements[MAX_ELEMENTS];
} ply;

static size_t size_of_type(const char *type)
{
    if (strstr(type, "char") || strchr(type, '8'))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static void read_header_line(ply *reader, char words[4][32])
{
    element *last = reader->element_count ? &reader->elements[reader->element_count - 1] : NULL;
    if (strcmp(words[0], "format") == 0) {
        reader->encoding = strstr(words[1], "little") ? LOW_BYTE_FIRST
                           : strstr(words[1], "big")  ? HIGH_BYTE_FIRST
                                                      : ASCII;
    } else if (strcmp(words[0], "element") == 0 && reader->element_count < MAX_ELEMENTS) {
        const uint64_t count = strtoull(words[2], NULL, 10);
        reader->elements[reader->element_count++].count = count;
        reader->in_faces = (strcmp(words[1], "face") == 0 || strcmp(words[1], "tristrips") == 0);
        reader->has_faces |= count > 0 && reader->in_faces;
    } else if (strcmp(words[0], "property") == 0 && last && last->property_count < MAX_PROPERTIES) {
        reader->has_face_colors |= reader->in_faces && strcmp(words[2], "red") == 0;
        const bool list = strcmp(words[1], "list") == 0;
        last->properties[last->property_count++] =
            (property){size_of_type(words[list ? 3 : 1]), list ? size_of_type(words[2]) : 0};
    }
}

static bool read_header(ply *reader)
{
    for (const uint8_t *end;
         (end = memchr(reader->file.data + reader->at, '\n', reader->file.size - reader->at));) {
        char line[128], words[4][32] = {""};
        const uint8_t *start = reader->file.data + reader->at;
        snprintf(line, sizeof line, "%.*s", (int)(end - start), (const char *)start);
        if (reader->element_count == 0)
            reader->first_element_at = reader->at;
        reader->at += (size_t)(end - start) + 1;
        sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "end_header") == 0)
            return true;
        read_header_line(reader, words);
    }
    return false;
}

/* Reads one value; `count` is meaningful only for a list's length. False at the end of the file. */
static bool take(ply *reader, size_t size, uint64_t *count)
{
    const uint8_t *data = reader->file.data;
    *count = 0;
    if (reader->encoding == ASCII) {
        while (reader->at < reader->file.size && isspace(data[reader->at]))
            reader->at++;
        const size_t start = reader->at;
        while (reader->at < reader->file.size && !isspace(data[reader->at]))
            *count = *count * 10 + data[reader->at++] - '0';
        return reader->at > start;
    }
    if (size > reader->file.size - reader->at)
        return false;
    for (size_t i = 0; i < size; i++)
        *count = *count << 8 |
                 data[reader->at + (reader->encoding == HIGH_BYTE_FIRST ? i : size - 1 - i)];
    reader->at += size;
    return true;
}

static bool skip_element(ply *reader, const element *kind)
{
    for (uint64_t item = 0; item < kind->count && kind->property_count; item++) {
        for (size_t i = 0; i < kind->property_count; i++) {
            const property field = kind->properties[i];
            uint64_t values = 1, ignored;
            if (field.length_size && !take(reader, field.length_size, &values))
                return false;
            for (; values > 0; values--)
                if (!take(reader, field.size, &ignored))
                    return false;
        }
    }
    return true;
}

/* assimp skips the first data byte if it looks like a line ending. So prepend a one-byte dummy
 * element, of a kind that assimp ignores. */
static bool guard_first_byte(rfx_bytes *file, size_t first_element_at, size_t data_at,
                             rfx_error *error)
{
    static const char guard[] = "element edge 1\nproperty uchar guard\n";
    uint8_t *fixed = rfx_alloc(file->size + sizeof guard, 1, error);
    if (!fixed)
        return false;
    memcpy(fixed, file->data, first_element_at);
    uint8_t *rest = (uint8_t *)stpcpy((char *)fixed + first_element_at, guard);
    memcpy(rest, file->data + first_element_at, data_at - first_element_at);
    rest += data_at - first_element_at;
    *rest = 'x';
    memcpy(rest + 1, file->data + data_at, file->size - data_at);
    *file = (rfx_bytes){fixed, file->size + sizeof guard};
    return true;
}

bool rfx_ply_fixup(rfx_bytes *file, const char **warning, rfx_error *error)
{
    ply reader = {.file = *file};
    if (!read_header(&reader))
        return rfx_fail(error, "this PLY is cut short: its header has no end_header");
    const size_t data_at = reader.at;
    for (size_t i = 0; i < reader.element_count; i++)
        if (!skip_element(&reader, &reader.elements[i]))
            return rfx_fail(error, "this PLY is cut short: it holds less than its header says");
    if (!reader.has_faces)
        return rfx_fail(error, "this PLY holds points, but no faces to draw");
    if (reader.has_face_colors)
        *warning = "its faces' colours cannot be read; only its vertices' can";
    return reader.encoding == ASCII || data_at == file->size || !isspace(file->data[data_at]) ||
           guard_first_byte(file, reader.first_element_at, data_at, error);
}
