#include "effect/recolorer.h"

#include <stdlib.h>

enum { LEVELS = 256, UNCHANGED = RFX_PALETTE_SIZE };

struct rfx_recolorer {
    const rfx_picture *picture;
    rfx_picture recolored;
    rfx_pixel colors[RFX_PALETTE_SIZE + 1]; /* opaque, and in the order that the effect gets them */
    int count;
    rfx_palette known; /* the same, for looking them up */
    uint16_t entry_of_known[RFX_PALETTE_SIZE];
    uint16_t entry_of_level[LEVELS]; /* for any other colour */
    uint16_t *entries;               /* of each pixel */
    bool indexed, all_known;
};

static int luma_of(rfx_pixel color)
{
    return 54 * rfx_channel(color, 0) + 183 * rfx_channel(color, 1) + 19 * rfx_channel(color, 2);
}

static int by_luma(const void *first, const void *second)
{
    const rfx_pixel a = *(const rfx_pixel *)first, b = *(const rfx_pixel *)second;
    return luma_of(a) != luma_of(b) ? luma_of(a) - luma_of(b) : RFX_COMPARE(a, b);
}

/* The mean colour at each level of brightness that the picture has. */
static void add_levels(rfx_palette *palette, const rfx_picture *picture)
{
    uint64_t sums[LEVELS][4] = {{0}};
    for (size_t i = 0; picture->pixels && i < rfx_picture_area(picture); i++)
        for (int c = 0; picture->pixels[i] && c < 4; c++)
            sums[luma_of(picture->pixels[i]) >> 8][c] +=
                c < 3 ? (uint64_t)rfx_channel(picture->pixels[i], c) : 1;
    for (uint32_t level = 0; level < LEVELS; level++) {
        const uint64_t *sum = sums[level], count = sum[3];
        if (count)
            rfx_palette_add(
                palette,
                &(rfx_pixel){rfx_rgba((uint32_t)(sum[0] / count), (uint32_t)(sum[1] / count),
                                      (uint32_t)(sum[2] / count), 255)},
                1);
        else if (!picture->pixels)
            rfx_palette_add(palette, &(rfx_pixel){rfx_rgba(level, level, level, 255)}, 1);
    }
}

static void rank_by_luma(rfx_recolorer *recolorer, const rfx_source_picture *source)
{
    rfx_palette found = {0};
    RFX_EACH (color, source->palette.colors, source->few_colors ? source->palette.count : 0)
        rfx_palette_add(&found, &(rfx_pixel){*color | RFX_BLACK}, *color != RFX_TRANSPARENT);
    if (!source->few_colors)
        add_levels(&found, &source->picture);
    recolorer->count = found.count;
    memcpy(recolorer->colors, found.colors, sizeof found.colors);
    qsort(recolorer->colors, (size_t)found.count, sizeof(rfx_pixel), by_luma);
    for (int level = 0, entry = 0; level < LEVELS; level++) {
        while (entry + 1 < found.count &&
               luma_of(recolorer->colors[entry]) + luma_of(recolorer->colors[entry + 1]) <
                   (2 * level + 1) << 8)
            entry++;
        recolorer->entry_of_level[level] = (uint16_t)entry;
    }
}

rfx_recolorer *rfx_recolorer_create(const rfx_picture *picture, const rfx_source_picture *source,
                                    bool in_file_order, rfx_error *error)
{
    rfx_recolorer *recolorer = rfx_alloc(1, sizeof *recolorer, error);
    if (!recolorer ||
        !rfx_picture_alloc(&recolorer->recolored, picture->width, picture->height, error) ||
        !(recolorer->entries =
              rfx_alloc(rfx_picture_area(picture), sizeof *recolorer->entries, error))) {
        rfx_recolorer_free(recolorer);
        return NULL;
    }
    recolorer->picture = picture;
    if (in_file_order) {
        recolorer->count = source->stored_palette.count;
        memcpy(recolorer->colors, source->stored_palette.colors,
               sizeof source->stored_palette.colors);
        for (int level = 0; level < LEVELS; level++)
            recolorer->entry_of_level[level] = UNCHANGED;
    } else {
        static const rfx_source_picture blank;
        rank_by_luma(recolorer, source ? source : &blank);
    }
    /* If the file's palette repeats a colour, its first index is used. */
    for (int entry = 0; entry < recolorer->count; entry++) {
        const int index = recolorer->known.count;
        rfx_palette_add(&recolorer->known, &recolorer->colors[entry], 1);
        if (recolorer->known.count > index)
            recolorer->entry_of_known[index] = (uint16_t)entry;
    }
    return recolorer;
}

