#include "output/gif/lossy_lzw.h"

#include "output/gif/palette_choice.h"

#include <limits.h>
#include <string.h>

/* The search follows at most this many strings at once. */
enum { BEAM = 4 };

/* Drawing costs a little more than keeping, so that still areas teach the dictionary long
 * transparent strings, which fit anywhere. */
enum { DRAW_COST = 1 };

/* Added to lengths when strings are compared, so that short ones do not take large errors. */
enum { LENGTH_BIAS = 2 };

/* The dictionary is a tree of strings, numbered by their codes. No child is numbered 0. */
typedef struct string {
    uint16_t first_child, next_sibling;
    uint8_t color[3], index; /* of its last pixel */
} string;

typedef struct dictionary {
    string strings[RFX_LZW_CODES];
    uint16_t parents[RFX_LZW_CODES];
} dictionary;

/* A string's errors, above its code. So the least match is the cheapest. */
typedef uint64_t match;

#define NO_MATCH UINT64_MAX

typedef struct choice {
    uint32_t code;
    int64_t length, cost;
} choice;

static void find_neighbors(rfx_lossy_lzw *lzw, int index)
{
    const rfx_palette *palette = lzw->palette;
    int passed = index; /* a distance, with the index in its low byte */
    for (int rank = 0; rank < RFX_LOSSY_NEIGHBORS; rank++) {
        int next = INT_MAX;
        for (int i = 0; i < palette->count; i++) {
            const int key =
                rfx_squared_distance(palette->colors[i], palette->colors[index]) << 8 | i;
            if (key > passed && i != lzw->transparent)
                next = RFX_MIN(next, key);
        }
        passed = next == INT_MAX ? passed : next;
        lzw->neighbors[index][rank] = (uint8_t)passed;
    }
}

void rfx_lossy_lzw_init(rfx_lossy_lzw *lzw, const rfx_palette *palette, int transparent,
                        int32_t code_cost, int32_t max_cost)
{
    *lzw = (rfx_lossy_lzw){palette, transparent, code_cost, max_cost, {{0}}};
    for (int i = 0; i < palette->count; i++)
        find_neighbors(lzw, i);
}

static void reset(dictionary *known, const rfx_lossy_lzw *lzw)
{
    for (int i = 0; i < RFX_PALETTE_SIZE; i++) {
        known->strings[i] = (string){.index = (uint8_t)i};
        for (int c = 0; c < 3; c++)
            known->strings[i].color[c] = (uint8_t)rfx_channel(lzw->palette->colors[i], c);
    }
}

static void set_last_index(dictionary *known, uint32_t code, uint8_t index)
{
    memcpy(known->strings[code].color, known->strings[index].color, sizeof known->strings->color);
    known->strings[code].index = index;
}

static void add_string(dictionary *known, uint32_t code, uint32_t parent, uint8_t index)
{
    known->strings[code] = (string){.next_sibling = known->strings[parent].first_child};
    set_last_index(known, code, index);
    known->strings[parent].first_child = (uint16_t)code;
    known->parents[code] = (uint16_t)parent;
}

static inline int32_t cost_of(const string *last, const rfx_lossy_pixel *pixel, int transparent)
{
    const int red = last->color[0] - rfx_channel(pixel->color, 0),
              green = last->color[1] - rfx_channel(pixel->color, 1),
              blue = last->color[2] - rfx_channel(pixel->color, 2);
    const int32_t cost = (red * red + green * green + blue * blue) * pixel->weight - pixel->base;
    return last->index == transparent ? pixel->keep_cost : RFX_MAX(cost, 0) + DRAW_COST;
}

/* Adds a string to the cheapest few, which are in order, unless its last pixel costs too much. */
static inline void offer(match beam[BEAM], uint32_t code, int64_t earlier_cost, int32_t cost,
                         int32_t max_cost)
{
    match offered =
        (match)(earlier_cost + cost) << RFX_LZW_CODE_BITS | code | -(match)(cost > max_cost);
    for (int i = 0; i < BEAM; i++) {
        const match kept = RFX_MIN(beam[i], offered);
        offered = RFX_MAX(beam[i], offered);
        beam[i] = kept;
    }
}

