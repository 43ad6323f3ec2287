#include "scene/world/parts.h"

#include "scene/world/posed_world.h"

#include <stdlib.h>

rfx_parts_mark rfx_parts_get_mark(const rfx_parts *parts)
{
    return (rfx_parts_mark){parts->shapes.count, parts->instanced.count, parts->actors.count,
                            parts->drifting.count};
}

void rfx_parts_free(rfx_parts *parts)
{
    free(parts->shapes.items);
    free(parts->instanced.items);
    free(parts->actors.items);
    free(parts->drifting.items);
}

bool rfx_parts_append(rfx_parts *to, const rfx_parts *from, rfx_trs transform)
{
    if (!RFX_RESERVE(to->shapes, from->shapes.count) ||
        !RFX_RESERVE(to->actors, from->actors.count) ||
        !RFX_RESERVE(to->drifting, from->drifting.count))
        return false;
    const rfx_mat4 matrix = rfx_trs_to_mat4(transform);
    const uint32_t seed = rfx_trs_seed(&transform);
    RFX_EACH (shape, from->shapes.items, from->shapes.count) {
        rfx_shape *placed = &to->shapes.items[to->shapes.count++];
        *placed = rfx_shape_transformed(*shape, &matrix);
        placed->seed += seed;
    }
    RFX_EACH (actor, from->actors.items, from->actors.count) {
        rfx_actor *placed = &to->actors.items[to->actors.count++];
        *placed = *actor;
        placed->seed += seed;
        if (!actor->parents_before)
            placed->outer = rfx_trs_mul(transform, actor->outer);
    }
    RFX_EACH (scatter, from->drifting.items, from->drifting.count) {
        rfx_drifting_scatter *placed = &to->drifting.items[to->drifting.count++];
        *placed = *scatter;
        placed->area = rfx_trs_mul(transform, scatter->area);
    }
    return true;
}

static void add_sphere(rfx_bounds *bounds, rfx_vec3 centre, double radius)
{
    rfx_bounds_extend(bounds, rfx_vec3_sub(centre, (rfx_vec3){radius, radius, radius}));
    rfx_bounds_extend(bounds, rfx_vec3_add(centre, (rfx_vec3){radius, radius, radius}));
}

static void add_shapes(rfx_bounds *bounds, const rfx_shape *shapes, size_t count)
{
    const rfx_bounds own = rfx_shapes_bounds(shapes, count);
    if (own.low.x <= own.high.x) {
        rfx_bounds_extend(bounds, own.low);
        rfx_bounds_extend(bounds, own.high);
    }
}

/* Actors are measured without the ground, which changes where they are but not their size. */
static bool add_actors(rfx_bounds *bounds, const rfx_actor *actors, size_t count, rfx_error *error)
{
    rfx_world world = {0};
    rfx_posed_world posed = {0};
    bool measured = RFX_RESERVE(world.actors, count) || rfx_out_of_memory(error);
    for (size_t i = 0; measured && i < count; i++) {
        world.actors.items[world.actors.count++] = actors[i];
        world.actors.items[i].grounds = 0;
    }
    if ((measured = measured && rfx_posed_world_init(&posed, &world, error)))
        add_shapes(bounds, posed.shapes.items, posed.shapes.count);
    rfx_posed_world_free(&posed);
    free(world.actors.items);
    return measured;
}

bool rfx_parts_measure(const rfx_parts *parts, rfx_parts_mark from, rfx_bounds *bounds,
                       rfx_error *error)
{
    *bounds = RFX_BOUNDS_EMPTY;
    for (size_t i = from.shapes; i < parts->shapes.count; i++)
        add_shapes(bounds, &parts->shapes.items[i], 1);
    for (size_t i = from.instanced; i < parts->instanced.count; i++)
        RFX_EACH (group, parts->instanced.items[i].groups, parts->instanced.items[i].group_count)
            add_sphere(bounds, rfx_vec4_xyz(group->sphere), group->sphere[3]);
    for (size_t i = from.drifting; i < parts->drifting.count; i++)
        add_sphere(bounds, rfx_vec4_xyz(parts->drifting.items[i].area.position), 0);
    const bool measured =
        from.actors == parts->actors.count || add_actors(bounds, parts->actors.items + from.actors,
                                                         parts->actors.count - from.actors, error);
    if (bounds->low.x > bounds->high.x)
        *bounds = (rfx_bounds){0};
    return measured;
}

