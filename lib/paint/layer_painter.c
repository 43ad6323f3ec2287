#include "paint/layer_painter.h"

#include <stdlib.h>

void rfx_close_layer_painter(rfx_layer_painter *painter)
{
    RFX_EACH (link, painter->links, painter->layer->link_count) {
        rfx_sampler_free(&link->sampler);
        rfx_picture_free(&link->drawn);
        free(link->values);
        rfx_recolorer_free(link->recolorer);
    }
    free(painter->links);
    rfx_scene_renderer_free(&painter->scene_renderer);
    rfx_thread_pool_free(painter->pool);
    rfx_video_reader_close(&painter->cursor);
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
        if (step->effect->recolor && !(link->recolorer = rfx_recolorer_create(
                                           picture, painter->reel ? painter->reel : painter->source,
                                           layer->links[i].traits.file_colors > 0, error)))
            return false;
        link->sampler = (rfx_sampler){
            .kernels = painter->studio->film->kernels,
            .picture = link->recolorer ? rfx_recolored(link->recolorer) : picture,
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

static bool open_cursor(rfx_layer_painter *painter, rfx_error *error)
{
    const rfx_film *film = painter->studio->film;
    rfx_order plain = painter->layer->order;
    plain.stood_up = false;
    if (!(painter->reel = rfx_stock_take(film->cast->stock, &plain, film->cast->watch, error)))
        return false;
    rfx_video_reader_init(&painter->cursor, &(rfx_video_reader_params){
                                                .source = painter->reel->reel,
                                                .cpu = film->cpu,
                                                .threads = film->cast->machine->threads,
                                                .step = 1 / rfx_to_double(film->timing.fps),
                                                .watch = film->cast->watch,
                                            });
    return true;
}

static bool open_painter(rfx_layer_painter *painter, rfx_error *error)
{
    const rfx_studio *studio = painter->studio;
    const rfx_layer *layer = painter->layer;
    const rfx_source *source = painter->source =
        rfx_stock_take(studio->film->cast->stock, &layer->order, studio->film->cast->watch, error);
    if (!source)
        return false;
    /* The stock checks files by their times. This keeps memory safe even if those mislead. */
    if (source->picture.width != layer->texels.width ||
        source->picture.height != layer->texels.height ||
        source->picture.opaque != layer->shape.opaque ||
        (source->scene != NULL) != layer->is_scene ||
        (!source->scene && (source->reel != NULL) != layer->is_reel))
        return rfx_fail(error, "%s: it changed during the render", layer->order.path);
    if (layer->is_reel && !open_cursor(painter, error))
        return false;
    if (layer->is_reel && !source->scene)
        return open_links(painter, &painter->cursor.picture, error);
    if (!source->scene)
        return open_links(
            painter, studio->form == RFX_FORM_INDEXED ? &studio->film->indices : &source->picture,
            error);
    return (painter->pool = rfx_thread_pool_create(error)) &&
           rfx_scene_renderer_init(
               &painter->scene_renderer, source->scene, &source->picture, studio->film->cast->gpu,
               studio->film->cpu, rfx_thread_pool_reserve(painter->pool, studio->threads), error) &&
           open_links(painter, &painter->scene_renderer.picture, error);
}

void rfx_position_layer(rfx_layer_painter *painter, rfx_rational time)
{
    painter->at = rfx_layer_at(painter->layer, painter->studio->frame, rfx_to_double(time),
                               &painter->options);
    const bool shows = rfx_layer_shows(painter->layer, time) &&
                       painter->at.left < painter->at.right && painter->at.top < painter->at.bottom;
    painter->opacity = shows ? (int)lround(painter->options.opacity * 255) : 0;
}

static double gentler(double a, double b)
{
    return fabs(a) < fabs(b) ? a : b;
}

/* Of the slopes just above and just below, the gentler is the one that crosses no break. */
static void find_slopes(const rfx_link_painter *link, const rfx_effect *effect, double v,
                        double row_height, rfx_span *spans, int count)
{
    enum { PARTS_OF_A_ROW = 64 };
    rfx_span above[RFX_MOST_SPANS], below[RFX_MOST_SPANS];
    const bool has_above = effect->row(link->values, &link->moment, v - row_height / PARTS_OF_A_ROW,
                                       above) == count,
               has_below = effect->row(link->values, &link->moment, v + row_height / PARTS_OF_A_ROW,
                                       below) == count;
    for (int i = 0; i < count && (has_above || has_below); i++) {
        rfx_span *span = &spans[i];
#define SLOPE(field)                                                               \
    (PARTS_OF_A_ROW * gentler(has_above ? span->field - above[i].field : INFINITY, \
                              has_below ? below[i].field - span->field : INFINITY))
        span->down.u = SLOPE(u);
        span->down.du = SLOPE(du);
        span->down.v = SLOPE(v);
        span->down.dv = SLOPE(dv);
    }
}

/* Draws the span from pixel `left` to `right`. */
static rfx_sampled paint_span(rfx_sampler *sampler, rfx_span span, const rfx_box *box, int left,
                              int right, rfx_pixel *row)
{
    span.du /= box->width;
    span.dv /= box->width;
    span.down.du /= box->width;
    span.down.dv /= box->width;
    span = rfx_span_from(&span, left + 0.5 - box->left);
    return rfx_sample(sampler, &span, row + left, right - left);
}

static int pixel_at(const rfx_placement *at, double u)
{
    return (int)fmin(fmax(ceil(at->place.left + u * at->place.width - 0.5), at->left), at->right);
}

static rfx_sampled paint_row(rfx_link_painter *link, const rfx_effect *effect,
                             const rfx_placement *at, int y, rfx_pixel *row)
{
    const rfx_box *box = &at->place;
    const double v = (y + 0.5 - box->top) / box->height;
    rfx_sampler *sampler = &link->sampler;
    rfx_span spans[RFX_MOST_SPANS];
    const int count =
        y < at->top || y >= at->bottom ? 0 : effect->row(link->values, &link->moment, v, spans);
    if (count && rfx_averages(sampler->filter))
        find_slopes(link, effect, v, 1 / box->height, spans, count);
    if (count == 1 && !spans->is_part)
        return paint_span(sampler, *spans, box, at->left, at->right, row);

    int done = at->left;
    RFX_EACH (span, spans, count) {
        const int left = RFX_MAX(pixel_at(at, span->left), done), right = pixel_at(at, span->right);
        rfx_sampler_forget(sampler);
        if (left < right && paint_span(sampler, *span, box, left, right, row) != RFX_MISSED) {
            rfx_fill(row + done, left - done, sampler->blank);
            done = right;
        }
    }
    rfx_sampler_forget(sampler);
    if (done == at->left)
        return RFX_MISSED;
    rfx_fill(row + done, at->right - done, sampler->blank);
    return RFX_DRAWN;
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
    const rfx_rational time = rfx_layer_source_time(layer, shots_time);
    if (layer->is_reel &&
        !rfx_video_reader_read(
            &painter->cursor,
            rfx_layer_reel_time(layer, &painter->studio->film->motion, shots_time), error))
        return false;
    if (!layer->is_scene)
        return true;
    const rfx_cycle *cycles = &painter->studio->film->motion.cycles.items[layer->scene_cycles];
    const rfx_scene_time moment = {rfx_to_double(time), rfx_lap_at(&cycles[0], time),
                                   rfx_lap_at(&cycles[1], time), rfx_lap_at(&cycles[2], time)};
    return (!layer->is_reel || rfx_scene_renderer_set_picture(&painter->scene_renderer,
                                                              &painter->cursor.picture, error)) &&
           rfx_scene_renderer_draw(&painter->scene_renderer, moment, error);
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
            .source = {layer->shape.width, layer->shape.height},

            .visible = painter->at.visible,
        };
        const bool is_new = i > 0 || layer->is_scene || layer->is_reel;
        if (link->recolorer)
            rfx_recolor(link->recolorer, is_new, planned->step->effect, link->values,
                        &link->moment);
        (is_new || link->recolorer ? rfx_sampler_refresh : rfx_sampler_forget)(&link->sampler);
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
