#include "scene/world/builder.h"

#include "scene/world/instances.h"
#include "scene/world/material.h"

#include <stdlib.h>

enum {
    DEEPEST = 32,
    MOST_OBJECTS = 100000,
    MOST_SHAPES = 1000000,
    MOST_TRIANGLES = 10000000,
    MOST_PLACES = 10000000
};

#define NOWHERE ((rfx_place){{0, 0, 0, 1}, {0, 0, 0, 1}})

/* What an object takes from the groups round it. */
typedef struct scope {
    rfx_place place;
    const rfx_material *material; /* for what has none of its own; may be NULL */
    bool nested; /* inside a thing, a copy or a traveller, so `place` is not its place in the world
                  */
    bool solid;  /* its shapes are wanted one by one, for ground, and not as a crowd */
    int depth;
    float lift; /* how far the ground has raised `place` */
} scope;

static bool within_limit(const rfx_builder *build, const yaml_node_t *node, size_t *made,
                         size_t more, int most, const char *what)
{
    *made += more;
    return *made <= (size_t)most ||
           rfx_yaml_fail(build->yaml, node, "the scene is over the limit of %d %s", most, what);
}

/* The number of the pair whose key is `name`'s text. */
static bool look_up(const rfx_yaml *yaml, const yaml_node_t *mapping, const yaml_node_t *name,
                    const char *what, size_t *index)
{
    const size_t count = rfx_yaml_count(mapping);
    const char **names = rfx_alloc(count + 1, sizeof *names, yaml->error);
    for (size_t i = 0; names && i < count; i++)
        names[i] = rfx_yaml_text(rfx_yaml_key(yaml, mapping, i));
    const bool found =
        names && count &&
        rfx_choose_by_name(what, rfx_yaml_text(name), names, count, index, yaml->error);
    free(names);
    if (count == 0)
        rfx_set_error(yaml->error, "%s: '%s' is not known, and the file defines none", what,
                      rfx_yaml_text(name));
    return found || rfx_yaml_blame(yaml, name);
}

/* A material's name, a colour, or a material written out. */
static const rfx_material *material_for(const rfx_builder *build, const yaml_node_t *node)
{
    const char *text = rfx_yaml_text(node);
    rfx_pixel color;
    size_t index = 0;
    if (!text[0] ||
        (!rfx_yaml_get(build->yaml, build->material_nodes, text) && rfx_read_color(text, &color)))
        return rfx_read_material(build->yaml, node, &build->world->arena);
    return look_up(build->yaml, build->material_nodes, node, "material", &index)
               ? build->materials[index]
               : NULL;
}

static bool add_shapes(rfx_builder *build, const yaml_node_t *node, const rfx_shapes *from,
                       rfx_place place, rfx_shapes *to)
{
    if (!within_limit(build, node, &build->shapes, from->count, MOST_SHAPES,
                      "shapes outside repeats and scatters"))
        return false;
    if (!RFX_RESERVE(*to, from->count))
        return rfx_out_of_memory(build->yaml->error);
    const rfx_matrix move = rfx_matrix_of_place(place);
    for (size_t i = 0; i < from->count; i++)
        to->items[to->count++] = rfx_moved_shape(from->items[i], &move);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): groups hold objects, no more than DEEPEST deep

static bool add_object(rfx_builder *build, const yaml_node_t *node, scope outer,
                       rfx_shapes *shapes);

static bool add_objects(rfx_builder *build, const yaml_node_t *list, scope outer,
                        rfx_shapes *shapes)
{
    bool added = rfx_yaml_expect(build->yaml, list, YAML_SEQUENCE_NODE, "a group of objects");
    for (size_t i = 0; added && i < rfx_yaml_count(list); i++)
        added = add_object(build, rfx_yaml_item(build->yaml, list, i), outer, shapes);
    return added;
}

/* A thing is built when it is first wanted. It is one object, or a list of them. */
static const rfx_thing *thing_at(rfx_builder *build, size_t index, const yaml_node_t *user,
                                 int depth)
{
    rfx_thing *thing = &build->things[index];
    const yaml_node_t *node = rfx_yaml_item(build->yaml, build->thing_nodes, index);
    if (thing->begun && !thing->built) {
        (void)rfx_yaml_fail(build->yaml, user, "the thing '%s' holds itself", rfx_yaml_text(user));
        return NULL;
    }
    if (!thing->begun) {
        const scope inside = {.place = NOWHERE, .nested = true, .depth = depth};
        thing->begun = true;
        thing->built = (node->type == YAML_SEQUENCE_NODE ? add_objects : add_object)(
            build, node, inside, &thing->shapes);
    }
    return thing->built ? thing : NULL;
}

