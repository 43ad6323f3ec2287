/* Interpolates a triangle's attributes over a block, with perspective correction. */
#ifndef RFX_SCENE_RASTER_SURFACE_SIMD_H
#define RFX_SCENE_RASTER_SURFACE_SIMD_H

#include "scene/raster/block_simd.h"
#include "scene/raster/texture_simd.h"

/* An attribute at the first corner, and its differences to the other two. */
typedef struct varying {
    rfx_vec4 first, deltas[2];
} varying;

INLINE varying make_varying(const rfx_vec4 corners[3])
{
    return (varying){corners[0], {corners[1] - corners[0], corners[2] - corners[0]}};
}

/* A position on the screen, as a surface's planes take it. */
typedef struct position {
    real x, y;
} position;

INLINE position block_position(const rfx_surface *surface, uint32_t block)
{
    return (position){v_to_float(lane_x() + (block_x(block) - surface->left)),
                      v_to_float(lane_y() + (block_y(block) - surface->top))};
}

INLINE real plane_at(rfx_screen_plane plane, position at)
{
    return plane.start + at.y * plane.dy + at.x * plane.dx;
}

/* What turns a position into weights. All three are linear on the screen. */
typedef struct interpolator {
    rfx_screen_plane over_w[2]; /* the weights of the second and third corners, over w */
    rfx_screen_plane inverse_w;
    varying point;
} interpolator;

INLINE const rfx_raster_vertex *corner_of_surface(const rfx_raster_frame *frame,
                                                  const rfx_surface *surface, int k)
{
    return &frame->batches[surface->batch].vertices.items[surface->corners[k]];
}

INLINE rfx_screen_plane scaled_plane(rfx_screen_plane plane, float factor)
{
    return (rfx_screen_plane){plane.start * factor, plane.dx * factor, plane.dy * factor};
}

INLINE interpolator make_interpolator(const rfx_raster_frame *frame, const rfx_surface *surface)
{
    rfx_vec4 points[3];
    float inverse_w[3];
    for (int k = 0; k < 3; k++) {
        const rfx_raster_vertex *corner = corner_of_surface(frame, surface, k);
        points[k] = (rfx_vec4){corner->point[0], corner->point[1], corner->point[2], 0};
        inverse_w[k] = corner->inverse_w;
    }
    const rfx_screen_plane second = scaled_plane(surface->second, inverse_w[1] - inverse_w[0]),
                           third = scaled_plane(surface->third, inverse_w[2] - inverse_w[0]);
    return (interpolator){
        {scaled_plane(surface->second, inverse_w[1]), scaled_plane(surface->third, inverse_w[2])},
        {inverse_w[0] + second.start + third.start, second.dx + third.dx, second.dy + third.dy},
        make_varying(points)};
}

typedef struct barycentrics {
    real weights[2], w;
} barycentrics;

INLINE barycentrics barycentrics_at(const interpolator *triangle, position at)
{
    const real w = 1.0f / plane_at(triangle->inverse_w, at);
    return (barycentrics){
        {plane_at(triangle->over_w[0], at) * w, plane_at(triangle->over_w[1], at) * w}, w};
}

INLINE real change_in(const varying *values, int component, const real weights[2])
{
    return weights[0] * values->deltas[0][component] + weights[1] * values->deltas[1][component];
}

INLINE real interpolate(const varying *values, int component, barycentrics at)
{
    return values->first[component] + change_in(values, component, at.weights);
}

/* `uvs` holds the first set in x and y, and the second in z and w. */
INLINE Uv interpolate_uv(const interpolator *triangle, const varying *uvs, int set, barycentrics at)
{
    real by_x[2], by_y[2];
    for (int k = 0; k < 2; k++) {
        by_x[k] = (triangle->over_w[k].dx - at.weights[k] * triangle->inverse_w.dx) * at.w;
        by_y[k] = (triangle->over_w[k].dy - at.weights[k] * triangle->inverse_w.dy) * at.w;
    }
    const int s = 2 * set, t = s + 1;
    return (Uv){interpolate(uvs, s, at), interpolate(uvs, t, at), change_in(uvs, s, by_x),
                change_in(uvs, t, by_x), change_in(uvs, s, by_y), change_in(uvs, t, by_y)};
}

typedef enum mesh_attribute { MESH_NORMAL, MESH_UVS, MESH_COLOR } mesh_attribute;

INLINE rfx_vec4 mesh_attribute_at(const rfx_draw_call *draw, mesh_attribute attribute,
                                  uint32_t vertex)
{
    if (attribute == MESH_COLOR)
        return draw->mesh->colors[vertex] * draw->material->color;
    const rfx_vec4 normal = draw->normals ? draw->normals[vertex] : (rfx_vec4){0};
    if (attribute == MESH_NORMAL)
        return draw->normal_columns[0] * normal[0] + draw->normal_columns[1] * normal[1] +
               draw->normal_columns[2] * normal[2];
    const rfx_vec4 first = {draw->positions[vertex][3], normal[3]};
    const rfx_vec4 second = draw->mesh->second_uvs ? draw->mesh->second_uvs[vertex] : first;
    return (rfx_vec4){first[0], first[1], second[0], second[1]};
}

INLINE varying mesh_varying(const rfx_raster_frame *frame, const rfx_surface *surface,
                            mesh_attribute attribute)
{
    const rfx_draw_call *draw = &frame->draws[surface->draw];
    rfx_vec4 corners[3];
    for (int k = 0; k < 3; k++) {
        const uint32_t source = corner_of_surface(frame, surface, k)->source;
        if (!(source & RFX_SOURCE_IS_BLEND)) {
            corners[k] = mesh_attribute_at(draw, attribute, source);
            continue;
        }
        const rfx_vertex_blend *blend =
            &frame->batches[surface->batch].blends.items[source & ~RFX_SOURCE_IS_BLEND];
        corners[k] = (rfx_vec4){0};
        for (int i = 0; i < 3; i++)
            corners[k] += mesh_attribute_at(draw, attribute, blend->sources[i]) * blend->weights[i];
    }
    return make_varying(corners);
}

/* Appends the `lanes` of `values` to an array, and may write up to LANES. */
INLINE void pack(float *to, unsigned lanes, real values)
{
    store_real(to, v_pack(values, lanes));
}

#endif
