#include "diff/evidence.h"

enum { PANELS = 3, USUAL_RATE = 60, BOX_GAP = 2, ROWS_PER_BOX_PIXEL = 360, CHECKER_SIDE = 8 };

#define BOX_COLOR 0xffffff00 /* cyan, which the heat map never is */

typedef struct exhibit {
    const rfx_comparison *comparison;
    int64_t first_frame;
} exhibit;

/* Stands in for a feed's painter. It reads the sides forward, and opens them again to go back. */
typedef struct viewer {
    const exhibit *shown;
    rfx_side sides[RFX_SIDES];
    rfx_easel easel;
    rfx_pairing pairing;
    rfx_pair pair;
    const AVFrame *rgba[RFX_SIDES];
} viewer;

static void close_viewer(rfx_painter *painter)
{
    viewer *view = (viewer *)painter;
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_side_close(&view->sides[i]);
    rfx_close_easel(&view->easel);
    rfx_pairing_free(&view->pairing);
    rfx_pair_free(&view->pair);
    free(view);
}

static rfx_painter *open_viewer(const void *film, rfx_form form, int threads, rfx_error *error)
{
    (void)form;
    (void)threads;
    viewer *view = rfx_alloc(1, sizeof *view, error);
    if (!view)
        return NULL;
    view->shown = film;
    const rfx_comparison *comparison = view->shown->comparison;
    for (int i = 0; i < RFX_SIDES; i++)
        view->sides[i] =
            (rfx_side){.name = comparison->sides[i].name, .feed = comparison->sides[i].feed};
    if (!comparison->task.feed || rfx_open_easel(&view->easel, comparison->task.feed, RFX_FORM_RGBA,
                                                 comparison->task.threads, error))
        return (rfx_painter *)view;
    close_viewer((rfx_painter *)view);
    return NULL;
}

static bool wind_to(viewer *view, int64_t frame, rfx_error *error)
{
    const rfx_task *task = &view->shown->comparison->task;
    rfx_pairing *pairing = &view->pairing;
    if (pairing->count == 0 || pairing->count > frame) {
        rfx_pairing_free(pairing);
        for (int i = 0; i < RFX_SIDES; i++) {
            rfx_side_close(&view->sides[i]);
            if (!rfx_side_open(&view->sides[i], task->threads, error))
                return false;
        }
    }
    while (pairing->count <= frame && !pairing->ended)
        if (!rfx_keep_going(task->watch, error) ||
            !rfx_pairing_fetch(pairing, view->sides, &view->pair, error))
            return false;
    for (int i = 0; i < RFX_SIDES; i++)
        if ((pairing->ended && view->sides[i].ended) || view->sides[i].kind == RFX_HASHES_SIDE)
            return rfx_fail(error, "%s: it changed while it was being read", view->sides[i].name);
    return true;
}

static bool seek(rfx_painter *painter, int64_t frame, rfx_error *error)
{
    viewer *view = (viewer *)painter;
    const rfx_comparison *comparison = view->shown->comparison;
    const rfx_footage *clip = &comparison->verdict.clips[0];
    rfx_take *takes = view->pair.takes;
    frame += view->shown->first_frame;
    if (view->pairing.count == frame + 1)
        return true;
    if (!wind_to(view, frame, error) ||
        !rfx_compare_pair(&view->pair, view->sides, &view->easel,
                          rfx_tolerance_of(comparison->options), comparison->cpu, error))
        return false;
    for (int i = 0; i < RFX_SIDES; i++) {
        if (takes[i].size.width != clip->width || takes[i].size.height != clip->height)
            return rfx_fail(error,
                            "%s: its size changes at frame %lld, which one video cannot show",
                            view->sides[i].name, (long long)frame);
        if (!(view->rgba[i] =
                  rfx_scaler_convert_to_rgba(&takes[i].converter, takes[i].frame, error)))
            return false;
    }
    return true;
}

/* Even one level stands out: from dark red, through yellow, to white. */
static rfx_pixel heat_of(int error, bool tolerated)
{
    if (tolerated)
        return rfx_rgba(24, 40, 120, 255);
    return rfx_rgba((uint32_t)RFX_MIN(176 + 8 * error, 255),
                    (uint32_t)RFX_CLAMP(3 * (error - 8), 0, 255),
                    (uint32_t)RFX_CLAMP(2 * (error - 128), 0, 255), 255);
}

