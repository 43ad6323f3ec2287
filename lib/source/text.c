/* A title. It is laid out once, as it is planned, and painted at the size that it shows. While only
 * its place changes, every thread and frame shares that picture. */
#include "base/hash.h"
#include "graph/layer.h"
#include "graph/worker.h"
#include "source/text_band.h"
#include "source/text_fonts.h"
#include "source/text_style.h"

#include <stdlib.h>

/* A moving title has a picture for each of so many places within a pixel, along each axis. */
enum { SUBPIXELS = 4 };
/* A title is painted in bands of rows, as they come into view. If those in view would be larger
 * than so many frames, they are painted only as far across as they show. */
enum { BAND_ROWS = 64, MAX_FRAMES_TO_SHARE = 2, MAX_WHOLE_HEIGHT = 1 << 21 };
/* An effect reads outlines at this multiple of their size, so that resampling does not blur them.
 */
enum { SUPERSAMPLING = 2, MAX_SUPERSAMPLED_AREA = 1 << 24, MAX_PICTURE_AREA = 1 << 26 };

typedef struct text_node {
    rfx_node node;
    const rfx_spec *spec;
    rfx_text_layout layout;
    uint64_t key;        /* of the layout */
    uint64_t font_files; /* their hash, which covers the installed ones too */
    rfx_box usual;       /* its box at the layer's largest zoom and offset */
    bool is_animated;    /* its colours or its `reveal` change */
    bool keeps_texels;
    rfx_size resolution; /* if it gives a whole picture */
} text_node;

typedef struct text_renderer {
    rfx_renderer base;
    RFX_LIST(rfx_text_band) bands; /* enough for the canvas, used in rotation */
    int left, top;                 /* of the first band, on the canvas */
} text_renderer;

/* All but the geometry. */
static rfx_text_paint paint_at(const text_node *node, rfx_rational time)
{
    rfx_text_values now;
    rfx_spec_values_at(node->spec, time, &now);
    const bool is_flat = now.color.given || !now.from.given;
    const rfx_pixel flat = now.color.given ? now.color.color : rfx_rgba(255, 255, 255, 255);
    return (rfx_text_paint){
        .angle = now.angle,
        .from = is_flat ? flat : now.from.color,
        .to = is_flat ? flat : now.to.color,
        .outline_color = now.outline_color.color,
        .shadow_color = now.shadow_color.color,
        .box_color = now.box.color,
        .is_radial = now.radial,
        .shown_clusters =
            (uint32_t)(RFX_CLAMP(now.reveal, 0, 1) * (double)node->layout.cluster_count + 1e-6),
        .keeps_texels = node->keeps_texels,
    };
}

static bool reserve_bands(text_renderer *text, size_t count, rfx_error *error)
{
    while (text->bands.count < count)
        if (!RFX_APPEND(text->bands, (rfx_text_band){0}))
            return rfx_out_of_memory(error);
    return true;
}

/* `y` is a row of the canvas. */
static rfx_text_band *band_at(const text_renderer *text, int y)
{
    return &text->bands.items[(size_t)((y - text->top) / BAND_ROWS) % text->bands.count];
}

static bool paint_band(text_renderer *text, rfx_text_band *band, rfx_text_paint paint,
                       bool may_share, rfx_error *error)
{
    const text_node *node = (const text_node *)text->base.node;
    if (node->is_animated)
        paint.shown_clusters = rfx_text_layout_clusters_in_rows(&node->layout, &paint);
    return rfx_text_band_paint(band, &node->layout, &paint,
                               may_share && !node->is_animated ? &node->key : NULL,
                               text->base.worker->clip, error);
}

/* Paints the rows within the renderer's bounds, and narrows those to the rows that have ink. */
static bool paint_bands(text_renderer *text, rfx_text_paint paint, bool may_share, rfx_error *error)
{
    rfx_rect *bounds = &text->base.bounds;
    const int height = paint.height, first = bounds->top - (bounds->top - text->top) % BAND_ROWS;
    rfx_rect inked = {bounds->left, bounds->bottom, bounds->right, bounds->top};
    for (int y = first; y < bounds->bottom; y += BAND_ROWS) {
        rfx_text_band *band = band_at(text, y);
        paint.top = y - text->top;
        paint.height = RFX_MIN(BAND_ROWS, height - (y - text->top));
        if (!paint_band(text, band, paint, may_share, error))
            return false;
        if (band->picture.blank_above < paint.height) {
            inked.top = RFX_MIN(inked.top, y + band->picture.blank_above);
            inked.bottom = y + paint.height - band->picture.blank_below;
        }
    }
    *bounds = rfx_rect_intersect(*bounds, inked);
    if (rfx_rect_is_empty(*bounds))
        *bounds = (rfx_rect){0};
    return true;
}

static bool is_usual_size(const text_node *node, rfx_box box)
{
    return box.width == node->usual.width && box.height == node->usual.height;
}

