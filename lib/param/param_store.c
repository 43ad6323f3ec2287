/* Parses a parameter's text into its field, with a function for each type. */
#include "param/formula.h"
#include "param/indices.h"
#include "param/param_errors.h"
#include "param/param_time.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_RATE_DENOMINATOR = 1001 };

static bool store_numeric(const rfx_param *param, const char *text, void *field, rfx_error *error)
{
    rfx_rational value;
    if (param->type == RFX_TYPE_RATE) {
        if (!rfx_parse_rate(text, &value))
            return rfx_param_refuse_number(param, text, "a rate, such as 60, 29.97 or 30000/1001",
                                           error);
    } else if (param->type == RFX_TYPE_INTEGER) {
        if (!rfx_parse_number(text, &value) || value.den != 1)
            return rfx_param_refuse(param, text, "a whole number", error);
    } else if (!rfx_parse_number(text, &value)) {
        return rfx_param_refuse_number(param, text, "a number, such as 0.25 or 1/4", error);
    }
    if (!rfx_param_check_range(param, text, rfx_rational_to_double(value), error))
        return false;

    if (param->type == RFX_TYPE_INTEGER)
        *(int *)field = (int)value.num;
    else if (param->type == RFX_TYPE_NUMBER)
        *(double *)field = rfx_rational_to_double(value);
    else if (param->type == RFX_TYPE_RATE)
        *(rfx_rational *)field =
            value.den <= MAX_RATE_DENOMINATOR
                ? value
                : rfx_rational_from_double(rfx_rational_to_double(value), 1000);
    else
        *(rfx_rational *)field = rfx_rational_limit(value);
    return true;
}

static bool store_speed(const rfx_param *param, const char *text, rfx_speed *speed,
                        rfx_error *error)
{
    const rfx_param in_pixels = {
        .name = param->name, .min = -RFX_MAX_PIXEL_SPEED, .max = RFX_MAX_PIXEL_SPEED};
    rfx_rational value;
    const bool pixels = rfx_parse_with_unit(text, "px/s", &value);
    if (!pixels && !rfx_parse_number(text, &value))
        return rfx_param_refuse_number(param, text, "a number, such as 0.25, 1/4 or 120px/s",
                                       error);
    if (!rfx_param_check_range(pixels ? &in_pixels : param, text, rfx_rational_to_double(value),
                               error))
        return false;
    *speed = (rfx_speed){rfx_rational_int(0), rfx_rational_int(0)};
    *(pixels ? &speed->pixels : &speed->laps) = rfx_rational_limit(value);
    return true;
}

static bool store_gain(const rfx_param *param, const char *text, double *gain, rfx_error *error)
{
    rfx_rational value;
    const bool decibels = rfx_parse_with_unit(text, "dB", &value);
    if (!decibels && (!rfx_parse_number(text, &value) || value.num < 0))
        return rfx_param_refuse_number(param, text, "a gain, such as 0.5 or -6dB", error);
    /* Rounding hides the last bits, which differ between CPUs. */
    const double factor = decibels ? round(1e6 * pow(10, rfx_rational_to_double(value) / 20)) / 1e6
                                   : rfx_rational_to_double(value);
    if (!rfx_param_check_range(param, text, factor, error))
        return false;
    *gain = factor;
    return true;
}

static bool store_bytes(const rfx_param *param, const char *text, int64_t *bytes, rfx_error *error)
{
    static const struct {
        const char *name;
        int bytes;
    } units[] = {{"", 1},          {"B", 1},           {"kB", 1000},
                 {"MB", 1000000},  {"GB", 1000000000}, {"KiB", 1 << 10},
                 {"MiB", 1 << 20}, {"GiB", 1 << 30}};
    for (size_t i = 0; i < RFX_COUNT(units); i++) {
        rfx_rational value;
        if (!rfx_parse_with_unit(text, units[i].name, &value))
            continue;
        if (!rfx_param_check_range(param, text, rfx_rational_to_double(value) * units[i].bytes,
                                   error))
            return false;
        value = rfx_rational_limit(value);
        *bytes = (int64_t)(value.num * units[i].bytes / value.den);
        return true;
    }
    return rfx_param_refuse_number(
        param, text, "a number of bytes, such as 3000000, 3MB, 500kB or 256KiB", error);
}

static bool store_shard(const rfx_param *param, const char *text, rfx_shard *shard,
                        rfx_error *error)
{
    rfx_rational number, count;
    if (!rfx_parse_ratio(text, &number, &count) || number.den != 1 || count.den != 1 ||
        number.num < 1 || number.num > count.num)
        return rfx_param_refuse(param, text, "a part, such as 2/8; parts count from 1", error);
    if (!rfx_param_check_range(param, text, rfx_rational_to_double(count), error))
        return false;
    *shard = (rfx_shard){(int)number.num, (int)count.num};
    return true;
}

