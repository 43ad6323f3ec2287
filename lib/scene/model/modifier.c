#include "scene/model/modifier.h"

#include <stddef.h>

/* A straight edge strays from the curve by no more than this, so that twigs stay on their trunk. */
#define BEND_TOLERANCE 0.01

/* The sway's three parts together reach this far, as a share of `sway`. */
#define FARTHEST_SWAY 1.25

#define EACH_MODIFIER(link, chain) \
    for (const rfx_modifier *(link) = (chain); (link); (link) = (link)->inner)

float rfx_modifier_reveal(const rfx_modifier *chain, const float *reveals)
{
    float reveal = 1;
    EACH_MODIFIER (link, chain)
        if (link->cue)
            reveal = fminf(reveal, reveals[link->cue - 1]);
    return reveal;
}

static const rfx_modifier *find_innermost_sway(const rfx_modifier *chain)
{
    const rfx_modifier *found = NULL;
    EACH_MODIFIER (link, chain)
        found = link->sway > 0 ? link : found;
    return found;
}

static double reach_of(const rfx_modifier *link, const rfx_mat4 *transform)
{
    return rfx_vec3_length(rfx_mat4_mul_vector(transform, rfx_vec4_xyz(link->reach)));
}

/* Only the innermost sway bends the shape. An outer one carries it along by its root. */
static void add_sway(rfx_modified *result, const rfx_modifier *link, const rfx_modifier *innermost,
                     const rfx_mat4 *transform, uint32_t seed, const rfx_ambient_loop *loop)
{
    const rfx_vec3 root = rfx_mat4_mul_point(transform, rfx_vec4_xyz(link->root)),
                   reach = rfx_mat4_mul_vector(transform, rfx_vec4_xyz(link->reach));
    const double squared = rfx_vec3_dot(reach, reach);
    if (!(squared > 0))
        return;
    /* The top moves at right angles to the stem, and sinks so that the stem keeps its length. */
    rfx_vec3 offset =
        rfx_vec3_scale(rfx_ambient_sway(loop, root, link->hertz, seed), link->sway * sqrt(squared));
    offset = rfx_vec3_add_scaled(offset, reach, -rfx_vec3_dot(offset, reach) / squared);
    offset = rfx_vec3_add_scaled(offset, reach,
                                 -fmin(rfx_vec3_dot(offset, offset) / (2 * squared), 0.5));
    const rfx_vec3 rising = rfx_vec3_scale(reach, 1 / squared);
    const rfx_vec3 up = {rfx_vec3_dot(transform->x, rising), rfx_vec3_dot(transform->y, rising),
                         rfx_vec3_dot(transform->z, rising)};
    const double base = -rfx_vec3_dot(up, rfx_vec4_xyz(link->root));
    if (link != innermost) {
        const double height = rfx_vec3_dot(up, rfx_vec4_xyz(innermost->root)) + base;
        result->shift = rfx_vec3_add_scaled(result->shift, offset, height * height);
        return;
    }
    const rfx_mat4 to_mesh = rfx_mat4_inverse(transform);
    result->bend = (Bend){rfx_vec3_to_float3(up),
                          rfx_vec3_to_float3(rfx_mat4_mul_vector(&to_mesh, offset)), (float)base};
    result->bend_length = rfx_vec3_length(offset);
}

rfx_modified rfx_modifier_apply(const rfx_modifier *chain, const rfx_mat4 *transform, uint32_t seed,
                                const rfx_ambient_loop *loop, const float *reveals)
{
    rfx_modified result = {.unformed = 1 - rfx_modifier_reveal(chain, reveals)};
    const rfx_modifier *innermost = find_innermost_sway(chain);
    EACH_MODIFIER (link, chain) {
        const uint32_t own = seed + link->seed;
        if (link->sway > 0)
            add_sway(&result, link, innermost, transform, own, loop);
        if (link->bob > 0)
            result.shift.y += link->bob * rfx_ambient_bob(loop, ~own);
        if (link->flicker > 0)
            result.dimming += (1 - result.dimming) * link->flicker * rfx_ambient_flicker(loop, own);
        result.radius = fmax(result.radius, link->radius);
        result.ignores_mirage |= link->ignores_mirage;
    }
    return result;
}

double rfx_modifier_longest_edge(const rfx_modifier *chain, const rfx_mat4 *transform)
{
    const rfx_modifier *link = find_innermost_sway(chain);
    const double reach = link ? reach_of(link, transform) : 0;
    return link && reach > 0 ? sqrt(4 * BEND_TOLERANCE * reach / link->sway) : INFINITY;
}

double rfx_modifier_margin(const rfx_modifier *chain, const rfx_mat4 *transform)
{
    double margin = 0;
    EACH_MODIFIER (link, chain)
        margin += link->bob + FARTHEST_SWAY * link->sway * reach_of(link, transform) +
                  RFX_WAVER_SHARE * link->radius;
    return margin;
}
