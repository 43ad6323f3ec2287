/* Built once for each instruction set. Nothing is fused, so every build gives the same bits. */
#include "base/common.h"
#include "base/maths.h"
#include "effect/palette_match.h"
#include "image/simd.h"

#include <math.h>
#include <stdlib.h>

/* Chroma counts for little in a dither, so that a colour out of the palette's reach keeps its tone.
 */
#define CHROMA_WEIGHT 0.35f

/* Rows are matched in chunks that fit on the stack. */
enum { CHUNK = 512 };

typedef enum cell_state { CELL_UNKNOWN, CELL_DITHERED, CELL_FLAT } cell_state;

/* Newton's method, from a guess made by dividing the exponent by 3. */
RFX_INLINE vfloat cube_root(vfloat value)
{
    vfloat root = (vfloat)(v_to_int(v_to_float((vint)value) * (1.0f / 3)) + 0x2a514000);
    for (int i = 0; i < 3; i++)
        root += (value / (root * root) - root) * (1.0f / 3);
    return root;
}

RFX_INLINE void to_linear(const void *levels, vword pixels, vfloat rgb[3])
{
    for (int c = 0; c < 3; c++)
        rgb[c] = (vfloat)v_gather(levels, pixels >> 8 * c & 0xff);
}

RFX_INLINE void to_oklab(const vfloat rgb[3], vfloat lab[3])
{
    const vfloat r = rgb[0], g = rgb[1], b = rgb[2];
    const vfloat l = cube_root(0.4122214708f * r + 0.5363325363f * g + 0.0514459929f * b),
                 m = cube_root(0.2119034982f * r + 0.6806995451f * g + 0.1073969566f * b),
                 s = cube_root(0.0883024619f * r + 0.2817188376f * g + 0.6299787005f * b);
    lab[0] = 0.2104542553f * l + 0.7936177850f * m - 0.0040720468f * s;
    lab[1] = 1.9779984951f * l - 2.4285922050f * m + 0.4505937099f * s;
    lab[2] = 0.0259040371f * l + 0.7827717662f * m - 0.8086757660f * s;
}

RFX_INLINE void to_luma_chroma(const vfloat rgb[3], vfloat out[3])
{
    out[0] = 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
    out[1] = (rgb[0] - out[0]) * CHROMA_WEIGHT;
    out[2] = (rgb[2] - out[0]) * CHROMA_WEIGHT;
}

RFX_INLINE vword find_nearest(const float (*points)[3], int count, const vfloat goal[3])
{
    vfloat least = v_real(INFINITY);
    vword nearest = {0};
    for (int i = 0; i < count; i++) {
        const vfloat a = goal[0] - points[i][0], b = goal[1] - points[i][1],
                     c = goal[2] - points[i][2], distance = a * a + b * b + c * c;
        nearest = v_select(distance < least, v_splat((uint32_t)i), nearest);
        least = v_min(distance, least);
    }
    return nearest;
}

typedef struct ranked_color {
    float luminance;
    rfx_pixel color;
} ranked_color;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_color *a = first, *b = second;
    return a->luminance != b->luminance ? RFX_COMPARE(a->luminance, b->luminance)
                                        : RFX_COMPARE(a->color, b->color);
}

static void place_color(rfx_match_palette *palette, int index, rfx_pixel color)
{
    vfloat rgb[3], lab[3], luma_chroma[3];
    to_linear(palette->linear, v_splat(color), rgb);
    to_oklab(rgb, lab);
    to_luma_chroma(rgb, luma_chroma);
    palette->colors[index] = color;
    for (int c = 0; c < 3; c++) {
        palette->oklab[index][c] = lab[c][0];
        palette->luma_chroma[index][c] = luma_chroma[c][0];
    }
}

static void init_palette(rfx_match_palette *palette, const rfx_palette *colors)
{
    *palette = (rfx_match_palette){.count = colors->count};
    for (int level = 0; level < 256; level++)
        palette->linear[level] = (float)rfx_srgb_to_linear(level / 255.0);
    for (int cell = 0; cell < 64; cell++)
        palette->cell_linear[cell] = (float)rfx_srgb_to_linear((4 * cell + 1.5) / 255);
    ranked_color ranked[RFX_PALETTE_SIZE];
    for (int i = 0; i < colors->count; i++) {
        place_color(palette, i, colors->colors[i]);
        ranked[i] = (ranked_color){palette->luma_chroma[i][0], colors->colors[i]};
    }
    qsort(ranked, (size_t)colors->count, sizeof *ranked, compare_ranks);
    for (int i = 0; i < colors->count; i++)
        place_color(palette, i, ranked[i].color);
}

