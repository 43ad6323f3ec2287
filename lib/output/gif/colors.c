#include "output/gif/colors.h"

#include <stdlib.h>
#include <string.h>

/* Scattered pixels say which colours are common. So that a lone star or a flash is seen too, every
 * pixel marks its region of the colour cube. */
enum { SAMPLES_PER_FRAME = 8192, MOST_SAMPLES = 16 * SAMPLES_PER_FRAME, REGIONS = 1 << 15 };

/* Rows are worked on in pieces that fit the stack. */
enum { PIECE = 512 };

typedef struct census {
    rfx_gif_colors *colors;
    atomic_bool overflowed; /* the colours are too many to be exact */
    int64_t sample_count;
    rfx_pixel samples[MOST_SAMPLES];
    _Atomic rfx_pixel regions[REGIONS]; /* the greatest pixel of each, whatever their order */
} census;

/* A GIF pixel is there or it is not. */
static rfx_pixel on_or_off(rfx_pixel pixel)
{
    return rfx_alpha(pixel) >= 128 ? pixel | RFX_BLACK : RFX_TRANSPARENT;
}

/* Takes the piece of a row that starts at `x`, and returns its length. */
static int harden_piece(rfx_pixel *restrict piece, const rfx_pixel *row, int x, int width)
{
    const int count = RFX_MIN(width - x, PIECE);
    for (int i = 0; i < count; i++)
        piece[i] = on_or_off(row[x + i]);
    return count;
}

static bool repeats_row_above(const rfx_easel *easel, int y)
{
    return y > 0 && memcmp(easel->rows[0], easel->rows[1],
                           (size_t)easel->feed->width * sizeof(rfx_pixel)) == 0;
}

static void mark_regions(census *all, const rfx_pixel *pixels, int count)
{
    uint32_t places[PIECE];
    for (int i = 0; i < count; i++)
        places[i] = (pixels[i] >> 3 & 0x1f) | (pixels[i] >> 6 & 0x3e0) | (pixels[i] >> 9 & 0x7c00);
    for (int i = 0; i < count; i++) {
        _Atomic rfx_pixel *region = &all->regions[places[i]];
        rfx_pixel greatest = atomic_load_explicit(region, memory_order_relaxed);
        while (greatest < pixels[i] && !atomic_compare_exchange_weak(region, &greatest, pixels[i]))
            continue;
    }
}

static void count_row(census *all, rfx_palette *seen, const rfx_pixel *row, int width)
{
    rfx_pixel piece[PIECE];
    for (int x = 0; x < width; x += PIECE) {
        const int count = harden_piece(piece, row, x, width);
        if (!all->overflowed && rfx_palette_add(seen, piece, (size_t)count))
            continue;
        if (!all->overflowed)
            all->overflowed = true;
        mark_regions(all, piece, count);
    }
}

/* Multiples of an irrational number spread evenly, from 0 up to `range`. */
static int64_t scattered(int64_t number, uint32_t step, int range)
{
    return (int64_t)((uint32_t)number * step * (uint64_t)range >> 32);
}

static bool count_frame(void *context, const rfx_easel *easel, void *slot, int64_t frame,
                        rfx_error *error)
{
    static const uint32_t golden_ratio = 0x9e3779b9, root_two = 0x6a09e667;
    census *all = context;
    const rfx_feed *feed = easel->feed;
    rfx_palette *seen = memset(slot, 0, sizeof *seen);
    rfx_frame_reader reader;
    if (!rfx_frame_reader_init(&reader, &all->colors->cache, easel, frame, true, error))
        return false;
    const int64_t first = frame * all->sample_count / feed->period;
    const int64_t share = (frame + 1) * all->sample_count / feed->period - first;
    const int64_t offset = scattered(first, root_two, feed->height);
    int64_t taken = 0;
    for (int y = 0; y < feed->height; y++) {
        const rfx_pixel *row = rfx_frame_reader_row(&reader, y, error);
        if (!row)
            return false;
        if (!repeats_row_above(easel, y))
            count_row(all, seen, row, feed->width);
        for (; taken * feed->height + offset < (y + 1) * share; taken++)
            all->samples[first + taken] =
                on_or_off(row[scattered(first + taken, golden_ratio, feed->width)]);
    }
    mark_regions(all, seen->colors, seen->count);
    return true;
}

