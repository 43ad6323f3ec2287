#include "scene/world/builder.h"

#include <stdlib.h>

enum { MAX_DEPTH = 32, MAX_OBJECTS = 100000, MAX_TRIANGLES = 10000000 };

typedef rfx_builder_scope scope;

bool rfx_builder_check_limit(const rfx_builder *builder, const yaml_node_t *node, size_t *total,
                             size_t more, int limit, const char *what)
{
    *total += more;
    return *total <= (size_t)limit ||
           rfx_yaml_fail(builder->yaml, node, "the scene is over the limit of %d %s", limit, what);
}

/* Finds the index of the key in `mapping` that equals `name`'s text. */
static bool look_up(const rfx_yaml *yaml, const yaml_node_t *mapping, const yaml_node_t *name,
                    const char *what, size_t *index)
{
    const size_t count = rfx_yaml_count(mapping);
    const char **names = rfx_alloc(count + 1, sizeof *names, yaml->error);
    for (size_t i = 0; names && i < count; i++)
        names[i] = rfx_yaml_text(rfx_yaml_key(yaml, mapping, i));
    const bool found =
        names && count &&
        rfx_param_choose(what, rfx_yaml_text(name), names, count, index, yaml->error);
    free(names);
    if (count == 0)
        rfx_error_set(yaml->error, "%s: '%s' is not known, and the file defines none", what,
                      rfx_yaml_text(name));
    return found || rfx_yaml_prefix_error(yaml, name);
}

static const rfx_material *read_material(const rfx_builder *builder, const yaml_node_t *node)
{
    const rfx_material *material =
        rfx_material_read(builder->yaml, node, builder->keyed, &builder->world->varying_materials);
    builder->world->has_ambient_motion |=
        material && (material->flicker > 0 || material->finish.ripple > 0);
    return material;
}

/* `node` is a material's name, a colour, or an inline material. */
static const rfx_material *material_for(const rfx_builder *builder, const yaml_node_t *node)
{
    const char *text = rfx_yaml_text(node);
    rfx_pixel color;
    size_t index = 0;
    if (!text[0] || (!rfx_yaml_get(builder->yaml, builder->material_nodes, text) &&
                     rfx_color_parse(text, &color)))
        return read_material(builder, node);
    return look_up(builder->yaml, builder->material_nodes, node, "material", &index)
               ? builder->materials[index]
               : NULL;
}

// NOLINTBEGIN(misc-no-recursion): groups hold objects, at most MAX_DEPTH deep

static bool add_object(rfx_builder *builder, const yaml_node_t *node, scope outer,
                       rfx_parts *parts);

static bool add_objects(rfx_builder *builder, const yaml_node_t *list, scope outer,
                        rfx_parts *parts)
{
    bool added = rfx_yaml_expect(builder->yaml, list, YAML_SEQUENCE_NODE, "a group of objects");
    for (size_t i = 0; added && i < rfx_yaml_count(list); i++)
        added = add_object(builder, rfx_yaml_item(builder->yaml, list, i), outer, parts);
    return added;
}

/* Builds an entry of `things` on first use. It is one object, or a list of them. */
static const rfx_thing *thing_at(rfx_builder *builder, size_t index, const yaml_node_t *user,
                                 int depth)
{
    rfx_thing *thing = &builder->things[index];
    const yaml_node_t *node = rfx_yaml_item(builder->yaml, builder->thing_nodes, index);
    if (thing->begun && !thing->built) {
        (void)rfx_yaml_fail(builder->yaml, user, "the thing '%s' holds itself",
                            rfx_yaml_text(user));
        return NULL;
    }
    if (!thing->begun) {
        const scope inside = {.transform = RFX_TRS_IDENTITY, .nested = true, .depth = depth};
        thing->begun = true;
        thing->built = (node->type == YAML_SEQUENCE_NODE ? add_objects : add_object)(
            builder, node, inside, &thing->parts);
    }
    return thing->built ? thing : NULL;
}

