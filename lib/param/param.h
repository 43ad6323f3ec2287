/* Storing a parameter's text in the field that its table row names.
 *
 *   FLAG bool    INTEGER int    NUMBER, GAIN double    EXACT, RATE, TIME rfx_rational
 *   SIZE rfx_size    COLOR rfx_color_option    CHOICE an enum    CHOICES rfx_choice_pair
 *   POINT rfx_point_option    RANGE rfx_range_option    SPEED rfx_speed
 *   SHARD rfx_shard    TEXT, PATH, INDICES char *    TEXTS, PATHS rfx_strings
 *   LIST rfx_number_list    FORMULA rfx_formula *    PAIR rfx_pair
 *   LENGTH rfx_length    OFFSET, BOX rfx_lengths_option    TIMES rfx_time_list
 *   BOXES rfx_box_list    PALETTE char *    BYTES int64_t
 *
 * A parameter that has no default and was not given leaves its field all zero.
 */
#ifndef RFX_PARAM_PARAM_H
#define RFX_PARAM_PARAM_H

#include "base/color.h"
#include "base/list.h"
#include "base/text.h"
#include "param/number.h"

typedef struct rfx_size {
    int width, height;
} rfx_size;

typedef struct rfx_color_option {
    bool given;
    rfx_pixel color;
} rfx_color_option;

typedef struct rfx_point_option {
    bool given;
    double coordinates[3];
} rfx_point_option;

/* The sum of both. Keyframes may pass from one to the other. */
typedef struct rfx_length {
    double pixels;
    double share; /* of a whole that the parameter names; 1 is 100% */
} rfx_length;

static inline double rfx_length_resolve(rfx_length length, double whole)
{
    return length.pixels + length.share * whole;
}

typedef struct rfx_lengths_option {
    bool given;
    rfx_length x, y, width, height; /* an offset has only the first two */
} rfx_lengths_option;

typedef RFX_LIST(rfx_lengths_option) rfx_box_list;

typedef struct rfx_pair {
    double x, y;
} rfx_pair;

typedef struct rfx_range_option {
    bool given;
    double from, to;
} rfx_range_option;

typedef struct rfx_choice_pair {
    bool given;
    int across, down;
} rfx_choice_pair;

/* Per second. The speed is the sum of both; a lap is one cycle of the effect. */
typedef struct rfx_speed {
    rfx_rational laps, pixels;
} rfx_speed;

enum { RFX_MAX_LIST_LENGTH = 32 };

typedef struct rfx_number_list {
    int count;
    double items[RFX_MAX_LIST_LENGTH];
} rfx_number_list;

enum { RFX_MOST_TIMES = 1000 };

typedef RFX_LIST(double) rfx_time_list; /* seconds, in order */

/* Room for a value's text: the longest list of times, as exact fractions. */
typedef struct rfx_param_text {
    char chars[32 * RFX_MOST_TIMES];
} rfx_param_text;

typedef struct rfx_shard {
    int number, count; /* from 1 */
} rfx_shard;

/* Storage for a field of any type. */
typedef union rfx_any_value {
    rfx_number_list list; /* the largest, so that {0} clears them all */
    rfx_speed speed;
    int integer;
    double number;
    rfx_rational exact;
    rfx_color_option color;
    rfx_point_option point;
    rfx_range_option range;
    rfx_length length;
    rfx_lengths_option lengths;
    rfx_pair pair;
} rfx_any_value;

enum { RFX_MAX_SECONDS = 1000000, RFX_MAX_PIXEL_SPEED = 1000000, RFX_MAX_PERCENT = 10000 };

/* The first members of a table row for a non-negative time. */
#define RFX_TIME_PARAM(key)                                                         \
    .name = (key), .type = RFX_TYPE_TIME, .placeholder = "TIME", .unit = "seconds", \
    .max = RFX_MAX_SECONDS

#define RFX_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Table rows for a field of the `values` struct that the including file defines. */
#define RFX_NUMBER_PARAM(field, usual, low, high, measure, text)                        \
    {                                                                                   \
        .name = #field, .type = RFX_TYPE_NUMBER, .placeholder = "N", .unit = (measure), \
        .min = (low), .max = (high), .initial = #usual, .help = (text),                 \
        .offset = offsetof(values, field)                                               \
    }
