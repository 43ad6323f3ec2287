#include "scene/raster/draw_call.h"

/* A shape that forms has at least this many of the noise's cells across its radius. */
#define CELLS_IN_RADIUS 4.0

/* About the level that this share of the dissolve's noise lies under. Most of it is near 0.5. At 1
 * the level is so high that the last edges have stopped glowing. */
static double noise_quantile(double share)
{
    const double x = 2 * share - 1, highest = 0.5 / RFX_DISSOLVE_START - 0.1;
    return 0.5 + 0.3 * x + (x > 0 ? highest - 0.8 : 0.2) * x * x * x * x * x;
}

/* The share of a shape that shows grows evenly with its reveal, in holes that suit its size. */
static OwnMirage own_mirage_of(const rfx_render_pass *pass, double zoom_x,
                               const rfx_modified *modified)
{
    OwnMirage own = {.ignores_depth = modified->ignores_mirage};
    if (modified->radius == 0)
        return own;
    const bool is_shadow = pass->kind == RFX_PASS_SHADOW;
    const double noise_scale = is_shadow ? pass->noise_scale : 1, unformed = modified->unformed;
    const double radius = modified->radius / pass->unit * noise_scale,
                 grain = fmax(CELLS_IN_RADIUS / radius, 1);
    own.grain = (float)(grain * noise_scale);
    if (unformed > 0)
        own.least = (float)(0.5 / (noise_quantile(1 - unformed) + 0.1));
    if (!is_shadow) {
        own.waver =
            (float)(RFX_WAVER_SHARE * CELLS_IN_RADIUS / grain * unformed * unformed * zoom_x);
        own.waver_rate = (float)(grain / pass->view.zoom);
    }
    return own;
}

float rfx_draw_call_apply_modifiers(rfx_draw_call *draw, const rfx_render_pass *pass, double zoom_x,
                                    const rfx_shape *shape, uint32_t seed, rfx_mat4 *transform)
{
    const rfx_modified modified =
        rfx_modifier_apply(shape->modifiers, transform, seed, &pass->ambient, pass->reveals);
    transform->origin = rfx_vec3_add(transform->origin, modified.shift);
    draw->bend = modified.bend;
    draw->bends = modified.bend_length > 0;
    draw->brightness *= (float)(1 - modified.dimming);
    draw->mirage = own_mirage_of(pass, zoom_x, &modified);
    draw->has_own_mirage = modified.ignores_mirage || modified.radius > 0;
    return (float)(modified.bend_length / pass->unit + draw->mirage.waver / zoom_x);
}

void rfx_draw_call_finish(rfx_draw_call *draw, const rfx_render_pass *pass, const rfx_shape *shape,
                          const rfx_mat4 *transform)
{
    const rfx_material *material = draw->material;
    const bool lit = pass->kind == RFX_PASS_LIT, shadow = pass->kind == RFX_PASS_SHADOW;
    draw->mesh = shape->mesh;
    draw->positions = shape->positions ? shape->positions : shape->mesh->positions;
    draw->normals = shape->positions ? shape->normals : shape->mesh->normals;
    /* Formats with no two-sided flag often have mixed winding, so only the plain look culls. */
    draw->two_sided = material->sides == RFX_BOTH_SIDES ||
                      (material->sides == RFX_SIDES_UNSTATED && (lit || shadow));
    draw->lit = lit && !material->unlit;
    draw->masked = material->alpha == RFX_ALPHA_MASK;
    draw->translucent = rfx_is_drawn_translucent(pass, shape->mesh, material);
    draw->blends = material->alpha == RFX_ALPHA_BLEND || shape->mesh->is_shaft;
    draw->reflects = lit && material->finish.reflect > 0;
    draw->uses_normal =
        draw->lit || draw->reflects || shape->mesh->is_shaft || (material->gradients && !shadow);
    draw->has_color = shape->mesh->colors != NULL;
    for (int kind = 0; kind < (draw->lit ? RFX_MAP_KINDS : RFX_MAP_COLOR + 1); kind++) {
        const rfx_texture_map *map = &material->maps[kind];
        if (map->texture) {
            draw->maps |= 1u << kind;
            draw->uv_sets |= map->mapping.uses_second_set ? 2 : 1;
        }
    }
    const Finish *finish = &material->finish;
    draw->has_finish =
        draw->lit && (draw->maps > 1u << RFX_MAP_COLOR || finish->metal > 0 ||
                      finish->smoothness > 0 || finish->transmission > 0 ||
                      finish->emission.x + finish->emission.y + finish->emission.z > 0);

    const rfx_mat4 normals = rfx_mat4_normal_matrix(transform);
    rfx_mat4 shifted = *transform;
    shifted.origin = rfx_vec3_sub(transform->origin, pass->origin);
    static const rfx_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++)
        rfx_matrix_row_set(draw->to_world[i], &shifted, axes[i], 1 / pass->unit);
    draw->normal_columns[0] = rfx_vec4_make(normals.x, 0);
    draw->normal_columns[1] = rfx_vec4_make(normals.y, 0);
    draw->normal_columns[2] = rfx_vec4_make(normals.z, 0);
}