static inline int64_t cost_of_match(match found)
{
    return (int64_t)(found >> RFX_LZW_CODE_BITS);
}

/* Whether a string costs no more for each pixel than the best so far. */
static inline bool is_as_cheap(const choice *best, int64_t cost, int64_t length)
{
    return cost * (best->length + LENGTH_BIAS) <= best->cost * (length + LENGTH_BIAS);
}

static choice find_string(const rfx_lossy_lzw *lzw, const dictionary *known,
                          const rfx_lossy_pixel *pixels, int64_t count)
{
    const int transparent = lzw->transparent;
    const int32_t max_cost = lzw->max_cost;
    match beam[BEAM];
    memset(beam, UINT8_MAX, sizeof beam);
    if (transparent >= 0)
        offer(beam, (uint8_t)transparent, 0, pixels->keep_cost, max_cost);
    if (pixels->index != transparent) {
        offer(beam, pixels->index, 0, DRAW_COST, max_cost);
        RFX_EACH (index, lzw->neighbors[pixels->index], RFX_LOSSY_NEIGHBORS)
            offer(beam, *index, 0, cost_of(&known->strings[*index], pixels, transparent), max_cost);
    }
    choice best = {.cost = INT32_MAX};
    for (int64_t length = 1; beam[0] != NO_MATCH; length++) {
        const int64_t cost = lzw->code_cost + cost_of_match(beam[0]);
        if (is_as_cheap(&best, cost, length))
            best = (choice){beam[0] % RFX_LZW_CODES, length, cost};
        if (length == count)
            break;
        const rfx_lossy_pixel pixel = pixels[length];
        match shorter[BEAM];
        memcpy(shorter, beam, sizeof beam);
        memset(beam, UINT8_MAX, sizeof beam);
        for (int i = 0; i < BEAM && shorter[i] != NO_MATCH; i++) {
            const int64_t so_far = cost_of_match(shorter[i]);
            /* A string is dropped if it would lose even after growing by half without error. */
            if (!is_as_cheap(&best, lzw->code_cost + so_far, length + length / 2 + 2))
                break;
            for (uint32_t child = known->strings[shorter[i] % RFX_LZW_CODES].first_child; child;
                 child = known->strings[child].next_sibling)
                offer(beam, child, so_far, cost_of(&known->strings[child], &pixel, transparent),
                      max_cost);
        }
    }
    return best;
}

void rfx_lossy_lzw_compress(const rfx_lossy_lzw *lzw, rfx_lossy_pixel *pixels, size_t count,
                            rfx_code_writer *writer)
{
    dictionary known;
    reset(&known, lzw);
    uint32_t newest = 0;
    for (rfx_lossy_pixel *const end = pixels + count;;) {
        const choice best = find_string(lzw, &known, pixels, end - pixels);
        rfx_code_writer_put(writer, best.code);
        uint32_t prefix = best.code;
        for (int64_t i = best.length - 1; i > 0; i--, prefix = known.parents[prefix])
            pixels[i].index = known.strings[prefix].index;
        pixels->index = (uint8_t)prefix;
        if (newest)
            set_last_index(&known, newest, pixels->index);
        if (best.length == end - pixels)
            return;
        newest = rfx_code_writer_is_full(writer) ? 0 : rfx_code_writer_add(writer);
        if (newest) {
            /* A decoder extends this string by the first index of the next. That is not known yet,
             * but if the next is the new string itself, it is this one's first. */
            add_string(&known, newest, best.code, pixels->index);
        } else {
            rfx_code_writer_clear(writer);
            reset(&known, lzw);
        }
        pixels += best.length;
    }
}
