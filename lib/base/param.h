/* Storing a parameter's text in the field that its table row names.
 *
 *   FLAG bool    INTEGER int    NUMBER double    EXACT, RATE, TIME rfx_rational
 *   SIZE rfx_size    COLOR rfx_color_option    CHOICE an enum    CHOICES rfx_choice_pair
 *   POINT rfx_point_option    RANGE rfx_range_option    TEXT char *    TEXTS rfx_texts
 *
 * A parameter that has no default and was not given leaves its field all zero.
 */
#ifndef RFX_BASE_PARAM_H
#define RFX_BASE_PARAM_H

#include "base/color.h"
#include "base/rational.h"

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

typedef struct rfx_range_option {
    bool given;
    double from, to;
} rfx_range_option;

typedef struct rfx_choice_pair {
    bool given;
    int across, down;
} rfx_choice_pair;

typedef struct rfx_texts {
    char **items;
    size_t count;
} rfx_texts;

#define RFX_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

bool rfx_param_store(const rfx_param *param, const char *text, void *values, rfx_error *error);

/* Adds a copy. */
bool rfx_texts_append(rfx_texts *list, const char *text, rfx_error *error);
void rfx_texts_free(rfx_texts *list);

/* For an option whose choices come from a file. Those from `first_numbered` on may be nameless or
 * share a name, so they also answer to their number, counted from 0. */
bool rfx_choose_by_name(const char *option, const char *text, const char *const *names,
                        size_t first_numbered, size_t *chosen, rfx_error *error);

/* Stores every default into `values`, which is all zero. */
bool rfx_params_init(const rfx_param *table, void *values, rfx_error *error);
void rfx_params_free(const rfx_param *table, void *values);

#endif
