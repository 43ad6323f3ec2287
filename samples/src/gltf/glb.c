#include "gltf/glb.h"

#include "gltf/require.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { UNSIGNED_BYTE = 5121, UNSIGNED_INT = 5125, FLOAT = 5126 };

static const char *const LIST_NAMES[GLB_LISTS] = {
    "accessors", "animations", "bufferViews", "buffers", "images", "materials",
    "meshes",    "nodes",      "samplers",    "scenes",  "skins",  "textures",
};

static const struct layout {
    const char *type;
    int component_type;
    size_t size;
} LAYOUTS[] = {
    [GLB_INDEX] = {"SCALAR", UNSIGNED_INT, 4}, [GLB_JOINTS] = {"VEC4", UNSIGNED_BYTE, 4},
    [GLB_SCALAR] = {"SCALAR", FLOAT, 4},       [GLB_VEC2] = {"VEC2", FLOAT, 8},
    [GLB_VEC3] = {"VEC3", FLOAT, 12},          [GLB_VEC4] = {"VEC4", FLOAT, 16},
    [GLB_MAT4] = {"MAT4", FLOAT, 64},
};

/* Growing memory. Its bytes and size are valid once it is closed. */
typedef struct buffer {
    FILE *stream;
    char *bytes;
    size_t size;
} buffer;

struct glb {
    buffer binary, lists[GLB_LISTS];
    int counts[GLB_LISTS];
};

static void open_buffer(buffer *memory)
{
    memory->stream = open_memstream(&memory->bytes, &memory->size);
    REQUIRE(memory->stream, "out of memory");
}

static void close_buffer(buffer *memory)
{
    REQUIRE(!ferror(memory->stream) && fclose(memory->stream) == 0, "out of memory");
}

static void align(FILE *stream, char padding)
{
    for (long size = ftell(stream); size % 4; size++)
        fputc(padding, stream);
}

void json_append(json_items *items, const char *item, ...)
{
    if (items->length)
        items->text[items->length++] = ',';
    va_list values;
    va_start(values, item);
    const size_t room = sizeof items->text - items->length;
    const size_t length = (size_t)vsnprintf(items->text + items->length, room, item, values);
    va_end(values);
    REQUIRE(length < room, "a JSON list is too long");
    items->length += length;
}

glb *glb_create(void)
{
    glb *file = allocate_zeroed(1, sizeof *file);
    open_buffer(&file->binary);
    for (int list = 0; list < GLB_LISTS; list++)
        open_buffer(&file->lists[list]);
    return file;
}

int glb_add(glb *file, enum glb_list list, const char *members, ...)
{
    FILE *stream = file->lists[list].stream;
    fputs(file->counts[list] ? ",{" : "{", stream);
    va_list values;
    va_start(values, members);
    vfprintf(stream, members, values);
    va_end(values);
    fputc('}', stream);
    return file->counts[list]++;
}

/* Adds a view of all the binary data written since `start`. */
static int add_view(glb *file, long start)
{
    const long length = ftell(file->binary.stream) - start;
    align(file->binary.stream, 0);
    return glb_add(file, GLB_BUFFER_VIEWS, "'buffer':0,'byteOffset':%ld,'byteLength':%ld", start,
                   length);
}

int glb_add_accessor(glb *file, enum glb_element element, const void *first, size_t stride,
                     size_t count)
{
    const struct layout *layout = &LAYOUTS[element];
    /* glTF wants the bounds of positions and of key times. */
    const int bounded = element == GLB_VEC3 ? 3 : element == GLB_SCALAR;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    const long start = ftell(file->binary.stream);
    for (size_t i = 0; i < count; i++) {
        const void *item = (const char *)first + i * stride;
        fwrite(item, layout->size, 1, file->binary.stream);
        for (int axis = 0; axis < bounded; axis++) {
            low[axis] = fminf(low[axis], ((const float *)item)[axis]);
            high[axis] = fmaxf(high[axis], ((const float *)item)[axis]);
        }
    }
    char bounds[160] = "";
    if (bounded == 1)
        snprintf(bounds, sizeof bounds, ",'min':[%.9g],'max':[%.9g]", low[0], high[0]);
    if (bounded == 3)
        snprintf(bounds, sizeof bounds, ",'min':[%.9g,%.9g,%.9g],'max':[%.9g,%.9g,%.9g]", low[0],
                 low[1], low[2], high[0], high[1], high[2]);
    return glb_add(file, GLB_ACCESSORS,
                   "'bufferView':%d,'type':'%s','componentType':%d,'count':%zu%s",
                   add_view(file, start), layout->type, layout->component_type, count, bounds);
}

static void append(void *stream, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, stream);
}

int glb_add_image(glb *file, const uint8_t *pixels, int side)
{
    const long start = ftell(file->binary.stream);
    REQUIRE(stbi_write_png_to_func(append, file->binary.stream, side, side, 4, pixels, 0),
            "out of memory");
    return glb_add(file, GLB_IMAGES, "'bufferView':%d,'mimeType':'image/png'",
                   add_view(file, start));
}

static void join_lists(glb *file, buffer *json)
{
    open_buffer(json);
    fputs("{'asset':{'version':'2.0'},'scene':0", json->stream);
    for (int list = 0; list < GLB_LISTS; list++) {
        close_buffer(&file->lists[list]);
        if (file->counts[list])
            fprintf(json->stream, ",'%s':[%s]", LIST_NAMES[list], file->lists[list].bytes);
        free(file->lists[list].bytes);
    }
    fputc('}', json->stream);
    align(json->stream, ' ');
    close_buffer(json);
    for (char *quote = json->bytes; (quote = strchr(quote, '\''));)
        *quote = '"';
}

/* GLB is little-endian, as this program takes the machine to be. */
static void write_word(FILE *out, size_t value)
{
    fwrite(&(uint32_t){(uint32_t)value}, 4, 1, out);
}

static void write_chunk(FILE *out, const char type[4], const buffer *content)
{
    write_word(out, content->size);
    fwrite(type, 4, 1, out);
    fwrite(content->bytes, 1, content->size, out);
}

void glb_finish(glb *file, const char *path)
{
    enum { VERSION = 2, FILE_HEADER = 12, CHUNK_HEADER = 8 };
    close_buffer(&file->binary);
    glb_add(file, GLB_BUFFERS, "'byteLength':%zu", file->binary.size);
    glb_add(file, GLB_SCENES, "'nodes':[%d]", file->counts[GLB_NODES] - 1);
    buffer json;
    join_lists(file, &json);

    FILE *out = fopen(path, "wb");
    REQUIRE(out, "cannot create %s", path);
    fputs("glTF", out);
    write_word(out, VERSION);
    write_word(out, FILE_HEADER + 2 * CHUNK_HEADER + json.size + file->binary.size);
    write_chunk(out, "JSON", &json);
    write_chunk(out, "BIN", &file->binary);
    REQUIRE(!ferror(out) && fclose(out) == 0, "cannot write %s", path);
    free(json.bytes);
    free(file->binary.bytes);
    free(file);
}
