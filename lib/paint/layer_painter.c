#include "paint/layer_painter.h"

#include <stdlib.h>

void rfx_close_layer_painter(rfx_layer_painter *painter)
{
    RFX_EACH (link, painter->links, painter->layer->link_count) {
        rfx_sampler_free(&link->sampler);
        rfx_picture_free(&link->drawn);
        free(link->values);
    }
    free(painter->links);
    rfx_stagehand_free(&painter->stagehand);
    rfx_cursor_close(&painter->cursor);
    rfx_stock_return(painter->studio->film->cast->stock, painter->reel);
    rfx_stock_return(painter->studio->film->cast->stock, painter->source);
    *painter = (rfx_layer_painter){.studio = painter->studio, .layer = painter->layer};
}

static bool open_links(rfx_layer_painter *painter, const rfx_picture *picture, rfx_error *error)
{
    const rfx_layer *layer = painter->layer;
    if (!(painter->links = rfx_alloc(layer->link_count, sizeof *painter->links, error)))
        return false;
    for (size_t i = 0; i < layer->link_count; i++) {
        const rfx_step *step = layer->links[i].step;
        rfx_link_painter *link = &painter->links[i];
        link->sampler = (rfx_sampler){
            .kernels = painter->studio->film->kernels,
            .picture = picture,
            .filter = layer->filter,
            .edges = layer->links[i].edges,
        };
        if (!rfx_sampler_init(&link->sampler, error) ||
            !(link->values = rfx_alloc(1, step->effect->values_size, error)) ||
            (i + 1 < layer->link_count &&
             !rfx_picture_alloc(&link->drawn, layer->between.width, layer->between.height, error)))
            return false;
        memcpy(link->values, step->values, step->effect->values_size);
        picture = &link->drawn;
    }
    return true;
}

static bool refuse_changed(const rfx_layer *layer, rfx_error *error)
{
    return rfx_fail(error, "%s: it changed during the render", layer->order.path);
}

static bool open_cursor(rfx_layer_painter *painter, rfx_error *error)
{
    const rfx_film *film = painter->studio->film;
    rfx_order plain = painter->layer->order;
    plain.stood_up = false;
    if (!(painter->reel = rfx_stock_take(film->cast->stock, &plain, NULL, error)))
        return false;
    painter->cursor = (rfx_cursor){
        .reel = painter->reel->reel,
        .cpu = film->cpu,
        .threads = film->cast->machine->threads,
        .step = 1 / rfx_to_double(film->timing.fps),
        .watch = film->cast->watch,
        /* The sampler needs to know its size before there is a frame. */
        .picture = {.width = painter->reel->picture.width, .height = painter->reel->picture.height},
    };
    return painter->cursor.reel || refuse_changed(painter->layer, error);
}

static bool open_painter(rfx_layer_painter *painter, rfx_error *error)
{
    const rfx_studio *studio = painter->studio;
    const rfx_layer *layer = painter->layer;
    const rfx_source *source = painter->source =
        rfx_stock_take(studio->film->cast->stock, &layer->order, NULL, error);
    if (!source)
        return false;
    if (source->picture.width != layer->shape.width ||
        source->picture.height != layer->shape.height ||
        source->picture.opaque != layer->shape.opaque || (source->scene != NULL) != layer->is_scene)
        return refuse_changed(layer, error);
    if (layer->is_reel && !open_cursor(painter, error))
        return false;
    if (layer->is_reel && !source->scene)
        return open_links(painter, &painter->cursor.picture, error);
    if (!source->scene)
        return open_links(
            painter, studio->form == RFX_FORM_INDEXED ? &studio->film->indices : &source->picture,
            error);
    return rfx_stagehand_init(&painter->stagehand, source->scene, &source->picture,
                              studio->film->cpu, studio->threads, error) &&
           open_links(painter, &painter->stagehand.picture, error);
}

