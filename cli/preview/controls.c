#include "controls.h"

#include "describe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_numeric(const rfx_param *param)
{
    return param->type == RFX_TYPE_INTEGER || param->type == RFX_TYPE_NUMBER ||
           param->type == RFX_TYPE_EXACT || param->type == RFX_TYPE_SPEED ||
           param->type == RFX_TYPE_LENGTH;
}

/* False for anything but a number or a fraction and its unit, such as keyframes or a formula. */
static bool read_number(const char *text, double *value, const char **suffix)
{
    char *end;
    *value = strtod(text, &end);
    if (end > text && *end == '/')
        *value /= strtod(end + 1, &end);
    *suffix = end;
    return end > text && isfinite(*value) && strlen(end) <= strlen("px/s") && !strchr(end, ':');
}

static void add_number(controls *all, const rfx_param *param, size_t place, size_t input)
{
    number added = {param, place, input, .suffix = "",
                    .text =
                        place == NOT_GIVEN ? param->initial : all->given->settings[place].value};
    if (all->number_count < MOST_NUMBERS && is_numeric(param) &&
        (!added.text || read_number(added.text, &added.value, &added.suffix)))
        all->numbers[all->number_count++] = added;
}

static bool is_varied_by_each(const arguments *given, const char *name)
{
    for (size_t i = 0; i < given->setting_count; i++) {
        const char *text = given->settings[i].value + strspn(given->settings[i].value, "-");
        if (strcmp(given->settings[i].param->name, "each") == 0 &&
            strncmp(text, name, strlen(name)) == 0 && text[strlen(name)] == '=')
            return true;
    }
    return false;
}

/* Among several inputs each repeat is for one of them. For one input, the last counts. */
static void add_param(controls *all, const rfx_param *param, bool needs_setting)
{
    const arguments *given = all->given;
    if (is_varied_by_each(given, param->name))
        return;
    size_t count = 0, last = NOT_GIVEN;
    for (size_t i = 0; i < given->setting_count; i++)
        if (strcmp(given->settings[i].param->name, param->name) == 0) {
            count++;
            last = i;
        }
    if (count > 1 && given->word_count > 2) {
        for (size_t i = 0, input = 0; i <= last; i++)
            if (strcmp(given->settings[i].param->name, param->name) == 0)
                add_number(all, param, i, ++input);
    } else if (count || !needs_setting) {
        add_number(all, param, last, 0);
    }
}

/* The mirage's own strengths are among the options of scenes, and the plan gives their values. */
static const double *planned_value(const rfx_param *param, const rfx_plan *plan)
{
    return strcmp(param->name, "wobble") == 0     ? &plan->wobble
           : strcmp(param->name, "dissolve") == 0 ? &plan->dissolve
                                                  : NULL;
}

controls controls_of(const arguments *given)
{
    controls all = {.given = given};
    const rfx_effect_info *effect = rfx_effect_find(given->words[0], &(rfx_error){0});
    if (!effect)
        return all;
    for (const rfx_param *param = effect->params; param->name; param++)
        add_param(&all, param, false);
    for (size_t i = 0; rfx_group_at(i); i++) {
        const rfx_group *group = rfx_group_at(i);
        for (const rfx_param *param = group->params; group->scope != RFX_OF_FILM && param->name;
             param++)
            if (!rfx_param_find(effect->params, param->name))
                add_param(&all, param,
                          !(effect->is_mirage && planned_value(param, &(rfx_plan){0})));
    }
    return all;
}

edits no_edits(void)
{
    edits none = {0};
    for (size_t i = 0; i < MOST_VARIANTS; i++)
        none.choices[i] = NOT_GIVEN;
    return none;
}

const char *number_text(const controls *all, const edits *changes, size_t index)
{
    return changes->numbers[index][0] ? changes->numbers[index] : all->numbers[index].text;
}

/* The largest of 1, 2 and 5 times a power of ten that is no more than that. */
static double round_down(double step)
{
    const double power = pow(10, floor(log10(step) + 1e-9)), digit = step / power + 1e-9;
    return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

/* A tenth of the value that it started with; for 0, a small share of its range. */
static double step_of(const number *control)
{
    const rfx_param *param = control->param;
    if (control->value != 0)
        return round_down(fabs(control->value) / 10);
    const double range = param->max - param->min;
    return round_down(range <= 10 ? 0.05 : fmin(range / 1000, 5));
}

void step_number(const controls *all, edits *changes, size_t index, double steps,
                 const rfx_plan *plan)
{
    number control = all->numbers[index];
    const rfx_param *param = control.param;
    const double *planned = planned_value(param, plan);
    double value = planned ? *planned : (param->min + param->max) / 2;
    const char *text = number_text(all, changes, index);
    if (text)
        read_number(text, &value, &(const char *){NULL});
    if (!control.text)
        control.value = value;

    const double move = steps * step_of(&control);
    value = param->type == RFX_TYPE_INTEGER ? round(value + copysign(fmax(fabs(move), 1), move))
                                            : value + move;
    /* A range counts in the plain unit, but no unit changes a sign. */
    if (has_range(param) && !control.suffix[0])
        value = fmin(fmax(value, param->min), param->max);
    else if (has_range(param) && param->min >= 0)
        value = fmax(value, 0);
    snprintf(changes->numbers[index], NUMBER_SIZE, "%.9g%s", round(value * 1e6) / 1e6 + 0.0,
             control.suffix);
}

size_t chosen_of(const edits *changes, const rfx_preview_info *info, size_t variant)
{
    const rfx_variant *own = &info->variants[variant];
    return changes->choices[variant] < own->choices.count ? changes->choices[variant] : own->chosen;
}

bool step_variant(edits *changes, const rfx_preview_info *info, size_t variant, int direction)
{
    const size_t count = info->variants[variant].choices.count,
                 before = chosen_of(changes, info, variant);
    changes->choices[variant] = (before + (direction > 0 ? 1 : count - 1)) % count;
    return before == (direction > 0 ? count - 1 : 0);
}
