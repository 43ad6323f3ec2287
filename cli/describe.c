#include "describe.h"

#include <stdio.h>
#include <string.h>

#define APPEND(buffer, ...) \
    snprintf(strchr(buffer, '\0'), sizeof(buffer) - strlen(buffer), __VA_ARGS__)

bool has_range(const rfx_param *param)
{
    return param->min < param->max;
}

description describe(const rfx_param *param)
{
    description words = {"", ""};
    if (param->letter)
        APPEND(words.usage, "-%c, ", param->letter);
    APPEND(words.usage, "--%s", param->name);
    if (param->placeholder)
        APPEND(words.usage, " %s", param->placeholder);

    APPEND(words.text, "%s", param->help);
    if (param->unit)
        APPEND(words.text, " (%s)", param->unit);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        APPEND(words.text, "%s%s", i == 0 ? ". One of " : ", ", param->choices[i]);
    if (param->initial || param->automatic)
        APPEND(words.text, ". Default: %s", param->initial ? param->initial : param->automatic);
    APPEND(words.text, ".");
    return words;
}
