#include "scene/import/ply.h"

#include "base/error.h"
#include "scene/import/words.h"
#include "scene/maths/scalar.h"

#include <ctype.h>
#include <libavutil/intfloat.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ELEMENTS = 32, MAX_PROPERTIES = 256 };

typedef enum encoding { ASCII, LOW_BYTE_FIRST, HIGH_BYTE_FIRST } encoding;

typedef enum role { OTHER, RED, GREEN, BLUE, CORNERS } role;

typedef struct property {
    role role;
    bool is_real;
    size_t size;
    size_t length_size; /* 0 unless it is a list */
} property;

typedef struct element {
    uint64_t count;
    bool is_faces, has_colors;
    size_t property_count;
    property properties[MAX_PROPERTIES];
} element;

typedef struct ply {
    rfx_bytes file;
    size_t at;
    encoding encoding;
    bool has_faces;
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

static role role_of(const char *name)
{
    static const char *const names[][3] = {[RED] = {"red", "diffuse_red", "r"},
                                           [GREEN] = {"green", "diffuse_green", "g"},
                                           [BLUE] = {"blue", "diffuse_blue", "b"},
                                           [CORNERS] = {"vertex_indices", "vertex_index"}};
    for (role kind = RED; kind <= CORNERS; kind++)
        RFX_EACH (known, names[kind], RFX_COUNT(names[kind]))
            if (*known && strcmp(name, *known) == 0)
                return kind;
    return OTHER;
}

static void read_header_line(ply *reader, char words[5][32])
{
    element *last = reader->element_count ? &reader->elements[reader->element_count - 1] : NULL;
    if (strcmp(words[0], "format") == 0) {
        reader->encoding = strstr(words[1], "little") ? LOW_BYTE_FIRST
                           : strstr(words[1], "big")  ? HIGH_BYTE_FIRST
                                                      : ASCII;
    } else if (strcmp(words[0], "element") == 0 && reader->element_count < MAX_ELEMENTS) {
        element *added = &reader->elements[reader->element_count++];
        added->count = strtoull(words[2], NULL, 10);
        added->is_faces = strcmp(words[1], "face") == 0 || strcmp(words[1], "tristrips") == 0;
        reader->has_faces |= added->count > 0 && added->is_faces;
    } else if (strcmp(words[0], "property") == 0 && last && last->property_count < MAX_PROPERTIES) {
        const bool list = strcmp(words[1], "list") == 0;
        const char *type = words[list ? 3 : 1];
        const property added = {.role = role_of(words[list ? 4 : 2]),
                                .is_real = strstr(type, "float") || strstr(type, "double"),
                                .size = size_of_type(type),
                                .length_size = list ? size_of_type(words[2]) : 0};
        last->properties[last->property_count++] = added;
        last->has_colors |= last->is_faces && added.role == RED;
    }
}

static bool read_header(ply *reader)
{
    for (const uint8_t *end;
         (end = memchr(reader->file.data + reader->at, '\n', reader->file.size - reader->at));) {
        char line[128], words[5][32] = {""};
        const uint8_t *start = reader->file.data + reader->at;
        snprintf(line, sizeof line, "%.*s", (int)(end - start), (const char *)start);
        if (reader->element_count == 0)
            reader->first_element_at = reader->at;
        reader->at += (size_t)(end - start) + 1;
        sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]);
        if (strcmp(words[0], "end_header") == 0)
            return true;
        read_header_line(reader, words);
    }
    return false;
}

/* Reads one value; `count` is a whole number, or a binary value's bits. False at the end of the
 * file. */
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

/* The value that was read from `start`, with 1 as full brightness. */
static float color_level(const ply *reader, property field, size_t start, uint64_t bits)
{
    if (!field.is_real)
        return (float)bits / (float)(field.size == 2 ? UINT16_MAX : UINT8_MAX);
    double level = field.size == 8 ? av_int2double(bits) : av_int2float((uint32_t)bits);
    rfx_bytes text = {reader->file.data + start, reader->at - start};
    if (reader->encoding == ASCII && !rfx_word_to_number(rfx_bytes_take_word(&text), &level))
        level = 0;
    return (float)rfx_saturate(level);
}

typedef struct face {
    uint64_t corners;
    rfx_vec4 color;
} face;

/* Reads one item of any element, as if it were a face. */
static bool take_item(ply *reader, const element *kind, face *item)
{
    RFX_EACH (field, kind->properties, kind->property_count) {
        uint64_t values = 1, bits;
        if (field->length_size && !take(reader, field->length_size, &values))
            return false;
        if (field->role == CORNERS)
            item->corners = values;
        for (; values > 0; values--) {
            const size_t start = reader->at;
            if (!take(reader, field->size, &bits))
                return false;
            if (kind->has_colors && field->role >= RED && field->role <= BLUE)
                item->color[field->role - RED] = color_level(reader, *field, start, bits);
        }
    }
    return true;
}

static bool read_element(ply *reader, const element *kind, rfx_ply_faces *faces, rfx_error *error)
{
    for (uint64_t i = 0; i < kind->count && kind->property_count; i++) {
        face item = {0};
        if (!take_item(reader, kind, &item))
            return rfx_fail(error, "this PLY is cut short: it holds less than its header says");
        /* A polygon becomes two triangles fewer than its corners. A point or a line stays one. */
        for (uint64_t k = 2; kind->has_colors && k < RFX_MAX(item.corners, 3); k++)
            if (!RFX_APPEND(*faces, item.color))
                return rfx_out_of_memory(error);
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

bool rfx_ply_fixup(rfx_bytes *file, rfx_ply_faces *faces, rfx_error *error)
{
    ply reader = {.file = *file};
    if (!read_header(&reader))
        return rfx_fail(error, "this PLY is cut short: its header has no end_header");
    const size_t data_at = reader.at;
    for (size_t i = 0; i < reader.element_count; i++)
        if (!read_element(&reader, &reader.elements[i], faces, error))
            return false;
    if (!reader.has_faces)
        return rfx_fail(error, "this PLY holds points, but no faces to draw");
    return reader.encoding == ASCII || data_at == file->size || !isspace(file->data[data_at]) ||
           guard_first_byte(file, reader.first_element_at, data_at, error);
}
