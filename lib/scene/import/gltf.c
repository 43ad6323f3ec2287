#include "scene/import/gltf.h"

#include "base/error.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

const char *rfx_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

size_t rfx_json_size(const json_t *object, const char *key)
{
    const double number = json_number_value(json_object_get(object, key));
    return (size_t)RFX_CLAMP(number, 0, UINT32_MAX);
}

double rfx_json_number(const json_t *object, const char *key, double fallback)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : fallback;
}

rfx_vec4 rfx_json_vec4(const json_t *object, const char *key, rfx_vec4 fallback)
{
    const json_t *numbers = json_object_get(object, key);
    for (size_t i = 0; i < RFX_MIN(json_array_size(numbers), 4); i++)
        fallback[i] = (float)json_number_value(json_array_get(numbers, i));
    return fallback;
}

json_t *rfx_gltf_item(const rfx_gltf *gltf, const char *list, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(json_object_get(gltf->root, list),
                                                   (size_t)json_integer_value(index))
                                  : NULL;
}

bool rfx_gltf_view_bytes(const rfx_gltf *gltf, const json_t *holder, rfx_bytes *bytes)
{
    const json_t *view = rfx_gltf_item(gltf, "bufferViews", json_object_get(holder, "bufferView"));
    const size_t buffer = rfx_json_size(view, "buffer"), start = rfx_json_size(view, "byteOffset"),
                 size = rfx_json_size(view, "byteLength");
    if (size == 0 || buffer >= gltf->fs->files.count ||
        start + size > gltf->fs->files.items[buffer].bytes.size)
        return false;
    *bytes = (rfx_bytes){gltf->fs->files.items[buffer].bytes.data + start, size};
    return true;
}

const char *rfx_gltf_inline_data(const char *uri)
{
    const char *comma = strncmp(uri, "data:", 5) == 0 ? strchr(uri, ',') : NULL;
    return comma ? comma + 1 : NULL;
}

/* Steps `rest` past one of a GLB's chunks. */
static bool take_chunk(rfx_bytes *rest, rfx_bytes *chunk)
{
    uint32_t size;
    if (rest->size < CHUNK_HEADER)
        return false;
    memcpy(&size, rest->data, sizeof size);
    if (size > rest->size - CHUNK_HEADER)
        return false;
    *chunk = (rfx_bytes){rest->data + CHUNK_HEADER, size};
    *rest = (rfx_bytes){chunk->data + size, rest->size - CHUNK_HEADER - size};
    return true;
}

bool rfx_gltf_add_buffer(rfx_gltf *gltf, json_t *buffer, rfx_bytes bytes, rfx_error *error)
{
    const char *name = rfx_asprintf(error, "rasterfx-buffer-%zu.bin", gltf->fs->files.count);
    json_object_set_new(buffer, "uri", json_string(name));
    return name && rfx_memory_fs_add(gltf->fs, name, bytes, error);
}

static bool load_buffer(rfx_gltf *gltf, json_t *buffer, rfx_bytes glb_chunk, rfx_error *error)
{
    const char *uri = rfx_json_text(buffer, "uri"), *inline_data = rfx_gltf_inline_data(uri);
    rfx_bytes bytes = glb_chunk;
    if (inline_data && !rfx_bytes_decode_base64(inline_data, &bytes))
        return rfx_fail(error, "a buffer's base64 text is damaged");
    if (!inline_data && uri[0] && !rfx_memory_fs_read_linked(gltf->fs, uri, &bytes))
        return rfx_fail(error, "its buffer %s is missing; keep it beside the model", uri);
    if (bytes.size < rfx_json_size(buffer, "byteLength"))
        return rfx_fail(error, "its buffer %s is cut short", inline_data || !uri[0] ? "data" : uri);
    return rfx_gltf_add_buffer(gltf, buffer, bytes, error);
}

static bool check_extensions(const rfx_gltf *gltf, rfx_error *error)
{
    /* Name prefixes. A material or light extension that we leave out gets a note. */
    static const char *const understood[] = {
        "KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
        "KHR_texture_transform",      "KHR_materials_",        "KHR_lights_",
        "EXT_texture_webp",
    };
    size_t i;
    const json_t *required;
    json_array_foreach (json_object_get(gltf->root, "extensionsRequired"), i, required) {
        const char *name = json_is_string(required) ? json_string_value(required) : "";
        bool known = false;
        for (size_t k = 0; k < RFX_COUNT(understood); k++)
            known = known || strncmp(name, understood[k], strlen(understood[k])) == 0;
        if (!known)
            return rfx_fail(error, "it needs %s, which cannot be read; export it without", name);
    }
    return true;
}

bool rfx_gltf_open(rfx_gltf *gltf, rfx_bytes file, rfx_memory_fs *fs, rfx_error *error)
{
    rfx_bytes text = file, binary = {0};
    if (RFX_HAS_TEXT(file, 0, "glTF")) {
        const size_t header = RFX_MIN(file.size, GLB_HEADER);
        rfx_bytes rest = {file.data + header, file.size - header};
        if (!take_chunk(&rest, &text) || (rest.size > 0 && !take_chunk(&rest, &binary)))
            return rfx_fail(error, "this GLB is cut short, or older than glTF 2");
    }
    json_error_t problem;
    *gltf = (rfx_gltf){.fs = fs};
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_DISABLE_EOF_CHECK, &problem);
    if (!gltf->root)
        return rfx_fail(error, "this glTF's JSON is damaged at line %d, column %d: %s",
                        problem.line, problem.column, problem.text);
    if (rfx_json_text(json_object_get(gltf->root, "asset"), "version")[0] != '2')
        return rfx_fail(error, "this is not glTF 2");
    if (!check_extensions(gltf, error))
        return false;
    size_t i;
    json_t *buffer;
    json_array_foreach (json_object_get(gltf->root, "buffers"), i, buffer) {
        if (!load_buffer(gltf, buffer, binary, error))
            return false;
    }
    return true;
}

bool rfx_gltf_save(const rfx_gltf *gltf, rfx_bytes *file, rfx_error *error)
{
    json_t *root = json_copy(gltf->root), *names = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(root, "materials")); i++)
        json_array_append_new(names, json_pack("{so}", "name", json_sprintf("%zu", i)));
    json_object_set_new(root, "materials", names);
    json_object_del(root, "textures");
    json_object_del(root, "images");
    char *text = json_dumps(root, JSON_COMPACT);
    if (!text)
        return rfx_out_of_memory(error);
    *file = (rfx_bytes){(uint8_t *)text, strlen(text)};
    return true;
}
