#include "param/param.h"

#include "param/param_time.h"
#include "param/value_formula.h"

#include <stdlib.h>
#include <string.h>

bool rfx_param_check(const rfx_param *param, const char *text, rfx_error *error)
{
    if (rfx_param_needs_time_base(param, text))
        return true;
    if (rfx_text_is_formula(param, text))
        return rfx_formula_text_check(param, text, error);
    const rfx_param alone[2] = {rfx_param_standalone(param)};
    rfx_any_value trial = {0};
    const bool valid = rfx_param_store(alone, text, &trial, error);
    rfx_params_free(alone, &trial);
    if (!valid && rfx_param_is_animatable(param) && strpbrk(text, "*+(") &&
        rfx_formula_text_check(param, rfx_text_format("=%s", text).chars, &(rfx_error){0}))
        rfx_error_append(error, "; a formula starts with =");
    return valid;
}

bool rfx_param_names_file(const rfx_param *param, const char *text)
{
    return rfx_param_is_path(param) || (param->type == RFX_TYPE_PALETTE && strpbrk(text, "./"));
}

bool rfx_param_choose(const char *option, const char *text, const char *const *names,
                      size_t first_numbered, size_t *chosen, rfx_error *error)
{
    const size_t count = rfx_names_until_null(names).count;
    int named;
    rfx_rational number;
    const rfx_param param = {.name = option, .type = RFX_TYPE_CHOICE, .choices = names};
    if (rfx_param_store(&param, text, &named, error)) {
        *chosen = (size_t)named;
        return true;
    }
    if (rfx_parse_number(text, &number) && number.den == 1 && number.num >= 0 &&
        number.num < (rfx_int128)(count - first_numbered)) {
        *chosen = first_numbered + (size_t)number.num;
        return true;
    }
    if (count == first_numbered + 1)
        rfx_error_append(error, ", or the number 0");
    else if (count > first_numbered)
        rfx_error_append(error, ", or a number from 0 to %zu", count - first_numbered - 1);
    return false;
}

bool rfx_params_init(const rfx_param *table, void *values, rfx_error *error)
{
    for (; table->name; table++)
        if (table->initial && !rfx_param_store(table, table->initial, values, error))
            return false;
    return true;
}

void rfx_params_free(const rfx_param *table, void *values)
{
    for (; table->name; table++) {
        if (table->type == RFX_TYPE_TEXT || table->type == RFX_TYPE_PATH ||
            table->type == RFX_TYPE_INDICES || table->type == RFX_TYPE_PALETTE)
            free(*(char **)rfx_param_field(table, values));
        else if (table->type == RFX_TYPE_FORMULA)
            free(*(rfx_formula **)rfx_param_field(table, values));
        else if (table->type == RFX_TYPE_TIMES)
            free(((rfx_time_list *)rfx_param_field(table, values))->items);
        else if (table->type == RFX_TYPE_BOXES)
            free(((rfx_box_list *)rfx_param_field(table, values))->items);
        else if (rfx_param_is_repeatable(table))
            rfx_strings_free(rfx_param_field(table, values));
    }
}

const rfx_param *rfx_param_find(const rfx_param *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

bool rfx_param_check_order(rfx_rational first, rfx_rational second, const char *problem,
                           rfx_error *error)
{
    return !rfx_rational_is_set(second) || rfx_rational_less(rfx_rational_or_zero(first), second) ||
           rfx_fail(error, "%s: %g s is not before %g s", problem, rfx_rational_double_or(first, 0),
                    rfx_rational_to_double(second));
}
