#include "film/painter.h"

#include <stdlib.h>

typedef struct layer_state {
    rfx_sampler sampler;
    rfx_moment moment;
    bool shows;
    rfx_stagehand stagehand; /* for a scene */
    /* Where the layer is drawn to be blended. NULL for a lone layer that needs no blending, which
     * goes straight onto the frame. */
    rfx_pixel *row;
} layer_state;

struct rfx_painter {
    const rfx_film *film;
    rfx_pixel background;
    rfx_pixel *canvas_row; /* the row that `pixel` enlarges */
    int canvas_y;
    layer_state layers[];
};

static void close_painter(rfx_painter *painter)
{
    for (size_t i = 0; i < painter->film->layer_count; i++) {
        rfx_sampler_free(&painter->layers[i].sampler);
        rfx_stagehand_free(&painter->layers[i].stagehand);
        free(painter->layers[i].row);
    }
    free(painter->canvas_row);
    free(painter);
}

static bool open_layer(rfx_painter *painter, size_t index, rfx_form form, int threads,
                       rfx_error *error)
{
    const rfx_film *film = painter->film;
    const rfx_layer *layer = &film->layers[index];
    layer_state *state = &painter->layers[index];
    const bool direct =
        film->layer_count == 1 && (form == RFX_FORM_INDEXED || rfx_layer_is_solid(layer) ||
                                   film->background == RFX_TRANSPARENT);
    state->sampler = (rfx_sampler){
        .kernels = film->kernels,
        .picture = form == RFX_FORM_INDEXED ? &film->indices : &layer->source->picture,
        .filter = layer->filter,
        .edges = layer->edges,
        .blank = direct ? painter->background : RFX_TRANSPARENT,
    };
    if (layer->source->scene) {
        state->sampler.picture = &state->stagehand.picture;
        if (!rfx_stagehand_init(&state->stagehand, layer->source->scene, &layer->source->picture,
                                film->cpu, threads, error))
            return false;
    }
    return rfx_sampler_init(&state->sampler, error) &&
           (direct || (state->row = rfx_alloc_words((size_t)film->canvas.width, error)));
}

static rfx_painter *open_painter(const void *context, rfx_form form, int threads, rfx_error *error)
{
    const rfx_film *film = context;
    rfx_painter *painter =
        rfx_alloc(1, sizeof *painter + film->layer_count * sizeof(layer_state), error);
    if (!painter)
        return NULL;
    painter->film = film;
    painter->background = form == RFX_FORM_INDEXED ? film->background_index : film->background;
    bool opened = film->pixel == 1 ||
                  (painter->canvas_row = rfx_alloc_words((size_t)film->canvas.width, error));
    for (size_t i = 0; opened && i < film->layer_count; i++)
        opened = open_layer(painter, i, form, threads, error);
    if (opened)
        return painter;
    close_painter(painter);
    return NULL;
}

static bool seek(rfx_painter *painter, int64_t frame, rfx_error *error)
{
    const rfx_film *film = painter->film;
    const rfx_rational time =
        rfx_plus(film->timing.start, rfx_over(rfx_whole(frame), film->timing.fps));
    for (size_t i = 0; i < film->layer_count; i++) {
        const rfx_layer *layer = &film->layers[i];
        layer_state *state = &painter->layers[i];
        state->shows = rfx_layer_shows(layer, time);
        state->moment = rfx_layer_moment(layer, time);
        rfx_sampler_forget(&state->sampler);
        if (state->shows && layer->source->scene &&
            !rfx_draw_scene(&state->stagehand, rfx_layer_scene_moment(layer, time), error))
            return false;
    }
    painter->canvas_y = -1;
    return true;
}

static void draw_direct(rfx_painter *painter, int y, rfx_pixel *out)
{
    const rfx_layer *layer = &painter->film->layers[0];
    layer_state *state = &painter->layers[0];
    const int width = painter->film->canvas.width;
    rfx_span span;
    if (!state->shows || !rfx_layer_span(layer, &state->moment, y, &span)) {
        rfx_fill(out, width, painter->background);
        rfx_sampler_forget(&state->sampler);
        return;
    }
    rfx_fill(out, layer->left, painter->background);
    rfx_sample(&state->sampler, &span, out + layer->left, layer->right - layer->left);
    rfx_fill(out + layer->right, width - layer->right, painter->background);
}

static void draw_blended(rfx_painter *painter, int y, rfx_pixel *out)
{
    const rfx_film *film = painter->film;
    rfx_fill(out, film->canvas.width, painter->background);
    for (size_t i = 0; i < film->layer_count; i++) {
        const rfx_layer *layer = &film->layers[i];
        layer_state *state = &painter->layers[i];
        rfx_span span;
        if (state->shows && rfx_layer_span(layer, &state->moment, y, &span)) {
            rfx_sample(&state->sampler, &span, state->row, layer->right - layer->left);
            film->kernels->over(out + layer->left, state->row, layer->right - layer->left);
        }
    }
}

static void draw_canvas_row(rfx_painter *painter, int y, rfx_pixel *out)
{
    if (painter->layers[0].row)
        draw_blended(painter, y, out);
    else
        draw_direct(painter, y, out);
}

static void draw_row(rfx_painter *painter, int y, rfx_pixel *out)
{
    const rfx_film *film = painter->film;
    if (film->pixel == 1) {
        draw_canvas_row(painter, y, out);
        return;
    }
    if (painter->canvas_y != y / film->pixel) {
        painter->canvas_y = y / film->pixel;
        draw_canvas_row(painter, painter->canvas_y, painter->canvas_row);
    }
    film->kernels->nearest(out, painter->canvas_row, film->size.width, 0,
                           RFX_CEIL_DIV(RFX_FIXED_ONE, film->pixel));
}

static size_t painter_bytes(const rfx_film *film)
{
    size_t bytes = 0;
    for (size_t i = 0; i < film->layer_count; i++) {
        const rfx_source *source = film->layers[i].source;
        if (source->scene)
            bytes += rfx_stagehand_bytes(source->scene, &source->picture);
    }
    return bytes;
}

rfx_feed rfx_feed_of(const rfx_film *film)
{
    return (rfx_feed){
        .width = film->size.width,
        .height = film->size.height,
        .fps = film->timing.fps,
        .frames = film->timing.frames,
        .period = film->timing.period,
        .opaque = rfx_film_is_opaque(film),
        .palette = film->indices.pixels ? &film->palette : NULL,
        .kernels = film->kernels,
        .film = film,
        .painter_bytes = painter_bytes(film),
        .open = open_painter,
        .close = close_painter,
        .seek = seek,
        .row = draw_row,
    };
}
