/* Adds the models that a scene file names, static or animated. */
#include "base/path.h"
#include "scene/import/import.h"
#include "scene/world/builder.h"

#include <stdlib.h>

#define DEFAULT_SPEED 1.2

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

/* Objects that name the same file share its meshes, but each has its own up axis. */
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
    return own;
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

bool rfx_builder_add_static_model(rfx_builder *builder, const rfx_object *object,
                                  rfx_shapes *shapes)
{
    rfx_error *error = builder->yaml->error;
    const rfx_model *model = load_model(builder, object);
    rfx_pose pose = {0};
    rfx_mat4 fit;
    bool added = model && fit_to_height(object, model, &fit, error) &&
                 rfx_pose_init(&pose, model, NULL, error);
    for (uint32_t i = 0; added && i < model->instance_count; i++) {
        rfx_shape shape = rfx_shape_transformed(pose.shapes[i], &fit);
        added = (!shape.positions || bake_pose(&shape, &builder->world->arena, error)) &&
                (RFX_APPEND(*shapes, shape) || rfx_out_of_memory(error));
    }
    rfx_pose_free(&pose);
    return added;
}

bool rfx_builder_set_actor_model(rfx_builder *builder, const rfx_object *object, rfx_actor *actor)
{
    const rfx_yaml *yaml = builder->yaml;
    if (!(actor->model = load_model(builder, object)))
        return false;
    if (!rfx_model_choose_clip(actor->model,
                               object->animation ? rfx_yaml_text(object->animation) : NULL, "walk",
                               &actor->clip, yaml->error))
        return rfx_yaml_prefix_error(yaml, object->animation ? object->animation : object->body);
    rfx_pose pose = {0};
    rfx_mat4 fit;
    const bool posed = fit_to_height(object, actor->model, &fit, yaml->error) &&
                       rfx_pose_init(&pose, actor->model, actor->clip, yaml->error);
    if (posed) {
        actor->transform = rfx_mat4_mul(&actor->transform, &fit);
        if (object->path && actor->clip && actor->clip->seconds > 0)
            actor->stride = object->stride > 0 ? object->stride
                                               : rfx_pose_measure_stride(&pose, &actor->transform);
    }
    rfx_pose_free(&pose);
    return posed;
}

bool rfx_builder_set_actor_route(rfx_builder *builder, const rfx_object *object, rfx_trs transform,
                                 rfx_actor *actor)
{
    const rfx_yaml *yaml = builder->yaml;
    const rfx_mat4 to_world = rfx_trs_to_mat4(transform);
    const size_t count = rfx_yaml_count(object->path);
    rfx_vec3 *waypoints = rfx_waypoints_read(yaml, object->path);
    for (size_t i = 0; waypoints && i < count; i++)
        waypoints[i] = rfx_mat4_mul_point(&to_world, waypoints[i]);
    const bool ok = waypoints && (rfx_route_init(&actor->route, waypoints, count, object->closed,
                                                 object->on_ground ? &builder->ground : NULL,
                                                 &builder->world->arena, yaml->error) ||
                                  rfx_yaml_prefix_error(yaml, object->path));
    free(waypoints);
    actor->route.speed = object->speed > 0   ? object->speed
                         : actor->stride > 0 ? actor->stride / actor->clip->seconds
                                             : DEFAULT_SPEED;
    return ok;
}
