#include "scene/import/gltf.h"

#include "base/error.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, MOST_VALUES = 1 << 28 };
enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125 };

static const char *const TYPE_NAMES[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};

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

json_t *rfx_gltf_item(const rfx_gltf *gltf, const char *list, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(json_object_get(gltf->root, list),
                                                   (size_t)json_integer_value(index))
                                  : NULL;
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

/* Puts a buffer on the shelf, and points its JSON there. */
static bool shelve(rfx_gltf *gltf, json_t *buffer, rfx_bytes bytes, rfx_error *error)
{
    const char *name = rfx_print(error, "rasterfx-buffer-%zu.bin", gltf->shelf->files.count);
    json_object_set_new(buffer, "uri", json_string(name));
    return name && rfx_shelf_put(gltf->shelf, name, bytes, error);
}

static bool load_buffer(rfx_gltf *gltf, json_t *buffer, rfx_bytes glb_chunk, rfx_error *error)
{
    const char *uri = rfx_json_text(buffer, "uri"), *comma = strchr(uri, ',');
    const bool inline_data = strncmp(uri, "data:", 5) == 0 && comma;
    rfx_bytes bytes = glb_chunk;
    if (inline_data && !rfx_decode_base64(comma + 1, &bytes))
        return rfx_fail(error, "a buffer's base64 text is damaged");
    if (!inline_data && uri[0] && !rfx_read_companion(gltf->shelf, uri, &bytes))
        return rfx_fail(error, "its buffer %s is missing; keep it beside the model", uri);
    if (bytes.size < rfx_json_size(buffer, "byteLength"))
        return rfx_fail(error, "its buffer %s is cut short", inline_data || !uri[0] ? "data" : uri);
    return shelve(gltf, buffer, bytes, error);
}

static bool check_extensions(const rfx_gltf *gltf, rfx_error *error)
{
    /* Prefixes. The materials and lights that these add change nothing that we draw. */
    static const char *const understood[] = {
        "KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
        "KHR_texture_transform",      "KHR_materials_",        "KHR_lights_",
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

bool rfx_gltf_open(rfx_gltf *gltf, rfx_bytes file, rfx_shelf *shelf, rfx_error *error)
{
    rfx_bytes text = file, binary = {0};
    if (RFX_HAS_TEXT(file, 0, "glTF")) {
        const size_t header = RFX_MIN(file.size, GLB_HEADER);
        rfx_bytes rest = {file.data + header, file.size - header};
        if (!take_chunk(&rest, &text) || (rest.size > 0 && !take_chunk(&rest, &binary)))
            return rfx_fail(error, "this GLB is cut short, or older than glTF 2");
    }
    json_error_t problem;
    *gltf = (rfx_gltf){.shelf = shelf};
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
    char *text = json_dumps(gltf->root, JSON_COMPACT);
    if (!text)
        return rfx_out_of_memory(error);
    *file = (rfx_bytes){(uint8_t *)text, strlen(text)};
    return true;
}

/* Evenly spaced items in a buffer. */
typedef struct strided {
    const uint8_t *first;
    size_t stride, component_type, component_size;
} strided;

/* `holder` has a bufferView and a byteOffset. False if the items overrun the view. */
static bool locate(const rfx_gltf *gltf, const json_t *holder, size_t component_type, size_t count,
                   size_t width, strided *items)
{
    const json_t *view = rfx_gltf_item(gltf, "bufferViews", json_object_get(holder, "bufferView"));
    const size_t buffer = rfx_json_size(view, "buffer");
    if (!view || buffer >= gltf->shelf->files.count || count == 0)
        return false;
    const rfx_bytes bytes = gltf->shelf->files.items[buffer].bytes;
    const size_t size = component_type <= UINT8 ? 1 : component_type <= UINT16 ? 2 : 4;
    const size_t stride = RFX_MAX(rfx_json_size(view, "byteStride"), size * width);
    const size_t start = rfx_json_size(view, "byteOffset") + rfx_json_size(holder, "byteOffset");
    if (start + (count - 1) * stride + size * width > bytes.size)
        return false;
    *items = (strided){bytes.data + start, stride, component_type, size};
    return true;
}

static double component_at(const strided *items, size_t item, size_t component, bool normalized)
{
    union {
        int8_t int8;
        int16_t int16;
        uint32_t whole;
        float real;
    } value = {.whole = 0};
    memcpy(&value, items->first + item * items->stride + component * items->component_size,
           items->component_size);
    switch (items->component_type) {
    case INT8:
        return normalized ? RFX_MAX(value.int8 / 127.0, -1) : value.int8;
    case INT16:
        return normalized ? RFX_MAX(value.int16 / 32767.0, -1) : value.int16;
    case RFX_GLTF_FLOAT:
        return value.real;
    default:
        return value.whole / (!normalized ? 1.0 : items->component_type == UINT8 ? 255.0 : 65535.0);
    }
}

/* Copies `count` items to the places that `places` gives, or in order if it is NULL. */
static bool copy_items(const rfx_gltf *gltf, const json_t *accessor, const json_t *holder,
                       size_t count, const strided *places, rfx_floats *floats)
{
    const bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    strided items;
    if (!locate(gltf, holder, rfx_json_size(accessor, "componentType"), count, floats->width,
                &items))
        return false;
    for (size_t i = 0; i < count; i++) {
        const double place = places ? component_at(places, i, 0, false) : (double)i;
        if (!(place >= 0 && place < (double)floats->count))
            return false;
        for (size_t k = 0; k < floats->width; k++)
            floats->values[(size_t)place * floats->width + k] =
                (float)component_at(&items, i, k, normalized);
    }
    return true;
}

bool rfx_gltf_read(const rfx_gltf *gltf, const json_t *owner, const char *key, rfx_floats *floats,
                   rfx_error *error)
{
    const json_t *accessor = rfx_gltf_item(gltf, "accessors", json_object_get(owner, key));
    *floats = (rfx_floats){.count = rfx_json_size(accessor, "count")};
    for (size_t width = 1; width < RFX_COUNT(TYPE_NAMES); width++)
        if (TYPE_NAMES[width] && strcmp(rfx_json_text(accessor, "type"), TYPE_NAMES[width]) == 0)
            floats->width = width;
    const json_t *sparse = json_object_get(accessor, "sparse"),
                 *indices = json_object_get(sparse, "indices");
    const size_t changed = rfx_json_size(sparse, "count"), total = floats->count * floats->width;
    strided places;
    if (total > 0 && total < MOST_VALUES &&
        (floats->values = rfx_alloc(total, sizeof(float), error)) &&
        (!json_object_get(accessor, "bufferView") ||
         copy_items(gltf, accessor, accessor, floats->count, NULL, floats)) &&
        (!sparse ||
         (locate(gltf, indices, rfx_json_size(indices, "componentType"), changed, 1, &places) &&
          copy_items(gltf, accessor, json_object_get(sparse, "values"), changed, &places, floats))))
        return true;
    return rfx_fail(error, "this glTF is damaged: an accessor is missing, or overruns its buffer");
}

/* Returns the new item's index. */
static json_int_t append_item(const rfx_gltf *gltf, const char *list, json_t *item)
{
    json_t *items = json_object_get(gltf->root, list);
    json_array_append_new(items, item);
    return (json_int_t)json_array_size(items) - 1;
}

bool rfx_gltf_write(rfx_gltf *gltf, json_t *owner, const char *key, rfx_floats floats,
                    rfx_error *error)
{
    const rfx_bytes bytes = {(uint8_t *)floats.values, floats.count * floats.width * sizeof(float)};
    const json_int_t size = (json_int_t)bytes.size;
    json_t *buffer = json_pack("{sI}", "byteLength", size);
    if (!shelve(gltf, buffer, bytes, error))
        return false;
    json_t *view =
        json_pack("{sIsI}", "buffer", append_item(gltf, "buffers", buffer), "byteLength", size);
    json_t *accessor = json_pack("{sIsisIss}", "bufferView", append_item(gltf, "bufferViews", view),
                                 "componentType", RFX_GLTF_FLOAT, "count", (json_int_t)floats.count,
                                 "type", TYPE_NAMES[floats.width]);
    return json_object_set_new(owner, key,
                               json_integer(append_item(gltf, "accessors", accessor))) == 0 ||
           rfx_out_of_memory(error);
}
