#include "scene/world/instances.h"

#include "scene/model/cluster.h"

#include <stdlib.h>

enum { PLACES_PER_PATCH = 64 };

rfx_bounds rfx_bounds_of_shapes(const rfx_shape *shapes, size_t count)
{
    rfx_bounds bounds = RFX_NO_BOUNDS;
    for (const rfx_shape *shape = shapes; shape < shapes + count; shape++)
        for (uint32_t i = 0; i < shape->mesh->vertex_count; i++)
            rfx_include(&bounds, rfx_shape_point(shape, i));
    return bounds;
}

static rfx_vec spot_of(const void *places, uint32_t index)
{
    return rfx_vec_of(((const rfx_place *)places)[index].at);
}

static rfx_patch patch_from(const rfx_crowd *crowd, uint32_t first)
{
    const uint32_t count = RFX_MIN(crowd->place_count - first, PLACES_PER_PATCH);
    rfx_bounds bounds = RFX_NO_BOUNDS;
    float widest = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const rfx_matrix copy = rfx_matrix_of_place(crowd->places[i]);
        rfx_include(&bounds, rfx_move(&copy, rfx_vec_of(crowd->sphere)));
        widest = RFX_MAX(widest, crowd->sphere[3] * crowd->places[i].at[3]);
    }
    return (rfx_patch){rfx_sphere_around(&bounds) + (rfx_quad){0, 0, 0, widest}, first, count};
}

bool rfx_make_crowd(rfx_crowd *crowd, const rfx_shape *shapes, size_t shape_count,
                    rfx_places places, rfx_arena *arena, rfx_error *error)
{
    const rfx_bounds one = rfx_bounds_of_shapes(shapes, shape_count);
    *crowd = (rfx_crowd){
        .shapes = shapes,
        .shape_count = shape_count,
        .sphere = rfx_sphere_around(&one),
        .place_count = places.count,
        .patch_count = RFX_CEIL_DIV(places.count, PLACES_PER_PATCH),
    };
    rfx_bounds spread = RFX_NO_BOUNDS;
    for (uint32_t i = 0; i < places.count; i++)
        rfx_include(&spread, spot_of(places.items, i));
    if (!isfinite(rfx_radius_of(&spread)))
        return rfx_fail(error, "these copies lie too far out");
    uint64_t *order = rfx_order_by_place(places.count, &spread, spot_of, places.items, error);
    const bool made = order && RFX_NEW(arena, crowd->places, places.count, error) &&
                      RFX_NEW(arena, crowd->patches, crowd->patch_count, error);
    for (uint32_t i = 0; made && i < places.count; i++)
        crowd->places[i] = places.items[(uint32_t)order[i]];
    for (uint32_t i = 0; made && i < crowd->patch_count; i++)
        crowd->patches[i] = patch_from(crowd, i * PLACES_PER_PATCH);
    free(order);
    return made;
}
