/* Single frames into the caller's memory. Painters are kept between calls, with their buffers,
 * their decoders and their meshes on the GPU. */
#include "render/render.h"

#include <stdlib.h>

static rfx_painter *take_painter(rfx_destination *aim, int threads, rfx_error *error)
{
    pthread_mutex_lock(&aim->lock);
    rfx_painter *painter = aim->idle.count ? aim->idle.items[--aim->idle.count] : NULL;
    pthread_mutex_unlock(&aim->lock);
    return painter ? painter : aim->feed.open(aim->feed.film, RFX_FORM_RGBA, threads, error);
}

static bool keep_painter(rfx_destination *aim, rfx_painter *painter)
{
    pthread_mutex_lock(&aim->lock);
    const bool kept = RFX_APPEND(aim->idle, painter);
    pthread_mutex_unlock(&aim->lock);
    return kept;
}

void rfx_close_idle_painters(rfx_destination *aim)
{
    while (aim->idle.count)
        aim->feed.close(aim->idle.items[--aim->idle.count]);
    free(aim->idle.items);
}

bool rfx_render_draw(const rfx_render *render, size_t output, int64_t frame, void *pixels,
                     size_t stride, rfx_error *error)
{
    rfx_destination *aim = output < render->target_count ? &render->targets[output] : NULL;
    if (!aim || frame < 0 || frame >= aim->feed.frames)
        return rfx_fail(error, "output %zu has no frame %lld", output, (long long)frame);
    const rfx_feed *feed = &aim->feed;
    if (((uintptr_t)pixels | stride) % sizeof(rfx_pixel) != 0 ||
        stride / sizeof(rfx_pixel) < (size_t)feed->width)
        return rfx_fail(error, "rows must be aligned to 4 bytes, and hold %d pixels", feed->width);
    rfx_painter *painter = take_painter(aim, render->machine.threads, error);
    if (!painter)
        return false;
    const bool drawn =
        rfx_draw_rgba(feed, painter, frame, pixels, stride / sizeof(rfx_pixel), error);
    if (!drawn || !keep_painter(aim, painter))
        feed->close(painter);
    return drawn;
}
