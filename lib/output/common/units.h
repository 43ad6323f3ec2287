/* A clip as the units that its format encodes, each by itself: segments, or single frames. Units
 * with equal keys have equal packets, so only the first of them need be encoded. */
#ifndef RFX_OUTPUT_COMMON_UNITS_H
#define RFX_OUTPUT_COMMON_UNITS_H

#include "base/map.h"
#include "output/common/task.h"

typedef struct rfx_unit {
    uint64_t key;  /* it covers the encoder's settings; or 0, if it must not be shared */
    int64_t first; /* its first frame in the clip */
    int frames;
    int original;               /* the first unit with its key */
    int next;                   /* the next one with its key; or 0 */
    const rfx_segment *segment; /* or NULL, for a single frame */
} rfx_unit;

/* They cover one period, which repeats until the clip ends. Free the `items`. */
typedef struct rfx_units {
    rfx_unit *items; /* NULL if each frame is a unit that has no key */
    int64_t count, period;
} rfx_units;

/* Whether a format that is made of segments takes one encoder for this whole clip. */
bool rfx_task_needs_one_encoder(const rfx_task *task);

/* After a failure too, free them. */
bool rfx_units_plan(rfx_units *units, const rfx_task *task, rfx_error *error);

static inline rfx_unit rfx_units_get(const rfx_units *units, int64_t index)
{
    return units->items ? units->items[index]
                        : (rfx_unit){.first = index, .frames = 1, .original = (int)index};
}

rfx_disk_key rfx_unit_disk_key(const rfx_unit *unit, const rfx_task *task);

typedef RFX_LIST(rfx_unit) rfx_unit_list;

/* The frames that writing the task would copy, from earlier in the clip or from the cache. The
 * units that it would encode and could share are added to `encoded`, unless that is NULL. */
bool rfx_task_count_reused(const rfx_task *task, int64_t *frames, rfx_unit_list *encoded,
                           rfx_error *error);

/* Drops the units whose keys are known, and gives their frames. The rest become known, up to about
 * as many as a store keeps. */
int64_t rfx_unit_list_drop_known(rfx_unit_list *units, rfx_map *known);

#endif
