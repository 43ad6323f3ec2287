#include "output/gif/palette_choice.h"

#include "base/error.h"
#include "image/picture.h"

#include <dlfcn.h>
#include <libimagequant.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLORS = RFX_PALETTE_SIZE - 1 };

/* A colour further than this from the palette (squared distance) is an outlier, and gets its own
 * entry however rare it is. The furthest go first. */
enum { TOO_FAR = 20 * 20, MAX_OUTLIERS = 12 };

/* Each used region of the RGB cube adds a few samples, so that rare colours count. */
enum { COARSE_REGIONS = 1 << 12, SAMPLES_PER_REGION = 3 };

enum { REFINEMENTS = 2, MEMO_BITS = 13 };

typedef struct entry {
    rfx_pixel color;
    bool is_outlier;          /* k-means does not move it */
    int64_t members, sums[3]; /* of the samples that are closest to it */
} entry;

typedef struct working_palette {
    entry entries[MAX_COLORS];
    rfx_pixel colors[MAX_COLORS]; /* the entries' colours, as of the last sort */
    int count, max_count;
} working_palette;

/* Searches outward from the colour's green, until green alone is further than the best match. */
uint32_t rfx_colors_find_closest(const rfx_pixel *colors, int count, const int color[3])
{
    int middle = 0;
    for (int stride = RFX_PALETTE_SIZE / 2; stride > 0; stride /= 2)
        if (middle + stride < count && rfx_channel(colors[middle + stride], 1) <= color[1])
            middle += stride;
    int best = INT_MAX; /* the distance, with the index in its low byte */
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int i = middle + (direction > 0); i >= 0 && i < count; i += direction) {
            const int red = rfx_channel(colors[i], 0) - color[0],
                      green = rfx_channel(colors[i], 1) - color[1],
                      blue = rfx_channel(colors[i], 2) - color[2];
            if (green * green > best >> 8)
                break;
            best = RFX_MIN(best, (red * red + green * green + blue * blue) << 8 | i);
        }
    }
    return (uint32_t)best & 0xff;
}

static entry *closest_entry(working_palette *palette, rfx_pixel pixel)
{
    const int color[] = {rfx_channel(pixel, 0), rfx_channel(pixel, 1), rfx_channel(pixel, 2)};
    return &palette->entries[rfx_colors_find_closest(palette->colors, palette->count, color)];
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    if (rfx_channel(a->color, 1) != rfx_channel(b->color, 1))
        return RFX_COMPARE(rfx_channel(a->color, 1), rfx_channel(b->color, 1));
    return a->color != b->color ? RFX_COMPARE(a->color, b->color)
                                : RFX_COMPARE(a->is_outlier, b->is_outlier);
}

static void sort_entries(working_palette *palette)
{
    qsort(palette->entries, (size_t)palette->count, sizeof(entry), compare_entries);
    for (int i = 0; i < palette->count; i++)
        palette->colors[i] = palette->entries[i].color;
}

/* Sets how many threads OpenMP may start from this one, if it is loaded. Returns the old number. */
static int set_openmp_threads(int threads)
{
    int (*get)(void);
    void (*set)(int);
    *(void **)&get = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
    *(void **)&set = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    if (!get || !set)
        return threads;
    const int old = get();
    set(threads);
    return old;
}

static bool run_libimagequant(working_palette *palette, rfx_pixel *samples, int count)
{
    liq_attr *settings = liq_attr_create();
    if (!settings)
        return false;
    liq_set_max_colors(settings, palette->max_count);
    liq_image *image = liq_image_create_rgba(settings, samples, count, 1, 0);
    liq_result *result = NULL;
    /* libimagequant 2 would start a thread per core whatever --threads says, and OpenMP exits the
     * process if it cannot. */
    const int callers_threads = set_openmp_threads(1);
    const bool chosen = image && liq_image_quantize(image, settings, &result) == LIQ_OK;
    set_openmp_threads(callers_threads);
    if (chosen) {
        const liq_palette *best = liq_get_palette(result);
        RFX_EACH (color, best->entries, best->count)
            palette->entries[palette->count++].color = rfx_rgba(color->r, color->g, color->b, 255);
        sort_entries(palette);
        liq_result_destroy(result);
    }
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(settings);
    return chosen;
}

