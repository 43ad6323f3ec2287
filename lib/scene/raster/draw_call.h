/* A shape, prepared for one pass. */
#ifndef RFX_SCENE_RASTER_DRAW_CALL_H
#define RFX_SCENE_RASTER_DRAW_CALL_H

#include "scene/raster/raster.h"

/* Lengths are in the pass's unit. */
typedef struct rfx_draw_call {
    const rfx_mesh *mesh;
    const rfx_clusters *clusters;
    const rfx_material *material;
    const rfx_vec4 *positions, *normals;
    rfx_vec4 gradient_origin;            /* in world coordinates */
    float to_world[3][4], to_clip[3][4]; /* the clip rows are x, y and w */
    rfx_vec4 normal_columns[3];
    Bend bend;
    OwnMirage mirage;
    float brightness; /* of its emitted light */
    uint32_t first_id;
    bool bends, has_own_mirage;
    bool blends, reflects; /* it has an opacity; it is water */
    bool mirrored, two_sided, masked, translucent;
    bool lit, has_finish; /* without a finish, a lit material is matte */
    bool uses_normal;     /* its shading needs one */
    bool has_color;       /* in its vertices */
    unsigned maps;        /* a bit for each kind that is read */
    unsigned uv_sets;     /* a bit for each that they use */
} rfx_draw_call;

/* Sets the matrix row that computes gain * dot(m * point, axis). */
static inline void rfx_matrix_row_set(float row[4], const rfx_mat4 *m, rfx_vec3 axis, double gain)
{
    const rfx_vec3 columns[] = {m->x, m->y, m->z, m->origin};
    for (int i = 0; i < 4; i++)
        row[i] = (float)(rfx_vec3_dot(columns[i], axis) * gain);
}

static inline bool rfx_is_drawn_translucent(const rfx_render_pass *pass, const rfx_mesh *mesh,
                                            const rfx_material *material)
{
    return material->alpha == RFX_ALPHA_BLEND || mesh->is_shaft ||
           (pass->kind != RFX_PASS_PLAIN && !material->unlit && material->finish.transmission > 0);
}

/* Moves `transform`, and returns how far the vertices may lie from where that puts them. `zoom_x`
 * is the view's zoom across the frame. */
float rfx_draw_call_apply_modifiers(rfx_draw_call *draw, const rfx_render_pass *pass, double zoom_x,
                                    const rfx_shape *shape, uint32_t seed, rfx_mat4 *transform);

/* Sets what culling did not need. The draw has its material. */
void rfx_draw_call_finish(rfx_draw_call *draw, const rfx_render_pass *pass, const rfx_shape *shape,
                          const rfx_mat4 *transform);

#endif
