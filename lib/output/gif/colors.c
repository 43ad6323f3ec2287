#include "output/gif/colors.h"

#include <stdlib.h>
#include <string.h>

/* Samples show which colours are common. So that a rare colour is not missed, every pixel also
 * marks its region of the RGB cube. */
enum { SAMPLES_PER_FRAME = 8192, MAX_SAMPLES = 16 * SAMPLES_PER_FRAME, REGIONS = 1 << 15 };

/* Rows are processed in chunks that fit on the stack. */
enum { CHUNK = 512 };

typedef struct color_stats {
    rfx_gif_colors *colors;
    atomic_bool overflowed; /* the colours are too many to be exact */
    int64_t sample_count;
    rfx_pixel samples[MAX_SAMPLES];
    _Atomic rfx_pixel
        regions[REGIONS]; /* each keeps its greatest pixel, which thread order cannot change */
} color_stats;

/* A GIF pixel is either opaque or transparent. */
static rfx_pixel threshold_alpha(rfx_pixel pixel)
{
    return rfx_alpha(pixel) >= 128 ? pixel | RFX_BLACK : RFX_TRANSPARENT;
}

/* Copies a chunk of a row from `x` on, with alpha thresholded, and returns its length. */
static int threshold_chunk(rfx_pixel *restrict chunk, const rfx_pixel *row, int x, int width)
{
    const int count = RFX_MIN(width - x, CHUNK);
    for (int i = 0; i < count; i++)
        chunk[i] = threshold_alpha(row[x + i]);
    return count;
}

static bool repeats_row_above(rfx_worker *worker, int y)
{
    return y > 0 && memcmp(worker->rows[0], worker->rows[1],
                           (size_t)worker->clip->width * sizeof(rfx_pixel)) == 0;
}

static void mark_regions(color_stats *stats, const rfx_pixel *pixels, int count)
{
    uint32_t regions[CHUNK];
    for (int i = 0; i < count; i++)
        regions[i] = (pixels[i] >> 3 & 0x1f) | (pixels[i] >> 6 & 0x3e0) | (pixels[i] >> 9 & 0x7c00);
    for (int i = 0; i < count; i++) {
        _Atomic rfx_pixel *region = &stats->regions[regions[i]];
        rfx_pixel greatest = atomic_load_explicit(region, memory_order_relaxed);
        while (greatest < pixels[i] && !atomic_compare_exchange_weak(region, &greatest, pixels[i]))
            continue;
    }
}

static void count_row(color_stats *stats, rfx_palette *seen, const rfx_pixel *row, int width)
{
    rfx_pixel chunk[CHUNK];
    for (int x = 0; x < width; x += CHUNK) {
        const int count = threshold_chunk(chunk, row, x, width);
        if (!stats->overflowed && rfx_palette_add(seen, chunk, (size_t)count))
            continue;
        if (!stats->overflowed)
            stats->overflowed = true;
        mark_regions(stats, chunk, count);
    }
}

/* A low-discrepancy sequence: multiples of an irrational `step` spread evenly below `range`. */
static int64_t scatter(int64_t number, uint32_t step, int range)
{
    return (int64_t)((uint32_t)number * step * (uint64_t)range >> 32);
}

static bool count_frame(void *context, rfx_worker *worker, void *slot, int64_t frame,
                        rfx_error *error)
{
    static const uint32_t golden_ratio = 0x9e3779b9, root_two = 0x6a09e667;
    color_stats *stats = context;
    const rfx_clip *clip = worker->clip;
    rfx_palette *seen = memset(slot, 0, sizeof *seen);
    rfx_frame_reader reader;
    if (!rfx_frame_reader_init(&reader, &stats->colors->cache, worker, frame, true, error))
        return false;
    const int64_t first = frame * stats->sample_count / clip->period;
    const int64_t sample_count = (frame + 1) * stats->sample_count / clip->period - first;
    const int64_t offset = scatter(first, root_two, clip->height);
    int64_t taken = 0;
    for (int y = 0; y < clip->height; y++) {
        const rfx_pixel *row = rfx_frame_reader_read_row(&reader, y, error);
        if (!row)
            return false;
        if (!repeats_row_above(worker, y))
            count_row(stats, seen, row, clip->width);
        for (; taken * clip->height + offset < (y + 1) * sample_count; taken++)
            stats->samples[first + taken] =
                threshold_alpha(row[scatter(first + taken, golden_ratio, clip->width)]);
    }
    mark_regions(stats, seen->colors, seen->count);
    return true;
}

static bool merge_frame(void *context, void *slot, int64_t frame, rfx_error *error)
{
    (void)frame;
    (void)error;
    color_stats *stats = context;
    const rfx_palette *seen = slot;
    if (!rfx_palette_add(&stats->colors->exact, seen->colors, (size_t)seen->count))
        stats->overflowed = true;
    return true;
}