static bool add_solid(rfx_builder *build, const rfx_object *object, rfx_shapes *shapes)
{
    rfx_error *error = build->yaml->error;
    rfx_mesh *mesh = rfx_make_solid(&object->solid, &build->world->arena, error);
    if (mesh && mesh->triangle_count == 0)
        return rfx_yaml_fail(build->yaml, object->node, "this shape is too thin to have a surface");
    return mesh &&
           within_limit(build, object->node, &build->triangles, mesh->triangle_count,
                        MOST_TRIANGLES, "triangles in shapes") &&
           (RFX_APPEND(*shapes, (rfx_shape){.mesh = mesh,
                                            .material = build->unpainted,
                                            .place = RFX_IDENTITY,
                                            .skin = RFX_IDENTITY}) ||
            rfx_out_of_memory(error));
}

/* The object's shapes, about its own origin. Its own material paints all of a model or a thing, and
 * a group's only what has none. */
static bool build_body(rfx_builder *build, const rfx_object *object, scope inner, rfx_shapes *body)
{
    const rfx_thing *thing;
    size_t index;
    bool built;
    inner.place = NOWHERE;
    inner.nested = true;
    if (object->kind == RFX_GROUP_OBJECT)
        return add_objects(build, object->body, inner, body);
    if (object->kind == RFX_USE_OBJECT)
        built = look_up(build->yaml, build->thing_nodes, object->body, "use", &index) &&
                (thing = thing_at(build, index, object->body, inner.depth)) &&
                add_shapes(build, object->node, &thing->shapes, NOWHERE, body);
    else
        built = (object->kind == RFX_MODEL_OBJECT ? rfx_add_still_model : add_solid)(build, object,
                                                                                     body);
    for (size_t i = 0; inner.material && i < body->count; i++)
        if (object->material || body->items[i].material == build->unpainted)
            body->items[i].material = inner.material;
    return built;
}

/* Its turn and scale, which apply to each copy alike. */
static rfx_place pose_of(const rfx_object *object)
{
    return (rfx_place){{0, 0, 0, (float)object->scale},
                       rfx_attitude(object->turn, object->tilt, object->roll)};
}

static rfx_place spot_of(const rfx_object *object, scope outer)
{
    return rfx_combine_places(
        outer.place,
        (rfx_place){rfx_quad_of(rfx_vec_of_numbers(object->at.coordinates), 1), {0, 0, 0, 1}});
}

static rfx_place settled(const rfx_builder *build, const rfx_object *object, rfx_place place)
{
    if (object->on_ground)
        place.at = rfx_quad_of(rfx_on_ground(&build->ground, rfx_vec_of(place.at)), place.at[3]);
    return rfx_combine_places(place, pose_of(object));
}

static const rfx_shape *kept(const rfx_builder *build, const rfx_shapes *shapes)
{
    return rfx_arena_copy(&build->world->arena, shapes->items,
                          shapes->count * sizeof *shapes->items, build->yaml->error);
}

static bool add_copies(rfx_builder *build, const rfx_object *object, scope inner,
                       const rfx_shapes *body, rfx_shapes *shapes)
{
    const rfx_yaml *yaml = build->yaml;
    rfx_places places = {0};
    bool added =
        (object->repeat ? rfx_read_repeat(yaml, object->repeat, &places)
                        : rfx_read_scatter(yaml, object->scatter, ++build->scatters, &places)) &&
        within_limit(build, object->node, &build->places, places.count, MOST_PLACES, "copies");
    for (uint32_t i = 0; added && i < places.count; i++)
        places.items[i] = settled(build, object, rfx_combine_places(inner.place, places.items[i]));

    if (inner.nested || inner.solid) {
        for (uint32_t i = 0; added && i < places.count; i++)
            added = add_shapes(build, object->node, body, places.items[i], shapes);
    } else if (added && body->count > 0) {
        const rfx_shape *own = kept(build, body);
        rfx_crowd crowd;
        added =
            own &&
            (rfx_make_crowd(&crowd, own, body->count, places, &build->world->arena, yaml->error) ||
             rfx_yaml_blame(yaml, object->node)) &&
            (RFX_APPEND(build->world->crowds, crowd) || rfx_out_of_memory(yaml->error));
    }
    free(places.items);
    return added;
}

static bool add_actor(rfx_builder *build, const rfx_object *object, scope inner)
{
    rfx_place on_route = pose_of(object);
    on_route.at[3] *= inner.place.at[3];
    rfx_actor actor = {.place = rfx_matrix_of_place(
                           object->path ? on_route : settled(build, object, inner.place))};
    bool cast;
    if (object->kind == RFX_MODEL_OBJECT) {
        actor.material = object->material ? inner.material : NULL;
        cast = rfx_cast_model(build, object, &actor);
    } else {
        rfx_shapes body = {0};
        cast = build_body(build, object, inner, &body) && (actor.shapes = kept(build, &body));
        actor.shape_count = body.count;
        free(body.items);
    }
    return cast && (!object->path || rfx_set_route(build, object, inner.place, &actor)) &&
           (RFX_APPEND(build->world->actors, actor) || rfx_out_of_memory(build->yaml->error));
}