/* Lists the columns of the lanes in `mask` that lie before `count`. */
RFX_INLINE int add_columns(int *columns, int listed, vint mask, int x, int count)
{
    for (unsigned bits = v_bits(mask & (v_lane_numbers() < count - x)); bits; bits &= bits - 1)
        columns[listed++] = x + __builtin_ctz(bits);
    return listed;
}

/* Eight colours share each slot, and its top byte says which it holds the answer for. Like colours
 * have slots near each other, so that few pages are touched. */
RFX_INLINE vword slot_of(vword pixels, vword *tag)
{
    const vword fine = (pixels & 0xf) | (pixels >> 4 & 0xf0) | (pixels >> 8 & 0xf00);
    const vword coarse = (pixels >> 4 & 0xf) | (pixels >> 8 & 0xf0) | (pixels >> 12 & 0xf00);
    const vword scattered = coarse * 2531 & 0xfff;
    *tag = (scattered | 0xf8) << 24;
    return scattered >> 3 << 12 | fine;
}

/* Matches the pixels in those columns, in place. */
static void match_new(const rfx_matcher *matcher, rfx_pixel *pixels, const int *columns, int count)
{
    const rfx_match_palette *palette = matcher->palette;
    for (int first = 0; first < count; first += LANES) {
        const int lanes = RFX_MIN(count - first, LANES);
        vword given = {0}, tags;
        for (int i = 0; i < lanes; i++)
            given[i] = pixels[columns[first + i]];
        vfloat rgb[3], lab[3];
        to_linear(palette->linear, given, rgb);
        to_oklab(rgb, lab);
        const vword nearest = find_nearest(palette->oklab, palette->count, lab);
        const vword slots = slot_of(given, &tags);
        for (int i = 0; i < lanes; i++) {
            const rfx_pixel color = pixels[columns[first + i]] = palette->colors[nearest[i]];
            matcher->slots[slots[i]] = (color & ~RFX_BLACK) | tags[i];
        }
    }
}

static void match_nearest(const rfx_matcher *matcher, rfx_pixel *out, const rfx_pixel *pixels,
                          int count)
{
    int columns[CHUNK], missed = 0;
    for (int x = 0; x < count; x += LANES) {
        vword tags;
        const vword given = v_load(pixels + x);
        const vword kept = v_gather(matcher->slots, slot_of(given, &tags));
        const vint shows = (vint)given < 0, is_new = shows & ((kept & RFX_BLACK) != tags);
        v_store_some(out + x, v_select(is_new, given, kept | RFX_BLACK) & (vword)shows, count - x);
        missed = add_columns(columns, missed, is_new, x, count);
    }
    match_new(matcher, out, columns, missed);
}

RFX_INLINE vword cell_of(vword pixels)
{
    return (pixels >> 2 & 0x3f) | (pixels >> 4 & 0xfc0) | (pixels >> 6 & 0x3f000);
}

RFX_INLINE vword gather_bytes(const void *bytes, vword index)
{
    return v_gather(bytes, index >> 2) >> (index & 3) * 8 & 0xff;
}

/* Art that is already in the palette's colours stays as it is. */
static void init_cells(const rfx_matcher *matcher)
{
    RFX_EACH (color, matcher->palette->colors, matcher->palette->count)
        matcher->cell_states[cell_of(v_splat(*color))[0]] = CELL_FLAT;
}

