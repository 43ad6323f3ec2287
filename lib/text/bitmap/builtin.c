/* The built-in font. The top of arcade.txt says how that file is written. */
#include "text/bitmap/font_builder.h"

#include <stdlib.h>

enum { EM = 16, ASCENT = 15, LINE_HEIGHT = 19, SPACE_ADVANCE = 5, DOT_WIDTH = 3 };

/* A glyph is put together on a square this wide, with its pen at (ORIGIN, ORIGIN). */
enum { SIDE = 48, ORIGIN = 20 };

static const unsigned char SOURCE[] = {
#include "arcade.txt.inc"
};

/* Bit x of a row is the pixel in column x. */
typedef struct drawing {
    uint32_t code_point, base; /* the letter that it is made of, or itself */
    int width;
    uint64_t rows[SIDE];
} drawing;

typedef struct reader {
    const char *at;
    RFX_LIST(drawing) drawings;
    rfx_bitmap_font *font;
    rfx_error *error;
} reader;

static bool skip_word(reader *in, const char *word)
{
    const bool found = strncmp(in->at, word, strlen(word)) == 0;
    in->at += found ? strlen(word) : 0;
    return found;
}

static void skip_line(reader *in)
{
    in->at = strchr(in->at, '\n') + 1;
}

/* The next character of the line that is not a space; or 0. */
static uint32_t next_character(reader *in)
{
    in->at += strspn(in->at, " ");
    return *in->at == '\n' ? 0 : (uint32_t)rfx_scan_code_point(&in->at);
}

static int next_number(reader *in)
{
    return (int)strtol(in->at, (char **)&in->at, 10);
}

static bool next_drawing(reader *in, drawing *found)
{
    const uint32_t code_point = next_character(in);
    RFX_EACH (each, in->drawings.items, in->drawings.count)
        if (each->code_point == code_point) {
            *found = *each;
            return true;
        }
    return rfx_fail(in->error, "the built-in font lacks U+%04X", code_point);
}

static bool add_drawing(reader *in, drawing added)
{
    return RFX_APPEND(in->drawings, added) || rfx_out_of_memory(in->error);
}

static bool read_drawings(reader *in)
{
    const size_t first = in->drawings.count;
    int y = ORIGIN - next_number(in);
    skip_line(in);
    for (uint32_t name; (name = next_character(in));)
        if (!add_drawing(in, (drawing){.code_point = name, .base = name}))
            return false;
    for (skip_line(in); *in->at != '\n'; skip_line(in), y++)
        for (size_t i = first; i < in->drawings.count; i++) {
            drawing *glyph = &in->drawings.items[i];
            in->at += strspn(in->at, " ");
            glyph->width = (int)strspn(in->at, "#.");
            for (int x = 0; x < glyph->width; x++)
                glyph->rows[y] |= (uint64_t)(*in->at++ == '#') << (ORIGIN + x);
        }
    return true;
}

static int top_row(const drawing *glyph)
{
    int y = 0;
    while (!glyph->rows[y])
        y++;
    return y;
}

static int bottom_row(const drawing *glyph)
{
    int y = SIDE - 1;
    while (!glyph->rows[y])
        y--;
    return y;
}

/* Doubles the middle column, so that a mark of odd width can be centred on an even letter. */
static void widen(drawing *mark)
{
    const int middle = ORIGIN + mark->width++ / 2;
    RFX_EACH (row, mark->rows, SIDE)
        *row = (*row & ((UINT64_C(2) << middle) - 1)) | *row >> middle << (middle + 1);
}

typedef enum mark_place { ABOVE, BELOW, TAIL } mark_place;

static void add_mark(drawing *letter, drawing mark, mark_place place)
{
    if (place != TAIL && mark.width > DOT_WIDTH && mark.width % 2 == 1 && letter->width % 2 == 0)
        widen(&mark);
    const int width = RFX_MAX(letter->width, mark.width);
    const int halves = place == TAIL ? 1 : 2;
    const int rise = place == ABOVE ? bottom_row(&mark) + 2 - top_row(letter) : 0;
    RFX_EACH (row, letter->rows, SIDE)
        *row <<= (width - letter->width) / halves;
    for (int y = top_row(&mark); y <= bottom_row(&mark); y++)
        letter->rows[y - rise] |= mark.rows[y] << (width - mark.width + halves - 1) / halves;
    letter->width = width;
}

