#include "graph/worker.h"

#include <stdlib.h>
#include <string.h>

bool rfx_worker_init(rfx_worker *worker, const rfx_clip *clip, rfx_form form, rfx_threads threads,
                     rfx_error *error)
{
    *worker = (rfx_worker){.clip = clip, .form = form, .threads = threads};
    if (form == RFX_FORM_INDEXED && !clip->indexed->picture.pixels) {
        worker->form = RFX_FORM_RGBA;
        if (!(worker->unindexed = rfx_pixels_alloc((size_t)clip->width, error)))
            return false;
    }
    return (worker->rows[0] = rfx_pixels_alloc((size_t)clip->width + 1, error)) &&
           (worker->rows[1] = rfx_pixels_alloc((size_t)clip->width + 1, error));
}

void rfx_worker_free(rfx_worker *worker)
{
    rfx_renderer_close(&worker->root);
    free(worker->rows[0]);
    free(worker->rows[1]);
    free(worker->unindexed);
}

/* Gives the root's time. */
static rfx_rational set_time(rfx_worker *worker, rfx_rational time, rfx_rational step)
{
    const rfx_clip *clip = worker->clip;
    worker->step = step;
    if (clip->origin.num)
        time = rfx_rational_add(time, clip->origin);
    if (clip->rounds_to_frames)
        worker->rounding_limit =
            rfx_rational_limit(rfx_rational_add(time, rfx_rational_div(step, rfx_rational_int(2))));
    return time;
}

bool rfx_worker_seek_time(rfx_worker *worker, rfx_rational time, rfx_rational step,
                          rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    const rfx_view view = rfx_view_of_canvas((rfx_size){clip->width, clip->height}, 1);
    return rfx_renderer_seek(&worker->root, clip->root, worker, set_time(worker, time, step), &view,
                             error);
}

static void summarize_graph(const rfx_graph *graph, rfx_summary *summary)
{
    const double numbers[] = {graph->frame.pixel, graph->frame.magnification, graph->uses_gpu,
                              rfx_rational_to_double(graph->sequence_fps)};
    RFX_SUMMARY_ADD(summary, numbers);
    RFX_SUMMARY_ADD(summary, graph->frame.size);
}

void rfx_clip_summarize_time(const rfx_clip *clip, rfx_rational time, rfx_rational step,
                             rfx_summary *summary)
{
    rfx_worker worker = {.clip = clip};
    if (clip->graph)
        summarize_graph(clip->graph, summary);
    RFX_SUMMARY_ADD(summary, clip->matte);
    rfx_node_summarize(clip->root, &worker, set_time(&worker, time, step), summary);
}

bool rfx_worker_seek(rfx_worker *worker, int64_t frame, rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    return rfx_worker_seek_time(worker, rfx_timing_time_of(&clip->timing, clip->first + frame),
                                (rfx_rational){clip->fps.den, clip->fps.num}, error);
}

void rfx_worker_row(const rfx_worker *worker, int y, rfx_pixel *out)
{
    const size_t width = (size_t)worker->clip->width;
    rfx_renderer_row(worker->root, y, worker->unindexed ? worker->unindexed : out);
    if (worker->unindexed)
        rfx_palette_index(worker->clip->palette,
                          memcpy(out, worker->unindexed, width * sizeof *out), width);
}

bool rfx_worker_draw_rgba(rfx_worker *worker, int64_t frame, rfx_pixel *pixels, size_t stride,
                          rfx_error *error)
{
    if (!rfx_worker_seek(worker, frame, error))
        return false;
    for (int y = 0; y < worker->clip->height; y++)
        rfx_worker_row(worker, y, pixels + (size_t)y * stride);
    return true;
}

bool rfx_worker_draw_yuv(rfx_worker *worker, int64_t frame, uint8_t *const planes[3],
                         const int strides[3], rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    if (!rfx_worker_seek(worker, frame, error))
        return false;
    for (int y = 0; y < clip->height; y += 2) {
        for (int i = 0; i < 2; i++) {
            rfx_worker_row(worker, RFX_MIN(y + i, clip->height - 1), worker->rows[i]);
            worker->rows[i][clip->width] = worker->rows[i][clip->width - 1];
        }
        const rfx_yuv_rows out = {
            .upper = planes[0] + y * strides[0],
            .lower = planes[0] + (y + 1) * strides[0],
            .u = planes[1] + y / 2 * strides[1],
            .v = planes[2] + y / 2 * strides[2],
        };
        clip->kernels->to_yuv(out, worker->rows[0], worker->rows[1], rfx_even(clip->width));
    }
    return true;
}