void rfx_position_layer(rfx_layer_painter *painter, rfx_rational time)
{
    painter->at = rfx_layer_at(painter->layer, painter->studio->frame, rfx_to_double(time),
                               &painter->options);
    const bool shows = rfx_layer_shows(painter->layer, time) &&
                       painter->at.left < painter->at.right && painter->at.top < painter->at.bottom;
    painter->opacity = shows ? (int)lround(painter->options.opacity * 255) : 0;
}

static rfx_sampled paint_row(rfx_link_painter *link, const rfx_effect *effect,
                             const rfx_placement *at, int y, rfx_pixel *row)
{
    const rfx_box *box = &at->place;
    rfx_span span;
    if (y < at->top || y >= at->bottom ||
        !effect->row(link->values, &link->moment, (y + 0.5 - box->top) / box->height, &span)) {
        rfx_sampler_forget(&link->sampler);
        return RFX_MISSED;
    }
    span.du /= box->width;
    span.u += span.du * (at->left + 0.5 - box->left);
    return rfx_sample(&link->sampler, &span, row + at->left, at->right - at->left);
}

static void paint_for_next(rfx_link_painter *link, const rfx_effect *effect)
{
    const rfx_picture *drawn = &link->drawn;
    const rfx_placement whole = {.place = {0, 0, drawn->width, drawn->height},
                                 .right = drawn->width,
                                 .bottom = drawn->height};
    for (int y = 0; y < drawn->height; y++)
        if (paint_row(link, effect, &whole, y, rfx_picture_row(drawn, y)) == RFX_MISSED)
            rfx_fill(rfx_picture_row(drawn, y), drawn->width, RFX_TRANSPARENT);
}

static bool draw_source(rfx_layer_painter *painter, rfx_rational shots_time, rfx_error *error)
{
    const rfx_layer *layer = painter->layer;
    const rfx_rational time =
        layer->lead.num ? rfx_coarsened(rfx_plus(shots_time, layer->lead)) : shots_time;
    if (layer->is_reel && !rfx_cursor_show(&painter->cursor, time, error))
        return false;
    if (!layer->is_scene)
        return true;
    const rfx_cycle *cycles = &painter->studio->film->motion.cycles.items[layer->scene_cycles];
    const rfx_scene_moment moment = {rfx_to_double(time), rfx_lap_at(&cycles[0], time),
                                     rfx_lap_at(&cycles[1], time), rfx_lap_at(&cycles[2], time)};
    return (!layer->is_reel ||
            rfx_change_picture(&painter->stagehand, &painter->cursor.picture, error)) &&
           rfx_draw_scene(&painter->stagehand, moment, error);
}

bool rfx_prepare_layer(rfx_layer_painter *painter, rfx_rational time, rfx_pixel blank,
                       rfx_error *error)
{
    const rfx_layer *layer = painter->layer;
    if ((!painter->source && !open_painter(painter, error)) || !draw_source(painter, time, error)) {
        rfx_close_layer_painter(painter);
        return rfx_blame(error, layer->asked->place);
    }
    for (size_t i = 0; i < layer->link_count; i++) {
        const rfx_link *planned = &layer->links[i];
        rfx_link_painter *link = &painter->links[i];
        rfx_store_keyed(&planned->step->settings, link->values, rfx_to_double(time));
        link->moment = (rfx_moment){
            .t = rfx_lap_at(&painter->studio->film->motion.cycles.items[planned->cycle], time),
            .source_rows = layer->shape.height,
            .visible = painter->at.visible,
        };
        rfx_sampler_forget(&link->sampler);
        if (link->drawn.pixels)
            paint_for_next(link, planned->step->effect);
        else
            link->sampler.blank = blank;
    }
    return true;
}

rfx_sampled rfx_paint_layer_row(rfx_layer_painter *painter, int y, rfx_pixel *row)
{
    const size_t last = painter->layer->link_count - 1;
    return paint_row(&painter->links[last], painter->layer->links[last].step->effect, &painter->at,
                     y, row);
}
