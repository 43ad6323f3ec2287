#include "scene/world/builder.h"

#include "scene/world/material.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 32,
    MAX_OBJECTS = 100000,
    MAX_SHAPES = 1000000,
    MAX_TRIANGLES = 10000000,
    MAX_COPIES = 10000000
};

#define IDENTITY_TRS ((rfx_trs){{0, 0, 0, 1}, {0, 0, 0, 1}})

/* What an object inherits from the groups that contain it. */
typedef struct scope {
    rfx_trs transform;
    const rfx_material *material; /* for objects with none of their own; may be NULL */
    bool nested;    /* in a thing, copy or actor, so `transform` is not in world space */
    bool is_ground; /* the ground needs each copy's triangles, so copies are not instanced */
    int depth;
    float lift; /* how far the ground has raised `transform` */
} scope;

static bool within_limit(const rfx_builder *builder, const yaml_node_t *node, size_t *total,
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

/* `node` is a material's name, a colour, or an inline material. */
static const rfx_material *material_for(const rfx_builder *builder, const yaml_node_t *node)
{
    const char *text = rfx_yaml_text(node);
    rfx_pixel color;
    size_t index = 0;
    if (!text[0] || (!rfx_yaml_get(builder->yaml, builder->material_nodes, text) &&
                     rfx_color_parse(text, &color)))
        return rfx_material_read(builder->yaml, node, &builder->world->arena);
    return look_up(builder->yaml, builder->material_nodes, node, "material", &index)
               ? builder->materials[index]
               : NULL;
}

static bool add_shapes(rfx_builder *builder, const yaml_node_t *node, const rfx_shapes *from,
                       rfx_trs transform, rfx_shapes *to)
{
    if (!within_limit(builder, node, &builder->shapes, from->count, MAX_SHAPES,
                      "shapes outside repeats and scatters"))
        return false;
    if (!RFX_RESERVE(*to, from->count))
        return rfx_out_of_memory(builder->yaml->error);
    const rfx_mat4 matrix = rfx_trs_to_mat4(transform);
    for (size_t i = 0; i < from->count; i++)
        to->items[to->count++] = rfx_shape_transformed(from->items[i], &matrix);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): groups hold objects, at most MAX_DEPTH deep

static bool add_object(rfx_builder *builder, const yaml_node_t *node, scope outer,
                       rfx_shapes *shapes);

static bool add_objects(rfx_builder *builder, const yaml_node_t *list, scope outer,
                        rfx_shapes *shapes)
{
    bool added = rfx_yaml_expect(builder->yaml, list, YAML_SEQUENCE_NODE, "a group of objects");
    for (size_t i = 0; added && i < rfx_yaml_count(list); i++)
        added = add_object(builder, rfx_yaml_item(builder->yaml, list, i), outer, shapes);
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
        const scope inside = {.transform = IDENTITY_TRS, .nested = true, .depth = depth};
        thing->begun = true;
        thing->built = (node->type == YAML_SEQUENCE_NODE ? add_objects : add_object)(
            builder, node, inside, &thing->shapes);
    }
    return thing->built ? thing : NULL;
}

static bool add_primitive(rfx_builder *builder, const rfx_object *object, rfx_shapes *shapes)
{
    rfx_error *error = builder->yaml->error;
    rfx_mesh *mesh = rfx_primitive_make_mesh(&object->primitive, &builder->world->arena, error);
    if (mesh && mesh->triangle_count == 0)
        return rfx_yaml_fail(builder->yaml, object->node,
                             "this shape is too thin to have a surface");
    return mesh &&
           within_limit(builder, object->node, &builder->triangles, mesh->triangle_count,
                        MAX_TRIANGLES, "triangles in shapes") &&
           (RFX_APPEND(*shapes, (rfx_shape){.mesh = mesh,
                                            .material = builder->default_material,
                                            .transform = RFX_MAT4_IDENTITY,
                                            .skin = RFX_MAT4_IDENTITY}) ||
            rfx_out_of_memory(error));
}

/* Builds the object's shapes in its local space. Its own material replaces all of a model's or a
 * thing's; an inherited one replaces only the default material. */