static bool add_still(rfx_builder *build, const rfx_object *object, scope inner, rfx_shapes *shapes)
{
    const bool copied = object->repeat || object->scatter;
    if (object->kind == RFX_GROUP_OBJECT && !copied) {
        const float before = inner.place.at[1];
        inner.place = settled(build, object, inner.place);
        inner.lift += inner.place.at[1] - before;
        return add_objects(build, object->body, inner, shapes);
    }
    rfx_shapes body = {0};
    const bool added = build_body(build, object, inner, &body) &&
                       (copied ? add_copies(build, object, inner, &body, shapes)
                               : add_shapes(build, object->node, &body,
                                            settled(build, object, inner.place), shapes));
    free(body.items);
    return added;
}

static bool add_object(rfx_builder *build, const yaml_node_t *node, scope outer, rfx_shapes *shapes)
{
    const rfx_yaml *yaml = build->yaml;
    rfx_object object;
    if (outer.depth > DEEPEST)
        return rfx_yaml_fail(yaml, node, "objects are nested over %d deep", DEEPEST);
    if (!within_limit(build, node, &build->objects, 1, MOST_OBJECTS, "objects") ||
        !rfx_read_object(yaml, node, outer.nested, &object))
        return false;
    if (object.on_ground) {
        outer.place.at[1] -= outer.lift;
        outer.lift = 0;
    }
    scope inner = {spot_of(&object, outer),      outer.material,  outer.nested,
                   outer.solid || object.ground, outer.depth + 1, outer.lift};
    if (object.material && !(inner.material = material_for(build, object.material)))
        return false;
    if (object.path || object.animation)
        return add_actor(build, &object, inner);
    const size_t first = shapes->count;
    return add_still(build, &object, inner, shapes) &&
           (!object.ground || shapes->count == first ||
            rfx_add_ground(&build->ground, shapes->items + first, shapes->count - first,
                           yaml->error) ||
            rfx_yaml_blame(yaml, node));
}

// NOLINTEND(misc-no-recursion)

/* Those that nothing uses are checked too. */
static bool read_definitions(rfx_builder *build)
{
    const rfx_yaml *yaml = build->yaml;
    rfx_arena *arena = &build->world->arena;
    const size_t materials = rfx_yaml_count(build->material_nodes),
                 things = rfx_yaml_count(build->thing_nodes);
    bool read = (!build->material_nodes ||
                 rfx_yaml_expect(yaml, build->material_nodes, YAML_MAPPING_NODE, "materials")) &&
                (!build->thing_nodes ||
                 rfx_yaml_expect(yaml, build->thing_nodes, YAML_MAPPING_NODE, "things")) &&
                (build->materials = rfx_arena_alloc(arena, materials, sizeof(const rfx_material *),
                                                    yaml->error)) &&
                RFX_NEW(arena, build->things, things, yaml->error) &&
                (build->unpainted = rfx_read_material(yaml, NULL, arena));
    for (size_t i = 0; read && i < materials; i++)
        read = (build->materials[i] = rfx_read_material(
                    yaml, rfx_yaml_item(yaml, build->material_nodes, i), arena)) != NULL;
    for (size_t i = 0; read && i < things; i++)
        read = thing_at(build, i, rfx_yaml_key(yaml, build->thing_nodes, i), 0) != NULL;
    return read;
}

bool rfx_build_world(rfx_world *world, const rfx_yaml *yaml, const rfx_watch *watch)
{
    const yaml_node_t *root = rfx_yaml_root(yaml), *objects = rfx_yaml_get(yaml, root, "objects");
    rfx_builder build = {
        .world = world,
        .yaml = yaml,
        .watch = watch,
        .material_nodes = rfx_yaml_get(yaml, root, "materials"),
        .thing_nodes = rfx_yaml_get(yaml, root, "things"),
    };
    const bool built =
        read_definitions(&build) &&
        (!objects || add_objects(&build, objects, (scope){.place = NOWHERE}, &world->fixtures)) &&
        (world->fixtures.count + world->crowds.count + world->actors.count > 0 ||
         rfx_yaml_fail(yaml, objects ? objects : root,
                       "a scene needs objects, such as `objects: [{shape: box}]`"));
    for (size_t i = 0; build.things && i < rfx_yaml_count(build.thing_nodes); i++)
        free(build.things[i].shapes.items);
    free(build.models.items);
    rfx_ground_free(&build.ground);
    return built;
}
