/* Drawing a CRT. Its child draws a small picture, the signal. Each line of that is swept to the
 * frame's width when a row first needs it, and each pixel is shaded from the two lines round it. */
#include "base/maths.h"
#include "effect/crt.h"
#include "effect/crt_kernels.h"
#include "graph/worker.h"

#include <math.h>
#include <stdlib.h>

enum { MARGIN = RFX_CRT_GLOW_REACH, SPARE_LINES = 6, LEVELS = 256 };

/* What `curve` and `glow` are at 1: the sum of both bows, and a share of the light. */
#define MOST_BOW 0.25
#define MOST_GLOW 0.25
/* Deep scanlines make dark tones look darker, and white needs room for its beams to peak. */
#define GAIN_AT_BLACK 1.06
#define GAIN_AT_WHITE 0.89
#define MASK_DEPTH 0.22
#define RGB_MASK_DEPTH 0.45
/* In beams, up and down for alternate triads. */
#define SLOT_STAGGER 0.15

static const rfx_crt_kernels *const KERNELS[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_crt_kernels)};

/* The signal's texels along one axis of the canvas. */
typedef struct texel_run {
    double start, pitch;
    int count;
} texel_run;

typedef struct crt_renderer {
    rfx_renderer base;
    const rfx_crt_kernels *kernels;
    float light[LEVELS];
    rfx_pixel *row;
    float *signal; /* each line's planes together, with a margin all round */
    size_t signal_stride;
    float *column_sums; /* one plane of one line, with its glow spread only down */
    float *mask, *lines;
    int *line_in_slot;
    rfx_box tube;
    texel_run across, down;
    double spot;
    rfx_crt_raster raster;
} crt_renderer;

static void close_crt(rfx_renderer *base)
{
    crt_renderer *renderer = (crt_renderer *)base;
    free(renderer->row);
    free(renderer->signal);
    free(renderer->column_sums);
    free(renderer->mask);
    free(renderer->lines);
    free(renderer->line_in_slot);
}

static void fit_side(double *start, double *length, int canvas, bool spans)
{
    *start = spans ? 0 : fmax(*start, fmin(*start + *length - canvas, 0));
    *length = spans ? canvas : fmin(*length, canvas);
}

rfx_box rfx_crt_tube(const rfx_crt_node *crt, rfx_box box, rfx_size canvas)
{
    fit_side(&box.left, &box.width, canvas.width, crt->spans & RFX_TILE_ACROSS);
    fit_side(&box.top, &box.height, canvas.height, crt->spans & RFX_TILE_DOWN);
    return box;
}

/* Enough for all the lines that one row crosses. */
static int count_slots(int lines, double bow)
{
    int slots = 1;
    while (slots < lines * bow / 2 + SPARE_LINES)
        slots *= 2;
    return slots;
}

static size_t padded(int count)
{
    enum { CACHE_LINE = 16 };
    return (size_t)RFX_CEIL_DIV(count + RFX_CRT_PADDING, CACHE_LINE) * CACHE_LINE;
}

static size_t signal_floats(rfx_size signal)
{
    return padded(signal.width + 2 * MARGIN) * RFX_CRT_PLANES *
           (size_t)(signal.height + 2 * MARGIN);
}

static size_t line_floats(const rfx_crt_node *crt, rfx_size canvas)
{
    return padded(canvas.width) * RFX_CRT_PLANES *
           (size_t)count_slots(RFX_MIN(crt->signal.height, canvas.height + 1), MOST_BOW);
}

/* A texel is never smaller than a pixel. */
static rfx_size signal_size(const rfx_crt_node *crt, rfx_size canvas)
{
    return (rfx_size){RFX_MIN(crt->signal.width, canvas.width + 1),
                      RFX_MIN(crt->signal.height, canvas.height + 1)};
}

size_t rfx_crt_bytes(const rfx_crt_node *crt, rfx_size canvas)
{
    return (signal_floats(signal_size(crt, canvas)) + line_floats(crt, canvas)) * sizeof(float);
}

