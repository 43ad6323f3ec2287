/* Adobe's .cube format, and Resolve's, which may put a 1D shaper before a 3D table. */
#include "effect/lut.h"

#include "base/error.h"
#include "media/line_reader.h"

#include <libavutil/avstring.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

/* The sizes are the format's own limits. */
enum { LONGEST_CURVE = 65536, WIDEST_CUBE = 256, MOST_BYTES = 1 << 30, MOST_OTHER_LINES = 1 << 20 };

typedef struct parser {
    rfx_lut *lut;
    locale_t locale;
    size_t points, other_lines; /* read so far */
    float domain[2][3];
    bool has_curve_range, has_cube_range;
    rfx_error *error;
} parser;

static bool read_numbers(const parser *state, const char *text, float *numbers, int count)
{
    const char *rest = text;
    int found = 0;
    for (char *end; found < count; found++, rest = end) {
        numbers[found] = strtof_l(rest, &end, state->locale);
        if (end == rest || !isfinite(numbers[found]) || (*end && !strchr(" \t#", *end)))
            break;
    }
    rest += strspn(rest, " \t");
    return (found == count && (!*rest || *rest == '#')) ||
           rfx_fail(state->error, "'%.60s' is not %s%s", text,
                    count == 1   ? "a number"
                    : count == 2 ? "two numbers"
                                 : "three numbers",
                    strchr(text, ',') ? "; write decimal points, and spaces between numbers" : "");
}

static bool read_size(const parser *state, const char *text, rfx_lut_table *table)
{
    const bool is_cube = table == &state->lut->cube;
    const int most = is_cube ? WIDEST_CUBE : LONGEST_CURVE;
    float size;
    if (!read_numbers(state, text, &size, 1))
        return false;
    if (size < 2 || size > (float)most || size != floorf(size))
        return rfx_fail(state->error, "the size must be a whole number from 2 to %d", most);
    if (table->size)
        return rfx_fail(state->error, "the size is given twice");
    const size_t side = (size_t)size;
    table->size = (int)size;
    table->count = is_cube ? side * side * side : side;
    return (table->points = rfx_alloc(table->count, sizeof *table->points, state->error));
}

static bool read_range(const parser *state, const char *text, rfx_lut_table *table)
{
    float ends[2];
    if (!read_numbers(state, text, ends, 2))
        return false;
    for (int c = 0; c < 3; c++) {
        table->low[c] = ends[0];
        table->high[c] = ends[1];
    }
    return ends[0] < ends[1] || rfx_fail(state->error, "the range must run from low to high");
}

/* Other keywords, such as TITLE, say nothing about the colours. */
static bool read_keyword(parser *state, char *line)
{
    rfx_lut *lut = state->lut;
    const size_t length = strcspn(line, " \t");
    const char *value = line + length + strspn(line + length, " \t");
    line[length] = '\0';
    if (av_strcasecmp(line, "LUT_1D_SIZE") == 0)
        return read_size(state, value, &lut->curves);
    if (av_strcasecmp(line, "LUT_3D_SIZE") == 0)
        return read_size(state, value, &lut->cube);
    if (av_strcasecmp(line, "LUT_1D_INPUT_RANGE") == 0)
        return state->has_curve_range = read_range(state, value, &lut->curves);
    if (av_strcasecmp(line, "LUT_3D_INPUT_RANGE") == 0)
        return state->has_cube_range = read_range(state, value, &lut->cube);
    if (av_strcasecmp(line, "DOMAIN_MIN") == 0)
        return read_numbers(state, value, state->domain[0], 3);
    if (av_strcasecmp(line, "DOMAIN_MAX") == 0)
        return read_numbers(state, value, state->domain[1], 3);
    if (av_stristart(line, "DOMAIN", NULL) || av_stristr(line, "_INPUT"))
        return rfx_fail(state->error, "'%.60s' is not a keyword of a .cube file", line);
    return true;
}

/* The domain is that of the first table. */
static bool set_domain(const parser *state)
{
    rfx_lut *lut = state->lut;
    rfx_lut_table *first = lut->curves.size ? &lut->curves : &lut->cube;
    if (!first->size)
        return rfx_fail(state->error,
                        "this is not a .cube file, which starts with LUT_3D_SIZE or LUT_1D_SIZE");
    if (lut->curves.size ? state->has_curve_range : state->has_cube_range)
        return true;
    for (int c = 0; c < 3; c++)
        if ((first->low[c] = state->domain[0][c]) >= (first->high[c] = state->domain[1][c]))
            return rfx_fail(state->error, "DOMAIN_MIN must be less than DOMAIN_MAX");
    return true;
}

static bool read_point(parser *state, const char *line)
{
    const rfx_lut_table *curves = &state->lut->curves, *cube = &state->lut->cube;
    const size_t index = state->points++;
    if (index == 0 && !set_domain(state))
        return false;
    if (index == curves->count + cube->count)
        return rfx_fail(state->error, "there are more than the %zu points that its size gives",
                        index);
    return read_numbers(
        state, line,
        index < curves->count ? curves->points[index] : cube->points[index - curves->count], 3);
}

static bool read_line(parser *state, char *line)
{
    const int first = av_toupper(line[0]);
    const bool is_keyword = state->points == 0 && first >= 'A' && first <= 'Z';
    if (first != '#' && !is_keyword)
        return read_point(state, line);
    if (++state->other_lines > MOST_OTHER_LINES)
        return rfx_fail(state->error, "there are over %d lines that are not points",
                        MOST_OTHER_LINES);
    return !is_keyword || read_keyword(state, line);
}

static bool check_end(const parser *state)
{
    const size_t count = state->lut->curves.count + state->lut->cube.count;
    return (state->points || set_domain(state)) &&
           (state->points == count ||
            rfx_fail(state->error, "it ends after %zu of its %zu points", state->points, count));
}

bool rfx_lut_read(rfx_lut *lut, rfx_input *input, const rfx_monitor *monitor, rfx_error *error)
{
    *lut = (rfx_lut){.curves.high = {1, 1, 1}, .cube.high = {1, 1, 1}};
    parser state = {lut, newlocale(LC_ALL_MASK, "C", (locale_t)0), .domain[1] = {1, 1, 1},
                    .error = error};
    if (!state.locale)
        return rfx_out_of_memory(error);
    rfx_line_reader lines;
    rfx_line_reader_init(&lines, input, MOST_BYTES, monitor);
    char *line;
    bool going;
    do
        going = rfx_line_reader_read(&lines, &line, error) &&
                ((line ? read_line(&state, line) : check_end(&state)) ||
                 rfx_line_reader_prefix_error(&lines, error));
    while (going && line);
    freelocale(state.locale);
    return going;
}

void rfx_lut_free(rfx_lut *lut)
{
    free(lut->curves.points);
    free(lut->cube.points);
}
