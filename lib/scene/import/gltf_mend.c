/* What assimp gets wrong in glTF without a word: integer attributes come out as noise, instancing
 * gives one copy, step and cubic keys play as linear, and nodes that share a name are confused. */
#include "base/error.h"
#include "scene/import/gltf.h"

#include <assimp/version.h>

enum { KEYS_PER_CUBIC_SPAN = 16 };

static json_t *member(const json_t *object, const char *key)
{
    return json_object_get(object, key);
}

static bool read_member(const rfx_gltf *gltf, const json_t *owner, const char *key,
                        rfx_floats *floats, rfx_error *error)
{
    return rfx_gltf_read(gltf, rfx_gltf_item(gltf, "accessors", member(owner, key)), floats, error);
}

static bool holds_integers(const rfx_gltf *gltf, const json_t *index)
{
    const json_t *accessor = rfx_gltf_item(gltf, "accessors", index);
    return accessor && rfx_json_size(accessor, "componentType") != RFX_GLTF_FLOAT;
}

static bool mend_attributes(rfx_gltf *gltf, json_t *attributes, bool compressed, rfx_error *error)
{
    /* We have no use for tangents, and assimp trips over those of morph targets. */
    if (!compressed)
        json_object_del(attributes, "TANGENT");
    if (member(attributes, "WEIGHTS_1") && aiGetVersionMajor() * 100 + aiGetVersionMinor() < 503)
        gltf->warning = "this assimp reads only four of the bones that move each vertex";
    const char *name;
    json_t *index;
    json_object_foreach(attributes, name, index)
    {
        const bool misread = strncmp(name, "TEXCOORD", 8) == 0 ||
                             strncmp(name, "WEIGHTS", 7) == 0 || strcmp(name, "POSITION") == 0 ||
                             strcmp(name, "NORMAL") == 0;
        if (!misread || !holds_integers(gltf, index))
            continue;
        if (compressed)
            return rfx_fail(error,
                            "integer %s inside KHR_draco_mesh_compression cannot be read; export "
                            "it with only one of quantization and Draco",
                            name);
        rfx_floats floats;
        if (!read_member(gltf, attributes, name, &floats, error) ||
            !rfx_gltf_write(gltf, attributes, name, floats, error))
            return false;
    }
    return true;
}

static bool mend_mesh(rfx_gltf *gltf, const json_t *mesh, rfx_error *error)
{
    size_t i, k;
    json_t *primitive, *target;
    json_array_foreach(member(mesh, "primitives"), i, primitive)
    {
        const bool compressed =
            member(member(primitive, "extensions"), "KHR_draco_mesh_compression");
        if (!mend_attributes(gltf, member(primitive, "attributes"), compressed, error))
            return false;
        json_array_foreach(member(primitive, "targets"), k, target)
        {
            if (!mend_attributes(gltf, target, false, error))
                return false;
        }
    }
    return true;
}

/* Each key is followed by its value again, at the next key's time. */
static void spell_out_steps(rfx_floats times, rfx_floats values, size_t width,
                            rfx_floats *new_times, rfx_floats *new_values)
{
    for (size_t i = 0; i < new_times->count; i++) {
        new_times->values[i] = times.values[(i + 1) / 2];
        memcpy(new_values->values + i * width, values.values + i / 2 * width,
               width * sizeof(float));
    }
}

/* A cubic key holds its tangent in, its value, and its tangent out. */
static void spell_out_cubics(rfx_floats times, rfx_floats values, size_t width,
                             rfx_floats *new_times, rfx_floats *new_values)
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

static bool mend_sampler(rfx_gltf *gltf, json_t *sampler, rfx_error *error)
{
    const bool steps = strcmp(rfx_json_text(sampler, "interpolation"), "STEP") == 0;
    const bool cubic = strcmp(rfx_json_text(sampler, "interpolation"), "CUBICSPLINE") == 0;
    if (!steps && !cubic && !holds_integers(gltf, member(sampler, "output")))
        return true;
    rfx_floats times, values;
    if (!read_member(gltf, sampler, "input", &times, error) ||
        !read_member(gltf, sampler, "output", &values, error))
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
    (cubic ? spell_out_cubics : spell_out_steps)(times, values, width, &new_times, &new_values);
    json_object_del(sampler, "interpolation");
    return rfx_gltf_write(gltf, sampler, "input", new_times, error) &&
           rfx_gltf_write(gltf, sampler, "output", new_values, error);
}

static json_t *numbers_of(rfx_floats floats, size_t item)
{
    json_t *numbers = json_array();
    for (size_t k = 0; k < floats.width; k++)
        json_array_append_new(numbers, json_real(floats.values[item * floats.width + k]));
    return numbers;
}

/* Gives the node a child for each of its instances. */
static bool mend_instances(rfx_gltf *gltf, json_t *node, rfx_error *error)
{
    static const char *const parts[][2] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const json_t *attributes =
        member(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    rfx_floats values[RFX_COUNT(parts)] = {{0}};
    size_t count = 0;
    for (size_t k = 0; k < RFX_COUNT(parts); k++) {
        if (member(attributes, parts[k][0]) &&
            !read_member(gltf, attributes, parts[k][0], &values[k], error))
            return false;
        count = RFX_MAX(count, values[k].count);
    }
    if (count == 0)
        return true;

    json_t *nodes = member(gltf->root, "nodes");
    if (!member(node, "children"))
        json_object_set_new(node, "children", json_array());
    for (size_t i = 0; i < count; i++) {
        json_t *child = json_object();
        json_object_set(child, "mesh", member(node, "mesh"));
        for (size_t k = 0; k < RFX_COUNT(parts); k++)
            if (i < values[k].count)
                json_object_set_new(child, parts[k][1], numbers_of(values[k], i));
        json_array_append_new(member(node, "children"),
                              json_integer((json_int_t)json_array_size(nodes)));
        if (json_array_append_new(nodes, child) != 0)
            return rfx_out_of_memory(error);
    }
    json_object_del(node, "mesh");
    return true;
}

/* assimp ties bones and tracks to nodes by name, so each node is named by its index. A camera that
 * has no name of its own keeps its node's. */
static void number_nodes(const rfx_gltf *gltf)
{
    size_t i;
    json_t *node;
    json_array_foreach(member(gltf->root, "nodes"), i, node)
    {
        json_t *camera = rfx_gltf_item(gltf, "cameras", member(node, "camera"));
        if (camera && !member(camera, "name"))
            json_object_set(camera, "name", member(node, "name"));
        json_object_set_new(node, "name", json_sprintf("%zu", i));
    }
}

bool rfx_gltf_mend(rfx_gltf *gltf, rfx_error *error)
{
    size_t i, k;
    json_t *item, *sampler;
    json_array_foreach(member(gltf->root, "meshes"), i, item)
    {
        if (!mend_mesh(gltf, item, error))
            return false;
    }
    json_array_foreach(member(gltf->root, "animations"), i, item)
    {
        json_array_foreach(member(item, "samplers"), k, sampler)
        {
            if (!mend_sampler(gltf, sampler, error))
                return false;
        }
    }
    json_array_foreach(member(gltf->root, "nodes"), i, item)
    {
        if (!mend_instances(gltf, item, error))
            return false;
    }
    number_nodes(gltf);
    return true;
}
