/* Reading and adding a glTF's arrays of numbers. */
#include "base/error.h"
#include "scene/import/gltf.h"

enum { MAX_VALUES = 1 << 28 };
enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125 };

static const char *const TYPE_NAMES[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};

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
    if (!view || buffer >= gltf->fs->files.count || count == 0)
        return false;
    const rfx_bytes bytes = gltf->fs->files.items[buffer].bytes;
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

/* Copies `count` items to the positions in `sparse_indices`, or in order if that is NULL. */
static bool copy_items(const rfx_gltf *gltf, const json_t *accessor, const json_t *holder,
                       size_t count, const strided *sparse_indices, rfx_floats *floats)
{
    const bool normalized = json_is_true(json_object_get(accessor, "normalized"));
    strided items;
    if (!locate(gltf, holder, rfx_json_size(accessor, "componentType"), count, floats->width,
                &items))
        return false;
    for (size_t i = 0; i < count; i++) {
        const double index = sparse_indices ? component_at(sparse_indices, i, 0, false) : (double)i;
        if (!(index >= 0 && index < (double)floats->count))
            return false;
        for (size_t k = 0; k < floats->width; k++)
            floats->values[(size_t)index * floats->width + k] =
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
    strided sparse_indices;
    if (total > 0 && total < MAX_VALUES &&
        (floats->values = rfx_alloc(total, sizeof(float), error)) &&
        (!json_object_get(accessor, "bufferView") ||
         copy_items(gltf, accessor, accessor, floats->count, NULL, floats)) &&
        (!sparse || (locate(gltf, indices, rfx_json_size(indices, "componentType"), changed, 1,
                            &sparse_indices) &&
                     copy_items(gltf, accessor, json_object_get(sparse, "values"), changed,
                                &sparse_indices, floats))))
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
    if (!rfx_gltf_add_buffer(gltf, buffer, bytes, error))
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
