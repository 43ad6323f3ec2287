#include "graph/rounding.h"

#include "graph/worker.h"
#include "param/value_formula.h"

#include <math.h>

/* Keys are doubles, so one that lies on the limit may seem to be just either side of it. */
#define NANOSECOND (1.0 / RFX_MAX_DENOMINATOR)

double rfx_round_to_hold_key(const rfx_value *value, double seconds, double limit)
{
    if (rfx_value_is_formula(value))
        return rfx_value_last_pulse(value, seconds, limit - NANOSECOND);
    for (size_t i = 1; i < value->count && value->keys[i].seconds < limit - NANOSECOND; i++) {
        const rfx_keyframe *key = &value->keys[i];
        if (key->seconds > seconds && rfx_value_ease_into(value, key) == RFX_EASE_HOLD)
            seconds = key->seconds;
    }
    return seconds;
}

static double round_to_hold_keys(const rfx_settings *settings, double seconds, double limit)
{
    RFX_EACH_SETTING (setting, settings)
        seconds = rfx_round_to_hold_key(&setting->value, seconds, limit);
    return seconds;
}

static rfx_rational round_to(rfx_rational change, rfx_rational time, rfx_rational limit)
{
    return rfx_rational_is_set(change) && rfx_rational_less(time, change) &&
                   rfx_rational_less(change, limit)
               ? change
               : time;
}

rfx_rational rfx_round_to_layer_change(const rfx_layer *layer, rfx_rational time,
                                       rfx_rational limit)
{
    if (!rfx_rational_is_set(limit))
        return time;
    limit = rfx_rational_sub(limit, layer->shot->start);
    time = round_to(layer->options->to, round_to(layer->options->from, time, limit), limit);

    const double now = rfx_rational_to_double(time), end = rfx_rational_to_double(limit);
    double key = now;
    /* A group's layers are rounded apart. */
    for (const rfx_spec *spec = layer->spec; spec && !spec->kind->plans_children;
         spec = spec->children)
        key = round_to_hold_keys(&spec->other_settings,
                                 round_to_hold_keys(&spec->settings, key, end), end);
    return key > now ? rfx_rational_from_double(key + NANOSECOND, RFX_MAX_DENOMINATOR) : time;
}

double rfx_seconds_since_last(const rfx_time_list *times, const rfx_layer *layer,
                              const rfx_worker *worker, rfx_rational time)
{
    const bool rounds = rfx_rational_is_set(worker->rounding_limit) && worker->step.num;
    const double now = rfx_rational_to_double(time),
                 limit = rounds ? rfx_rational_to_double(rfx_rational_sub(worker->rounding_limit,
                                                                          layer->shot->start)) -
                                      NANOSECOND
                                : now + NANOSECOND;
    size_t passed = 0;
    while (passed < times->count && times->items[passed] < limit)
        passed++;
    if (!passed)
        return INFINITY;
    const double last = times->items[passed - 1], step = rfx_rational_to_double(worker->step);
    return rounds ? floor((limit - last) / step) * step : fmax(now - last, 0);
}
