/* Sorts instances into groups of neighbours, which are culled together. */
#include "base/error.h"
#include "scene/model/cluster.h"
#include "scene/model/shape.h"

#include <stdlib.h>

enum { INSTANCES_PER_GROUP = 64 };

rfx_bounds rfx_shapes_bounds(const rfx_shape *shapes, size_t count)
{
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    for (const rfx_shape *shape = shapes; shape < shapes + count; shape++)
        for (uint32_t i = 0; i < shape->mesh->vertex_count; i++)
            rfx_bounds_extend(&bounds, rfx_shape_vertex(shape, i));
    return bounds;
}

static rfx_vec3 position_of(const void *transforms, uint32_t index)
{
    return rfx_vec4_xyz(((const rfx_trs *)transforms)[index].position);
}

static rfx_instance_group make_group(const rfx_instances *instances, uint32_t first)
{
    const uint32_t count = RFX_MIN(instances->count - first, INSTANCES_PER_GROUP);
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    float widest = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const rfx_mat4 instance = rfx_trs_to_mat4(instances->transforms[i]);
        rfx_bounds_extend(&bounds, rfx_mat4_mul_point(&instance, rfx_vec4_xyz(instances->sphere)));
        widest = RFX_MAX(widest, instances->sphere[3] * instances->transforms[i].position[3]);
    }
    return (rfx_instance_group){rfx_bounds_sphere(&bounds) + (rfx_vec4){0, 0, 0, widest}, first,
                                count};
}

bool rfx_instances_init(rfx_instances *instances, const rfx_shape *shapes, size_t shape_count,
                        rfx_trs_array transforms, rfx_arena *arena, rfx_error *error)
{
    const rfx_bounds one = rfx_shapes_bounds(shapes, shape_count);
    *instances = (rfx_instances){
        .shapes = shapes,
        .shape_count = shape_count,
        .sphere = rfx_bounds_sphere(&one),
        .count = transforms.count,
        .group_count = RFX_CEIL_DIV(transforms.count, INSTANCES_PER_GROUP),
    };
    rfx_bounds spread = RFX_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < transforms.count; i++)
        rfx_bounds_extend(&spread, position_of(transforms.items, i));
    if (!isfinite(rfx_bounds_radius(&spread)))
        return rfx_fail(error, "these copies lie too far out");
    uint64_t *order =
        rfx_points_morton_order(transforms.count, &spread, position_of, transforms.items, error);
    const bool made = order && RFX_NEW(arena, instances->transforms, transforms.count, error) &&
                      RFX_NEW(arena, instances->groups, instances->group_count, error);
    for (uint32_t i = 0; made && i < transforms.count; i++)
        instances->transforms[i] = transforms.items[(uint32_t)order[i]];
    for (uint32_t i = 0; made && i < instances->group_count; i++)
        instances->groups[i] = make_group(instances, i * INSTANCES_PER_GROUP);
    free(order);
    return made;
}

void rfx_instances_measure(rfx_instances *instances)
{
    float largest = 1;
    RFX_EACH (transform, instances->transforms, instances->count)
        largest = fmaxf(largest, transform->position[3]);
    RFX_EACH (shape, instances->shapes, instances->shape_count) {
        const bool moves = instances->drift || rfx_shape_moves(shape);
        instances->has_moving |= moves && !shape->material->shadowless;
        instances->has_still |= !moves && !shape->material->shadowless;
        instances->margin =
            fmaxf(instances->margin,
                  largest * (float)rfx_modifier_margin(shape->modifiers, &shape->transform));
    }
}
