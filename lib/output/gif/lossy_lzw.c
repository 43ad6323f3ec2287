#include "output/gif/lossy_lzw.h"

#include "output/gif/palette_choice.h"

#include <limits.h>

/* The search follows at most this many strings at once. */
enum { BEAM = 4 };

/* The dictionary is a tree of strings, numbered by their codes. No child is numbered 0. */
typedef struct string {
    uint16_t first_child, next_sibling;
    uint8_t color[3], index; /* of its last pixel */
} string;

typedef struct dictionary {
    string strings[RFX_LZW_CODES];
    uint16_t parents[RFX_LZW_CODES];
} dictionary;

typedef struct match {
    uint32_t code;
    int32_t cost;
} match;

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

void rfx_lossy_lzw_init(rfx_lossy_lzw *lzw, const rfx_palette *palette, int depth, int transparent,
                        int32_t code_cost, int32_t max_cost)
{
    *lzw = (rfx_lossy_lzw){palette, depth, transparent, code_cost, max_cost, {{0}}};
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

static void add_string(dictionary *known, uint32_t code, uint32_t parent, uint8_t index)
{
    string *added = &known->strings[code];
    *added = known->strings[index];
    added->first_child = 0;
    added->next_sibling = known->strings[parent].first_child;
    known->strings[parent].first_child = (uint16_t)code;
    known->parents[code] = (uint16_t)parent;
}

static inline int32_t cost_of(const string *last, const rfx_lossy_pixel *pixel, int transparent)
{
    const int red = last->color[0] - rfx_channel(pixel->color, 0),
              green = last->color[1] - rfx_channel(pixel->color, 1),
              blue = last->color[2] - rfx_channel(pixel->color, 2);
    const int32_t cost = (red * red + green * green + blue * blue) * pixel->weight - pixel->base;
    return last->index == transparent ? pixel->keep_cost : cost;
}

/* Leaves the cheapest matches first, in order, and returns how many are worth following. */
static inline int keep_cheapest(match *matches, int count)
{
    for (int i = 0; i < RFX_MIN(count - 1, BEAM); i++) {
        int cheapest = i;
        for (int j = i + 1; j < count; j++)
            cheapest = matches[j].cost < matches[cheapest].cost ? j : cheapest;
        const match found = matches[cheapest];
        matches[cheapest] = matches[i];
        matches[i] = found;
    }
    return RFX_MIN(count, BEAM);
}

static int first_matches(const rfx_lossy_lzw *lzw, const dictionary *known,
                         const rfx_lossy_pixel *pixel, match *matches)
{
    int count = 0;
    matches[count] = (match){(uint32_t)lzw->transparent, pixel->keep_cost};
    count += pixel->keep_cost <= lzw->max_cost;
    if (pixel->index == lzw->transparent)
        return count;
    matches[count++] = (match){pixel->index, 0};
    RFX_EACH (index, lzw->neighbors[pixel->index], RFX_LOSSY_NEIGHBORS) {
        matches[count] = (match){*index, cost_of(&known->strings[*index], pixel, lzw->transparent)};
        count += matches[count].cost <= lzw->max_cost;
    }
    return count;
}

/* Returns the length of the best string for the pixels, and gives its code. */
static size_t find_string(const rfx_lossy_lzw *lzw, const dictionary *known,
                          const rfx_lossy_pixel *pixels, size_t count, uint32_t *code)
{
    match buffers[2][RFX_LZW_CODES];
    match *matches = buffers[0];
    int found = first_matches(lzw, known, pixels, matches);
    int64_t best_cost = INT32_MAX, best_length = 1;
    for (int64_t length = 1; found > 0; length++) {
        const int followed = keep_cheapest(matches, found);
        const int64_t cost = lzw->code_cost + matches[0].cost;
        if (cost * best_length <= best_cost * length) {
            best_cost = cost;
            best_length = length;
            *code = matches[0].code;
        }
        if ((size_t)length == count)
            break;
        /* A string is dropped if it would lose even after growing by a half without error. */
        const int64_t ceiling =
            best_cost * (length + length / 2 + 2) / best_length - lzw->code_cost;
        const rfx_lossy_pixel pixel = pixels[length];
        match *longer = buffers[length & 1];
        found = 0;
        RFX_EACH (shorter, matches, followed) {
            const int64_t limit = RFX_MIN(ceiling - shorter->cost, lzw->max_cost);
            for (uint32_t child = known->strings[shorter->code].first_child; child;
                 child = known->strings[child].next_sibling) {
                const int32_t added = cost_of(&known->strings[child], &pixel, lzw->transparent);
                longer[found] = (match){child, shorter->cost + added};
                found += added <= limit;
            }
        }
        matches = longer;
    }
    return (size_t)best_length;
}

size_t rfx_lossy_lzw_compress(const rfx_lossy_lzw *lzw, rfx_lossy_pixel *pixels, size_t count,
                              uint8_t *out)
{
    dictionary known;
    rfx_code_writer writer = rfx_code_writer_init(out, lzw->depth);
    reset(&known, lzw);
    uint32_t previous = 0, pending = 0;
    for (size_t at = 0;;) {
        uint32_t code = 0;
        const size_t length = find_string(lzw, &known, pixels + at, count - at, &code);
        rfx_code_writer_put(&writer, code);
        for (size_t i = length, prefix = code; i-- > 0; prefix = i ? known.parents[prefix] : 0)
            pixels[at + i].index = known.strings[prefix].index;
        /* The decoder extends each string by the first index of the next. */
        if (pending)
            add_string(&known, pending, previous, pixels[at].index);
        at += length;
        if (at == count)
            return rfx_code_writer_finish(writer);
        previous = code;
        pending = rfx_code_writer_is_full(&writer) ? 0 : rfx_code_writer_add(&writer);
        if (!pending) {
            rfx_code_writer_clear(&writer);
            reset(&known, lzw);
        }
    }
}
