#include "paint/shot_painter.h"

#include <stdlib.h>

typedef struct layer_state {
    rfx_layer_painter painter;
    rfx_pixel *row; /* where it is drawn to be blended */
    bool in_row;
} layer_state;

struct rfx_shot_painter {
    const rfx_studio *studio;
    const rfx_shot *shot;
    rfx_pixel background;
    rfx_pixel *tinged;
    const rfx_pixel *last_out;
    layer_state *lone; /* the only one to show, if it needs no blending and goes straight out */
    size_t layer_count;
    layer_state layers[];
};

void rfx_close_shot_painter(rfx_shot_painter **painter)
{
    if (!*painter)
        return;
    RFX_EACH (layer, (*painter)->layers, (*painter)->layer_count) {
        rfx_close_layer_painter(&layer->painter);
        free(layer->row);
    }
    free((*painter)->tinged);
    free(*painter);
    *painter = NULL;
}

static rfx_shot_painter *open_painter(const rfx_studio *studio, const rfx_shot *shot,
                                      rfx_error *error)
{
    const size_t count = shot ? shot->layer_count : 0, width = (size_t)studio->frame->canvas.width;
    rfx_shot_painter *painter = rfx_alloc(1, sizeof *painter + count * sizeof(layer_state), error);
    if (!painter)
        return NULL;
    painter->studio = studio;
    painter->shot = shot;
    bool opened = (painter->tinged = rfx_alloc_words(width, error));
    for (size_t i = 0; opened && i < count; i++) {
        layer_state *layer = &painter->layers[painter->layer_count++];
        layer->painter = (rfx_layer_painter){.studio = studio, .layer = &shot->layers[i]};
        opened = (layer->row = rfx_alloc_words(width, error));
    }
    if (!opened)
        rfx_close_shot_painter(&painter);
    return painter;
}

static bool is_plain(const rfx_layer_painter *layer)
{
    return layer->opacity == 255 && layer->options.blend == RFX_BLEND_NORMAL;
}

/* Front to back, so that what is hidden need not be drawn. */
static void position_layers(rfx_shot_painter *painter, rfx_rational time)
{
    size_t showing = 0;
    bool hidden = false;
    for (size_t i = painter->layer_count; i-- > 0;) {
        rfx_layer_painter *layer = &painter->layers[i].painter;
        rfx_position_layer(layer, time);
        if (!rfx_layer_shows(layer->layer, time) && layer->source)
            rfx_close_layer_painter(layer);
        if (hidden)
            layer->opacity = 0;
        if (layer->opacity == 0)
            continue;
        showing++;
        painter->lone = &painter->layers[i];
        hidden = is_plain(layer) && rfx_layer_is_whole(layer->layer) &&
                 rfx_fills(&layer->at, painter->studio->frame->canvas);
    }
    const rfx_layer_painter *lone = showing == 1 ? &painter->lone->painter : NULL;
    if (!lone || !is_plain(lone) ||
        !(painter->studio->form == RFX_FORM_INDEXED || rfx_layer_is_solid(lone->layer) ||
          painter->background == RFX_TRANSPARENT))
        painter->lone = NULL;
}

bool rfx_seek_shot(rfx_shot_painter **handle, const rfx_studio *studio, const rfx_shot *shot,
                   rfx_rational time, rfx_error *error)
{
    if (*handle && (*handle)->shot != shot)
        rfx_close_shot_painter(handle);
    if (!*handle && !(*handle = open_painter(studio, shot, error)))
        return false;
    rfx_shot_painter *painter = *handle;
    painter->last_out = NULL;
    painter->background = studio->form == RFX_FORM_INDEXED
                              ? studio->film->background_index
                              : rfx_background_at(studio->film, shot, rfx_to_double(time));
    position_layers(painter, time);
    RFX_EACH (layer, painter->layers, painter->layer_count) {
        layer->in_row = false;
        if (layer->painter.opacity &&
            !rfx_prepare_layer(&layer->painter, time,
                               painter->lone ? painter->background : RFX_TRANSPARENT, error))
            return false;
    }
    return true;
}

static void paint_lone(const rfx_shot_painter *painter, int y, rfx_pixel *out)
{
    rfx_layer_painter *layer = &painter->lone->painter;
    const int width = painter->studio->frame->canvas.width;
    const bool missed = rfx_paint_layer_row(layer, y, out) == RFX_MISSED;
    rfx_fill(out, missed ? layer->at.right : layer->at.left, painter->background);
    rfx_fill(out + layer->at.right, width - layer->at.right, painter->background);
}

/* Whether any layer's row differs from its last. */
static bool sample_layers(rfx_shot_painter *painter, int y)
{
    bool changed = false;
    RFX_EACH (layer, painter->layers, painter->layer_count) {
        const rfx_sampled sampled = layer->painter.opacity
                                        ? rfx_paint_layer_row(&layer->painter, y, layer->row)
                                        : RFX_MISSED;
        changed |= sampled == RFX_DRAWN || (sampled == RFX_MISSED && layer->in_row);
        layer->in_row = sampled != RFX_MISSED;
    }
    return changed;
}

static void blend_layers(const rfx_shot_painter *painter, rfx_pixel *out)
{
    const rfx_kernels *kernels = painter->studio->film->kernels;
    const int width = painter->studio->frame->canvas.width;
    bool bare = true;
    RFX_EACH (layer, painter->layers, painter->layer_count) {
        if (!layer->in_row)
            continue;
        const rfx_layer_painter *drawn = &layer->painter;
        const int left = drawn->at.left, count = drawn->at.right - left;
        const rfx_pixel *above = layer->row + left;
        if (bare && count == width && is_plain(drawn) && rfx_layer_is_whole(drawn->layer)) {
            memcpy(out, above, (size_t)width * sizeof *out);
            bare = false;
            continue;
        }
        rfx_fill(out, bare ? width : 0, painter->background);
        bare = false;
        if (!is_plain(drawn)) {
            kernels->tinge(painter->tinged, out + left, above, count, drawn->options.blend,
                           drawn->opacity);
            above = painter->tinged;
        }
        kernels->over(out + left, above, count);
    }
    rfx_fill(out, bare ? width : 0, painter->background);
}

void rfx_paint_shot_row(rfx_shot_painter *painter, int y, rfx_pixel *out)
{
    if (painter->lone)
        paint_lone(painter, y, out);
    else if (sample_layers(painter, y) || !painter->last_out)
        blend_layers(painter, out);
    else if (out != painter->last_out)
        memcpy(out, painter->last_out, (size_t)painter->studio->frame->canvas.width * sizeof *out);
    painter->last_out = out;
}