static bool add_primitive(rfx_builder *builder, const rfx_object *object, rfx_parts *parts)
{
    rfx_error *error = builder->yaml->error;
    rfx_mesh *mesh = rfx_primitive_make_mesh(&object->primitive, &builder->world->arena, error);
    if (mesh && mesh->triangle_count == 0)
        return rfx_yaml_fail(builder->yaml, object->node,
                             "this shape is too thin to have a surface");
    return mesh &&
           rfx_builder_check_limit(builder, object->node, &builder->triangles, mesh->triangle_count,
                                   MAX_TRIANGLES, "triangles in shapes") &&
           (RFX_APPEND(parts->shapes, (rfx_shape){.mesh = mesh,
                                                  .material = builder->default_material,
                                                  .transform = RFX_MAT4_IDENTITY,
                                                  .skin = RFX_MAT4_IDENTITY}) ||
            rfx_out_of_memory(error));
}

/* Builds the object in its local space. Its own material replaces all of a model's or a thing's; an
 * inherited one replaces only the default material. */
static bool build_body(rfx_builder *builder, const rfx_object *object, scope inner, rfx_parts *body)
{
    const rfx_thing *thing;
    size_t index;
    bool built;
    inner.transform = RFX_TRS_IDENTITY;
    inner.nested = true;
    if (object->kind == RFX_GROUP_OBJECT)
        return add_objects(builder, object->body, inner, body);
    if (object->kind == RFX_USE_OBJECT)
        built = look_up(builder->yaml, builder->thing_nodes, object->body, "use", &index) &&
                (thing = thing_at(builder, index, object->body, inner.depth)) &&
                rfx_builder_append(builder, object->node, &thing->parts, RFX_TRS_IDENTITY, body);
    else
        built = (object->kind == RFX_MODEL_OBJECT ? rfx_builder_add_model
                                                  : add_primitive)(builder, object, body);
    return built && (!inner.material ||
                     rfx_parts_set_material(body, inner.material,
                                            object->material ? NULL : builder->default_material,
                                            &builder->world->arena, builder->yaml->error));
}

/* Its members stay objects of their own, which may be ground, stand on it or walk. */
static bool is_open_group(const rfx_object *object)
{
    return object->kind == RFX_GROUP_OBJECT && !rfx_object_is_copied(object) &&
           !rfx_object_is_actor(object) && object->sway == 0 && object->align == RFX_ALIGN_UPRIGHT;
}

static bool add_open_group(rfx_builder *builder, const rfx_object *object, scope inner,
                           rfx_parts *parts)
{
    const rfx_parts_mark first = rfx_parts_get_mark(parts);
    const rfx_trs position =
        rfx_trs_mul(inner.transform, rfx_placement_get_position(&object->placement));
    inner.transform = rfx_builder_final_transform(builder, object, position, (rfx_vec3){0});
    inner.lift += inner.transform.position[1] - position.position[1];
    return add_objects(builder, object->body, inner, parts) &&
           rfx_builder_add_modifiers(builder, object, 1, first, parts);
}

static bool add_whole(rfx_builder *builder, const rfx_object *object, scope inner, rfx_parts *parts)
{
    rfx_parts body = {0};
    const double scale =
        inner.transform.position[3] * (object->placement.scale > 0 ? object->placement.scale : 1);
    const bool added =
        build_body(builder, object, inner, &body) &&
        rfx_builder_add_modifiers(builder, object, scale, (rfx_parts_mark){0}, &body) &&
        rfx_builder_place(builder, object, inner, &body, parts);
    rfx_parts_free(&body);
    return added;
}

