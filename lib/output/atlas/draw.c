/* An atlas's picture. Its frames are drawn on all threads, each straight into its cell. */
#include "output/atlas/atlas.h"
#include "output/common/task.h"

#include <string.h>

typedef struct cell_writer {
    const rfx_atlas_animation *animation;
    const rfx_picture *page;
} cell_writer;

static bool draw_cell(void *context, rfx_worker *worker, void *slot, int64_t frame,
                      rfx_error *error)
{
    (void)slot;
    const cell_writer *writer = context;
    const rfx_rectangle cell = rfx_atlas_cell(writer->animation, (int)frame);
    return rfx_worker_draw_rgba(worker, frame, rfx_picture_row(writer->page, cell.y) + cell.x,
                                (size_t)writer->page->width, error);
}

static bool alloc_page(rfx_picture *page, rfx_size size, rfx_error *error)
{
    *page = (rfx_picture){.width = size.width, .height = size.height};
    return (page->pixels = rfx_words_alloc_zeroed(rfx_picture_area(page), error));
}

bool rfx_atlas_draw(const rfx_atlas *atlas, size_t index, const rfx_clip *clip, rfx_threads threads,
                    const rfx_monitor *monitor, rfx_picture *page, rfx_error *error)
{
    cell_writer writer = {&atlas->animations.items[index], page};
    if (clip->frames != writer.animation->frames || clip->width != writer.animation->cell.width ||
        clip->height != writer.animation->cell.height)
        return rfx_fail(error, "an input changed while the atlas was being made");
    /* This may not be the caller's thread, which alone may call the observer. */
    rfx_monitor silent = {.parent = monitor};
    const rfx_task task = {.clip = clip, .threads = threads, .monitor = &silent};
    const rfx_pass pass = {.items = clip->frames, .context = &writer, .make = draw_cell};
    return (page->pixels || alloc_page(page, atlas->node.size, error)) &&
           rfx_run_pass(&task, &pass, error);
}

typedef struct atlas_renderer {
    rfx_renderer base;
    rfx_picture own_page;
    const rfx_picture *page;
} atlas_renderer;

static bool open_atlas(rfx_renderer *base, rfx_error *error)
{
    atlas_renderer *renderer = (atlas_renderer *)base;
    const rfx_atlas *atlas = (const rfx_atlas *)base->node;
    renderer->page = atlas->source ? &renderer->own_page : &atlas->page;
    return !atlas->source || rfx_atlas_draw(atlas, 0, atlas->source, base->worker->threads,
                                            atlas->monitor, &renderer->own_page, error);
}

static void close_atlas(rfx_renderer *base)
{
    rfx_picture_free(&((atlas_renderer *)base)->own_page);
}

static rfx_sampler_result copy_row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const rfx_picture *page = ((const atlas_renderer *)base)->page;
    memcpy(out, rfx_picture_row(page, y), (size_t)page->width * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(atlas_renderer), open_atlas, close_atlas, .row = copy_row};

rfx_clip rfx_atlas_to_clip(rfx_atlas *atlas, rfx_rational fps, const rfx_kernels *kernels)
{
    atlas->node.ops = &OPS;
    atlas->node.traits.opaque = !atlas->has_alpha;
    rfx_clip clip = rfx_clip_of_node(&atlas->node, fps, 1, kernels);
    if (!atlas->lacks_palette) {
        clip.indexed = &atlas->indexed;
        clip.palette = &atlas->indexed.palette;
    }
    return clip;
}
