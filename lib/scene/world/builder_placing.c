/* Puts an object's body in its place: once or as copies, and as shapes, instances or actors. */
#include "scene/world/builder.h"
#include "scene/world/copies.h"

#include <stdlib.h>

enum {
    MAX_SHAPES = 1000000,
    MAX_COPIES = 10000000,
    MAX_ACTORS = 100000,
    MAX_MOVING_COPIES = 10000
};

/* Wheels and feet stand this far out, as a share of the body's size. */
#define FOOTPRINT_SHARE 0.7

typedef struct placing {
    rfx_builder *builder;
    const rfx_object *object;
    rfx_builder_scope scope;
    const rfx_parts *body;
    rfx_vec3 footprint;
    rfx_parts *to;
} placing;

static bool count_parts(rfx_builder *builder, const yaml_node_t *node, const rfx_parts *parts)
{
    size_t shapes = parts->shapes.count, copies = 0;
    RFX_EACH (actor, parts->actors.items, parts->actors.count)
        shapes += rfx_actor_count_shapes(actor);
    RFX_EACH (scatter, parts->drifting.items, parts->drifting.count)
        copies += scatter->copies.count;
    return rfx_builder_check_limit(builder, node, &builder->shapes, shapes, MAX_SHAPES,
                                   "shapes outside repeats and scatters") &&
           rfx_builder_check_limit(builder, node, &builder->actors, parts->actors.count, MAX_ACTORS,
                                   "things that move") &&
           rfx_builder_check_limit(builder, node, &builder->copies, copies, MAX_COPIES, "copies");
}

bool rfx_builder_append(rfx_builder *builder, const yaml_node_t *node, const rfx_parts *from,
                        rfx_trs transform, rfx_parts *to)
{
    return count_parts(builder, node, from) &&
           (rfx_parts_append(to, from, transform) || rfx_out_of_memory(builder->yaml->error));
}

rfx_trs rfx_builder_final_transform(const rfx_builder *builder, const rfx_object *object,
                                    rfx_trs transform, rfx_vec3 footprint)
{
    const rfx_ground *ground = &builder->world->ground;
    if (object->on_ground)
        transform.position = rfx_vec4_make(
            rfx_ground_raise(ground, rfx_vec4_xyz(transform.position)), transform.position[3]);
    transform = rfx_trs_mul(transform, rfx_placement_get_rotation_and_scale(&object->placement));
    if (footprint.z > 0) {
        const rfx_mat4 frame = rfx_trs_to_mat4(transform);
        const rfx_ground_fit fit = rfx_ground_fit_under(ground, &frame, footprint);
        transform.rotation = rfx_quat_mul(fit.tilt, transform.rotation);
        transform.position[1] += (float)fit.rise;
    }
    return transform;
}

static rfx_trs position_of(const placing *state)
{
    return rfx_trs_mul(state->scope.transform,
                       rfx_placement_get_position(&state->object->placement));
}

static rfx_trs transform_of(const placing *state, rfx_trs position)
{
    return rfx_builder_final_transform(state->builder, state->object, position, state->footprint);
}

static const rfx_shape *keep_shapes(const placing *state)
{
    const rfx_shapes *shapes = &state->body->shapes;
    return rfx_arena_copy(&state->builder->world->arena, shapes->items,
                          shapes->count * sizeof *shapes->items, state->builder->yaml->error);
}