static bool build_body(rfx_builder *builder, const rfx_object *object, scope inner,
                       rfx_shapes *body)
{
    const rfx_thing *thing;
    size_t index;
    bool built;
    inner.transform = IDENTITY_TRS;
    inner.nested = true;
    if (object->kind == RFX_GROUP_OBJECT)
        return add_objects(builder, object->body, inner, body);
    if (object->kind == RFX_USE_OBJECT)
        built = look_up(builder->yaml, builder->thing_nodes, object->body, "use", &index) &&
                (thing = thing_at(builder, index, object->body, inner.depth)) &&
                add_shapes(builder, object->node, &thing->shapes, IDENTITY_TRS, body);
    else
        built = (object->kind == RFX_MODEL_OBJECT ? rfx_builder_add_static_model
                                                  : add_primitive)(builder, object, body);
    for (size_t i = 0; inner.material && i < body->count; i++)
        if (object->material || body->items[i].material == builder->default_material)
            body->items[i].material = inner.material;
    return built;
}

/* The part of an object's transform that applies to each copy separately. */
static rfx_trs rotation_and_scale(const rfx_object *object)
{
    return (rfx_trs){{0, 0, 0, (float)object->scale},
                     rfx_quat_from_euler(object->turn, object->tilt, object->roll)};
}

static rfx_trs position_in_scope(const rfx_object *object, scope outer)
{
    return rfx_trs_mul(
        outer.transform,
        (rfx_trs){rfx_vec4_make(rfx_vec3_from_array(object->at.coordinates), 1), {0, 0, 0, 1}});
}

static rfx_trs final_transform(const rfx_builder *builder, const rfx_object *object,
                               rfx_trs transform)
{
    if (object->on_ground)
        transform.position =
            rfx_vec4_make(rfx_ground_raise(&builder->ground, rfx_vec4_xyz(transform.position)),
                          transform.position[3]);
    return rfx_trs_mul(transform, rotation_and_scale(object));
}

static const rfx_shape *copy_to_arena(const rfx_builder *builder, const rfx_shapes *shapes)
{
    return rfx_arena_copy(&builder->world->arena, shapes->items,
                          shapes->count * sizeof *shapes->items, builder->yaml->error);
}

static bool add_copies(rfx_builder *builder, const rfx_object *object, scope inner,
                       const rfx_shapes *body, rfx_shapes *shapes)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_trs_array copies = {0};
    bool added =
        (object->repeat ? rfx_repeat_read(yaml, object->repeat, &copies)
                        : rfx_scatter_read(yaml, object->scatter, ++builder->scatters, &copies)) &&
        within_limit(builder, object->node, &builder->copies, copies.count, MAX_COPIES, "copies");
    for (uint32_t i = 0; added && i < copies.count; i++)
        copies.items[i] =
            final_transform(builder, object, rfx_trs_mul(inner.transform, copies.items[i]));

    if (inner.nested || inner.is_ground) {
        for (uint32_t i = 0; added && i < copies.count; i++)
            added = add_shapes(builder, object->node, body, copies.items[i], shapes);
    } else if (added && body->count > 0) {
        const rfx_shape *own = copy_to_arena(builder, body);
        rfx_instances instances;
        added =
            own &&
            (rfx_instances_init(&instances, own, body->count, copies, &builder->world->arena,
                                yaml->error) ||
             rfx_yaml_prefix_error(yaml, object->node)) &&
            (RFX_APPEND(builder->world->instanced, instances) || rfx_out_of_memory(yaml->error));
    }
    free(copies.items);
    return added;
}

static bool add_actor(rfx_builder *builder, const rfx_object *object, scope inner)
{
    rfx_trs on_route = rotation_and_scale(object);
    on_route.position[3] *= inner.transform.position[3];
    rfx_actor actor = {
        .transform = rfx_trs_to_mat4(
            object->path ? on_route : final_transform(builder, object, inner.transform))};
    bool ok;
    if (object->kind == RFX_MODEL_OBJECT) {
        actor.material = object->material ? inner.material : NULL;
        ok = rfx_builder_set_actor_model(builder, object, &actor);
    } else {
        rfx_shapes body = {0};
        ok = build_body(builder, object, inner, &body) &&
             (actor.shapes = copy_to_arena(builder, &body));
        actor.shape_count = body.count;
        free(body.items);
    }
    return ok &&
           (!object->path ||
            rfx_builder_set_actor_route(builder, object, inner.transform, &actor)) &&
           (RFX_APPEND(builder->world->actors, actor) || rfx_out_of_memory(builder->yaml->error));
}

