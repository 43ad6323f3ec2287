#include "render/budget/trial_node.h"

#include "graph/worker.h"

typedef struct trial_renderer {
    rfx_renderer base;
    rfx_worker worker; /* the clip's own */
    rfx_picture frame, shrunk;
    const rfx_picture *shown; /* or NULL, if rows come straight from the worker */
} trial_renderer;

static const rfx_trial_node_params *params_of(const rfx_node *node)
{
    return &((const rfx_trial_node *)node)->params;
}

static bool is_smaller(const rfx_trial_node_params *params)
{
    return params->size.width < params->clip->width || params->size.height < params->clip->height;
}

bool rfx_trial_node_averages(const rfx_trial_node *node)
{
    return is_smaller(&node->params) && !node->params.divisor;
}

static bool open_trial(rfx_renderer *base, rfx_error *error)
{
    return rfx_worker_init(&((trial_renderer *)base)->worker, params_of(base->node)->clip,
                           base->worker->form, base->worker->threads, error);
}

static void close_trial(rfx_renderer *base)
{
    trial_renderer *renderer = (trial_renderer *)base;
    rfx_worker_free(&renderer->worker);
    rfx_picture_free(&renderer->frame);
    rfx_picture_free(&renderer->shrunk);
}

static bool allocate_once(rfx_picture *picture, int width, int height, rfx_error *error)
{
    return picture->pixels || rfx_picture_alloc(picture, width, height, error);
}

static bool shrink(trial_renderer *renderer, rfx_error *error)
{
    const rfx_trial_node_params *params = params_of(renderer->base.node);
    const rfx_picture *frame = &renderer->frame;
    rfx_picture *shrunk = &renderer->shrunk;
    const int step = params->divisor;
    renderer->shown = shrunk;
    if (!allocate_once(shrunk, params->size.width, params->size.height, error))
        return false;
    if (!step)
        return rfx_picture_shrink(params->clip->kernels, frame, shrunk, error);
    for (int y = 0; y < shrunk->height; y++)
        for (int x = 0; x < shrunk->width; x++)
            rfx_picture_row(shrunk, y)[x] = rfx_picture_row(frame, y * step)[x * step];
    return true;
}

static size_t bytes_of(const rfx_picture *frame)
{
    return rfx_picture_area(frame) * sizeof *frame->pixels;
}

static bool load_frame(rfx_spill_file *kept, uint64_t key, const rfx_picture *frame)
{
    const int64_t offset = rfx_spill_file_find(kept, key);
    return offset >= 0 && rfx_spill_file_read(kept, offset, frame->pixels, bytes_of(frame));
}

static void keep_frame(rfx_spill_file *kept, uint64_t key, const rfx_picture *frame)
{
    const int64_t offset = rfx_spill_file_reserve(kept, (int64_t)bytes_of(frame));
    if (offset >= 0 && rfx_spill_file_write(kept, offset, frame->pixels, bytes_of(frame)))
        rfx_spill_file_add_key(kept, key, offset);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)view;
    trial_renderer *renderer = (trial_renderer *)base;
    const rfx_trial_node_params *params = params_of(base->node);
    const rfx_rational step = base->worker->step;
    rfx_picture *frame = &renderer->frame;
    rfx_summary summary = {.key = renderer->worker.form};
    rfx_clip_summarize_time(params->clip, time, step, &summary);
    const bool is_costly = summary.cost >= params->least_kept_cost;
    renderer->shown = is_costly || is_smaller(params) ? frame : NULL;
    if (!renderer->shown)
        return rfx_worker_seek_time(&renderer->worker, time, step, error);

    if (!allocate_once(frame, params->clip->width, params->clip->height, error))
        return false;
    frame->opaque = params->clip->opaque;
    if (!load_frame(params->kept, summary.key, frame)) {
        if (!rfx_worker_seek_time(&renderer->worker, time, step, error))
            return false;
        for (int y = 0; y < frame->height; y++)
            rfx_worker_row(&renderer->worker, y, rfx_picture_row(frame, y));
        if (is_costly)
            keep_frame(params->kept, summary.key, frame);
    }
    return !is_smaller(params) || shrink(renderer, error);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const trial_renderer *renderer = (const trial_renderer *)base;
    const rfx_picture *shown = renderer->shown;
    if (shown)
        memcpy(out, rfx_picture_row(shown, y), (size_t)shown->width * sizeof *out);
    else
        rfx_worker_row(&renderer->worker, y, out);
    return RFX_SPAN_DRAWN;
}

static void summarize(const rfx_node *node, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_trial_node_params *params = params_of(node);
    RFX_SUMMARY_ADD(summary, params->divisor);
    rfx_clip_summarize_time(params->clip, time, worker->step, summary);
    RFX_EACH (slide, summary->slides, summary->slide_count)
        slide->pixels *= (double)params->size.width / params->clip->width;
}

static const rfx_node_ops OPS = {sizeof(trial_renderer), open_trial, close_trial, seek, .row = row,
                                 .summarize = summarize};

rfx_trial_node rfx_trial_node_init(const rfx_trial_node_params *params)
{
    const rfx_clip *clip = params->clip;
    const rfx_node *root = clip->root;
    const size_t frame_bytes = (size_t)clip->width * (size_t)clip->height * sizeof(rfx_pixel);
    const rfx_node node = {
        .ops = &OPS,
        .size = params->size,
        .traits = {.opaque = root->traits.opaque, .is_sequential = root->traits.is_sequential},
        .bytes = root->bytes + (1 + is_smaller(params)) * frame_bytes,
    };
    return (rfx_trial_node){node, *params};
}