/* The mask keeps to the canvas's pixels, and so cannot beat against them. */
static void draw_mask(crt_renderer *renderer, rfx_phosphor phosphor)
{
    const int triad = ((const rfx_crt_node *)renderer->base.node)->triad;
    const size_t stride = renderer->raster.stride;
    for (int x = 0; phosphor != RFX_PHOSPHOR_NONE && x < (int)stride; x++) {
        float *column = renderer->mask + x;
        for (int c = 0; c < 3; c++)
            column[(size_t)c * stride] =
                (float)(triad == 2
                            ? (x + c) % 2 ? -MASK_DEPTH : MASK_DEPTH
                            : RGB_MASK_DEPTH * rfx_cos((x % triad + 0.5) / triad - (c + 0.5) / 3));
        if (phosphor == RFX_PHOSPHOR_SLOT)
            column[RFX_CRT_STAGGER * stride] =
                (float)(x / triad % 2 ? -SLOT_STAGGER : SLOT_STAGGER);
    }
}

static bool start(crt_renderer *renderer, rfx_size canvas, rfx_error *error)
{
    const rfx_crt_node *crt = (const rfx_crt_node *)renderer->base.node;
    const rfx_size signal = signal_size(crt, canvas);
    renderer->kernels = KERNELS[renderer->base.worker->clip->graph->cpu];
    renderer->signal_stride = padded(signal.width + 2 * MARGIN);
    renderer->raster.stride = padded(canvas.width);
    for (int level = 0; level < LEVELS; level++) {
        const double light = rfx_srgb_to_linear(level / (LEVELS - 1.0));
        renderer->light[level] =
            (float)(light * (GAIN_AT_BLACK + (GAIN_AT_WHITE - GAIN_AT_BLACK) * light));
    }
    if (!((renderer->row = rfx_pixels_alloc((size_t)signal.width, error)) &&
          (renderer->signal = rfx_words_alloc_zeroed(signal_floats(signal), error)) &&
          (renderer->column_sums = rfx_words_alloc_zeroed(renderer->signal_stride, error)) &&
          (renderer->mask =
               rfx_words_alloc_zeroed((RFX_CRT_STAGGER + 1) * renderer->raster.stride, error)) &&
          (renderer->lines = rfx_words_alloc_zeroed(line_floats(crt, canvas), error)) &&
          (renderer->line_in_slot = rfx_alloc((size_t)count_slots(signal.height, MOST_BOW),
                                              sizeof *renderer->line_in_slot, error))))
        return false;
    draw_mask(renderer, ((const rfx_crt_values *)crt->node.spec->values)->phosphor);
    return true;
}

/* Those whose centres lie on the tube's side. The texel's place and size are shares of that. */
static texel_run find_texels(double start, double length, double place, double size, int most)
{
    const double pitch = fmax(size * length, 1), origin = place * length;
    const double first = origin + ceil(-origin / pitch - 0.5) * pitch;
    return (texel_run){start + first, pitch,
                       (int)fmax(fmin(ceil((length - first) / pitch - 0.5), most), 1)};
}

static rfx_view view_of_signal(const crt_renderer *renderer, const rfx_view *view)
{
    const rfx_crt_node *crt = (const rfx_crt_node *)renderer->base.node;
    const texel_run across = renderer->across, down = renderer->down;
    rfx_view signal = *view;
    signal.canvas = signal_size(crt, view->canvas);
    signal.box = (rfx_box){(view->box.left - across.start) / across.pitch,
                           (view->box.top - down.start) / down.pitch,
                           view->box.width / across.pitch, view->box.height / down.pitch};
    signal.scissor = (rfx_rect){0, 0, across.count, down.count};
    if (crt->node.traits.overflows)
        signal.scissor = rfx_box_pixels(signal.box, crt->tile, signal.scissor);
    signal.scale /= down.pitch;
    signal.blank = RFX_TRANSPARENT;
    return signal;
}

static float *signal_plane(const crt_renderer *renderer, int line, int plane)
{
    return renderer->signal +
           (size_t)((line + MARGIN) * RFX_CRT_PLANES + plane) * renderer->signal_stride + MARGIN;
}

static int count_channels(const crt_renderer *renderer)
{
    return renderer->base.node->traits.opaque ? 3 : 4;
}

static void extend_ends(float *plane, int count)
{
    for (int i = 1; i <= MARGIN; i++) {
        plane[-i] = plane[0];
        plane[count - 1 + i] = plane[count - 1];
    }
}