static bool store_size(const rfx_param *param, const char *text, rfx_size *size, rfx_error *error)
{
    rfx_rational width, height;
    if (!rfx_parse_size(text, &width, &height) || width.den != 1 || height.den != 1)
        return rfx_param_refuse(param, text, "a size, such as 1920x1080", error);
    if (!rfx_param_check_range(param, text, rfx_rational_to_double(width), error) ||
        !rfx_param_check_range(param, text, rfx_rational_to_double(height), error))
        return false;
    *size = (rfx_size){(int)width.num, (int)height.num};
    return true;
}

/* The range is optional for these types. */
static bool check_each(const rfx_param *param, const char *text, const double *numbers, int count,
                       rfx_error *error)
{
    for (int i = 0; param->min < param->max && i < count; i++)
        if (!rfx_param_check_range(param, text, numbers[i], error))
            return false;
    return true;
}

static bool store_point(const rfx_param *param, const char *text, rfx_point_option *option,
                        rfx_error *error)
{
    rfx_point_option point = {.given = true};
    if (!rfx_parse_numbers(text, point.coordinates, 3))
        return rfx_param_refuse(param, text, "a point: three numbers, such as 0,1.5,-4", error);
    if (!check_each(param, text, point.coordinates, 3, error))
        return false;
    *option = point;
    return true;
}

static bool store_pair(const rfx_param *param, const char *text, rfx_pair *pair, rfx_error *error)
{
    double numbers[2];
    const int count = strchr(text, ',') ? 2 : 1;
    if (!rfx_parse_numbers(text, numbers, count))
        return rfx_param_refuse(
            param, text, "a number, such as 0.25 or 1/4, or one for each axis, such as 2,1", error);
    if (!check_each(param, text, numbers, count, error))
        return false;
    *pair = (rfx_pair){numbers[0], numbers[count - 1]};
    return true;
}

static bool store_lengths(const rfx_param *param, const char *text, void *field, rfx_error *error)
{
    const int count = param->type == RFX_TYPE_LENGTH ? 1 : param->type == RFX_TYPE_OFFSET ? 2 : 4;
    const rfx_param in_percent = {
        .name = param->name, .min = param->min < 0 ? -RFX_MAX_PERCENT : 0, .max = RFX_MAX_PERCENT};
    double numbers[4];
    bool is_percentage[4];
    rfx_length read[4] = {{0}};
    if (!rfx_parse_percentages(text, numbers, is_percentage, count))
        return count == 1
                   ? rfx_param_refuse_number(param, text, "a length, such as 12 or 6%", error)
                   : rfx_param_refuse(
                         param, text,
                         count == 2 ? "two lengths, such as 10,-4 or 0,20%"
                                    : "four lengths: x, y, width and height, such as 0,0,50%,32",
                         error);
    for (int i = 0; i < count; i++) {
        if (!check_each(is_percentage[i] ? &in_percent : param, text, &numbers[i], 1, error))
            return false;
        read[i] = is_percentage[i] ? (rfx_length){.share = numbers[i] / 100}
                                   : (rfx_length){.pixels = numbers[i]};
    }
    if (count == 1)
        *(rfx_length *)field = read[0];
    else
        *(rfx_lengths_option *)field =
            (rfx_lengths_option){true, read[0], read[1], read[2], read[3]};
    return true;
}

static bool append_box(const rfx_param *param, const char *text, rfx_box_list *boxes,
                       rfx_error *error)
{
    rfx_lengths_option box;
    return store_lengths(param, text, &box, error) &&
           (RFX_APPEND(*boxes, box) || rfx_out_of_memory(error));
}

static bool store_range(const rfx_param *param, const char *text, rfx_range_option *option,
                        rfx_error *error)
{
    double ends[2];
    if (!rfx_parse_numbers(text, ends, 2) || ends[1] < ends[0])
        return rfx_param_refuse(param, text, "a range: two numbers, the lower first, such as 0.5,1",
                                error);
    if (!check_each(param, text, ends, 2, error))
        return false;
    *option = (rfx_range_option){true, ends[0], ends[1]};
    return true;
}

static bool store_list(const rfx_param *param, const char *text, rfx_number_list *option,
                       rfx_error *error)
{
    rfx_number_list list = {.count = 1};
    for (const char *comma = text; list.count < RFX_MAX_LIST_LENGTH && (comma = strchr(comma, ','));
         comma++)
        list.count++;
    if (!rfx_parse_numbers(text, list.items, list.count))
        return rfx_param_refuse(param, text, "a list of up to 32 numbers, such as 0.2,0.5", error);
    if (!check_each(param, text, list.items, list.count, error))
        return false;
    *option = list;
    return true;
}