void rfx_recolorer_free(rfx_recolorer *recolorer)
{
    if (!recolorer)
        return;
    rfx_picture_free(&recolorer->recolored);
    free(recolorer->entries);
    free(recolorer);
}

const rfx_picture *rfx_recolored(const rfx_recolorer *recolorer)
{
    return &recolorer->recolored;
}

static void index_pixels(rfx_recolorer *recolorer)
{
    const rfx_pixel *pixels = recolorer->picture->pixels;
    recolorer->indexed = recolorer->all_known = true;
    for (size_t i = 0; i < rfx_picture_area(recolorer->picture); i++) {
        rfx_pixel index = pixels[i] | RFX_BLACK;
        rfx_palette_index(&recolorer->known, &index, 1);
        const bool is_known = index < RFX_PALETTE_SIZE;
        recolorer->entries[i] = !pixels[i] ? UNCHANGED
                                : is_known ? recolorer->entry_of_known[index]
                                           : recolorer->entry_of_level[luma_of(pixels[i]) >> 8];
        recolorer->all_known &= !pixels[i] || (is_known && rfx_alpha(pixels[i]) == 255);
    }
}

typedef struct change {
    int16_t channels[4];
} change;

/* Shifts each pixel by the change in its palette entry. The compiler vectorizes the last loop. */
static void apply_changes(const rfx_recolorer *recolorer, const rfx_pixel *now)
{
    enum { BATCH = 256 };
    change changes[RFX_PALETTE_SIZE + 1];
    for (int entry = 0; entry <= RFX_PALETTE_SIZE; entry++)
        for (int c = 0; c < 4; c++)
            changes[entry].channels[c] =
                (int16_t)(rfx_channel(now[entry], c) - rfx_channel(recolorer->colors[entry], c));
    const size_t area = rfx_picture_area(recolorer->picture);
    for (size_t first = 0; first < area; first += BATCH) {
        const size_t count = RFX_MIN(area - first, BATCH);
        const uint8_t *restrict in = (const uint8_t *)(recolorer->picture->pixels + first);
        uint8_t *restrict out = (uint8_t *)(recolorer->recolored.pixels + first);
        int16_t by[4 * BATCH];
        for (size_t i = 0; i < count; i++)
            memcpy(by + 4 * i, &changes[recolorer->entries[first + i]], sizeof(change));
        for (size_t i = 0; i < 4 * count; i++) {
            const int16_t sum = (int16_t)(in[i] + by[i]), capped = RFX_MIN(sum, (int16_t)255);
            out[i] = (uint8_t)RFX_MAX(capped, (int16_t)0);
        }
    }
}

void rfx_recolor(rfx_recolorer *recolorer, bool is_new_picture, const rfx_scanline *effect,
                 const void *values, const rfx_moment *moment)
{
    if (is_new_picture || !recolorer->indexed)
        index_pixels(recolorer);
    rfx_pixel now[RFX_PALETTE_SIZE + 1];
    memcpy(now, recolorer->colors, sizeof now);
    effect->recolor(values, moment, recolorer->colors, recolorer->count, now);
    if (!recolorer->all_known) {
        apply_changes(recolorer, now);
        return;
    }
    const size_t area = rfx_picture_area(recolorer->picture);
    const uint16_t *entries = recolorer->entries;
    rfx_pixel *out = recolorer->recolored.pixels;
    for (size_t i = 0; i < area; i++)
        out[i] = now[entries[i]];
}
