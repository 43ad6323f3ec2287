/* Works round what assimp silently gets wrong in glTF data: integer attributes come out as noise,
 * step and cubic keys play as linear, and triangles with a bad index vanish. */
#include "base/error.h"
#include "scene/import/gltf.h"

#include <assimp/version.h>
#include <stdlib.h>

enum { KEYS_PER_CUBIC_SPAN = 16 };

static bool holds_integers(const rfx_gltf *gltf, const json_t *index)
{
    const json_t *accessor = rfx_gltf_item(gltf, "accessors", index);
    return accessor && rfx_json_size(accessor, "componentType") != RFX_GLTF_FLOAT;
}

static bool fixup_attributes(rfx_gltf *gltf, json_t *attributes, bool compressed, rfx_error *error)
{
    /* Tangents are unused, and assimp fails on those of morph targets. */
    if (!compressed)
        json_object_del(attributes, "TANGENT");
    if (json_object_get(attributes, "WEIGHTS_1") &&
        aiGetVersionMajor() * 100 + aiGetVersionMinor() < 503)
        gltf->loses_bones = true;
    const char *name;
    json_t *index;
    json_object_foreach (attributes, name, index) {
        const bool misread = strncmp(name, "TEXCOORD", 8) == 0 ||
                             strncmp(name, "WEIGHTS", 7) == 0 || strcmp(name, "POSITION") == 0 ||
                             strcmp(name, "NORMAL") == 0;
        /* An accessor with no view is all zeros, and assimp refuses it. */
        const bool empty =
            !compressed && !json_object_get(rfx_gltf_item(gltf, "accessors", index), "bufferView");
        if (!misread || !(empty || holds_integers(gltf, index)))
            continue;
        if (compressed)
            return rfx_fail(error,
                            "integer %s inside KHR_draco_mesh_compression cannot be read; export "
                            "it with only one of quantization and Draco",
                            name);
        rfx_floats floats;
        if (!rfx_gltf_read(gltf, attributes, name, &floats, error) ||
            !rfx_gltf_write(gltf, attributes, name, floats, error))
            return false;
    }
    return true;
}