static bool add_object(rfx_builder *builder, const yaml_node_t *node, scope outer, rfx_parts *parts)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_object object;
    if (outer.depth > MAX_DEPTH)
        return rfx_yaml_fail(yaml, node, "objects are nested over %d deep", MAX_DEPTH);
    if (!rfx_builder_check_limit(builder, node, &builder->objects, 1, MAX_OBJECTS, "objects") ||
        !rfx_object_read(yaml, node, outer.nested, builder->keyed, &object))
        return false;
    scope inner = outer;
    inner.is_ground |= object.ground;
    inner.depth++;
    if (object.on_ground) {
        inner.transform.position[1] -= inner.lift;
        inner.lift = 0;
    }
    if (object.material && !(inner.material = material_for(builder, object.material)))
        return false;
    const size_t first = parts->shapes.count;
    return (is_open_group(&object) ? add_open_group : add_whole)(builder, &object, inner, parts) &&
           (!object.ground || parts->shapes.count == first ||
            rfx_ground_add(&builder->world->ground, parts->shapes.items + first,
                           parts->shapes.count - first, yaml->error) ||
            rfx_yaml_prefix_error(yaml, node));
}

// NOLINTEND(misc-no-recursion)

/* Reads all of `materials` and `things`, so that errors in unused ones are reported too. */
static bool read_definitions(rfx_builder *builder)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_arena *arena = &builder->world->arena;
    const size_t materials = rfx_yaml_count(builder->material_nodes),
                 things = rfx_yaml_count(builder->thing_nodes);
    bool read = (!builder->material_nodes ||
                 rfx_yaml_expect(yaml, builder->material_nodes, YAML_MAPPING_NODE, "materials")) &&
                (!builder->thing_nodes ||
                 rfx_yaml_expect(yaml, builder->thing_nodes, YAML_MAPPING_NODE, "things")) &&
                (builder->materials = rfx_arena_alloc(arena, materials,
                                                      sizeof(const rfx_material *), yaml->error)) &&
                RFX_NEW(arena, builder->things, things, yaml->error) &&
                (builder->default_material = read_material(builder, NULL));
    for (size_t i = 0; read && i < materials; i++)
        read = (builder->materials[i] = read_material(
                    builder, rfx_yaml_item(yaml, builder->material_nodes, i))) != NULL;
    for (size_t i = 0; read && i < things; i++)
        read = thing_at(builder, i, rfx_yaml_key(yaml, builder->thing_nodes, i), 0) != NULL;
    return read;
}

bool rfx_world_build(rfx_world *world, const rfx_yaml *yaml, const rfx_model_loader *loader,
                     rfx_keyed_values *keyed)
{
    const yaml_node_t *root = rfx_yaml_root(yaml), *objects = rfx_yaml_get(yaml, root, "objects");
    rfx_builder builder = {
        .world = world,
        .yaml = yaml,
        .loader = loader,
        .keyed = keyed,
        .material_nodes = rfx_yaml_get(yaml, root, "materials"),
        .thing_nodes = rfx_yaml_get(yaml, root, "things"),
    };
    rfx_parts all = {0};
    const bool built = read_definitions(&builder) &&
                       (!objects || add_objects(&builder, objects,
                                                (scope){.transform = RFX_TRS_IDENTITY}, &all)) &&
                       rfx_builder_finish_drifts(&builder, &all) &&
                       (all.shapes.count + all.instanced.count + all.actors.count > 0 ||
                        rfx_yaml_fail(yaml, objects ? objects : root,
                                      "a scene needs objects, such as `objects: [{shape: box}]`"));
    world->static_shapes = all.shapes;
    world->instanced = all.instanced;
    world->actors = all.actors;
    RFX_EACH (instances, world->instanced.items, built ? world->instanced.count : 0)
        rfx_instances_measure(instances);
    for (size_t i = 0; builder.things && i < rfx_yaml_count(builder.thing_nodes); i++)
        rfx_parts_free(&builder.things[i].parts);
    free(all.drifting.items);
    free(builder.models.items);
    if (!builder.needs_ground)
        rfx_ground_free(&world->ground);
    return built;
}
