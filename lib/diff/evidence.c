#include "diff/evidence.h"

enum { PANELS = 3, BOX_GAP = 2, ROWS_PER_BOX_PIXEL = 360, CHECKER_SIDE = 8 };

#define BOX_COLOR 0xffffff00 /* cyan, which the heat map never is */

typedef struct evidence_node {
    rfx_node node;
    const rfx_comparison *comparison;
    int64_t first_frame;
} evidence_node;

/* It reads the sides forward, and opens them again to go back. */
typedef struct viewer {
    rfx_renderer base;
    const evidence_node *shown;
    rfx_side sides[RFX_SIDES];
    rfx_worker worker; /* for a side that is drawn */
    rfx_pairing pairing;
    rfx_pair pair;
    const AVFrame *rgba[RFX_SIDES];
} viewer;

static void close_viewer(rfx_renderer *base)
{
    viewer *view = (viewer *)base;
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_side_close(&view->sides[i]);
    rfx_worker_free(&view->worker);
    rfx_pairing_free(&view->pairing);
    rfx_pair_free(&view->pair);
}

static bool open_viewer(rfx_renderer *base, rfx_error *error)
{
    viewer *view = (viewer *)base;
    view->shown = (const evidence_node *)base->node;
    const rfx_comparison *comparison = view->shown->comparison;
    for (int i = 0; i < RFX_SIDES; i++)
        view->sides[i] =
            (rfx_side){.name = comparison->sides[i].name, .clip = comparison->sides[i].clip};
    return !comparison->task.clip ||
           rfx_worker_init(&view->worker, comparison->task.clip, RFX_FORM_RGBA,
                           comparison->task.threads, error);
}

static bool wind_to(viewer *view, int64_t frame, rfx_error *error)
{
    const rfx_task *task = &view->shown->comparison->task;
    rfx_pairing *pairing = &view->pairing;
    if (pairing->count == 0 || pairing->count > frame) {
        rfx_pairing_free(pairing);
        for (int i = 0; i < RFX_SIDES; i++) {
            rfx_side_close(&view->sides[i]);
            if (!rfx_side_open(&view->sides[i], task->threads.count, error))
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

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *whole, rfx_error *error)
{
    (void)whole;
    viewer *view = (viewer *)base;
    const rfx_comparison *comparison = view->shown->comparison;
    const rfx_footage *clip = &comparison->verdict.clips[0];
    rfx_take *takes = view->pair.takes;
    const int64_t frame =
        view->shown->first_frame + (int64_t)rfx_round(rfx_times(time, base->worker->clip->fps));
    if (view->pairing.count == frame + 1)
        return true;
    if (!wind_to(view, frame, error) ||
        !rfx_compare_pair(&view->pair, view->sides, &view->worker,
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

static rfx_sampled draw_row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const viewer *view = (const viewer *)base;
    const rfx_difference *difference = &view->pair.difference;
    const ptrdiff_t width = view->rgba[0]->width;
    draw_picture(view, RFX_REFERENCE, y, out);
    draw_picture(view, RFX_CANDIDATE, y, out + width);
    draw_heat(view, y, out, out + 2 * width);
    for (int panel = 0; difference->pixels > 0 && panel < PANELS; panel++)
        draw_box(out + panel * width, (int)width, y, difference->box,
                 RFX_CEIL_DIV(view->rgba[0]->height, ROWS_PER_BOX_PIXEL));
    return RFX_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(viewer), open_viewer, close_viewer, seek, .row = draw_row};

static rfx_rational rate_for(const rfx_comparison *comparison, const rfx_format *format)
{
    const rfx_footage *clips = comparison->verdict.clips;
    const double shared = fmin(comparison->sides[0].duration, comparison->sides[1].duration);
    const double known = comparison->pairing.by_time ? (double)comparison->pairing.count / shared
                         : clips[0].fps > 0          ? clips[0].fps
                                                     : clips[1].fps;
    const AVRational rate = av_d2q(RFX_CLAMP(known > 0 ? known : RFX_USUAL_RATE, 0.01,
                                             format->max_fps ? format->max_fps : 1000),
                                   100000);
    return rfx_ratio(rate.num, rate.den);
}

bool rfx_write_evidence(const rfx_comparison *comparison, rfx_output *output, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const bool one_frame = output->format->one_frame;
    const evidence_node evidence = {
        {.ops = &OPS,
         .size = {PANELS * verdict->clips[0].width, verdict->clips[0].height},
         .traits = {.opaque = true, .is_sequential = true}},
        comparison,
        one_frame ? comparison->worst.frame : 0};
    const int64_t frames = one_frame ? 1 : comparison->pairing.count;
    const rfx_clip clip = rfx_clip_of_node(&evidence.node, rate_for(comparison, output->format),
                                           frames, rfx_kernels_for(comparison->cpu));
    rfx_task task = comparison->task;
    task.clip = &clip;
    task.watch->frames_done = 0;
    int64_t size;
    return rfx_output_check(output, frames, comparison->replace, error) &&
           rfx_output_open(output, task.watch, error) &&
           rfx_output_write(output, task, &size, error);
}
