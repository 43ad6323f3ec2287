/* Works round what assimp silently gets wrong in glTF nodes: it ignores instancing, gives a shared
 * mesh only one skin and one set of weights, and confuses nodes that have the same name. */
#include "base/error.h"
#include "scene/import/gltf.h"

#include <stdlib.h>

static json_t *numbers_of(rfx_floats floats, size_t item)
{
    json_t *numbers = json_array();
    for (size_t k = 0; k < floats.width; k++)
        json_array_append_new(numbers, json_real(floats.values[item * floats.width + k]));
    return numbers;
}

/* Gives the node a child for each of its instances. */
static bool fixup_instances(rfx_gltf *gltf, json_t *node, rfx_error *error)
{
    static const char *const parts[][2] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const json_t *attributes = json_object_get(
        json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing"),
        "attributes");
    rfx_floats values[RFX_COUNT(parts)] = {{0}};
    size_t count = 0;
    for (size_t k = 0; k < RFX_COUNT(parts); k++) {
        if (json_object_get(attributes, parts[k][0]) &&
            !rfx_gltf_read(gltf, attributes, parts[k][0], &values[k], error))
            return false;
        count = RFX_MAX(count, values[k].count);
    }
    if (count == 0)
        return true;

    json_t *nodes = json_object_get(gltf->root, "nodes");
    if (!json_object_get(node, "children"))
        json_object_set_new(node, "children", json_array());
    for (size_t i = 0; i < count; i++) {
        json_t *child = json_object();
        json_object_set(child, "mesh", json_object_get(node, "mesh"));
        for (size_t k = 0; k < RFX_COUNT(parts); k++)
            if (i < values[k].count)
                json_object_set_new(child, parts[k][1], numbers_of(values[k], i));
        json_array_append_new(json_object_get(node, "children"),
                              json_integer((json_int_t)json_array_size(nodes)));
        if (json_array_append_new(nodes, child) != 0)
            return rfx_out_of_memory(error);
    }
    json_object_del(node, "mesh");
    return true;
}

/* Copies a shared mesh for each distinct skin and weights. `variants` holds the uses so far. */
static void give_own_mesh(const rfx_gltf *gltf, json_t *node, json_t *variants)
{
    const json_t *mesh = rfx_gltf_item(gltf, "meshes", json_object_get(node, "mesh"));
    if (!mesh)
        return;
    char *number = json_dumps(json_object_get(node, "mesh"), JSON_ENCODE_ANY);
    char *use =
        json_dumps(json_pack("[OO?O?]", json_object_get(node, "mesh"),
                             json_object_get(node, "skin"), json_object_get(node, "weights")),
                   JSON_COMPACT);
    if (!json_object_get(variants, number) && !json_object_get(node, "weights")) {
        json_object_set(variants, number, json_true());
        json_object_set(variants, use, json_object_get(node, "mesh"));
    } else if (!json_object_get(variants, use)) {
        json_t *meshes = json_object_get(gltf->root, "meshes"), *copy = json_deep_copy(mesh);
        json_object_set(copy, "weights", json_object_get(node, "weights"));
        json_object_set_new(variants, use, json_integer((json_int_t)json_array_size(meshes)));
        json_array_append_new(meshes, copy);
    }
    json_object_set(node, "mesh", json_object_get(variants, use));
    free(number);
    free(use);
}

/* Without a rotation, assimp fills in missing tracks by decomposing the node's matrix. For a
 * mirrored node that gives a rotation that does not match the file's scale. */
static void add_default_rotation(json_t *node)
{
    if (!json_object_get(node, "matrix") && !json_object_get(node, "rotation"))
        json_object_set_new(node, "rotation", json_pack("[iiii]", 0, 0, 0, 1));
}

/* assimp binds bones and tracks to nodes by name, so rename each node to its index. Its own name,
 * or its mesh's, moves to RFX_GLTF_NODE_NAME, and an unnamed camera takes it too. */
static void number_nodes(const rfx_gltf *gltf)
{
    size_t i;
    json_t *node;
    json_array_foreach (json_object_get(gltf->root, "nodes"), i, node) {
        json_t *camera = rfx_gltf_item(gltf, "cameras", json_object_get(node, "camera"));
        if (camera && !json_object_get(camera, "name"))
            json_object_set(camera, "name", json_object_get(node, "name"));
        const json_t *named = json_object_get(node, "name")
                                  ? node
                                  : rfx_gltf_item(gltf, "meshes", json_object_get(node, "mesh"));
        json_object_set(node, RFX_GLTF_NODE_NAME, json_object_get(named, "name"));
        json_object_set_new(node, "name", json_sprintf("%zu", i));
    }
}

bool rfx_gltf_fixup_nodes(rfx_gltf *gltf, rfx_error *error)
{
    size_t i;
    json_t *node, *variants = json_object();
    json_array_foreach (json_object_get(gltf->root, "nodes"), i, node) {
        if (!fixup_instances(gltf, node, error))
            return false;
        give_own_mesh(gltf, node, variants);
        add_default_rotation(node);
    }
    number_nodes(gltf);
    return true;
}
