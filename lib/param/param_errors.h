/* The errors for a value that its parameter cannot take. */
#ifndef RFX_PARAM_PARAM_ERRORS_H
#define RFX_PARAM_PARAM_ERRORS_H

#include "base/error.h"

#include <string.h>

static inline bool rfx_param_refuse(const rfx_param *param, const char *text, const char *wanted,
                                    rfx_error *error)
{
    return rfx_fail(error, "--%s: '%s' is not %s", param->name, text, wanted);
}

static inline bool rfx_param_refuse_number(const rfx_param *param, const char *text,
                                           const char *wanted, rfx_error *error)
{
    rfx_param_refuse(param, text, wanted, error);
    if (text[0] == '=')
        rfx_error_append(error, "; a formula goes only where keyframes may");
    else if (strchr(text, ','))
        rfx_error_append(error, "; write a decimal point, not a comma");
    return false;
}

static inline bool rfx_param_check_range(const rfx_param *param, const char *text, double number,
                                         rfx_error *error)
{
    return (number >= param->min && number <= param->max) ||
           rfx_fail(error, "--%s: '%s' is out of range; use %.10g to %.10g", param->name, text,
                    param->min, param->max);
}

#endif