static bool add_static(rfx_builder *builder, const rfx_object *object, scope inner,
                       rfx_shapes *shapes)
{
    const bool copied = object->repeat || object->scatter;
    if (object->kind == RFX_GROUP_OBJECT && !copied) {
        const float before = inner.transform.position[1];
        inner.transform = final_transform(builder, object, inner.transform);
        inner.lift += inner.transform.position[1] - before;
        return add_objects(builder, object->body, inner, shapes);
    }
    rfx_shapes body = {0};
    const bool added =
        build_body(builder, object, inner, &body) &&
        (copied ? add_copies(builder, object, inner, &body, shapes)
                : add_shapes(builder, object->node, &body,
                             final_transform(builder, object, inner.transform), shapes));
    free(body.items);
    return added;
}

static bool add_object(rfx_builder *builder, const yaml_node_t *node, scope outer,
                       rfx_shapes *shapes)
{
    const rfx_yaml *yaml = builder->yaml;
    rfx_object object;
    if (outer.depth > MAX_DEPTH)
        return rfx_yaml_fail(yaml, node, "objects are nested over %d deep", MAX_DEPTH);
    if (!within_limit(builder, node, &builder->objects, 1, MAX_OBJECTS, "objects") ||
        !rfx_object_read(yaml, node, outer.nested, &object))
        return false;
    if (object.on_ground) {
        outer.transform.position[1] -= outer.lift;
        outer.lift = 0;
    }
    scope inner = {position_in_scope(&object, outer), outer.material,  outer.nested,
                   outer.is_ground || object.ground,  outer.depth + 1, outer.lift};
    if (object.material && !(inner.material = material_for(builder, object.material)))
        return false;
    if (object.path || object.animation)
        return add_actor(builder, &object, inner);
    const size_t first = shapes->count;
    return add_static(builder, &object, inner, shapes) &&
           (!object.ground || shapes->count == first ||
            rfx_ground_add(&builder->ground, shapes->items + first, shapes->count - first,
                           yaml->error) ||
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
                (builder->default_material = rfx_material_read(yaml, NULL, arena));
    for (size_t i = 0; read && i < materials; i++)
        read = (builder->materials[i] = rfx_material_read(
                    yaml, rfx_yaml_item(yaml, builder->material_nodes, i), arena)) != NULL;
    for (size_t i = 0; read && i < things; i++)
        read = thing_at(builder, i, rfx_yaml_key(yaml, builder->thing_nodes, i), 0) != NULL;
    return read;
}

bool rfx_world_build(rfx_world *world, const rfx_yaml *yaml, const rfx_model_loader *loader)
{
    const yaml_node_t *root = rfx_yaml_root(yaml), *objects = rfx_yaml_get(yaml, root, "objects");
    rfx_builder builder = {
        .world = world,
        .yaml = yaml,
        .loader = loader,
        .material_nodes = rfx_yaml_get(yaml, root, "materials"),
        .thing_nodes = rfx_yaml_get(yaml, root, "things"),
    };
    const bool built =
        read_definitions(&builder) &&
        (!objects || add_objects(&builder, objects, (scope){.transform = IDENTITY_TRS},
                                 &world->static_shapes)) &&
        (world->static_shapes.count + world->instanced.count + world->actors.count > 0 ||
         rfx_yaml_fail(yaml, objects ? objects : root,
                       "a scene needs objects, such as `objects: [{shape: box}]`"));
    for (size_t i = 0; builder.things && i < rfx_yaml_count(builder.thing_nodes); i++)
        free(builder.things[i].shapes.items);
    free(builder.models.items);
    rfx_ground_free(&builder.ground);
    return built;
}