static void draw_box(rfx_pixel *out, int width, int y, rfx_rectangle box, int thickness)
{
    const int reach = BOX_GAP + thickness;
    const int rows_out = RFX_MAX(box.y - y, y - (box.y + box.height - 1));
    for (int x = RFX_MAX(box.x - reach, 0);
         rows_out <= reach && x < RFX_MIN(box.x + box.width + reach, width); x++)
        if (rows_out > BOX_GAP || RFX_MAX(box.x - x, x - (box.x + box.width - 1)) > BOX_GAP)
            out[x] = BOX_COLOR;
}

/* Over a chequerboard, so that a change of alpha shows in any format. */
static void draw_picture(const viewer *view, int side, int y, rfx_pixel *out)
{
    const AVFrame *frame = view->rgba[side];
    for (int x = 0; x < frame->width; x++)
        out[x] = (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? 0xff303030 : 0xff484848;
    rfx_kernels_for(view->shown->comparison->cpu)
        ->over(out, rfx_av_frame_row(frame, 0, y), frame->width);
}

static void draw_heat(const viewer *view, int y, const rfx_pixel *backdrop, rfx_pixel *out)
{
    const rfx_pixel *a = rfx_av_frame_row(view->rgba[0], 0, y),
                    *b = rfx_av_frame_row(view->rgba[1], 0, y);
    const int tolerance = rfx_tolerance_of(view->shown->comparison->options);
    for (int x = 0; x < view->rgba[0]->width; x++) {
        int error = 0;
        for (int c = 0; a[x] != b[x] && rfx_alpha(a[x] | b[x]) && c < 4; c++)
            error = RFX_MAX(error, abs(rfx_channel(a[x], c) - rfx_channel(b[x], c)));
        const int dim = (rfx_channel(backdrop[x], 0) + 2 * rfx_channel(backdrop[x], 1) +
                         rfx_channel(backdrop[x], 2)) /
                        16;
        out[x] = error ? heat_of(error, error <= tolerance) : RFX_BLACK | (uint32_t)dim * 0x010101;
    }
}

static void draw_row(rfx_painter *painter, int y, rfx_pixel *out)
{
    const viewer *view = (const viewer *)painter;
    const rfx_difference *difference = &view->pair.difference;
    const ptrdiff_t width = view->rgba[0]->width;
    draw_picture(view, RFX_REFERENCE, y, out);
    draw_picture(view, RFX_CANDIDATE, y, out + width);
    draw_heat(view, y, out, out + 2 * width);
    for (int panel = 0; difference->pixels > 0 && panel < PANELS; panel++)
        draw_box(out + panel * width, (int)width, y, difference->box,
                 RFX_CEIL_DIV(view->rgba[0]->height, ROWS_PER_BOX_PIXEL));
}

static rfx_rational rate_for(const rfx_comparison *comparison, const rfx_format *format)
{
    const rfx_footage *clips = comparison->verdict.clips;
    const double shared = fmin(comparison->sides[0].duration, comparison->sides[1].duration);
    const double known = comparison->pairing.by_time ? (double)comparison->pairing.count / shared
                         : clips[0].fps > 0          ? clips[0].fps
                                                     : clips[1].fps;
    const AVRational rate = av_d2q(
        RFX_CLAMP(known > 0 ? known : USUAL_RATE, 0.01, format->max_fps ? format->max_fps : 1000),
        100000);
    return rfx_ratio(rate.num, rate.den);
}

bool rfx_write_evidence(const rfx_comparison *comparison, rfx_output *output, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const bool one_frame = output->format->one_frame;
    const exhibit shown = {comparison, one_frame ? comparison->worst.frame : 0};
    const int64_t frames = one_frame ? 1 : comparison->pairing.count;
    const rfx_feed feed = {
        .width = PANELS * verdict->clips[0].width,
        .height = verdict->clips[0].height,
        .fps = rate_for(comparison, output->format),
        .frames = frames,
        .period = frames,
        .opaque = true,
        .kernels = rfx_kernels_for(comparison->cpu),
        .film = &shown,
        /* So much that one painter draws every frame, and reads the sides in order. */
        .painter_bytes = SIZE_MAX / 2,
        .open = open_viewer,
        .close = close_viewer,
        .seek = seek,
        .row = draw_row,
    };
    rfx_task task = comparison->task;
    task.feed = &feed;
    task.watch->frames_done = 0;
    int64_t size;
    return rfx_output_check(output, frames, comparison->replace, error) &&
           rfx_output_open(output, task.watch, error) &&
           rfx_output_write(output, task, &size, error);
}