/* One step of k-means: each entry moves to the mean of the samples that are closest to it. */
static void refine(working_palette *palette, const rfx_pixel *samples, int count)
{
    RFX_EACH (each, palette->entries, palette->count)
        *each = (entry){.color = each->color, .is_outlier = each->is_outlier};
    /* Art repeats its colours, so answers are remembered. No sample is all zero. */
    rfx_pixel asked[1 << MEMO_BITS] = {0};
    uint8_t answers[1 << MEMO_BITS] = {0};
    RFX_EACH (sample, samples, count) {
        const uint32_t slot = *sample * 0x9e3779b1u >> (32 - MEMO_BITS);
        if (asked[slot] != *sample)
            answers[slot] = (uint8_t)(closest_entry(palette, *sample) - palette->entries);
        asked[slot] = *sample;
        entry *closest = &palette->entries[answers[slot]];
        closest->members++;
        for (int c = 0; c < 3; c++)
            closest->sums[c] += rfx_channel(*sample, c);
    }
    RFX_EACH (each, palette->entries, palette->count) {
        if (each->is_outlier || each->members == 0)
            continue;
        uint32_t mean[3];
        for (int c = 0; c < 3; c++)
            mean[c] = (uint32_t)((each->sums[c] + each->members / 2) / each->members);
        each->color = rfx_rgba(mean[0], mean[1], mean[2], 255);
    }
    sort_entries(palette);
}

/* Gives an unused entry, or else merges the one that costs least into another. An entry with no
 * close neighbour may represent a rare colour, so those are merged last. */
static entry *make_room(working_palette *palette)
{
    if (palette->count < palette->max_count)
        return &palette->entries[palette->count++];
    entry *freed = palette->entries, *merged_into = palette->entries;
    int64_t least = INT64_MAX;
    RFX_EACH (a, palette->entries, palette->count) {
        RFX_EACH (b, palette->entries, a->is_outlier ? 0 : palette->count) {
            const int distance = rfx_squared_distance(a->color, b->color);
            const int64_t loss = (a->members + (distance > TOO_FAR / 4 ? INT_MAX : 0)) * distance;
            if (a != b && loss < least) {
                least = loss;
                freed = a;
                merged_into = b;
            }
        }
    }
    merged_into->members += freed->members;
    return freed;
}

static bool add_outliers(working_palette *palette, const rfx_color_survey *survey, rfx_error *error)
{
    int *distances = rfx_alloc((size_t)survey->present_count, sizeof *distances, error);
    if (!distances)
        return false;
    for (int i = 0; i < survey->present_count; i++)
        distances[i] = rfx_squared_distance(survey->present[i],
                                            closest_entry(palette, survey->present[i])->color);
    for (int added = 0; added < MAX_OUTLIERS * palette->max_count / MAX_COLORS; added++) {
        int furthest = 0;
        for (int i = 1; i < survey->present_count; i++)
            furthest = distances[i] > distances[furthest] ? i : furthest;
        if (distances[furthest] <= TOO_FAR)
            break;
        const rfx_pixel color = survey->present[furthest];
        *make_room(palette) = (entry){.color = color, .is_outlier = true};
        for (int i = 0; i < survey->present_count; i++)
            distances[i] = RFX_MIN(distances[i], rfx_squared_distance(survey->present[i], color));
    }
    sort_entries(palette);
    free(distances);
    return true;
}

/* Copies the survey's samples, adds those for each used region, and returns the count. */
static int gather_samples(rfx_pixel *samples, const rfx_color_survey *survey)
{
    bool taken[COARSE_REGIONS] = {false};
    int count = survey->sample_count;
    memcpy(samples, survey->samples, (size_t)count * sizeof *samples);
    RFX_EACH (color, survey->present, survey->present_count) {
        bool *region = &taken[(*color >> 4 & 0xf) | (*color >> 8 & 0xf0) | (*color >> 12 & 0xf00)];
        if (*region)
            continue;
        *region = true;
        rfx_pixels_fill(samples + count, SAMPLES_PER_REGION, *color);
        count += SAMPLES_PER_REGION;
    }
    return count;
}

bool rfx_palette_choose(rfx_palette *palette, const rfx_color_survey *survey, int max_colors,
                        rfx_error *error)
{
    rfx_pixel *samples =
        rfx_alloc((size_t)survey->sample_count + (size_t)COARSE_REGIONS * SAMPLES_PER_REGION,
                  sizeof *samples, error);
    if (!samples)
        return false;
    const int count = gather_samples(samples, survey);
    working_palette best = {.max_count = RFX_MIN(max_colors, MAX_COLORS)};
    bool chosen = run_libimagequant(&best, samples, count) || rfx_out_of_memory(error);
    if (chosen) {
        refine(&best, samples, count);
        chosen = add_outliers(&best, survey, error);
    }
    for (int i = 0; chosen && i < REFINEMENTS; i++)
        refine(&best, samples, count);
    free(samples);
    rfx_palette_add(palette, best.colors, (size_t)best.count);
    rfx_palette_add(palette, &(rfx_pixel){RFX_TRANSPARENT}, 1);
    return chosen;
}
