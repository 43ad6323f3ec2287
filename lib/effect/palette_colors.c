#include "effect/palette_colors.h"

#include "base/error.h"
#include "base/text.h"
#include "media/line_reader.h"
#include "media/still/still.h"

#include <libavutil/avstring.h>
#include <stdlib.h>

enum { MOST_TEXT_BYTES = 1 << 20, HEAD_SIZE = 4096 };

static const struct {
    const char *name, *colors;
} NAMED[] = {
    {"1-bit", "000,fff"},
    {"c64", "000000,ffffff,813338,75cec8,8e3c97,56ac4d,2e2c9b,edf171,"
            "8e5029,553800,c46c71,4a4a4a,7b7b7b,a9ff9f,706deb,b2b2b2"},
    {"cga", "000,5ff,f5f,fff"},
    {"ega", "000,00a,0a0,0aa,a00,a0a,a50,aaa,555,55f,5f5,5ff,f55,f5f,ff5,fff"},
    {"gameboy", "081820,346856,88c070,e0f8d0"},
    {"gameboy-lime", "0f380f,306230,8bac0f,9bbc0f"},
    {"nes", "7c7c7c,0000fc,0000bc,4428bc,940084,a80020,a81000,881400,503000,007800,006800,005800,"
            "004058,000000,bcbcbc,0078f8,0058f8,6844fc,d800cc,e40058,f83800,e45c10,ac7c00,00b800,"
            "00a800,00a844,008888,f8f8f8,3cbcfc,6888fc,9878f8,f878f8,f85898,f87858,fca044,f8b800,"
            "b8f818,58d854,58f898,00e8d8,787878,fcfcfc,a4e4fc,b8b8f8,d8b8f8,f8b8f8,f8a4c0,f0d0b0,"
            "fce0a8,f8d878,d8f878,b8f8b8,b8f8d8,00fcfc,f8d8f8"},
    {"pico-8", "000000,1d2b53,7e2553,008751,ab5236,5f574f,c2c3c7,fff1e8,"
               "ff004d,ffa300,ffec27,00e436,29adff,83769c,ff77a8,ffccaa"},
    {"zx-spectrum", "000000,0000d7,d70000,d700d7,00d700,00d7d7,d7d700,d7d7d7,"
                    "0000ff,ff0000,ff00ff,00ff00,00ffff,ffff00,ffffff"},
};

static bool add_color(rfx_palette *palette, rfx_pixel color, rfx_error *error)
{
    return rfx_alpha(color) == 0 || rfx_palette_add(palette, &(rfx_pixel){color | RFX_BLACK}, 1) ||
           rfx_fail(error, "it has over %d colours, which is the most that a palette can have",
                    RFX_PALETTE_SIZE);
}

static bool check_count(const rfx_palette *palette, rfx_error *error)
{
    return palette->count || rfx_fail(error, "it has no colours");
}

static bool refuse_word(const char *word, bool is_alone, rfx_error *error)
{
    const char *names[RFX_COUNT(NAMED) + 1] = {NULL};
    for (size_t i = 0; i < RFX_COUNT(NAMED); i++)
        names[i] = NAMED[i].name;
    rfx_error_set(error, "'%.60s' is not %s", word,
                  is_alone ? "a palette, a list of colours, or a file's name with its extension"
                           : "a colour, such as '#204080' or navy");
    const char *closest = rfx_color_suggest(word);
    if (is_alone)
        rfx_error_suggest(error, word, names);
    else if (closest)
        rfx_error_append(error, "; did you mean '%s'?", closest);
    return false;
}

bool rfx_palette_parse(rfx_palette *palette, const char *text, rfx_error *error)
{
    static const char separators[] = ", \t\r\n";
    RFX_EACH (named, NAMED, RFX_COUNT(NAMED))
        if (av_strcasecmp(text, named->name) == 0)
            text = named->colors;
    for (const char *rest = text; *(rest += strspn(rest, separators));) {
        const size_t length = strcspn(rest, separators);
        const rfx_text word = rfx_text_format("%.*s", (int)length, rest);
        rfx_pixel color;
        if (!rfx_color_parse(word.chars, &color))
            return refuse_word(word.chars, length == strlen(text), error);
        if (!add_color(palette, color, error))
            return false;
        rest += length;
    }
    return check_count(palette, error);
}