#define RFX_LENGTH_PARAM(field, usual, high, text)                                       \
    {                                                                                    \
        .name = #field, .type = RFX_TYPE_LENGTH, .placeholder = "N",                     \
        .unit = "pixels, or % of the frame's height", .max = (high), .initial = (usual), \
        .help = (text), .offset = offsetof(values, field)                                \
    }
#define RFX_COLOR_PARAM(field, usual, text)                                                 \
    {                                                                                       \
        .name = #field, .type = RFX_TYPE_COLOR, .placeholder = "COLOR", .initial = (usual), \
        .help = (text), .offset = offsetof(values, field)                                   \
    }
#define RFX_CHOICE_PARAM(field, usual, text, ...)                                \
    {                                                                            \
        .name = #field, .type = RFX_TYPE_CHOICE, .placeholder = "NAME",          \
        .choices = RFX_CHOICES(__VA_ARGS__), .initial = (usual), .help = (text), \
        .offset = offsetof(values, field)                                        \
    }

static inline void *rfx_param_field(const rfx_param *param, void *values)
{
    return (char *)values + param->offset;
}

/* The same row, for storing into a variable that is not part of the table's struct. */
static inline rfx_param rfx_param_standalone(const rfx_param *param)
{
    rfx_param standalone = *param;
    standalone.offset = 0;
    return standalone;
}

bool rfx_param_store(const rfx_param *param, const char *text, void *values, rfx_error *error);

/* A time in frames or beats passes, since what those count in may not be known yet. */
bool rfx_param_check(const rfx_param *param, const char *text, rfx_error *error);

/* Checks a time in frames or beats, and writes it in `buffer` as an exact fraction of seconds,
 * which can be stored without the base; and likewise a list of times. Any other text is returned as
 * it is. `text` may lie in `buffer`. NULL on failure. */
const char *rfx_param_resolve_time(const rfx_param *param, const char *text, rfx_time_base base,
                                   rfx_param_text *buffer, rfx_error *error);

static inline bool rfx_param_is_path(const rfx_param *param)
{
    return param->type == RFX_TYPE_PATH || param->type == RFX_TYPE_PATHS;
}

/* Whether that value of it names a file. */
bool rfx_param_names_file(const rfx_param *param, const char *text);

static inline bool rfx_param_is_repeatable(const rfx_param *param)
{
    return param->type == RFX_TYPE_TEXTS || param->type == RFX_TYPE_PATHS ||
           param->type == RFX_TYPE_BOXES;
}

/* Whether YAML may write it as [a, b]. */
static inline bool rfx_param_is_tuple(const rfx_param *param)
{
    return param->type == RFX_TYPE_POINT || param->type == RFX_TYPE_RANGE ||
           param->type == RFX_TYPE_OFFSET || param->type == RFX_TYPE_LIST ||
           param->type == RFX_TYPE_INDICES || param->type == RFX_TYPE_CHOICES ||
           param->type == RFX_TYPE_PAIR || param->type == RFX_TYPE_BOX ||
           param->type == RFX_TYPE_TIMES || param->type == RFX_TYPE_PALETTE ||
           param->type == RFX_TYPE_BOXES;
}

/* Converts a value to and from the components that keyframes interpolate. */
enum { RFX_MAX_COMPONENTS = 4 };
bool rfx_param_is_animatable(const rfx_param *param);
void rfx_param_to_components(const rfx_param *param, const rfx_any_value *value, double *numbers);
void rfx_param_clamp_components(const rfx_param *param, double *numbers);
void rfx_param_store_components(const rfx_param *param, const double *numbers, void *values);
rfx_pixel rfx_color_from_components(const double *numbers);

/* Fails with `problem` unless `second` is absent or later than `first`, which may be absent too. */
bool rfx_param_check_order(rfx_rational first, rfx_rational second, const char *problem,
                           rfx_error *error);

/* Looks up a choice that comes from a file, such as a camera. Names may be empty or repeated, so
 * those from `first_numbered` on can also be chosen by index, from 0. */
bool rfx_param_choose(const char *option, const char *text, const char *const *names,
                      size_t first_numbered, size_t *chosen, rfx_error *error);

/* Stores every default into `values`, which is all zero. */
bool rfx_params_init(const rfx_param *table, void *values, rfx_error *error);
void rfx_params_free(const rfx_param *table, void *values);

#endif