/* Makes `moving` the body as one actor, with the actors that it holds as its children. */
static bool make_actors(const placing *state, rfx_parts *moving)
{
    rfx_builder *builder = state->builder;
    const rfx_object *object = state->object;
    const rfx_parts *body = state->body;
    if (body->drifting.count)
        return rfx_yaml_fail(builder->yaml, object->node,
                             "what moves cannot hold a scatter that drifts");
    const bool is_posed = rfx_object_is_posed(object);
    rfx_actor actor = is_posed ? body->actors.items[0] : rfx_actor_at_rest();
    if (!is_posed && !(actor.shapes = keep_shapes(state)))
        return false;
    actor.shape_count = body->shapes.count;
    actor.outer = state->scope.transform;
    actor.placement = object->placement;
    actor.grounds = builder->world->ground.grids.count;
    actor.on_ground = object->on_ground && !rfx_object_has_script(object);
    actor.footprint = object->front % 2 ? (rfx_vec3){state->footprint.z, 0, state->footprint.x}
                                        : state->footprint;
    const rfx_mat4 to_front = rfx_trs_to_mat4(
        (rfx_trs){{0, 0, 0, 1}, rfx_quat_from_euler(-90.0 * (int)object->front, 0, 0)});
    actor.fit = rfx_mat4_mul(&to_front, &actor.fit);
    builder->needs_ground |= actor.on_ground || actor.footprint.z > 0;
    if (rfx_object_has_script(object) && !rfx_builder_read_script(builder, object, &actor))
        return false;
    bool added = RFX_APPEND(moving->actors, actor);
    for (uint32_t i = 0; added && !is_posed && i < body->actors.count; i++) {
        rfx_actor child = body->actors.items[i];
        child.parents_before = child.parents_before ? child.parents_before : i + 1;
        added = RFX_APPEND(moving->actors, child);
    }
    return added || rfx_out_of_memory(builder->yaml->error);
}

static bool add_actors(const placing *state, rfx_trs_array copies)
{
    rfx_builder *builder = state->builder;
    const rfx_object *object = state->object;
    rfx_parts moving = {0};
    bool added = make_actors(state, &moving);
    for (uint32_t i = 0; added && i < copies.count; i++) {
        const rfx_trs position = rfx_trs_mul(position_of(state), copies.items[i]);
        const uint32_t seed = rfx_trs_seed(&position);
        added = count_parts(builder, object->node, &moving) &&
                (RFX_RESERVE(state->to->actors, moving.actors.count) ||
                 rfx_out_of_memory(builder->yaml->error));
        for (size_t k = 0; added && k < moving.actors.count; k++) {
            rfx_actor actor = moving.actors.items[k];
            actor.copy = k == 0 ? copies.items[i] : actor.copy;
            actor.seed += seed;
            actor.clip_phase = object->scatter ? seed * 0x1p-32 : actor.clip_phase;
            state->to->actors.items[state->to->actors.count++] = actor;
        }
    }
    rfx_parts_free(&moving);
    return added;
}

static bool add_instances(rfx_builder *builder, const yaml_node_t *node, const rfx_shape *shapes,
                          size_t count, rfx_trs_array copies, rfx_parts *to)
{
    rfx_error *error = builder->yaml->error;
    rfx_instances instances;
    return (rfx_instances_init(&instances, shapes, count, copies, &builder->world->arena, error) ||
            rfx_yaml_prefix_error(builder->yaml, node)) &&
           (RFX_APPEND(to->instanced, instances) || rfx_out_of_memory(error));
}

/* The area as a whole stands on the ground, since its copies do not stay where they are. */
static bool add_drifting(const placing *state, rfx_trs_array copies)
{
    rfx_builder *builder = state->builder;
    const rfx_object *object = state->object;
    const rfx_yaml *yaml = builder->yaml;
    if (rfx_object_is_actor(object) || state->body->actors.count || state->body->drifting.count)
        return rfx_yaml_fail(
            yaml, object->drift,
            "what drifts may sway and bob, but can have no keyframes, clip or drift of its own");
    RFX_EACH (copy, copies.items, copies.count)
        *copy = rfx_trs_mul(*copy, rfx_placement_get_rotation_and_scale(&object->placement));
    rfx_drifting_scatter scatter = {
        object->node,
        keep_shapes(state),
        state->body->shapes.count,
        {rfx_arena_copy(&builder->world->arena, copies.items, copies.count * sizeof *copies.items,
                        yaml->error),
         copies.count},
        .area = position_of(state)};
    if (object->on_ground)
        scatter.area.position[1] =
            (float)rfx_ground_raise(&builder->world->ground, rfx_vec4_xyz(scatter.area.position)).y;
    builder->world->has_ambient_motion = true;
    return scatter.shapes && scatter.copies.items &&
           rfx_drift_read(yaml, object->drift, object->scatter, &scatter.drift) &&
           (!scatter.shape_count || RFX_APPEND(state->to->drifting, scatter) ||
            rfx_out_of_memory(yaml->error));
}