static bool store_formula(const rfx_param *param, const char *text, rfx_formula **option,
                          rfx_error *error)
{
    rfx_error problem;
    rfx_formula *formula = rfx_formula_parse(text, &problem);
    if (!formula)
        return rfx_fail(error, "--%s: in '%.500s', %.1400s", param->name, text, problem.message);
    free(*option);
    *option = formula;
    return true;
}

static bool store_color(const rfx_param *param, const char *text, rfx_color_option *option,
                        rfx_error *error)
{
    if (rfx_color_parse(text, &option->color)) {
        option->given = true;
        return true;
    }
    rfx_param_refuse(param, text, "a colour, such as '#204080', '#20408080' or navy", error);
    const char *closest = rfx_color_suggest(text);
    if (closest)
        rfx_error_append(error, "; did you mean '%s'?", closest);
    return false;
}

static bool store_choice(const rfx_param *param, const char *text, int *choice, rfx_error *error)
{
    for (int i = 0; param->choices[i]; i++) {
        if (strcasecmp(text, param->choices[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    rfx_param_refuse(param, text, "known", error);
    rfx_error_suggest(error, text, param->choices);
    return false;
}

static bool store_choices(const rfx_param *param, const char *text, rfx_choice_pair *pair,
                          rfx_error *error)
{
    const char *comma = strchr(text, ',');
    const char *down = comma ? comma + 1 + strspn(comma + 1, " ") : text;
    char *across = rfx_asprintf(error, "%.*s", (int)strcspn(text, ","), text);
    rfx_choice_pair read = {.given = true};
    const bool known = across && store_choice(param, across, &read.across, error) &&
                       store_choice(param, down, &read.down, error);
    free(across);
    if (known)
        *pair = read;
    return known;
}

static bool store_flag(const rfx_param *param, const char *text, bool *flag, rfx_error *error)
{
    if (strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
        return rfx_param_refuse(param, text, "true or false", error);
    *flag = strcasecmp(text, "true") == 0;
    return true;
}

static bool store_text(const rfx_param *param, const char *text, void *field, rfx_error *error)
{
    if (text[0] == '\0')
        return rfx_fail(error, "--%s: the value is empty", param->name);
    if (rfx_param_is_repeatable(param))
        return rfx_strings_append(field, text, error);
    char *copy = rfx_asprintf(error, "%s", text);
    if (!copy)
        return false;
    free(*(char **)field);
    *(char **)field = copy;
    return true;
}

static bool store_indices(const rfx_param *param, const char *text, void *field, rfx_error *error)
{
    rfx_indices indices = {0};
    rfx_error problem;
    const bool is_valid = rfx_indices_parse(text, &indices, &problem);
    free(indices.items);
    return is_valid ? store_text(param, text, field, error)
                    : rfx_fail(error, "--%s: %.1900s", param->name, problem.message);
}

bool rfx_param_store(const rfx_param *param, const char *text, void *values, rfx_error *error)
{
    void *field = rfx_param_field(param, values);
    switch (param->type) {
    case RFX_TYPE_FLAG:
        return store_flag(param, text, field, error);
    case RFX_TYPE_TIME:
        return rfx_param_store_time(param, text, (rfx_time_base){0}, field, error);
    case RFX_TYPE_TIMES:
        return rfx_param_store_times(param, text, field, error);
    case RFX_TYPE_SIZE:
        return store_size(param, text, field, error);
    case RFX_TYPE_SPEED:
        return store_speed(param, text, field, error);
    case RFX_TYPE_GAIN:
        return store_gain(param, text, field, error);
    case RFX_TYPE_BYTES:
        return store_bytes(param, text, field, error);
    case RFX_TYPE_SHARD:
        return store_shard(param, text, field, error);
    case RFX_TYPE_LENGTH:
    case RFX_TYPE_OFFSET:
    case RFX_TYPE_BOX:
        return store_lengths(param, text, field, error);
    case RFX_TYPE_BOXES:
        return append_box(param, text, field, error);
    case RFX_TYPE_PAIR:
        return store_pair(param, text, field, error);
    case RFX_TYPE_POINT:
        return store_point(param, text, field, error);
    case RFX_TYPE_RANGE:
        return store_range(param, text, field, error);
    case RFX_TYPE_LIST:
        return store_list(param, text, field, error);
    case RFX_TYPE_INDICES:
        return store_indices(param, text, field, error);
    case RFX_TYPE_FORMULA:
        return store_formula(param, text, field, error);
    case RFX_TYPE_COLOR:
        return store_color(param, text, field, error);
    case RFX_TYPE_CHOICE:
        return store_choice(param, text, field, error);
    case RFX_TYPE_CHOICES:
        return store_choices(param, text, field, error);
    case RFX_TYPE_TEXT:
    case RFX_TYPE_TEXTS:
    case RFX_TYPE_PATH:
    case RFX_TYPE_PATHS:
    case RFX_TYPE_PALETTE:
        return store_text(param, text, field, error);
    default:
        return store_numeric(param, text, field, error);
    }
}