/* A change to some shapes, whose seeds are all `seed` more than they say. */
typedef struct change {
    bool (*apply)(const struct change *change, rfx_shape *shapes, size_t count, uint32_t seed);
    const rfx_material *material, *only;
    rfx_modifier modifier;
    rfx_arena *arena;
    rfx_error *error;
} change;

/* Other parts may share these shapes, so a copy of them is changed. */
static bool change_shared(const change *wanted, const rfx_shape **shapes, size_t count,
                          uint32_t seed)
{
    rfx_shape *own = rfx_arena_copy(wanted->arena, *shapes, count * sizeof *own, wanted->error);
    *shapes = own;
    return own && wanted->apply(wanted, own, count, seed);
}

/* A posed model has one material and one chain of modifiers for all its shapes. */
static bool change_model(const change *wanted, rfx_actor *actor)
{
    rfx_shape all = {.material = actor->material, .modifiers = actor->modifiers};
    const bool changed = wanted->apply(wanted, &all, 1, actor->seed);
    actor->material = all.material;
    actor->modifiers = all.modifiers;
    return changed;
}

static bool change_held_shapes(const change *wanted, rfx_parts *parts, rfx_parts_mark from)
{
    bool ok = true;
    for (size_t i = from.instanced; ok && i < parts->instanced.count; i++) {
        rfx_instances *instances = &parts->instanced.items[i];
        ok = change_shared(wanted, &instances->shapes, instances->shape_count, 0);
    }
    for (size_t i = from.actors; ok && i < parts->actors.count; i++) {
        rfx_actor *actor = &parts->actors.items[i];
        ok = actor->model ? change_model(wanted, actor)
                          : change_shared(wanted, &actor->shapes, actor->shape_count, actor->seed);
    }
    for (size_t i = from.drifting; ok && i < parts->drifting.count; i++) {
        rfx_drifting_scatter *scatter = &parts->drifting.items[i];
        ok = change_shared(wanted, &scatter->shapes, scatter->shape_count, 0);
    }
    return ok;
}

static bool set_material(const change *wanted, rfx_shape *shapes, size_t count, uint32_t seed)
{
    (void)seed;
    RFX_EACH (shape, shapes, count)
        if (!wanted->only || shape->material == wanted->only)
            shape->material = wanted->material;
    return true;
}

bool rfx_parts_set_material(rfx_parts *parts, const rfx_material *material,
                            const rfx_material *only, rfx_arena *arena, rfx_error *error)
{
    const change wanted = {set_material, material, only, .arena = arena, .error = error};
    return set_material(&wanted, parts->shapes.items, parts->shapes.count, 0) &&
           change_held_shapes(&wanted, parts, (rfx_parts_mark){0});
}

static bool modify(const change *wanted, rfx_shape *shapes, size_t count, uint32_t seed)
{
    const rfx_modifier *modifier = &wanted->modifier;
    rfx_modifier *link;
    if (!RFX_NEW(wanted->arena, link, count, wanted->error))
        return false;
    for (rfx_shape *shape = shapes; shape < shapes + count; shape++, link++) {
        const rfx_mat4 to_mesh = rfx_mat4_inverse(&shape->transform);
        *link = *modifier;
        link->inner = shape->modifiers;
        link->root = rfx_vec4_make(rfx_mat4_mul_point(&to_mesh, rfx_vec4_xyz(modifier->root)), 0);
        link->reach =
            rfx_vec4_make(rfx_mat4_mul_vector(&to_mesh, rfx_vec4_xyz(modifier->reach)), 0);
        link->seed -= shape->seed + seed;
        shape->modifiers = link;
        shape->moves |= modifier->sway > 0 || modifier->bob > 0 || modifier->cue;
    }
    return true;
}

bool rfx_parts_modify(rfx_parts *parts, rfx_parts_mark from, rfx_modifier modifier,
                      rfx_arena *arena, rfx_error *error)
{
    change wanted = {modify, .modifier = modifier, .arena = arena, .error = error};
    if (from.shapes < parts->shapes.count &&
        !modify(&wanted, parts->shapes.items + from.shapes, parts->shapes.count - from.shapes, 0))
        return false;
    wanted.modifier.sway = 0;
    return change_held_shapes(&wanted, parts, from);
}