/* Each pick makes up for the error of those before it, so that their mean is the cell's colour. */
static void make_patterns(const rfx_matcher *matcher, vword cells, int count)
{
    const rfx_match_palette *palette = matcher->palette;
    const void *points = palette->luma_chroma, *levels = palette->cell_linear;
    vfloat rgb[3], color[3], goal[3] = {{0}};
    for (int c = 0; c < 3; c++)
        rgb[c] = (vfloat)v_gather(levels, cells >> 6 * c & 0x3f);
    to_luma_chroma(rgb, color);
    uint8_t uses[LANES][RFX_PALETTE_SIZE] = {{0}};
    for (int pick = 0; pick < RFX_DITHER_THRESHOLDS; pick++) {
        for (int c = 0; c < 3; c++)
            goal[c] += color[c];
        const vword nearest = find_nearest(palette->luma_chroma, palette->count, goal);
        for (uint32_t c = 0; c < 3; c++)
            goal[c] -= (vfloat)v_gather(points, nearest * 3 + c);
        for (int i = 0; i < LANES; i++)
            uses[i][nearest[i]]++;
    }
    for (int i = 0; i < count; i++) {
        uint8_t *pattern = matcher->patterns + (size_t)cells[i] * RFX_DITHER_THRESHOLDS;
        for (int index = 0; index < palette->count; pattern += uses[i][index++])
            if (uses[i][index])
                memset(pattern, index, uses[i][index]);
    }
}

/* Makes the patterns that the pixels lack. Gives whether any is in a flat cell. */
static bool prepare_cells(const rfx_matcher *matcher, const rfx_pixel *pixels, uint32_t *states,
                          int count)
{
    int columns[CHUNK], missed = 0, pending = 0;
    vint is_flat = {0};
    for (int x = 0; x < count; x += LANES) {
        const vword state = gather_bytes(matcher->cell_states, cell_of(v_load(pixels + x)));
        v_store(states + x, state);
        is_flat |= state == CELL_FLAT;
        missed = add_columns(columns, missed, state == CELL_UNKNOWN, x, count);
    }
    vword cells = {0};
    for (int i = 0; i < missed; i++) {
        const uint32_t cell = cell_of(v_splat(pixels[columns[i]]))[0];
        if (matcher->cell_states[cell] == CELL_UNKNOWN)
            cells[pending++] = cell;
        matcher->cell_states[cell] = CELL_DITHERED;
        if (pending == LANES || (pending && i == missed - 1)) {
            make_patterns(matcher, cells, pending);
            pending = 0;
        }
    }
    return v_any(is_flat);
}

RFX_INLINE vword bayer_thresholds(vword x, uint32_t y)
{
    const vword mixed = x ^ y;
    return (mixed & 1) << 5 | (y & 1) << 4 | (mixed & 2) << 2 | (y & 2) << 1 | (mixed & 4) >> 1 |
           (y & 4) >> 2;
}

static void dither(const rfx_matcher *matcher, rfx_pixel *out, const rfx_pixel *pixels, int left,
                   int y, int count)
{
    uint32_t states[CHUNK];
    rfx_pixel picked[CHUNK];
    const bool has_flat = prepare_cells(matcher, pixels, states, count);
    for (int x = 0; x < count; x += LANES) {
        const vword given = v_load(pixels + x);
        const vword threshold = bayer_thresholds((vword)(v_lane_numbers() + left + x), (uint32_t)y);
        const vword index =
            gather_bytes(matcher->patterns, cell_of(given) * RFX_DITHER_THRESHOLDS + threshold);
        const vword color = v_select(v_load(states + x) == CELL_FLAT, given | RFX_BLACK,
                                     v_gather(matcher->palette->colors, index));
        const vint shows = (vint)(given >> 24) >= (vint)(threshold * 4 + 2);
        v_store(picked + x, color & (vword)shows);
    }
    if (has_flat)
        match_nearest(matcher, out, picked, count);
    else
        memcpy(out, picked, (size_t)count * sizeof *out);
}

static void match_row(const rfx_matcher *matcher, rfx_pixel *out, const rfx_pixel *pixels, int x,
                      int y, int count)
{
    for (int done = 0; done < count; done += CHUNK) {
        const int length = RFX_MIN(count - done, CHUNK);
        if (matcher->patterns)
            dither(matcher, out + done, pixels + done, x + done, y, length);
        else
            match_nearest(matcher, out + done, pixels + done, length);
    }
}

const rfx_match_kernels RFX_SIMD_NAME(rfx_match_kernels) = {init_palette, init_cells, match_row};