typedef enum text_format { UNKNOWN, HEX, GPL, GPL_WITH_ALPHA } text_format;

/* Numbers from 0 to 255, and then perhaps a name. */
static bool parse_gpl_color(const char *line, int channels, rfx_pixel *color)
{
    *color = channels == 3 ? RFX_BLACK : 0;
    for (int c = 0; c < channels; c++) {
        char *end;
        const long level = strtol(line, &end, 10);
        if (end == line || level < 0 || level > 255 || (*end && !av_isspace(*end)))
            return false;
        *color |= (uint32_t)level << 8 * c;
        line = end;
    }
    return true;
}

static bool read_gpl_line(rfx_palette *palette, const char *line, text_format *format,
                          rfx_error *error)
{
    /* Aseprite adds this key. */
    if (av_stristart(line, "Channels:", NULL)) {
        *format = av_stristr(line, "RGBA") ? GPL_WITH_ALPHA : GPL;
        return true;
    }
    if (line[0] == '#' || av_stristart(line, "Name:", NULL) || av_stristart(line, "Columns:", NULL))
        return true;
    rfx_pixel color;
    return parse_gpl_color(line, *format == GPL ? 3 : 4, &color)
               ? add_color(palette, color, error)
               : rfx_fail(error, "'%.60s' is not a colour: %s numbers from 0 to 255", line,
                          *format == GPL ? "three" : "four");
}

static bool read_line(rfx_palette *palette, const char *line, text_format *format, rfx_error *error)
{
    if (*format == GPL || *format == GPL_WITH_ALPHA)
        return read_gpl_line(palette, line, format, error);
    const bool is_first = *format == UNKNOWN;
    *format = is_first && av_stristart(line, "GIMP Palette", NULL) ? GPL : HEX;
    if (*format == GPL)
        return true;
    /* A shorter number is more likely cut short than meant, and alpha may come first or last. */
    const char *digits = line + (line[0] == '#');
    rfx_pixel color;
    if (strlen(digits) == 6 && rfx_color_parse(rfx_text_format("#%s", digits).chars, &color))
        return add_color(palette, color, error);
    return rfx_fail(error, "'%.60s' is not six hex digits%s", line,
                    is_first ? " or 'GIMP Palette'; a palette is a .hex file, a .gpl file or a "
                               "picture, such as a PNG"
                             : ", such as 1d2b53");
}

static bool read_text(rfx_palette *palette, rfx_input *input, const rfx_monitor *monitor,
                      rfx_error *error)
{
    rfx_line_reader lines;
    rfx_line_reader_init(&lines, input, MOST_TEXT_BYTES, monitor);
    text_format format = UNKNOWN;
    char *line;
    do {
        if (!rfx_line_reader_read(&lines, &line, error))
            return false;
        if (!(line ? read_line(palette, line, &format, error) : check_count(palette, error)))
            return rfx_line_reader_prefix_error(&lines, error);
    } while (line);
    return true;
}

static bool read_picture(rfx_palette *palette, rfx_input *input, const rfx_monitor *monitor,
                         rfx_error *error)
{
    const char *name = rfx_input_get_name(input);
    rfx_bytes file = {0};
    rfx_picture picture;
    bool going = rfx_input_read_all(input, &file, monitor, error) &&
                 rfx_still_decode(file, name, RFX_AS_SHOWN, &picture, error);
    free(file.data);
    if (!going)
        return false;
    for (size_t i = 0; going && i < rfx_picture_area(&picture); i++)
        going = add_color(palette, picture.pixels[i], error);
    rfx_picture_free(&picture);
    return (going && check_count(palette, error)) || rfx_error_prefix(error, name);
}

bool rfx_palette_read(rfx_palette *palette, rfx_input *input, const rfx_monitor *monitor,
                      rfx_error *error)
{
    const rfx_bytes head = RFX_INPUT_PEEK(input, 0, HEAD_SIZE);
    const bool is_picture = rfx_still_probe(head) || RFX_HAS_TEXT(head, 0, "GIF8");
    return (is_picture ? read_picture : read_text)(palette, input, monitor, error);
}
