#include "scene/import/references.h"

#include "media/input.h"
#include "scene/import/import.h"
#include "scene/import/resolve.h"

#include <ctype.h>
#include <jansson.h>
#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <strings.h>

enum { HEAD_SIZE = 1 << 16, GLB_JSON_SIZE_AT = 12, GLB_JSON_AT = 20 };

#define BLANKS " \t"

typedef struct scanner {
    const char *model_path;
    rfx_strings *paths;
    rfx_error *error;
} scanner;

/* Steps `rest` past the next `word`. */
static bool skip_past(rfx_bytes *rest, const char *word)
{
    uint8_t *found = rest->size ? memmem(rest->data, rest->size, word, strlen(word)) : NULL;
    if (found)
        *rest = (rfx_bytes){found + strlen(word),
                            rest->size - (size_t)(found - rest->data) - strlen(word)};
    return found != NULL;
}

/* The text before the first character that is in `ends`, with blanks trimmed. */
static rfx_path text_until(rfx_bytes rest, const char *ends)
{
    rfx_path text;
    size_t length = 0;
    for (size_t i = 0; i < rest.size && length < PATH_MAX - 1 && !strchr(ends, rest.data[i]); i++)
        if (length || !isblank(rest.data[i]))
            text.text[length++] = (char)rest.data[i];
    while (length && isblank((unsigned char)text.text[length - 1]))
        length--;
    text.text[length] = '\0';
    return text;
}

static bool add_name(const scanner *scan, const char *name)
{
    rfx_path path;
    if (name[0] && !rfx_model_resolve_path(scan->model_path, name, &path))
        path = rfx_path_resolve(scan->model_path, name);
    return !name[0] || rfx_strings_append(scan->paths, path.text, scan->error);
}

/* Options may come before a map's name, and the name may hold spaces. */
static bool add_map(const scanner *scan, const char *words)
{
    rfx_path path;
    while (words[strcspn(words, BLANKS)] &&
           !rfx_model_resolve_path(scan->model_path, words, &path)) {
        words += strcspn(words, BLANKS);
        words += strspn(words, BLANKS);
    }
    return add_name(scan, words);
}

static bool names_a_map(const char *line)
{
    static const char *const starts[] = {"map_", "bump", "disp", "decal", "refl", "norm"};
    RFX_EACH (start, starts, RFX_COUNT(starts))
        if (strncasecmp(line, *start, strlen(*start)) == 0)
            return true;
    return false;
}

static bool scan_library(const scanner *scan, const char *name)
{
    rfx_path path;
    rfx_bytes file = {0};
    bool ok = add_name(scan, name);
    if (rfx_model_resolve_path(scan->model_path, name, &path))
        rfx_bytes_read_file(path.text, &file, &(rfx_error){0});
    for (size_t at = 0; ok && at < file.size; at++) {
        if (at > 0 && !strchr("\r\n", file.data[at - 1]))
            continue;
        const rfx_path line = text_until((rfx_bytes){file.data + at, file.size - at}, "\r\n");
        const char *words = line.text + strcspn(line.text, BLANKS);
        ok = !names_a_map(line.text) || add_map(scan, words + strspn(words, BLANKS));
    }
    free(file.data);
    return ok;
}

/* One line may name several libraries. */
static bool scan_obj(const scanner *scan, rfx_bytes rest)
{
    bool ok = true;
    while (ok && skip_past(&rest, "mtllib")) {
        rfx_path line = text_until(rest, "\r\n");
        char *name = line.text;
        for (char *end; ok && (end = strstr(name, ".mtl ")); name += strspn(name, BLANKS)) {
            end[strlen(".mtl")] = '\0';
            ok = scan_library(scan, name);
            name = end + strlen(".mtl ");
        }
        ok = ok && scan_library(scan, name);
    }
    return ok;
}

static bool scan_gltf(const scanner *scan, rfx_bytes rest)
{
    bool ok = true;
    while (ok && skip_past(&rest, "\"uri\"") && skip_past(&rest, "\"")) {
        json_t *uri = RFX_HAS_TEXT(rest, 0, "data:")
                          ? NULL
                          : json_loadb((const char *)rest.data - 1, rest.size + 1,
                                       JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
        ok = !uri || add_name(scan, json_string_value(uri));
        json_decref(uri);
    }
    return ok;
}

/* In a binary file the key is followed by S, a length and the name; in text, by a quoted name. */
static bool scan_fbx(const scanner *scan, rfx_bytes file, const char *key)
{
    enum { STRING_HEADER = 5 };
    bool ok = true;
    for (rfx_bytes rest = file; ok && skip_past(&rest, key);) {
        if (rest.size > STRING_HEADER && rest.data[0] == 'S') {
            const size_t size = RFX_MIN(AV_RL32(rest.data + 1), rest.size - STRING_HEADER);
            ok = add_name(scan, text_until((rfx_bytes){rest.data + STRING_HEADER, size}, "").text);
        } else if (RFX_HAS_TEXT(rest, 0, ":") && skip_past(&rest, "\"")) {
            ok = add_name(scan, text_until(rest, "\"").text);
        }
    }
    return ok;
}

static bool scan_ply(const scanner *scan, rfx_bytes rest)
{
    bool ok = true;
    while (ok && skip_past(&rest, "comment TextureFile"))
        ok = add_name(scan, text_until(rest, "\r\n").text);
    return ok;
}

/* The first `size` bytes, or none on failure, which the import reports later. */
static rfx_bytes read_start(rfx_input *input, int64_t size)
{
    rfx_bytes start = {.size = (size_t)RFX_MIN(RFX_MIN(size, rfx_input_get_size(input)), 1 << 30)};
    if (!(start.data = malloc(start.size)) ||
        !rfx_input_read(input, 0, &start, NULL, &(rfx_error){0}))
        start.size = 0;
    return start;
}

static bool scan_model(const scanner *scan, rfx_input *input, rfx_bytes head)
{
    const rfx_model_format format = rfx_model_format_detect(head, scan->model_path);
    if (format == RFX_NOT_A_MODEL || format == RFX_STL)
        return true;
    if (format == RFX_PLY)
        return scan_ply(scan, head);
    const bool is_glb = RFX_HAS_TEXT(head, 0, "glTF") && head.size >= GLB_JSON_AT;
    const rfx_bytes file = read_start(
        input, is_glb ? GLB_JSON_AT + (int64_t)AV_RL32(head.data + GLB_JSON_SIZE_AT) : INT64_MAX);
    const bool scanned = format == RFX_GLTF ? scan_gltf(scan, file)
                         : format == RFX_OBJ
                             ? scan_obj(scan, file)
                             : scan_fbx(scan, file, "Filename") && scan_fbx(scan, file, "FileName");
    free(file.data);
    return scanned;
}

bool rfx_model_list_references(const char *path, rfx_strings *paths, rfx_error *error)
{
    rfx_input *input = rfx_input_open(path, NULL, &(rfx_error){0});
    const rfx_bytes head = input ? read_start(input, HEAD_SIZE) : (rfx_bytes){0};
    const bool listed = !head.size || scan_model(&(scanner){path, paths, error}, input, head);
    free(head.data);
    rfx_input_close(input);
    return listed;
}
