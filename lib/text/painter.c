#include "text/painter.h"

#define WHITE 0xffffffffu

typedef struct painter {
    const rfx_text_layout *layout;
    const rfx_text_paint *paint;
    const rfx_kernels *kernels;
    const rfx_picture *picture;
    rfx_mask letters, outlined; /* the second covers the first too */
    rfx_pixel *own_colors;      /* of a bitmap font that has them, or NULL */
    rfx_pixel *row, *from, *to;
    uint32_t *shares;
} painter;

static rfx_text_bounds transformed(const rfx_transform *transform, rfx_text_bounds bounds)
{
    const rfx_vertex first = rfx_transform_apply(transform, (rfx_vertex){bounds.left, bounds.top}),
                     last =
                         rfx_transform_apply(transform, (rfx_vertex){bounds.right, bounds.bottom});
    return (rfx_text_bounds){first.x, first.y, last.x, last.y};
}

static double nearest_pixel(double coordinate)
{
    return floor(coordinate + 0.5 + 1e-6);
}

static rfx_text_bounds on_whole_pixels(rfx_text_bounds bounds)
{
    return (rfx_text_bounds){nearest_pixel(bounds.left), nearest_pixel(bounds.top),
                             nearest_pixel(bounds.right), nearest_pixel(bounds.bottom)};
}

/* Each texel is a rectangle, and an outline makes that larger. Texels that are smaller than a pixel
 * are averaged instead of being snapped. */
static void draw_texels(const painter *state, const rfx_glyph_shape *shape, rfx_transform to_mask,
                        rfx_vertex radius, const rfx_mask *mask, rfx_pixel *colors)
{
    const bool snaps = state->paint->keeps_texels && fmin(to_mask.scale.x, to_mask.scale.y) > 0.99;
    if (snaps) {
        to_mask.offset =
            (rfx_vertex){nearest_pixel(to_mask.offset.x), nearest_pixel(to_mask.offset.y)};
        radius = (rfx_vertex){ceil(radius.x - 0.25), ceil(radius.y - 0.25)};
    }
    const rfx_pixel *texel = shape->pixels;
    for (int y = (int)shape->bounds.top; y < (int)shape->bounds.bottom; y++) {
        for (int x = (int)shape->bounds.left; x < (int)shape->bounds.right; x++, texel++) {
            if (!rfx_alpha(*texel))
                continue;
            rfx_text_bounds at = transformed(&to_mask, (rfx_text_bounds){x, y, x + 1, y + 1});
            at = snaps ? on_whole_pixels(at) : at;
            if (radius.x > 0)
                rfx_mask_cover_rectangle(mask,
                                         (rfx_text_bounds){at.left - radius.x, at.top - radius.y,
                                                           at.right + radius.x,
                                                           at.bottom + radius.y},
                                         *texel);
            else
                rfx_mask_add_rectangle(mask, at, *texel, shape->is_colored ? colors : NULL);
        }
    }
}

/* Draws the glyphs that show, or with a radius what an outline adds to them. */
static void draw_glyphs(const painter *state, const rfx_transform *to_mask, double radius,
                        const rfx_mask *mask, rfx_pixel *colors)
{
    const rfx_vertex scale = to_mask->scale, radii = {radius * scale.x, radius * scale.y};
    const double reach = fmax(radii.x, radii.y) + 2;
    RFX_EACH (glyph, state->layout->glyphs, state->layout->glyph_count) {
        const rfx_text_bounds at = transformed(to_mask, rfx_placed_glyph_bounds(glyph));
        if (glyph->cluster >= state->paint->shown_clusters || at.right < -reach ||
            at.bottom < mask->top - reach || at.left > mask->width + reach ||
            at.top > mask->top + mask->height + reach)
            continue;
        const rfx_transform own = {{glyph->scale * scale.x, glyph->scale * scale.y},
                                   rfx_transform_apply(to_mask, glyph->pen)};
        if (glyph->shape->pixels)
            draw_texels(state, glyph->shape, own, radii, mask, colors);
        else if (radius > 0)
            rfx_mask_stroke_outline(mask, glyph->shape, &own, fmin(radii.x, radii.y));
        else
            rfx_mask_add_outline(mask, glyph->shape, &own);
    }
}

