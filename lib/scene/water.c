#include "scene/water.h"

/* In units: a surface this near to the level shows the image, and the cut lies this far above it,
 * so that the water does not hide its own reflection. */
#define LEVEL_TOLERANCE 0.05f
#define CUT_HEIGHT 0.002

typedef struct search {
    rfx_water found;
    double area;
} search;

static void consider(search *state, const rfx_shape *shape, size_t index, double copies)
{
    if (shape->material->finish.reflect == 0)
        return;
    const rfx_bounds bounds = rfx_shapes_bounds(shape, 1);
    const double area = copies * (bounds.high.x - bounds.low.x) * (bounds.high.z - bounds.low.z);
    if (!(area > state->area))
        return;
    uint32_t top = 0;
    while (top + 1 < shape->mesh->vertex_count && rfx_shape_vertex(shape, top).y < bounds.high.y)
        top++;
    *state = (search){{true, shape->material->finish.ripple > 0, index, top, bounds.high.y}, area};
}

rfx_water rfx_water_find(const rfx_posed_world *posed)
{
    search state = {0};
    for (size_t i = 0; i < posed->shapes.count; i++)
        consider(&state, &posed->shapes.items[i], i, 1);
    RFX_EACH (instances, posed->world->instanced.items, posed->world->instanced.count) {
        const rfx_mat4 first = rfx_trs_to_mat4(instances->transforms[0]);
        RFX_EACH (shape, instances->shapes, instances->shape_count) {
            const rfx_shape placed = rfx_shape_transformed(*shape, &first);
            consider(&state, &placed, SIZE_MAX, instances->count);
        }
    }
    return state.found;
}

rfx_size rfx_water_image_size(const rfx_water *water, int width, int height)
{
    const int divisor = water->ripples ? 2 : 1;
    return water->exists ? (rfx_size){RFX_CEIL_DIV(width, divisor), RFX_CEIL_DIV(height, divisor)}
                         : (rfx_size){0};
}

static rfx_vec3 flip(rfx_vec3 v)
{
    return (rfx_vec3){v.x, -v.y, v.z};
}

bool rfx_water_prepare(const rfx_water *water, rfx_size image, rfx_render_pass *pass,
                       rfx_render_pass *mirrored)
{
    if (!water->exists)
        return false;
    Water *uniforms = &pass->look.water;
    rfx_ambient_waves(&pass->ambient, pass->unit, uniforms->waves);
    const double level = water->shape == SIZE_MAX
                             ? water->level
                             : rfx_shape_vertex(&pass->shapes[water->shape], water->vertex).y;
    if (!(pass->view.eye.y > level))
        return false;
    *mirrored = *pass;
    mirrored->is_mirrored = mirrored->has_sky = true;
    mirrored->water_level = level + CUT_HEIGHT * pass->unit;
    mirrored->look.occlusion = mirrored->look.floor_shadow = mirrored->look.blur = 0;
    /* Its up is reversed too, so that triangles keep their winding. */
    rfx_raster_view *view = &mirrored->view;
    view->eye.y = 2 * level - view->eye.y;
    view->right = flip(view->right);
    view->up = rfx_vec3_scale(flip(view->up), -1);
    view->forward = flip(view->forward);
    uniforms->lens = rfx_render_pass_lens(mirrored, image.width, image.height);
    uniforms->width = (float)image.width;
    uniforms->height = (float)image.height;
    uniforms->tolerance = LEVEL_TOLERANCE;
    return true;
}