static void read_line(crt_renderer *renderer, int line, int width)
{
    const int count = renderer->across.count;
    const size_t stride = renderer->signal_stride;
    float *planes = signal_plane(renderer, line, 0);
    rfx_renderer_whole_row(renderer->base.child, line, renderer->row, width, RFX_TRANSPARENT);
    for (int x = 0; x < count; x++) {
        const rfx_pixel pixel = renderer->row[x];
        const float alpha = planes[3 * stride + (size_t)x] = (float)rfx_alpha(pixel) / (LEVELS - 1);
        for (int c = 0; c < 3; c++)
            planes[(size_t)c * stride + (size_t)x] = renderer->light[rfx_channel(pixel, c)] * alpha;
    }
    for (int c = 0; c < count_channels(renderer); c++)
        extend_ends(signal_plane(renderer, line, c), count);
}

static void read_signal(crt_renderer *renderer, int width)
{
    const int last = renderer->down.count - 1;
    const size_t bytes = RFX_CRT_GLOW * renderer->signal_stride * sizeof(float);
    for (int line = 0; line <= last; line++)
        read_line(renderer, line, width);
    for (int i = 1; i <= MARGIN; i++) {
        memcpy(signal_plane(renderer, -i, 0) - MARGIN, signal_plane(renderer, 0, 0) - MARGIN,
               bytes);
        memcpy(signal_plane(renderer, last + i, 0) - MARGIN,
               signal_plane(renderer, last, 0) - MARGIN, bytes);
    }
}

/* The weights are (1 - (i / 9)^2)^3 over their sum, which is close to a Gaussian of sigma 3. */
static void spread_glow(const crt_renderer *renderer, int line)
{
    static const float weights[RFX_CRT_GLOW_REACH + 1] = {0.1215251f, 0.1170795f, 0.1043958f,
                                                          0.0853510f, 0.0627987f, 0.0401583f,
                                                          0.0208376f, 0.0074931f, 0.0011235f};
    const int count = renderer->across.count;
    float *sums = renderer->column_sums + MARGIN;
    for (int c = 0; c < count_channels(renderer); c++) {
        float *glow = signal_plane(renderer, line, RFX_CRT_GLOW + c);
        renderer->kernels->spread(sums, signal_plane(renderer, line, c),
                                  (ptrdiff_t)(RFX_CRT_PLANES * renderer->signal_stride), weights,
                                  count);
        extend_ends(sums, count);
        renderer->kernels->spread(glow, sums, 1, weights, count);
        extend_ends(glow, count);
    }
}

/* A beam has only the harmonics that its pitch in pixels can hold, so none of them aliases. */
static void shape_beams(rfx_crt_raster *raster, double pitch)
{
    const double overtone = 0.25 * fmin(fmax((pitch - 4.5) / 2, 0), 1);
    raster->overtone = (float)overtone;
    raster->depth = (float)fmin(0.7 * sqrt(fmax(pitch - 2, 0)), 0.92 + 0.6 * overtone);
}