static void draw_masks(const painter *state, const rfx_transform *to_mask, rfx_pixel *colors)
{
    const size_t area = rfx_picture_area(state->picture);
    memset(state->letters.coverage, 0, area);
    draw_glyphs(state, to_mask, 0, &state->letters, colors);
    if (state->layout->has_outlines)
        rfx_mask_resolve(&state->letters);
    memcpy(state->outlined.coverage, state->letters.coverage, area);
    if (state->layout->outline > 0)
        draw_glyphs(state, to_mask, state->layout->outline, &state->outlined, NULL);
}

static rfx_pixel faded(rfx_pixel color, uint32_t coverage)
{
    const uint32_t product = (color >> 24) * coverage + 128;
    return (color & ~RFX_BLACK) | (product + (product >> 8)) >> 8 << 24;
}

static void composite_color(const painter *state, const rfx_mask *mask, rfx_pixel color)
{
    const int width = mask->width;
    rfx_pixel *row = state->row;
    for (int y = 0; y < mask->height; y++) {
        const uint8_t *coverage = mask->coverage + (size_t)y * (size_t)width;
        for (int x = 0; x < width; x++)
            row[x] = faded(color, coverage[x]);
        state->kernels->over(rfx_picture_row(state->picture, y), row, width);
    }
}

/* An outline must not show through translucent letters. What is left of it under their edge is such
 * that the two add up with no gap. */
static void hollow_outline(const painter *state)
{
    const int opacity = RFX_MIN(rfx_alpha(state->paint->from), rfx_alpha(state->paint->to));
    uint8_t *outlined = state->outlined.coverage;
    const uint8_t *letters = state->letters.coverage;
    for (size_t i = 0; opacity < 255 && i < rfx_picture_area(state->picture); i++)
        if (letters[i])
            outlined[i] = (uint8_t)((outlined[i] - letters[i]) * 255 * 255 /
                                    (255 * 255 - letters[i] * opacity));
}

/* Fills the row with the gradient of the line that is nearest to it. */
static void draw_gradient(const painter *state, int y, size_t *line)
{
    const rfx_text_layout *layout = state->layout;
    const rfx_text_paint *paint = state->paint;
    const double at = (y + 0.5 - paint->transform.offset.y) / paint->transform.scale.y;
    while (*line + 1 < layout->line_count &&
           2 * at > layout->lines[*line].bottom + layout->lines[*line + 1].top)
        ++*line;
    const rfx_text_bounds box = transformed(&paint->transform, layout->lines[*line]);
    const rfx_gradient gradient =
        rfx_gradient_make(fmax(box.right - box.left, 1), fmax(box.bottom - box.top, 1),
                          paint->angle, paint->is_radial);
    rfx_gradient_draw(&gradient, state->kernels, 0.5 - (box.left + box.right) / 2,
                      y + 0.5 - (box.top + box.bottom) / 2,
                      (rfx_gradient_rows){state->from, state->to, state->shares}, state->row,
                      paint->width);
}

static void composite_letters(const painter *state)
{
    const int width = state->paint->width;
    rfx_pixel *row = state->row;
    size_t line = 0;
    rfx_pixels_fill(state->from, width, state->paint->from);
    rfx_pixels_fill(state->to, width, state->paint->to);
    for (int y = 0; y < state->paint->height; y++) {
        const size_t start = (size_t)y * (size_t)width;
        const uint8_t *coverage = state->letters.coverage + start;
        if (state->paint->from != state->paint->to)
            draw_gradient(state, state->letters.top + y, &line);
        else
            rfx_pixels_fill(row, width, state->paint->from);
        for (int x = 0; state->own_colors && x < width; x++)
            if (state->own_colors[start + (size_t)x])
                row[x] = state->own_colors[start + (size_t)x] & (row[x] | ~RFX_BLACK);
        for (int x = 0; x < width; x++)
            row[x] = faded(row[x], coverage[x]);
        state->kernels->over(rfx_picture_row(state->picture, y), row, width);
    }
}