static bool quantize(color_stats *stats, const rfx_encoding *encoding, rfx_error *error)
{
    rfx_pixel *present = rfx_alloc(REGIONS, sizeof *present, error);
    rfx_color_survey survey = {.samples = stats->samples, .present = present};
    for (int64_t i = 0; i < stats->sample_count; i++)
        if (stats->samples[i] != RFX_TRANSPARENT)
            stats->samples[survey.sample_count++] = stats->samples[i];
    for (int i = 0; present && i < REGIONS; i++)
        if (stats->regions[i] != RFX_TRANSPARENT)
            present[survey.present_count++] = stats->regions[i];
    stats->colors->palette = &stats->colors->quantizer.palette;
    const bool chosen =
        present && rfx_quantizer_init(&stats->colors->quantizer, &survey, encoding, error);
    free(present);
    return chosen;
}

static bool fits(const rfx_palette *palette, const rfx_encoding *encoding)
{
    int visible = 0;
    RFX_EACH (color, palette->colors, palette->count)
        visible += threshold_alpha(*color) != RFX_TRANSPARENT;
    return visible <= rfx_encoding_gif_colors(encoding);
}

static bool count_colors(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    color_stats *stats = rfx_alloc(1, sizeof *stats, error);
    if (!stats)
        return false;
    stats->colors = colors;
    stats->sample_count = RFX_MIN(task->clip->period * SAMPLES_PER_FRAME, MAX_SAMPLES);
    const rfx_pass pass = {
        .items = task->clip->period,
        .slot_size = sizeof(rfx_palette),
        .context = stats,
        .make = count_frame,
        .use = merge_frame,
    };
    const bool chosen = rfx_run_pass(task, &pass, error) &&
                        ((!stats->overflowed && fits(&colors->exact, task->encoding)) ||
                         quantize(stats, task->encoding, error));
    free(stats);
    return chosen;
}

bool rfx_gif_colors_init(rfx_gif_colors *colors, const rfx_task *task, rfx_error *error)
{
    const rfx_palette *known = task->clip->palette;
    *colors = (rfx_gif_colors){.palette = &colors->exact};
    rfx_frame_cache_init(&colors->cache);
    if (!known || !fits(known, task->encoding))
        return count_colors(colors, task, error);

    colors->form = RFX_FORM_INDEXED;
    for (int i = 0; i < known->count; i++) {
        const rfx_pixel color = threshold_alpha(known->colors[i]);
        rfx_palette_add(&colors->exact, &color, 1);
        if (color != known->colors[i])
            colors->form = RFX_FORM_RGBA;
    }
    return true;
}

void rfx_gif_colors_free(rfx_gif_colors *colors)
{
    rfx_quantizer_free(&colors->quantizer);
    rfx_frame_cache_free(&colors->cache);
}

static void index_row(const rfx_gif_colors *colors, const rfx_clip *clip, const rfx_pixel *row,
                      uint8_t *indices)
{
    rfx_pixel chunk[CHUNK + RFX_ROW_PADDING];
    for (int x = 0; x < clip->width; x += CHUNK) {
        const int count = threshold_chunk(chunk, row, x, clip->width);
        rfx_palette_index(colors->palette, chunk, (size_t)count);
        clip->kernels->to_bytes(indices + x, chunk, count);
    }
}

static void target_row(const rfx_gif_colors *colors, const rfx_pixel *row, int count,
                       const uint8_t *indices, rfx_pixel *targets)
{
    if (colors->palette != &colors->exact)
        rfx_quantizer_target_row(&colors->quantizer, row, count, indices, targets);
    else
        for (int x = 0; x < count; x++)
            targets[x] = colors->exact.colors[indices[x]];
}

bool rfx_gif_colors_draw(rfx_gif_colors *colors, rfx_worker *worker, int64_t frame,
                         uint8_t *indices, rfx_pixel *targets, rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    rfx_frame_reader reader;
    if (!rfx_frame_reader_init(&reader, &colors->cache, worker, frame, false, error))
        return false;
    for (int y = 0; y < clip->height; y++, indices += clip->width) {
        const rfx_pixel *row = rfx_frame_reader_read_row(&reader, y, error);
        if (!row)
            return false;
        if (colors->form == RFX_FORM_INDEXED)
            clip->kernels->to_bytes(indices, row, clip->width);
        else if (colors->palette != &colors->exact)
            rfx_quantizer_map_row(&colors->quantizer, row, clip->width, y, indices);
        else if (repeats_row_above(worker, y))
            memcpy(indices, indices - clip->width, (size_t)clip->width);
        else
            index_row(colors, clip, row, indices);
        if (targets)
            target_row(colors, row, clip->width, indices, targets + (ptrdiff_t)y * clip->width);
    }
    return true;
}