static void set_raster(crt_renderer *renderer, const rfx_crt_values *now)
{
    const rfx_crt_node *crt = (const rfx_crt_node *)renderer->base.node;
    const rfx_rect bounds = renderer->base.bounds;
    const rfx_box tube = renderer->tube;
    const texel_run down = renderer->down;
    const double bow = MOST_BOW * now->curve / (tube.width + tube.height),
                 side = fmin(tube.width, tube.height);
    const int slots = count_slots(down.count, bow * tube.width);
    renderer->raster = (rfx_crt_raster){
        .lines = renderer->lines,
        .mask = renderer->mask + bounds.left,
        .stride = renderer->raster.stride,
        .slot_mask = slots - 1,
        .last_line = down.count - 1,
        .width = bounds.right - bounds.left,
        .is_opaque = crt->node.traits.opaque,
        .left = (float)(bounds.left + 0.5 - tube.left - tube.width / 2),
        .half_width = (float)(tube.width / 2),
        .half_height = (float)(tube.height / 2),
        .bow_across = (float)(bow * tube.height),
        .bow_down = (float)(bow * tube.width),
        .middle_line = (float)((tube.top + tube.height / 2 - down.start) / down.pitch - 0.5),
        .lines_to_a_pixel = (float)(1 / down.pitch),
        .blend = (float)(1 / fmin(fmax(2 / down.pitch, 0.6), 1)),
        .beams_to_a_line = 1.0f / (float)crt->lines_to_a_beam,
        .first_beam = (float)(crt->lines_to_a_beam - 1) / 2,
        .corner = (float)(0.08 * side * sqrt(now->curve)),
        .softness = (float)(1 + 0.012 * side * sqrt(now->curve)),
        .direct = (float)(1 - MOST_GLOW * now->glow),
    };
    shape_beams(&renderer->raster, down.pitch * crt->lines_to_a_beam / (1 + bow * tube.width));
    renderer->spot = fmin(fmax(1 - 0.8 * now->sharpness, 1 / renderer->across.pitch), 1);
    for (int slot = 0; slot < slots; slot++)
        renderer->line_in_slot[slot] = -1;
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    crt_renderer *renderer = (crt_renderer *)base;
    const rfx_crt_node *crt = (const rfx_crt_node *)base->node;
    if (!renderer->line_in_slot && !start(renderer, view->canvas, error))
        return false;
    const rfx_size most = signal_size(crt, view->canvas);
    const rfx_box tube = renderer->tube = rfx_crt_tube(crt, view->box, view->canvas);
    renderer->across =
        find_texels(tube.left, tube.width, crt->texel.left, crt->texel.width, most.width);
    renderer->down =
        find_texels(tube.top, tube.height, crt->texel.top, crt->texel.height, most.height);
    const rfx_view signal = view_of_signal(renderer, view);
    if (!rfx_renderer_seek_child(base, time, &signal, error))
        return false;
    if (crt->node.traits.overflows)
        base->bounds = rfx_rect_of_canvas(view->canvas);
    rfx_crt_values now;
    rfx_spec_values_at(crt->node.spec, time, &now);
    set_raster(renderer, &now);
    read_signal(renderer, signal.canvas.width);
    return true;
}

static void sweep_line(crt_renderer *renderer, int line)
{
    const rfx_crt_raster *raster = &renderer->raster;
    const int slot = line & raster->slot_mask;
    if (renderer->line_in_slot[slot] == line)
        return;
    renderer->line_in_slot[slot] = line;
    spread_glow(renderer, line);
    const texel_run across = renderer->across;
    const double v = fmin(
        fabs(((double)line - raster->middle_line) * renderer->down.pitch / raster->half_height), 1);
    const double step = (1 + raster->bow_across * v * v) / across.pitch,
                 middle =
                     (renderer->tube.left + renderer->tube.width / 2 - across.start) / across.pitch;
    const rfx_crt_sweep sweep = {
        .signal = signal_plane(renderer, line, 0),
        .signal_stride = renderer->signal_stride,
        .texels = across.count,
        .channels = count_channels(renderer),
        .start = (float)(middle + raster->left * step),
        .step = (float)step,
        .spot = (float)renderer->spot,
    };
    renderer->kernels->sweep(renderer->lines + (size_t)slot * RFX_CRT_PLANES * raster->stride,
                             raster->stride, raster->width, &sweep);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    crt_renderer *renderer = (crt_renderer *)base;
    const rfx_crt_raster *raster = &renderer->raster;
    if (y < base->bounds.top || y >= base->bounds.bottom || rfx_rect_is_empty(base->bounds))
        return RFX_SPAN_MISSED;
    /* The row's middle and its ends lie on different lines. One more each way covers rounding. */
    const double down = y + 0.5 - renderer->tube.top - renderer->tube.height / 2,
                 middle = raster->middle_line + down * raster->lines_to_a_pixel,
                 end = middle + down * raster->lines_to_a_pixel * raster->bow_down;
    const int first = (int)fmin(fmax(fmin(middle, end) - 1, 0), raster->last_line),
              last = (int)fmin(fmax(fmax(middle, end) + 2, 0), raster->last_line);
    for (int line = first; line <= last; line++)
        sweep_line(renderer, line);
    renderer->kernels->shade(out + base->bounds.left, raster, (float)down);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_crt_node *crt = (const rfx_crt_node *)base;
    const int planned[] = {(int)crt->spans, crt->lines_to_a_beam, crt->triad};
    RFX_SUMMARY_ADD(summary, planned);
    RFX_SUMMARY_ADD(summary, crt->texel);
    RFX_SUMMARY_ADD(summary, crt->signal);
    rfx_node_summarize_child(base, worker, time, summary);
}

const rfx_node_ops rfx_crt_ops = {sizeof(crt_renderer), .close = close_crt, .seek = seek,
                                  .row = row, .summarize = summarize};
