/* The evidence: a picture or video of the reference, the candidate and an error heat map, side by
 * side. */
#include "diff/comparison.h"

enum { PANELS = 3, BOX_GAP = 2, ROWS_PER_BOX_PIXEL = 360, CHECKER_SIDE = 8, STRIPE_SPACING = 6 };

#define BOX_COLOR 0xffffff00     /* cyan, which the heat map never is */
#define IGNORED_COLOR 0xff30c030 /* green, likewise */

typedef struct evidence_node {
    rfx_node node;
    const rfx_comparison *comparison;
    int64_t first_frame;
} evidence_node;

/* Reads the sides forward, and reopens them to go back. */
typedef struct evidence_renderer {
    rfx_renderer base;
    const evidence_node *evidence;
    rfx_side sides[RFX_SIDES];
    rfx_worker worker; /* for a rendered candidate */
    rfx_frame_sync sync;
    rfx_frame_pair pair;
    const AVFrame *rgba[RFX_SIDES];
} evidence_renderer;

static void close_renderer(rfx_renderer *base)
{
    evidence_renderer *renderer = (evidence_renderer *)base;
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_side_close(&renderer->sides[i]);
    rfx_worker_free(&renderer->worker);
    rfx_frame_sync_free(&renderer->sync);
    rfx_frame_pair_free(&renderer->pair);
}

static bool open_renderer(rfx_renderer *base, rfx_error *error)
{
    evidence_renderer *renderer = (evidence_renderer *)base;
    renderer->evidence = (const evidence_node *)base->node;
    const rfx_comparison *comparison = renderer->evidence->comparison;
    return !comparison->params.task.clip ||
           rfx_worker_init(&renderer->worker, comparison->params.task.clip, RFX_FORM_RGBA,
                           comparison->params.task.threads, error);
}

static bool fetch_up_to(evidence_renderer *renderer, int64_t frame, rfx_error *error)
{
    const rfx_task *task = &renderer->evidence->comparison->params.task;
    rfx_frame_sync *sync = &renderer->sync;
    if (sync->count == 0 || sync->count > frame) {
        rfx_frame_sync_free(sync);
        for (int i = 0; i < RFX_SIDES; i++) {
            const rfx_side *side = &renderer->evidence->comparison->sides[i];
            const rfx_side_params params = {side->name, side->clip, task->threads.count};
            rfx_side_close(&renderer->sides[i]);
            if (!rfx_side_init(&renderer->sides[i], params, error))
                return false;
        }
    }
    while (sync->count <= frame && !sync->ended)
        if (!rfx_monitor_check(task->monitor, error) ||
            !rfx_frame_sync_fetch(sync, renderer->sides, &renderer->pair, error))
            return false;
    for (int i = 0; i < RFX_SIDES; i++)
        if ((sync->ended && renderer->sides[i].ended) ||
            renderer->sides[i].kind == RFX_SIDE_HASH_LIST)
            return rfx_fail(error, "%s: it changed while it was being read",
                            renderer->sides[i].name);
    return true;
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)view;
    evidence_renderer *renderer = (evidence_renderer *)base;
    const rfx_comparison *comparison = renderer->evidence->comparison;

    rfx_side_frame *frames = renderer->pair.frames;
    const int64_t frame =
        renderer->evidence->first_frame +
        (int64_t)rfx_rational_round(rfx_rational_mul(time, base->worker->clip->fps));
    if (renderer->sync.count == frame + 1)
        return true;
    if (!fetch_up_to(renderer, frame, error) ||
        !rfx_frame_pair_compare(&renderer->pair, renderer->sides, &renderer->worker,
                                &comparison->pair_params, error))
        return false;
    for (int i = 0; i < RFX_SIDES; i++) {
        if (PANELS * frames[i].size.width != base->node->size.width ||
            frames[i].size.height != base->node->size.height)
            return rfx_fail(error,
                            "%s: its size changes at frame %lld, which one video cannot show",
                            renderer->sides[i].name, (long long)frame);
        if (!(renderer->rgba[i] =
                  rfx_scaler_convert_to_rgba(&frames[i].converter, frames[i].image, error)))
            return false;
    }
    return true;
}

