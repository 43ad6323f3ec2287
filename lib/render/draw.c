/* Single frames into the caller's memory. Workers are kept between calls, with their buffers,
 * their decoders and their meshes on the GPU. */
#include "render/render.h"

#include <stdlib.h>

static void free_worker(rfx_worker *worker)
{
    if (worker)
        rfx_worker_free(worker);
    free(worker);
}

static rfx_worker *take_worker(rfx_target *target, rfx_threads threads, rfx_error *error)
{
    pthread_mutex_lock(&target->lock);
    rfx_worker *worker = target->idle.count ? target->idle.items[--target->idle.count] : NULL;
    pthread_mutex_unlock(&target->lock);
    if (worker || ((worker = rfx_alloc(1, sizeof *worker, error)) &&
                   rfx_worker_init(worker, &target->clip, RFX_FORM_RGBA, threads, error)))
        return worker;
    free_worker(worker);
    return NULL;
}

static bool keep_worker(rfx_target *target, rfx_worker *worker)
{
    pthread_mutex_lock(&target->lock);
    const bool kept = RFX_APPEND(target->idle, worker);
    pthread_mutex_unlock(&target->lock);
    return kept;
}

void rfx_target_free_idle_workers(rfx_target *target)
{
    while (target->idle.count)
        free_worker(target->idle.items[--target->idle.count]);
    free(target->idle.items);
}

bool rfx_render_draw(const rfx_render *render, size_t output, int64_t frame, void *pixels,
                     size_t stride, rfx_error *error)
{
    rfx_target *target = output < render->target_count ? &render->targets[output] : NULL;
    if (!target || frame < 0 || frame >= target->clip.frames)
        return rfx_fail(error, "output %zu has no frame %lld", output, (long long)frame);
    const rfx_clip *clip = &target->clip;
    if (((uintptr_t)pixels | stride) % sizeof(rfx_pixel) != 0 ||
        stride / sizeof(rfx_pixel) < (size_t)clip->width)
        return rfx_fail(error, "rows must be aligned to 4 bytes, and hold %d pixels", clip->width);
    rfx_worker *worker = take_worker(target, render->graph.threads, error);
    const bool drawn =
        worker && rfx_worker_draw_rgba(worker, frame, pixels, stride / sizeof(rfx_pixel), error);
    if (!drawn || !keep_worker(target, worker))
        free_worker(worker);
    return drawn;
}
