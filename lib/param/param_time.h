/* Parameters that hold a time, or a list of times. */
#ifndef RFX_PARAM_PARAM_TIME_H
#define RFX_PARAM_PARAM_TIME_H

#include "param/param.h"

bool rfx_param_store_time(const rfx_param *param, const char *text, rfx_time_base base,
                          rfx_rational *seconds, rfx_error *error);
bool rfx_param_store_times(const rfx_param *param, const char *text, rfx_time_list *list,
                           rfx_error *error);

/* Whether the text has a time in frames or beats. */
bool rfx_param_needs_time_base(const rfx_param *param, const char *text);

#endif