static bool check_indices(const rfx_gltf *gltf, const json_t *primitive, rfx_error *error)
{
    const json_t *positions = rfx_gltf_item(
        gltf, "accessors", json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
    rfx_floats indices = {0};
    if (positions && json_object_get(primitive, "indices") &&
        !rfx_gltf_read(gltf, primitive, "indices", &indices, error))
        return false;
    /* Large indices were rounded to floats, so allow for that error. */
    const double limit = (double)rfx_json_size(positions, "count") * (1 + 1e-7) - 0.5;
    bool within = true;
    for (size_t i = 0; i < indices.count; i++)
        within &= indices.values[i] < limit;
    free(indices.values);
    return within ||
           rfx_fail(error, "this glTF is damaged: a triangle names a vertex that is not there");
}

static bool fixup_mesh(rfx_gltf *gltf, const json_t *mesh, rfx_error *error)
{
    size_t i, k;
    json_t *primitive, *target;
    json_array_foreach (json_object_get(mesh, "primitives"), i, primitive) {
        const bool compressed =
            json_object_get(json_object_get(primitive, "extensions"), "KHR_draco_mesh_compression");
        if ((!compressed && !check_indices(gltf, primitive, error)) ||
            !fixup_attributes(gltf, json_object_get(primitive, "attributes"), compressed, error))
            return false;
        json_array_foreach (json_object_get(primitive, "targets"), k, target) {
            if (!fixup_attributes(gltf, target, false, error))
                return false;
        }
    }
    return true;
}

/* Turns step keys into linear ones, by repeating each value at the next key's time. */
static void bake_steps(rfx_floats times, rfx_floats values, size_t width, rfx_floats *new_times,
                       rfx_floats *new_values)
{
    for (size_t i = 0; i < new_times->count; i++) {
        new_times->values[i] = times.values[(i + 1) / 2];
        memcpy(new_values->values + i * width, values.values + i / 2 * width,
               width * sizeof(float));
    }
}

/* Samples cubic spans into linear keys. A cubic key is an in-tangent, value and out-tangent. */
static void bake_cubics(rfx_floats times, rfx_floats values, size_t width, rfx_floats *new_times,
                        rfx_floats *new_values)
{
    for (size_t i = 0; i < new_times->count; i++) {
        const size_t key = i / KEYS_PER_CUBIC_SPAN, next = RFX_MIN(key + 1, times.count - 1);
        const float s = (float)(i % KEYS_PER_CUBIC_SPAN) / KEYS_PER_CUBIC_SPAN, r = 1 - s;
        const float span = times.values[next] - times.values[key];
        const float *from = values.values + 3 * key * width, *to = values.values + 3 * next * width;
        new_times->values[i] = times.values[key] + s * span;
        for (size_t k = 0; k < width; k++)
            new_values->values[i * width + k] =
                r * r * ((1 + 2 * s) * from[width + k] + s * span * from[2 * width + k]) +
                s * s * ((1 + 2 * r) * to[width + k] - r * span * to[k]);
    }
}

static bool fixup_sampler(rfx_gltf *gltf, json_t *sampler, rfx_error *error)
{
    const bool steps = strcmp(rfx_json_text(sampler, "interpolation"), "STEP") == 0;
    const bool cubic = strcmp(rfx_json_text(sampler, "interpolation"), "CUBICSPLINE") == 0;
    if (!steps && !cubic && !holds_integers(gltf, json_object_get(sampler, "output")))
        return true;
    rfx_floats times, values;
    if (!rfx_gltf_read(gltf, sampler, "input", &times, error) ||
        !rfx_gltf_read(gltf, sampler, "output", &values, error))
        return false;
    if (!steps && !cubic)
        return rfx_gltf_write(gltf, sampler, "output", values, error);

    const size_t items_per_key = values.count / times.count / (cubic ? 3 : 1);
    const size_t keys = (times.count - 1) * (cubic ? KEYS_PER_CUBIC_SPAN : 2) + 1;
    if (items_per_key == 0)
        return rfx_fail(error, "this glTF is damaged: an animation has more times than values");
    const size_t width = items_per_key * values.width;
    rfx_floats new_times = {rfx_alloc(keys, sizeof(float), error), keys, 1};
    rfx_floats new_values = {rfx_alloc(keys * width, sizeof(float), error), keys * items_per_key,
                             values.width};
    if (!new_times.values || !new_values.values)
        return false;
    (cubic ? bake_cubics : bake_steps)(times, values, width, &new_times, &new_values);
    json_object_del(sampler, "interpolation");
    return rfx_gltf_write(gltf, sampler, "input", new_times, error) &&
           rfx_gltf_write(gltf, sampler, "output", new_values, error);
}

/* A skin may leave out its inverse bind matrices, and assimp then crashes. */
static bool fixup_skin(rfx_gltf *gltf, json_t *skin, rfx_error *error)
{
    if (json_object_get(skin, "inverseBindMatrices"))
        return true;
    rfx_floats identities = {.count = json_array_size(json_object_get(skin, "joints")),
                             .width = 16};
    identities.values = rfx_alloc(identities.count * 16, sizeof(float), error);
    for (size_t i = 0; identities.values && i < identities.count * 16; i++)
        identities.values[i] = i % 16 % 5 == 0 ? 1 : 0;
    return identities.values &&
           rfx_gltf_write(gltf, skin, "inverseBindMatrices", identities, error);
}

bool rfx_gltf_fixup(rfx_gltf *gltf, rfx_error *error)
{
    size_t i, k;
    json_t *item, *sampler;
    json_array_foreach (json_object_get(gltf->root, "meshes"), i, item) {
        if (!fixup_mesh(gltf, item, error))
            return false;
    }
    json_array_foreach (json_object_get(gltf->root, "animations"), i, item) {
        json_array_foreach (json_object_get(item, "samplers"), k, sampler) {
            if (!fixup_sampler(gltf, sampler, error))
                return false;
        }
    }
    json_array_foreach (json_object_get(gltf->root, "skins"), i, item) {
        if (!fixup_skin(gltf, item, error))
            return false;
    }
    return rfx_gltf_fixup_nodes(gltf, error);
}