/* Runs from dark red through yellow to white, so that even an error of 1 is visible. */
static rfx_pixel heat_color(int error, bool tolerated)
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
static void draw_picture(const evidence_renderer *renderer, int side, int y, rfx_pixel *out)
{
    const AVFrame *frame = renderer->rgba[side];
    for (int x = 0; x < frame->width; x++)
        out[x] = (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? 0xff303030 : 0xff484848;
    rfx_kernels_for(renderer->evidence->comparison->params.cpu)
        ->over(out, rfx_av_frame_row(frame, 0, y), frame->width);
}

static void draw_heat_map(const evidence_renderer *renderer, int y, const rfx_pixel *backdrop,
                          rfx_pixel *out)
{
    const rfx_pixel *a = rfx_av_frame_row(renderer->rgba[0], 0, y),
                    *b = rfx_av_frame_row(renderer->rgba[1], 0, y);
    const int tolerance = renderer->evidence->comparison->pair_params.tolerance;
    for (int x = 0; x < renderer->rgba[0]->width; x++) {
        int error = 0;
        for (int c = 0; a[x] != b[x] && rfx_alpha(a[x] | b[x]) && c < 4; c++)
            error = RFX_MAX(error, abs(rfx_channel(a[x], c) - rfx_channel(b[x], c)));
        const int dim = (rfx_channel(backdrop[x], 0) + 2 * rfx_channel(backdrop[x], 1) +
                         rfx_channel(backdrop[x], 2)) /
                        16;
        out[x] =
            error ? heat_color(error, error <= tolerance) : RFX_BLACK | (uint32_t)dim * 0x010101;
    }
}

/* An outline and diagonal stripes. Between them, the pictures show and the heat map is black. */
static void draw_ignored(const rfx_regions *ignored, int panel, int y, int thickness,
                         rfx_pixel *out)
{
    RFX_EACH (rect, ignored->rects.items, ignored->rects.count) {
        const int rows_in = RFX_MIN(y - rect->top, rect->bottom - 1 - y);
        for (int x = rect->left; rows_in >= 0 && x < rect->right; x++) {
            const int columns_in = RFX_MIN(x - rect->left, rect->right - 1 - x);
            if (RFX_MIN(rows_in, columns_in) < thickness ||
                (x + y) / thickness % STRIPE_SPACING == 0)
                out[x] = IGNORED_COLOR;
            else if (panel == PANELS - 1)
                out[x] = RFX_BLACK;
        }
    }
}

static rfx_sampler_result draw_row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const evidence_renderer *renderer = (const evidence_renderer *)base;
    const rfx_difference *difference = &renderer->pair.difference;
    const ptrdiff_t width = renderer->rgba[0]->width;
    draw_picture(renderer, RFX_REFERENCE, y, out);
    draw_picture(renderer, RFX_CANDIDATE, y, out + width);
    draw_heat_map(renderer, y, out, out + 2 * width);
    const int thickness = RFX_CEIL_DIV(renderer->rgba[0]->height, ROWS_PER_BOX_PIXEL);
    for (int panel = 0; panel < PANELS; panel++) {
        draw_ignored(&renderer->pair.ignored, panel, y, thickness, out + panel * width);
        if (difference->pixels > 0)
            draw_box(out + panel * width, (int)width, y, difference->box, thickness);
    }
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(evidence_renderer), open_renderer, close_renderer, seek,
                                 .row = draw_row};

static rfx_rational rate_for(const rfx_comparison *comparison, const rfx_format *format)
{
    const rfx_footage *clips = comparison->verdict.clips;
    const double shared = fmin(comparison->sides[0].duration, comparison->sides[1].duration);
    const double known = comparison->sync.by_time ? (double)comparison->sync.count / shared
                         : clips[0].fps > 0       ? clips[0].fps
                                                  : clips[1].fps;
    const AVRational rate = av_d2q(RFX_CLAMP(known > 0 ? known : RFX_USUAL_RATE, 0.01,
                                             format->max_fps ? format->max_fps : 1000),
                                   100000);
    return rfx_rational_make(rate.num, rate.den);
}

bool rfx_evidence_write(const rfx_comparison *comparison, rfx_output *output, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const bool one_frame = output->format->one_frame;
    const evidence_node evidence = {
        {.ops = &OPS,
         .size = {PANELS * verdict->clips[0].width, verdict->clips[0].height},
         .traits = {.opaque = true, .is_sequential = true}},
        comparison,
        one_frame ? comparison->worst.frame : 0};
    const int64_t frames = one_frame ? 1 : comparison->sync.count;
    const rfx_clip clip = rfx_clip_of_node(&evidence.node, rate_for(comparison, output->format),
                                           frames, rfx_kernels_for(comparison->params.cpu));
    rfx_task task = comparison->params.task;
    task.clip = &clip;
    task.monitor->frames_done = 0;
    int64_t size;
    return rfx_output_check(output, frames, comparison->params.replace, error) &&
           rfx_output_open(output, task.monitor, error) &&
           rfx_output_write(output, task, &size, error);
}
