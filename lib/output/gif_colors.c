#include "output/gif_colors.h"

#include <stdlib.h>
#include <string.h>

/* The palette of a film of many colours comes from scattered pixels of a few frames. */
enum { SAMPLED_FRAMES = 16, SAMPLED_ROWS = 64, SAMPLES_PER_ROW = 128 };
enum { SAMPLES_PER_FRAME = SAMPLED_ROWS * SAMPLES_PER_ROW };

/* A GIF pixel is there or it is not. */
static rfx_pixel on_or_off(rfx_pixel pixel)
{
    return rfx_alpha(pixel) >= 128 ? pixel | RFX_BLACK : RFX_TRANSPARENT;
}

/* Gives a row that the caller may change; the one that the painter drew stays as it is. */
static rfx_pixel *draw_row(const rfx_easel *easel, int y)
{
    const rfx_feed *feed = easel->feed;
    const int width = feed->width;
    rfx_pixel *drawn = easel->rows[0], *hardened = easel->rows[1];
    feed->row(easel->painter, y, drawn);
    for (int x = 0; x < width; x++)
        hardened[x] = on_or_off(drawn[x]);
    return hardened;
}

typedef struct census {
    rfx_palette *found;
    atomic_bool overflowed;
} census;

static bool count_frame(void *context, const rfx_easel *easel, void *slot, int64_t frame,
                        rfx_error *error)
{
    census *count = context;
    rfx_palette *seen = slot;
    if (count->overflowed)
        return true;
    if (!easel->feed->seek(easel->painter, frame, error))
        return false;
    *seen = (rfx_palette){0};
    for (int y = 0; y < easel->feed->height && !count->overflowed; y++)
        if (!rfx_palette_add(seen, draw_row(easel, y), (size_t)easel->feed->width))
            count->overflowed = true;
    return true;
}

static bool merge_frame(void *context, void *slot, int64_t frame, rfx_error *error)
{
    (void)frame;
    (void)error;
    census *count = context;
    const rfx_palette *seen = slot;
    if (!rfx_palette_add(count->found, seen->colors, (size_t)seen->count))
        count->overflowed = true;
    return true;
}

/* Draws the whole loop to find its colours, and gives up as soon as they are too many. */
static bool count_colors(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    census count = {.found = &colors->found};
    const rfx_pass pass = {
        .items = task->feed->period,
        .slot_size = sizeof(rfx_palette),
        .context = &count,
        .make = count_frame,
        .use = merge_frame,
    };
    if (!rfx_run_pass(task, &pass, error))
        return false;
    colors->palette = count.overflowed ? NULL : &colors->found;
    return true;
}

static bool sample_frame(void *context, const rfx_easel *easel, void *slot, int64_t item,
                         rfx_error *error)
{
    (void)slot;
    const rfx_feed *feed = easel->feed;
    rfx_pixel *samples = (rfx_pixel *)context + item * SAMPLES_PER_FRAME;
    if (!feed->seek(easel->painter, item * feed->period / SAMPLED_FRAMES, error))
        return false;
    /* Each frame takes other rows, and each row other columns. */
    for (int64_t i = 0; i < SAMPLED_ROWS; i++) {
        const int64_t y =
            (i * SAMPLED_FRAMES + item) * feed->height / SAMPLED_FRAMES / SAMPLED_ROWS;
        const rfx_pixel *row = draw_row(easel, (int)y);
        const int64_t shift = (i * 37 + item * 11) % SAMPLED_ROWS;
        for (int64_t k = 0; k < SAMPLES_PER_ROW; k++)
            *samples++ = row[(k * SAMPLED_ROWS + shift) * feed->width / SAMPLES_PER_FRAME];
    }
    return true;
}

static bool quantize_colors(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    rfx_pixel *samples = rfx_alloc(SAMPLED_FRAMES * SAMPLES_PER_FRAME, sizeof *samples, error);
    const rfx_pass pass = {
        .items = SAMPLED_FRAMES,
        .slot_size = 1,
        .context = samples,
        .make = sample_frame,
    };
    bool chosen = samples && rfx_run_pass(task, &pass, error);
    if (chosen) {
        int opaque = 0;
        for (int i = 0; i < SAMPLED_FRAMES * SAMPLES_PER_FRAME; i++)
            if (samples[i] != RFX_TRANSPARENT)
                samples[opaque++] = samples[i];
        chosen = rfx_quantizer_init(&colors->quantizer, samples, RFX_MAX(opaque, 1), error);
    }
    free(samples);
    colors->palette = &colors->quantizer.palette;
    return chosen;
}

bool rfx_gif_colors_choose(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    const rfx_palette *known = task->feed->palette;
    if (!known)
        return count_colors(colors, task, error) &&
               (colors->palette || quantize_colors(colors, task, error));

    colors->form = RFX_FORM_INDEXED;
    colors->palette = &colors->found;
    for (int i = 0; i < known->count; i++) {
        const rfx_pixel hardened = on_or_off(known->colors[i]);
        rfx_palette_add(&colors->found, &hardened, 1);
        if (hardened != known->colors[i])
            colors->form = RFX_FORM_RGBA;
    }
    return true;
}

void rfx_gif_colors_free(rfx_gif_colors *colors)
{
    rfx_quantizer_free(&colors->quantizer);
}

bool rfx_gif_draw(const rfx_gif_colors *colors, const rfx_easel *easel, int64_t frame,
                  uint8_t *indices, int stride, rfx_error *error)
{
    const rfx_feed *feed = easel->feed;
    if (!feed->seek(easel->painter, frame, error))
        return false;
    for (int y = 0; y < feed->height; y++, indices += stride) {
        if (colors->form == RFX_FORM_INDEXED) {
            feed->row(easel->painter, y, easel->rows[0]);
            feed->kernels->to_bytes(indices, easel->rows[0], feed->width);
        } else if (colors->palette == &colors->found) {
            rfx_pixel *row = draw_row(easel, y);
            rfx_palette_index(colors->palette, row, (size_t)feed->width);
            feed->kernels->to_bytes(indices, row, feed->width);
        } else {
            rfx_quantize_row(&colors->quantizer, draw_row(easel, y), feed->width, y, indices);
        }
    }
    return true;
}
