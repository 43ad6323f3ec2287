#include "output/gif_colors.h"

#include <stdlib.h>
#include <string.h>

/* The palette of a film of many colours comes from scattered pixels of a few frames. So that a
 * lone star keeps its colour, each region of the colour cube that those frames touch adds a few. */
enum { SAMPLED_FRAMES = 16, SCATTERED = 8192, REGIONS = 1 << 12, SAMPLES_PER_REGION = 8 };
enum { MOST_SAMPLES = SAMPLED_FRAMES * SCATTERED + REGIONS * SAMPLES_PER_REGION };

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

typedef struct frame_sample {
    rfx_pixel scattered[SCATTERED], by_region[REGIONS];
} frame_sample;

typedef struct film_sample {
    rfx_pixel pixels[MOST_SAMPLES];
    int count;
    bool region_taken[REGIONS];
} film_sample;

static bool sample_frame(void *context, const rfx_easel *easel, void *slot, int64_t item,
                         rfx_error *error)
{
    (void)context;
    const rfx_feed *feed = easel->feed;
    frame_sample *sample = memset(slot, 0, sizeof *sample);
    if (!feed->seek(easel->painter, item * feed->period / RFX_MIN(SAMPLED_FRAMES, feed->period),
                    error))
        return false;
    int64_t taken = 0;
    for (int y = 0; y < feed->height; y++) {
        const rfx_pixel *row = draw_row(easel, y);
        for (int x = 0; x < feed->width; x++)
            if (row[x] != RFX_TRANSPARENT)
                sample->by_region[(row[x] >> 4 & 0xf) | (row[x] >> 8 & 0xf0) |
                                  (row[x] >> 12 & 0xf00)] = row[x];
        /* Steps of the golden ratio spread evenly across the rows. */
        for (; taken * feed->height < (y + 1) * (int64_t)SCATTERED; taken++)
            sample->scattered[taken] =
                row[(uint32_t)(taken + item * SCATTERED) * 0x9e3779b9u * (uint64_t)feed->width >>
                    32];
    }
    return true;
}

static bool merge_sample(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    (void)error;
    film_sample *all = context;
    const frame_sample *sample = slot;
    for (int i = 0; i < SCATTERED; i++)
        if (sample->scattered[i] != RFX_TRANSPARENT)
            all->pixels[all->count++] = sample->scattered[i];
    for (int i = 0; i < REGIONS; i++) {
        if (sample->by_region[i] == RFX_TRANSPARENT || all->region_taken[i])
            continue;
        all->region_taken[i] = true;
        rfx_fill(all->pixels + all->count, SAMPLES_PER_REGION, sample->by_region[i]);
        all->count += SAMPLES_PER_REGION;
    }
    return true;
}

static bool quantize_colors(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    film_sample *all = rfx_alloc(1, sizeof *all, error);
    const rfx_pass pass = {
        .items = RFX_MIN(SAMPLED_FRAMES, task->feed->period),
        .slot_size = sizeof(frame_sample),
        .context = all,
        .make = sample_frame,
        .use = merge_sample,
    };
    const bool chosen =
        all && rfx_run_pass(task, &pass, error) &&
        rfx_quantizer_init(&colors->quantizer, all->pixels, RFX_MAX(all->count, 1), error);
    free(all);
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
