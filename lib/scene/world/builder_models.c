/* Adds the models that a scene file names, static or animated. */
#include "base/path.h"
#include "scene/import/import.h"
#include "scene/world/builder.h"
#include "scene/world/hide.h"

#include <stdlib.h>

static rfx_model *import(rfx_builder *builder, const char *path)
{
    rfx_error *error = builder->yaml->error;
    const uint64_t version = rfx_model_loader_get_version(builder->loader, path);
    rfx_bytes file;
    if (!rfx_bytes_read_file(path, &file, error))
        return NULL;
    if (rfx_model_format_detect(file, path) != RFX_NOT_A_MODEL)
        return rfx_world_import(builder->world, builder->loader, file, path, version, error);
    free(file.data);
    rfx_error_set(error, "%s: this is not a glTF, GLB, OBJ, FBX, PLY or STL model", path);
    return NULL;
}

/* `node` is one pattern, or a list of them. */
static bool hide_parts(const rfx_builder *builder, const yaml_node_t *node, rfx_model *model)
{
    const rfx_yaml *yaml = builder->yaml;
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    const size_t count = is_list ? rfx_yaml_count(node) : 1;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *item = is_list ? rfx_yaml_item(yaml, node, i) : node;
        if (!rfx_object_expect_name(yaml, item, "a part to hide"))
            return false;
        if (!rfx_model_hide(model, rfx_yaml_text(item), &builder->world->arena, yaml->error))
            return rfx_yaml_prefix_error(yaml, item);
    }
    return true;
}

/* Objects that name the same file share its meshes, but each has its own up axis and parts. */
static rfx_model *load_model(rfx_builder *builder, const rfx_object *object)
{
    const char *name = rfx_yaml_text(object->body), *scene = builder->yaml->name;
    const rfx_path path = rfx_path_resolve(scene, name);
    rfx_loaded_model loaded = {0};
    for (size_t i = 0; i < builder->models.count; i++)
        if (strcmp(builder->models.items[i].path, name) == 0)
            loaded = builder->models.items[i];
    if (!loaded.model) {
        loaded = (rfx_loaded_model){.path = name, .model = import(builder, path.text)};
        loaded.z_up = loaded.model && loaded.model->z_up;
        if (!loaded.model ||
            !(RFX_APPEND(builder->models, loaded) || rfx_out_of_memory(builder->yaml->error))) {
            rfx_yaml_prefix_error(builder->yaml, object->body);
            return NULL;
        }
    }
    rfx_model *own;
    if (!RFX_NEW(&builder->world->arena, own, 1, builder->yaml->error))
        return NULL;
    *own = *loaded.model;
    own->z_up = object->up == RFX_UP_AUTO ? loaded.z_up : object->up == RFX_UP_Z;
    return !object->hide || hide_parts(builder, object->hide, own) ? own : NULL;
}

/* If the object has a `height`, scales the model to it and puts its lowest point at y = 0. Both are
 * measured in the rest pose, so that they are the same under every clip. */
static bool fit_to_height(const rfx_object *object, const rfx_model *model, rfx_mat4 *fit,
                          rfx_error *error)
{
    *fit = RFX_MAT4_IDENTITY;
    if (object->height == 0)
        return true;
    rfx_pose rest;
    const bool posed = rfx_pose_init(&rest, model, NULL, error);
    const rfx_bounds bounds = rfx_shapes_bounds(rest.shapes, posed ? model->instance_count : 0);
    rfx_pose_free(&rest);
    if (bounds.high.y > bounds.low.y) {
        const double scale = object->height / (bounds.high.y - bounds.low.y);
        *fit =
            (rfx_mat4){{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, {0, -bounds.low.y * scale, 0}};
    }
    return posed;
}

/* Gives a posed shape a rigid mesh of its own. */
static bool bake_pose(rfx_shape *shape, rfx_arena *arena, rfx_error *error)
{
    const rfx_mesh *posed = shape->mesh;
    rfx_mesh *mesh;
    if (!RFX_NEW(arena, mesh, 1, error))
        return false;
    *mesh = (rfx_mesh){.vertex_count = posed->vertex_count,
                       .triangle_count = posed->triangle_count,
                       .positions = shape->positions,
                       .normals = shape->normals,
                       .colors = posed->colors,
                       .second_uvs = posed->second_uvs,
                       .flat = posed->flat,
                       .triangles = posed->triangles};
    if (!rfx_mesh_copy_arrays(mesh, arena, error))
        return false;
    shape->mesh = mesh;
    shape->positions = shape->normals = NULL;
    shape->skin = RFX_MAT4_IDENTITY;
    return true;
}

static bool add_shapes(rfx_builder *builder, const rfx_model *model, const rfx_mat4 *fit,
                       rfx_shapes *shapes)
{
    rfx_error *error = builder->yaml->error;
    rfx_pose pose;
    bool added = rfx_pose_init(&pose, model, NULL, error);
    for (uint32_t i = 0; added && i < model->instance_count; i++) {
        rfx_shape shape = rfx_shape_transformed(pose.shapes[i], fit);
        added = (!shape.positions || bake_pose(&shape, &builder->world->arena, error)) &&
                (RFX_APPEND(*shapes, shape) || rfx_out_of_memory(error));
    }
    rfx_pose_free(&pose);
    return added;
}

bool rfx_builder_add_model(rfx_builder *builder, const rfx_object *object, rfx_parts *body)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_actor actor = rfx_actor_at_rest();
    if (!(actor.model = load_model(builder, object)) ||
        !fit_to_height(object, actor.model, &actor.fit, yaml->error))
        return false;
    if (!rfx_object_is_posed(object))
        return add_shapes(builder, actor.model, &actor.fit, &body->shapes);
    if (!rfx_model_choose_clip(actor.model,
                               object->animation ? rfx_yaml_text(object->animation) : NULL, "walk",
                               &actor.clip, yaml->error))
        return rfx_yaml_prefix_error(yaml, object->animation ? object->animation : object->body);
    return RFX_APPEND(body->actors, actor) || rfx_out_of_memory(yaml->error);
}