static bool finish_drift(rfx_builder *builder, const rfx_drifting_scatter *scatter,
                         rfx_parts *parts)
{
    rfx_error *error = builder->yaml->error;
    rfx_drift *drift =
        rfx_arena_copy(&builder->world->arena, &scatter->drift, sizeof *drift, error);
    const rfx_trs_array copies = {rfx_alloc(scatter->copies.count, sizeof *copies.items, error),
                                  scatter->copies.count};
    for (uint32_t i = 0; copies.items && i < copies.count; i++)
        copies.items[i] = rfx_trs_mul(scatter->area, scatter->copies.items[i]);
    const bool added =
        drift && copies.items &&
        add_instances(builder, scatter->node, scatter->shapes, scatter->shape_count, copies, parts);
    if (added) {
        rfx_instances *instances = &parts->instanced.items[parts->instanced.count - 1];
        drift->to_world = rfx_trs_to_mat4(scatter->area);
        drift->from_world = rfx_mat4_inverse(&drift->to_world);
        drift->size = 2 * instances->sphere[3] * copies.items->position[3];
        instances->drift = drift;
    }
    free(copies.items);
    return added;
}

bool rfx_builder_finish_drifts(rfx_builder *builder, rfx_parts *parts)
{
    RFX_EACH (scatter, parts->drifting.items, parts->drifting.count)
        if (!finish_drift(builder, scatter, parts))
            return false;
    return true;
}

/* Still shapes become instances where they can. The rest is placed one copy at a time. */
static bool add_still_copies(const placing *state, rfx_trs_array copies)
{
    const yaml_node_t *node = state->object->node;
    RFX_EACH (copy, copies.items, copies.count)
        *copy = transform_of(state, rfx_trs_mul(position_of(state), *copy));
    rfx_parts rest = *state->body;
    if (!state->scope.nested && !state->scope.is_ground && rest.shapes.count) {
        const rfx_shape *shapes = keep_shapes(state);
        if (!shapes ||
            !add_instances(state->builder, node, shapes, rest.shapes.count, copies, state->to))
            return false;
        rest.shapes.count = 0;
    }
    RFX_EACH (copy, copies.items,
              rest.shapes.count + rest.actors.count + rest.drifting.count ? copies.count : 0)
        if (!rfx_builder_append(state->builder, node, &rest, *copy, state->to))
            return false;
    return true;
}

static bool add_copies(const placing *state)
{
    rfx_builder *builder = state->builder;
    const rfx_object *object = state->object;
    const rfx_yaml *yaml = builder->yaml;
    const bool is_actor = rfx_object_is_actor(object);
    rfx_trs_array copies = {0};
    const bool added =
        (object->repeat ? rfx_repeat_read(yaml, object->repeat, &copies)
                        : rfx_scatter_read(yaml, object->scatter, ++builder->scatters, &copies)) &&
        rfx_builder_check_limit(builder, object->node, &builder->copies, copies.count, MAX_COPIES,
                                "copies") &&
        (!(is_actor || state->body->actors.count) ||
         rfx_builder_check_limit(builder, object->node, &(size_t){0}, copies.count,
                                 MAX_MOVING_COPIES,
                                 "copies of one object with keyframes or a clip")) &&
        (object->drift ? add_drifting
         : is_actor    ? add_actors
                       : add_still_copies)(state, copies);
    free(copies.items);
    return added;
}

bool rfx_builder_place(rfx_builder *builder, const rfx_object *object, rfx_builder_scope outer,
                       const rfx_parts *body, rfx_parts *to)
{
    placing state = {builder, object, outer, body, .to = to};
    if (object->align == RFX_ALIGN_GROUND) {
        rfx_bounds bounds;
        if (!rfx_parts_measure(body, (rfx_parts_mark){0}, &bounds, builder->yaml->error))
            return false;
        state.footprint =
            rfx_vec3_scale(rfx_vec3_sub(bounds.high, bounds.low), FOOTPRINT_SHARE / 2);
    }
    if (rfx_object_is_copied(object))
        return add_copies(&state);
    return rfx_object_is_actor(object)
               ? add_actors(&state, (rfx_trs_array){&RFX_TRS_IDENTITY, 1})
               : rfx_builder_append(builder, object->node, body,
                                    transform_of(&state, position_of(&state)), to);
}