/* Pixel art, and a title at rest, lie on whole pixels. */
static rfx_box snapped(const text_node *node, rfx_box box)
{
    const bool is_at_rest =
        is_usual_size(node, box) && box.left == node->usual.left && box.top == node->usual.top;
    if (is_at_rest || (!node->layout.has_outlines && node->keeps_texels))
        return (rfx_box){ceil(box.left - 0.5), ceil(box.top - 0.5), box.width, box.height};
    if (!is_usual_size(node, box))
        return box;
    return (rfx_box){round(box.left * SUBPIXELS) / SUBPIXELS,
                     round(box.top * SUBPIXELS) / SUBPIXELS, box.width, box.height};
}

/* A clip holds the pixels whose centres are in the box. If the box's edge lies in the pixel beyond
 * the clip's, this takes that one too. */
static int outer_edge(double edge, int clipped, int outward)
{
    const double beyond = (edge - clipped) * outward;
    return beyond > 1e-6 && beyond < 1 ? clipped + outward : clipped;
}

static rfx_rect touched_pixels(rfx_box box, const rfx_view *view)
{
    const rfx_rect clip = view->scissor;
    const rfx_rect touched = {outer_edge(box.left, clip.left, -1),
                              outer_edge(box.top, clip.top, -1),
                              outer_edge(box.left + box.width, clip.right, 1),
                              outer_edge(box.top + box.height, clip.bottom, 1)};
    return rfx_rect_intersect(touched, rfx_rect_of_canvas(view->canvas));
}

