#include "param/number.h"

#include "base/common.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Further decimal places are dropped. Huge numbers saturate, and then fail the option's range. */
enum { MOST_PLACES = 18 };
static const int64_t HUGE_NUMBER = INT64_C(100000000000000000);

static bool skip(const char **cursor, const char *word)
{
    const size_t length = strlen(word);
    if (strncasecmp(*cursor, word, length) != 0)
        return false;
    *cursor += length;
    return true;
}

static void skip_spaces(const char **cursor)
{
    *cursor += strspn(*cursor, " \t\r\n");
}

static bool at_end(const char *cursor)
{
    skip_spaces(&cursor);
    return *cursor == '\0';
}

static rfx_rational scaled_by_ten(int64_t digits, long exponent)
{
    rfx_int128 den = 1;
    for (; exponent < -MOST_PLACES; exponent++)
        digits /= 10;
    for (; exponent < 0; exponent++)
        den *= 10;
    for (; exponent > 0 && digits < HUGE_NUMBER; exponent--)
        digits *= 10;
    return rfx_rational_make(digits, den);
}

static long scan_exponent(const char **cursor)
{
    const char *text = *cursor;
    if (!skip(&text, "e") || !isdigit((unsigned char)text[*text == '-' || *text == '+']))
        return 0;
    char *end = NULL;
    const long exponent = strtol(text, &end, 10);
    *cursor = end;
    return RFX_CLAMP(exponent, -1000, 1000);
}

bool rfx_scan_decimal(const char **cursor, rfx_rational *value)
{
    skip_spaces(cursor);
    const bool negative = !skip(cursor, "+") && skip(cursor, "-");
    int64_t digits = 0;
    long exponent = 0;
    bool any = false, in_fraction = false;
    for (; isdigit((unsigned char)**cursor) || (**cursor == '.' && !in_fraction); ++*cursor) {
        if (**cursor == '.') {
            in_fraction = true;
            continue;
        }
        any = true;
        exponent -= in_fraction;
        if (digits < HUGE_NUMBER)
            digits = digits * 10 + (**cursor - '0');
        else
            exponent++;
    }
    *value = scaled_by_ten(digits, exponent + scan_exponent(cursor));
    if (negative)
        value->num = -value->num;
    skip_spaces(cursor);
    return any;
}

static bool scan_number(const char **cursor, rfx_rational *value)
{
    if (!rfx_scan_decimal(cursor, value))
        return false;
    if (!skip(cursor, "/"))
        return true;
    rfx_rational divisor;
    if (!rfx_scan_decimal(cursor, &divisor) || divisor.num == 0)
        return false;
    *value = rfx_rational_div(*value, divisor);
    return true;
}

bool rfx_parse_number(const char *text, rfx_rational *value)
{
    return scan_number(&text, value) && at_end(text);
}

bool rfx_parse_with_unit(const char *text, const char *unit, rfx_rational *value)
{
    return scan_number(&text, value) && skip(&text, unit) && at_end(text);
}

bool rfx_parse_ratio(const char *text, rfx_rational *part, rfx_rational *whole)
{
    return rfx_scan_decimal(&text, part) && skip(&text, "/") && rfx_scan_decimal(&text, whole) &&
           at_end(text);
}

static bool read_clock(const char *text, rfx_rational *seconds)
{
    if (strchr(text, '-') || !rfx_scan_decimal(&text, seconds))
        return false;
    for (int fields = 1; fields < 3 && skip(&text, ":"); fields++) {
        rfx_rational field;
        if (seconds->den != 1 || rfx_rational_exceeds(*seconds, HUGE_NUMBER) ||
            !rfx_scan_decimal(&text, &field) || field.num >= 60 * field.den)
            return false;
        *seconds = rfx_rational_add(rfx_rational_int(seconds->num * 60), field);
    }
    return at_end(text);
}

/* If the word at the cursor is s, ms, f or b, passes it and gives that unit's length. The length
 * is absent for a beat with no tempo. */
static bool scan_time_unit(const char **cursor, rfx_time_base base, rfx_rational *seconds)
{
    const char *text = *cursor;
    rfx_rational length = {0};
    if (skip(&text, "s"))
        length = rfx_rational_int(1);
    else if (skip(&text, "ms"))
        length = rfx_rational_make(1, 1000);
    else if (skip(&text, "f"))
        length = rfx_rational_is_set(base.fps) ? rfx_rational_make(base.fps.den, base.fps.num)
                                               : rfx_rational_make(1, RFX_USUAL_RATE);
    else if (skip(&text, "b") && rfx_rational_is_set(base.bpm))
        length = rfx_rational_div(rfx_rational_int(60), base.bpm);
    if (text == *cursor || isalnum((unsigned char)*text) || *text == '_')
        return false;
    *cursor = text;
    *seconds = length;
    return true;
}

bool rfx_parse_time(const char *text, rfx_time_base base, rfx_rational *seconds)
{
    if (strchr(text, ':'))
        return read_clock(text, seconds);
    rfx_rational count, unit = rfx_rational_int(1);
    if (!scan_number(&text, &count))
        return false;
    scan_time_unit(&text, base, &unit);
    /* Only an absurd fraction overflows. */
    if (!at_end(text) || __builtin_mul_overflow(count.num, unit.num, &count.num) ||
        __builtin_mul_overflow(count.den, unit.den, &count.den))
        return false;
    *seconds = rfx_rational_is_set(unit) ? rfx_rational_make(count.num, count.den) : unit;
    return true;
}

bool rfx_time_needs_base(const char *text)
{
    return rfx_parse_with_unit(text, "f", &(rfx_rational){0}) ||
           rfx_parse_with_unit(text, "b", &(rfx_rational){0});
}

bool rfx_parse_rate(const char *text, rfx_rational *rate)
{
    static const int nominal_rates[] = {24, 30, 48, 60, 120};
    if (!rfx_parse_number(text, rate))
        return false;
    for (size_t i = 0; i < RFX_COUNT(nominal_rates) && !strchr(text, '/'); i++) {
        const rfx_rational television = rfx_rational_make(nominal_rates[i] * 1000, 1001);
        if (fabs(rfx_rational_to_double(*rate) - rfx_rational_to_double(television)) < 0.005)
            *rate = television;
    }
    return true;
}

bool rfx_parse_percentages(const char *text, double *numbers, bool *are_percentages, int count)
{
    for (int i = 0; i < count; i++) {
        rfx_rational value;
        if ((i > 0 && !skip(&text, ",")) || !scan_number(&text, &value))
            return false;
        numbers[i] = rfx_rational_to_double(value);
        if (are_percentages)
            are_percentages[i] = skip(&text, "%");
    }
    return at_end(text);
}

bool rfx_parse_numbers(const char *text, double *numbers, int count)
{
    return rfx_parse_percentages(text, numbers, NULL, count);
}

bool rfx_parse_size(const char *text, rfx_rational *width, rfx_rational *height)
{
    return rfx_scan_decimal(&text, width) && (skip(&text, "x") || skip(&text, "×")) &&
           rfx_scan_decimal(&text, height) && at_end(text);
}