/* Reads pairs of a new character and the one that it is made of. `mark` may be NULL. */
static bool read_copies(reader *in, const drawing *mark, mark_place place)
{
    for (uint32_t name; (name = next_character(in));) {
        drawing letter;
        if (!next_drawing(in, &letter))
            return false;
        letter.code_point = name;
        if (mark)
            add_mark(&letter, *mark, place);
        if (!add_drawing(in, letter))
            return false;
    }
    return true;
}

static bool read_accented(reader *in, mark_place place)
{
    drawing mark;
    return next_drawing(in, &mark) && read_copies(in, &mark, place);
}

/* Corners count too. */
static bool would_touch(const drawing *first, const drawing *second, int closer)
{
    for (int y = 1; y < SIDE - 1; y++) {
        const uint64_t near = first->rows[y - 1] | first->rows[y] | first->rows[y + 1];
        if ((near | near << 1) >> (first->width + 1 - closer) & second->rows[y])
            return true;
    }
    return false;
}

static bool word_has(const char *word, uint32_t code_point)
{
    while (*word != ' ' && *word != '\n')
        if ((uint32_t)rfx_scan_code_point(&word) == code_point)
            return true;
    return false;
}

static bool read_kerning(reader *in)
{
    const int most = next_number(in);
    const char *left = in->at + 1, *right = strchr(left, ' ') + 1;
    RFX_EACH (first, in->drawings.items, in->drawings.count) {
        if (!word_has(left, first->base))
            continue;
        RFX_EACH (second, in->drawings.items, in->drawings.count) {
            int closer = 0;
            if (word_has(right, second->base))
                while (closer < most && !would_touch(first, second, closer + 1))
                    closer++;
            const rfx_kerning_pair pair = {first->code_point, second->code_point, -closer};
            if (closer && !RFX_APPEND(in->font->kerning, pair))
                return rfx_out_of_memory(in->error);
        }
    }
    return true;
}

static bool read_line(reader *in)
{
    return skip_word(in, "draw ")    ? read_drawings(in)
           : skip_word(in, "above ") ? read_accented(in, ABOVE)
           : skip_word(in, "below ") ? read_accented(in, BELOW)
           : skip_word(in, "tail ")  ? read_accented(in, TAIL)
           : skip_word(in, "same ")  ? read_copies(in, NULL, ABOVE)
           : skip_word(in, "kern ")  ? read_kerning(in)
                                     : true;
}

static bool add_glyph(rfx_bitmap_font *font, const drawing *source, rfx_error *error)
{
    rfx_pixel pixels[SIDE * SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < source->width; x++)
            pixels[y * SIDE + x] =
                source->rows[y] >> (ORIGIN + x) & 1 ? RFX_BLACK : RFX_TRANSPARENT;
    const rfx_bitmap_glyph glyph = {.code_point = source->code_point,
                                    .top = -ORIGIN,
                                    .advance = source->width + 1,
                                    .width = source->width,
                                    .height = SIDE,
                                    .pixels = pixels};
    return rfx_bitmap_font_add_glyph(font, glyph, SIDE, error);
}

bool rfx_bitmap_font_init_builtin(rfx_bitmap_font *font, rfx_error *error)
{
    *font = (rfx_bitmap_font){.em = EM, .ascent = ASCENT, .line_height = LINE_HEIGHT};
    reader in = {.at = (const char *)SOURCE, .font = font, .error = error};
    bool going = true;
    for (; going && *in.at; skip_line(&in))
        going = read_line(&in);
    RFX_EACH (source, in.drawings.items, in.drawings.count)
        going = going && add_glyph(font, source, error);
    free(in.drawings.items);
    return going && rfx_bitmap_font_finish(font, SPACE_ADVANCE, error);
}