static bool seek_rows(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    text_renderer *text = (text_renderer *)base;
    const text_node *node = (const text_node *)base->node;
    const rfx_box box = snapped(node, view->box);
    rfx_rect painted = base->bounds = touched_pixels(box, view);
    if (rfx_rect_is_empty(painted)) {
        base->bounds = (rfx_rect){0};
        return true;
    }
    const bool is_whole =
        is_usual_size(node, box) && box.height <= MAX_WHOLE_HEIGHT &&
        ceil(box.width) * fmin(ceil(box.height), view->canvas.height) <=
            (double)view->canvas.width * view->canvas.height * MAX_FRAMES_TO_SHARE;
    if (is_whole)
        painted = (rfx_rect){(int)floor(box.left), (int)floor(box.top),
                             (int)ceil(box.left + box.width), (int)ceil(box.top + box.height)};
    rfx_text_paint paint = paint_at(node, time);
    paint.transform =
        (rfx_transform){{box.width / node->layout.width, box.height / node->layout.height},
                        {box.left - painted.left, box.top - painted.top}};
    paint.width = painted.right - painted.left;
    paint.height = painted.bottom - painted.top;
    text->left = painted.left;
    text->top = painted.top;
    return reserve_bands(text, (size_t)view->canvas.height / BAND_ROWS + 2, error) &&
           paint_bands(text, paint, is_whole, error);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const text_renderer *text = (const text_renderer *)base;
    const rfx_rect bounds = base->bounds;
    if (y < bounds.top || y >= bounds.bottom)
        return RFX_SPAN_MISSED;
    const rfx_picture *picture = &band_at(text, y)->picture;
    memcpy(out + bounds.left,
           rfx_picture_row(picture, (y - text->top) % BAND_ROWS) + bounds.left - text->left,
           (size_t)(bounds.right - bounds.left) * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static bool seek_picture(rfx_renderer *base, rfx_rational time, const rfx_view *view,
                         rfx_error *error)
{
    (void)view;
    text_renderer *text = (text_renderer *)base;
    const text_node *node = (const text_node *)base->node;
    rfx_text_paint paint = paint_at(node, time);
    paint.width = node->resolution.width;
    paint.height = node->resolution.height;
    paint.transform.scale = (rfx_vertex){(double)paint.width / node->layout.width,
                                         (double)paint.height / node->layout.height};
    if (!reserve_bands(text, 1, error))
        return false;
    base->picture = &text->bands.items->picture;
    return paint_band(text, text->bands.items, paint, true, error);
}

static void close_text(rfx_renderer *base)
{
    text_renderer *text = (text_renderer *)base;
    RFX_EACH (band, text->bands.items, text->bands.count)
        rfx_text_band_free(band);
    free(text->bands.items);
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    (void)worker;
    RFX_SUMMARY_ADD(summary, ((const text_node *)base)->font_files);
    RFX_SUMMARY_ADD(summary, ((const text_node *)base)->resolution);
    rfx_node_summarize_values(base, time, summary);
}

static const rfx_node_ops PICTURE_OPS = {sizeof(text_renderer), .close = close_text,
                                         .seek = seek_picture, .summarize = summarize};

static rfx_node *to_picture(rfx_node *base, rfx_size size, const rfx_inherited *in,
                            rfx_error *error)
{
    text_node *node = rfx_arena_copy(&in->graph->arena, base, sizeof *node, error);
    if (!node)
        return NULL;
    const double excess = sqrt((double)size.width * size.height / MAX_PICTURE_AREA);
    if (excess > 1)
        size = (rfx_size){(int)ceil(size.width / excess), (int)ceil(size.height / excess)};
    const rfx_size finer = {SUPERSAMPLING * size.width, SUPERSAMPLING * size.height};
    const bool is_finer = node->layout.has_outlines &&
                          rfx_filter_averages(rfx_layer_filter(in, base)) &&
                          (int64_t)finer.width * finer.height <= MAX_SUPERSAMPLED_AREA &&
                          RFX_MAX(finer.width, finer.height) <= RFX_LONGEST_SIDE;
    node->node.ops = &PICTURE_OPS;
    node->node.traits.is_still = !node->is_animated;
    node->resolution = is_finer ? finer : size;
    return &node->node;
}

static const rfx_node_ops OPS = {sizeof(text_renderer),    .close = close_text,
                                 .seek = seek_rows,        .row = row,
                                 .to_picture = to_picture, .summarize = summarize};

static rfx_layout_params layout_params(const rfx_text_values *style,
                                       const rfx_frame_geometry *frame)
{
    return (rfx_layout_params){
        .size = fmax(rfx_frame_length(frame, style->size, RFX_DOWN), 1),
        .width = rfx_frame_length(frame, style->width, RFX_ACROSS),
        .height = rfx_frame_length(frame, style->height, RFX_DOWN),
        .line_height = style->line_height,
        .spacing = rfx_frame_length(frame, style->spacing, RFX_ACROSS),
        .outline = rfx_frame_length(frame, style->outline, RFX_DOWN),
        .padding = rfx_frame_length(frame, style->padding, RFX_DOWN),
        .shadow = {rfx_frame_length(frame, style->shadow.x, RFX_ACROSS),
                   rfx_frame_length(frame, style->shadow.y, RFX_DOWN)},
        .align = style->align,
        .magnification = frame->magnification,
        .density = frame->magnification / frame->pixel,
    };
}

static bool lay_out(text_node *node, const rfx_inherited *in, rfx_error *error)
{
    const rfx_text_values *style = node->spec->values;
    rfx_layout_params params = layout_params(style, &in->graph->frame);
    rfx_arena scratch = {0}, *arena = &in->graph->arena;
    rfx_unicode_text text;
    rfx_text_fonts fonts = {0};
    rfx_shaped_text shaped = {0};
    bool going =
        rfx_unicode_text_init(&text, style->text, &scratch, error) &&
        rfx_text_fonts_init(&fonts, &node->spec->other_settings,
                            rfx_unicode_text_guess_language(&text), in, error) &&
        rfx_shaped_text_init(&shaped, &text, &fonts.chain, params.spacing == 0, arena, error);
    params.first_font = going ? *fonts.chain.fonts.items : NULL;
    going = going && rfx_text_layout_init(&node->layout, &shaped, &params, arena, error);
    const double numbers[] = {params.size,        params.width,    params.height,
                              params.line_height, params.spacing,  params.outline,
                              params.padding,     params.shadow.x, params.shadow.y,
                              params.align,       params.density,  params.magnification};
    node->key = rfx_hash_bytes(rfx_hash_text(fonts.key, style->text), numbers, sizeof numbers);
    node->font_files = fonts.files;
    rfx_shaped_text_free(&shaped);
    rfx_text_fonts_free(&fonts);
    rfx_arena_free(&scratch);
    return going;
}

static void expand_to_frame(text_node *node, const rfx_inherited *in)
{
    const rfx_size frame = in->graph->frame.size;
    const int anchor = in->layer->options->anchor, down = anchor / RFX_ANCHORS_A_SIDE;
    const int numbers[] = {frame.width, frame.height, anchor};
    rfx_text_layout_expand(&node->layout, frame.width, frame.height,
                           (rfx_vertex){anchor % RFX_ANCHORS_A_SIDE / 2.0, down / 2.0});
    node->key = rfx_hash_bytes(node->key, numbers, sizeof numbers);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    text_node *text = rfx_node_alloc(in, &OPS, sizeof *text, child, error);
    if (!text || !rfx_node_add_motion(&text->node, rfx_settings_end(&spec->settings), in, error))
        return NULL;
    text->spec = spec;
    if (!lay_out(text, in, error))
        return NULL;
    rfx_layer *layer = in->layer;
    if (((const rfx_text_values *)spec->values)->fills_frame && !layer->options->tile &&
        layer->options->fit == RFX_FIT_NONE)
        expand_to_frame(text, in);
    RFX_EACH_SETTING (setting, &spec->settings)
        text->is_animated |= !setting->text;
    text->keeps_texels = layer->options->filter <= RFX_FILTER_NEAREST;
    text->node.size = (rfx_size){text->layout.width, text->layout.height};
    /* It does not claim `has_alpha`: in a GIF, white letters on nothing would be ragged or unseen.
     */
    text->node.traits =
        (rfx_node_traits){.is_cut_out = true, .is_pixel_art = !text->layout.has_outlines};
    text->usual = rfx_layer_largest_box(in, &text->node);
    layer->name = "a title";
    layer->features[RFX_FEATURE_FIT] = true;
    return &text->node;
}

const rfx_node_kind rfx_text_source = {
    .info = {.name = "text", .params = rfx_text_params},
    .values_size = sizeof(rfx_text_values),
    .create = create,
    .read = rfx_text_spec_read,
    .key_advice = "a title's font, size, color and the like go in its `style`",
    .default_fit = "none",
};