static bool merge_frame(void *context, void *slot, int64_t frame, rfx_error *error)
{
    (void)frame;
    (void)error;
    census *all = context;
    const rfx_palette *seen = slot;
    if (!rfx_palette_add(&all->colors->found, seen->colors, (size_t)seen->count))
        all->overflowed = true;
    return true;
}

static bool quantize(census *all, rfx_error *error)
{
    rfx_pixel *present = rfx_alloc(REGIONS, sizeof *present, error);
    rfx_color_survey survey = {.samples = all->samples, .present = present};
    for (int64_t i = 0; i < all->sample_count; i++)
        if (all->samples[i] != RFX_TRANSPARENT)
            all->samples[survey.sample_count++] = all->samples[i];
    for (int i = 0; present && i < REGIONS; i++)
        if (all->regions[i] != RFX_TRANSPARENT)
            present[survey.present_count++] = all->regions[i];
    all->colors->palette = &all->colors->quantizer.palette;
    const bool chosen = present && rfx_quantizer_init(&all->colors->quantizer, &survey, error);
    free(present);
    return chosen;
}

static bool count_colors(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    census *all = rfx_alloc(1, sizeof *all, error);
    if (!all)
        return false;
    all->colors = colors;
    all->sample_count = RFX_MIN(task->feed->period * SAMPLES_PER_FRAME, MOST_SAMPLES);
    rfx_frame_cache_init(&colors->cache, task->feed);
    const rfx_pass pass = {
        .items = task->feed->period,
        .slot_size = sizeof(rfx_palette),
        .context = all,
        .make = count_frame,
        .use = merge_frame,
    };
    const bool chosen =
        rfx_run_pass(task, &pass, error) && (!all->overflowed || quantize(all, error));
    free(all);
    return chosen;
}

bool rfx_gif_colors_init(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    const rfx_palette *known = task->feed->palette;
    colors->palette = &colors->found;
    if (!known)
        return count_colors(colors, task, error);

    colors->form = RFX_FORM_INDEXED;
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
    rfx_frame_cache_free(&colors->cache);
}

static void index_row(const rfx_gif_colors *colors, const rfx_feed *feed, const rfx_pixel *row,
                      uint8_t *indices)
{
    rfx_pixel piece[PIECE + RFX_ROW_SLACK];
    for (int x = 0; x < feed->width; x += PIECE) {
        const int count = harden_piece(piece, row, x, feed->width);
        rfx_palette_index(colors->palette, piece, (size_t)count);
        feed->kernels->to_bytes(indices + x, piece, count);
    }
}

bool rfx_gif_draw(rfx_gif_colors *colors, const rfx_easel *easel, int64_t frame, uint8_t *indices,
                  rfx_error *error)
{
    const rfx_feed *feed = easel->feed;
    rfx_frame_reader reader;
    if (!rfx_frame_reader_init(&reader, &colors->cache, easel, frame, false, error))
        return false;
    for (int y = 0; y < feed->height; y++, indices += feed->width) {
        const rfx_pixel *row = rfx_frame_reader_row(&reader, y, error);
        if (!row)
            return false;
        if (colors->form == RFX_FORM_INDEXED)
            feed->kernels->to_bytes(indices, row, feed->width);
        else if (colors->palette != &colors->found)
            rfx_quantize_row(&colors->quantizer, row, feed->width, y, indices);
        else if (repeats_row_above(easel, y))
            memcpy(indices, indices - feed->width, (size_t)feed->width);
        else
            index_row(colors, feed, row, indices);
    }
    return true;
}
