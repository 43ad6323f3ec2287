#include "paint/painter.h"

#include "paint/transition.h"

#include <stdlib.h>

struct rfx_painter {
    rfx_studio studio;
    rfx_shot_painter *shots[2]; /* by whether the shot's number is odd */
    rfx_shot_painter *alone;    /* the one of those that shows; NULL in a transition */
    rfx_transition_painter transition;
    rfx_pixel *canvas_row; /* the row that `pixel` enlarges */
    int canvas_y;
};

static void close_painter(rfx_painter *painter)
{
    rfx_close_shot_painter(&painter->shots[0]);
    rfx_close_shot_painter(&painter->shots[1]);
    rfx_transition_painter_free(&painter->transition);
    free(painter->canvas_row);
    free(painter);
}

static rfx_painter *open_painter(const void *context, rfx_form form, int threads, rfx_error *error)
{
    const rfx_film *film = context;
    rfx_painter *painter = rfx_alloc(1, sizeof *painter, error);
    if (!painter)
        return NULL;
    painter->studio = (rfx_studio){film, &film->cast->layout.frame, form, threads};
    painter->transition.studio = &painter->studio;
    if ((painter->canvas_row = rfx_alloc_words((size_t)painter->studio.frame->canvas.width, error)))
        return painter;
    close_painter(painter);
    return NULL;
}

/* The last to have started. */
static size_t shot_at(const rfx_cast *cast, rfx_rational time)
{
    size_t index = 0;
    for (size_t past = cast->shot_count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(rfx_is_less(time, cast->shots[middle].start) ? &past : &index) = middle;
    }
    return index;
}

static rfx_rational time_in(const rfx_shot *shot, rfx_rational time)
{
    return shot && shot->start.num ? rfx_coarsened(rfx_minus(time, shot->start)) : time;
}

/* The first shot has none before it, and comes in from the background or the fade's colour. */
static bool seek_transition(rfx_painter *painter, size_t index, rfx_rational time, rfx_error *error)
{
    const rfx_shot *shot = &painter->studio.film->cast->shots[index];
    const rfx_transition *asked = painter->transition.asked = &shot->asked->transition;
    double progress = rfx_to_double(rfx_over(time_in(shot, time), shot->overlap));
    if (index == 0 && asked->kind == RFX_FADE && asked->color.given)
        progress = (1 + progress) / 2;
    painter->transition.progress = progress;
    for (size_t incoming = 0; incoming < 2; incoming++) {
        const rfx_shot *side = incoming ? shot : index ? shot - 1 : NULL;
        rfx_shot_painter **own = &painter->shots[(index + 1 + incoming) % 2];
        const bool shows = rfx_transition_shows(asked, progress, incoming);
        if (shows && !rfx_seek_shot(own, &painter->studio, side, time_in(side, time), error))
            return false;
        painter->transition.shots[incoming] = shows ? *own : NULL;
    }
    return rfx_prepare_transition(&painter->transition, error);
}

static bool seek(rfx_painter *painter, int64_t frame, rfx_error *error)
{
    const rfx_film *film = painter->studio.film;
    const rfx_rational time = rfx_time_of_frame(&film->timing, film->first + frame);
    const size_t index = shot_at(film->cast, time);
    const rfx_shot *shot = &film->cast->shots[index];
    painter->canvas_y = -1;
    painter->alone = NULL;
    if (rfx_is_less(time_in(shot, time), shot->overlap))
        return seek_transition(painter, index, time, error);
    rfx_close_shot_painter(&painter->shots[(index + 1) % 2]);
    if (!rfx_seek_shot(&painter->shots[index % 2], &painter->studio, shot, time_in(shot, time),
                       error))
        return false;
    painter->alone = painter->shots[index % 2];
    return true;
}

static void draw_canvas_row(rfx_painter *painter, int y, rfx_pixel *out)
{
    if (painter->alone)
        rfx_paint_shot_row(painter->alone, y, out);
    else
        rfx_paint_transition_row(&painter->transition, y, out);
}

static void draw_row(rfx_painter *painter, int y, rfx_pixel *out)
{
    const rfx_frame *frame = painter->studio.frame;
    if (frame->pixel == 1) {
        draw_canvas_row(painter, y, out);
        return;
    }
    if (painter->canvas_y != y / frame->pixel) {
        painter->canvas_y = y / frame->pixel;
        draw_canvas_row(painter, painter->canvas_y, painter->canvas_row);
    }
    painter->studio.film->kernels->nearest(out, painter->canvas_row, frame->size.width, 0,
                                           RFX_CEIL_DIV(RFX_FIXED_ONE, frame->pixel));
}

static size_t painter_bytes(const rfx_cast *cast)
{
    size_t most = 0;
    RFX_EACH (shot, cast->shots, cast->shot_count) {
        const size_t before = shot > cast->shots && shot->overlap.num ? shot[-1].painter_bytes : 0;
        most = RFX_MAX(most, before + shot->painter_bytes);
    }
    return most;
}

rfx_feed rfx_feed_of(const rfx_film *film)
{
    return (rfx_feed){
        .width = film->cast->layout.frame.size.width,
        .height = film->cast->layout.frame.size.height,
        .fps = film->timing.fps,
        .frames = film->frames,
        .period = RFX_MIN(film->timing.period, film->frames),
        .times = film->timing.times,
        .cuts = film->cuts.items,
        .cut_count = film->cuts.count,
        .opaque = rfx_film_is_opaque(film),
        .palette = film->indices.pixels ? &film->palette : NULL,
        .kernels = film->kernels,
        .film = film,
        .painter_bytes = painter_bytes(film->cast),
        .open = open_painter,
        .close = close_painter,
        .seek = seek,
        .row = draw_row,
    };
}
