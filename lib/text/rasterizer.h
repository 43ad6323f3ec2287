/* Draws glyphs into a mask of coverage. No result depends on the order of a glyph's curves, which
 * differs between versions of HarfBuzz. */
#ifndef RFX_TEXT_RASTERIZER_H
#define RFX_TEXT_RASTERIZER_H

#include "text/shaper.h"

/* Each axis is scaled, and then moved. */
typedef struct rfx_transform {
    rfx_vertex scale, offset;
} rfx_transform;

/* The rows from `top` of a picture. A pixel's coverage does not depend on which rows those are. */
typedef struct rfx_mask {
    int width, top, height;
    uint8_t *coverage;
    /* Of outlines that are not yet in `coverage`: each pixel's change in signed area from the one
     * on its left. A row has one more than `width`. */
    uint32_t *areas;
} rfx_mask;

static inline rfx_vertex rfx_transform_apply(const rfx_transform *transform, rfx_vertex point)
{
    return (rfx_vertex){point.x * transform->scale.x + transform->offset.x,
                        point.y * transform->scale.y + transform->offset.y};
}

/* Adds the exact area inside the outline to `areas`. Glyphs that touch leave no seam. */
void rfx_mask_add_outline(const rfx_mask *mask, const rfx_glyph_shape *shape,
                          const rfx_transform *transform);

/* Moves `areas` into `coverage`, and leaves them zero. */
void rfx_mask_resolve(const rfx_mask *mask);

/* Covers all that lies within `radius` of the outline. */
void rfx_mask_stroke_outline(const rfx_mask *mask, const rfx_glyph_shape *shape,
                             const rfx_transform *transform, double radius);

/* Adds a rectangle by its exact area, with the pixel's alpha. If `colors` is not NULL, it is a
 * picture of the mask's size, into which the pixel's colour is mixed. */
void rfx_mask_add_rectangle(const rfx_mask *mask, rfx_text_bounds bounds, rfx_pixel pixel,
                            rfx_pixel *colors);

/* The same, but coverage only rises to the rectangle's, so that overlaps do not add up. */
void rfx_mask_cover_rectangle(const rfx_mask *mask, rfx_text_bounds bounds, rfx_pixel pixel);

#endif
