#include "param/param_time.h"

#include "param/param_errors.h"

#include <stdio.h>
#include <stdlib.h>

bool rfx_param_store_time(const rfx_param *param, const char *text, rfx_time_base base,
                          rfx_rational *seconds, rfx_error *error)
{
    rfx_rational value;
    if (!rfx_parse_time(text, base, &value))
        return rfx_param_refuse_number(param, text,
                                       "a time, such as 2.5, 2.5s, 250ms, 1:30, 30f or 8b", error);
    if (!rfx_rational_is_set(value))
        return rfx_fail(error, "--%s: '%s' " RFX_TEMPO_ADVICE, param->name, text);
    if (!rfx_param_check_range(param, text, rfx_rational_to_double(value), error)) {
        if (rfx_time_needs_base(text))
            rfx_error_append(error, " seconds");
        return false;
    }
    *seconds = rfx_rational_limit(value);
    return true;
}

/* Copies a list's next item, and passes it. The cursor is NULL after the last. */
static rfx_text next_item(const char **cursor)
{
    const char *item = *cursor + strspn(*cursor, " "), *comma = strchr(item, ',');
    *cursor = comma ? comma + 1 : NULL;
    return rfx_text_format("%.*s", (int)strcspn(item, ","), item);
}

typedef RFX_LIST(rfx_rational) exact_times;

/* After a failure too, free them. */
static bool read_times(const rfx_param *param, const char *text, rfx_time_base base,
                       exact_times *times, rfx_error *error)
{
    for (const char *cursor = text; cursor;) {
        rfx_rational seconds = {0};
        if (times->count == RFX_MOST_TIMES)
            return rfx_fail(error, "--%s: the list is over the limit of %d times", param->name,
                            RFX_MOST_TIMES);
        if (!rfx_param_store_time(param, next_item(&cursor).chars, base, &seconds, error) ||
            !(RFX_APPEND(*times, seconds) || rfx_out_of_memory(error)))
            return false;
    }
    return true;
}

static int compare_seconds(const void *a, const void *b)
{
    return RFX_COMPARE(*(const double *)a, *(const double *)b);
}

bool rfx_param_store_times(const rfx_param *param, const char *text, rfx_time_list *list,
                           rfx_error *error)
{
    exact_times times = {0};
    list->count = 0;
    bool going = read_times(param, text, (rfx_time_base){0}, &times, error);
    RFX_EACH (time, times.items, times.count)
        going =
            going && (RFX_APPEND(*list, rfx_rational_to_double(*time)) || rfx_out_of_memory(error));
    free(times.items);
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_seconds);
    return going;
}

bool rfx_param_needs_time_base(const rfx_param *param, const char *text)
{
    for (const char *cursor = text; param->type == RFX_TYPE_TIMES && cursor;)
        if (rfx_time_needs_base(next_item(&cursor).chars))
            return true;
    return param->type == RFX_TYPE_TIME && rfx_time_needs_base(text);
}

const char *rfx_param_resolve_time(const rfx_param *param, const char *text, rfx_time_base base,
                                   rfx_param_text *buffer, rfx_error *error)
{
    if (!rfx_param_needs_time_base(param, text))
        return text;
    exact_times times = {0};
    const bool read = read_times(param, text, base, &times, error);
    size_t used = 0;
    RFX_EACH (time, times.items, times.count)
        used += (size_t)snprintf(buffer->chars + used, sizeof buffer->chars - used, "%s%lld/%lld",
                                 used ? "," : "", (long long)time->num, (long long)time->den);
    free(times.items);
    return read ? buffer->chars : NULL;
}
