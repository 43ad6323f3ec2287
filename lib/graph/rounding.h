/* In a film with a tempo, what changes abruptly does so on the nearest frame. If that frame comes
 * just before the change, the part that changes is drawn as it is at the change. */
#ifndef RFX_GRAPH_ROUNDING_H
#define RFX_GRAPH_ROUNDING_H

#include "graph/layer.h"

/* The last `hold` key or formula's pulse after `seconds` and before `limit`; or else `seconds`. */
double rfx_round_to_hold_key(const rfx_value *value, double seconds, double limit);

/* The shot's time at which to draw a layer: the same for its `from`, its `to` and the keys of it,
 * its effects and its source. `limit` is the worker's, and may be absent. */
rfx_rational rfx_round_to_layer_change(const rfx_layer *layer, rfx_rational time,
                                       rfx_rational limit);

/* How long ago the last of a layer's times was; or infinity before the first. With a tempo this
 * counts whole frames, from the one that is nearest to that time. */
double rfx_seconds_since_last(const rfx_time_list *times, const rfx_layer *layer,
                              const struct rfx_worker *worker, rfx_rational time);

#endif