static void draw_all(const painter *state)
{
    const rfx_text_layout *layout = state->layout;
    const rfx_text_paint *paint = state->paint;
    const bool is_pixel_art = paint->keeps_texels && !layout->has_outlines;
    if (rfx_alpha(paint->box_color)) {
        const rfx_text_bounds box = transformed(&paint->transform, layout->box);
        rfx_mask_add_rectangle(&state->letters, is_pixel_art ? on_whole_pixels(box) : box, WHITE,
                               NULL);
        composite_color(state, &state->letters, paint->box_color);
    }
    if (!layout->line_count)
        return;
    if (layout->shadow.x != 0 || layout->shadow.y != 0) {
        rfx_transform moved = paint->transform;
        const rfx_vertex by = {layout->shadow.x * moved.scale.x, layout->shadow.y * moved.scale.y};
        moved.offset.x += is_pixel_art ? round(by.x) : by.x;
        moved.offset.y += is_pixel_art ? round(by.y) : by.y;
        draw_masks(state, &moved, NULL);
        composite_color(state, &state->outlined, paint->shadow_color);
    }
    draw_masks(state, &paint->transform, state->own_colors);
    if (layout->outline > 0) {
        hollow_outline(state);
        composite_color(state, &state->outlined, paint->outline_color);
    }
    composite_letters(state);
}

static bool has_own_colors(const rfx_text_layout *layout)
{
    RFX_EACH (glyph, layout->glyphs, layout->glyph_count)
        if (glyph->shape->is_colored)
            return true;
    return false;
}

uint32_t rfx_text_layout_clusters_in_rows(const rfx_text_layout *layout,
                                          const rfx_text_paint *paint)
{
    const rfx_vertex scale = paint->transform.scale;
    const double reach = (layout->outline + fabs(layout->shadow.y)) * fmax(scale.x, scale.y) + 3,
                 top = (double)paint->top - reach, bottom = top + paint->height + 2 * reach;
    size_t count = 0;
    RFX_EACH (glyph, layout->glyphs, layout->glyph_count) {
        const rfx_text_bounds at = transformed(&paint->transform, rfx_placed_glyph_bounds(glyph));
        if (glyph->cluster < paint->shown_clusters && at.bottom >= top && at.top <= bottom)
            count = RFX_MAX(count, glyph->cluster + 1);
    }
    return (uint32_t)count;
}

bool rfx_text_layout_paint(const rfx_text_layout *layout, const rfx_text_paint *paint,
                           const rfx_kernels *kernels, rfx_picture *picture, rfx_error *error)
{
    if (!rfx_picture_alloc(picture, paint->width, paint->height, error))
        return false;
    const size_t area = rfx_picture_area(picture), row = (size_t)paint->width + RFX_ROW_PADDING;
    const rfx_mask mask = {.width = paint->width, .top = (int)paint->top, .height = paint->height};
    painter state = {layout, paint, kernels, picture, mask, .outlined = mask};
    rfx_arena scratch = {0};
    const bool has_room =
        RFX_NEW(&scratch, state.letters.coverage, area, error) &&
        RFX_NEW(&scratch, state.outlined.coverage, area, error) &&
        (!layout->has_outlines ||
         RFX_NEW(&scratch, state.letters.areas, area + (size_t)paint->height, error)) &&
        (!has_own_colors(layout) || RFX_NEW(&scratch, state.own_colors, area, error)) &&
        RFX_NEW(&scratch, state.row, row, error) && RFX_NEW(&scratch, state.from, row, error) &&
        RFX_NEW(&scratch, state.to, row, error) && RFX_NEW(&scratch, state.shares, row, error);
    if (has_room) {
        memset(picture->pixels, 0, area * sizeof *picture->pixels);
        draw_all(&state);
        rfx_picture_find_blank_rows(picture);
    }
    rfx_arena_free(&scratch);
    return has_room;
}
