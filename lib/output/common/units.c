#include "output/common/units.h"

#include "output/common/format.h"

#include <stdlib.h>

/* A longer period is encoded frame by frame with no keys, so that planning stays small. */
enum { MOST_KEYED_FRAMES = 1 << 20 };

bool rfx_task_needs_one_encoder(const rfx_task *task)
{
    return !task->clip->segment_count || rfx_encoding_needs_one_encoder(task->encoding);
}

static uint64_t hash_encoding(uint64_t hash, const rfx_encoding *encoding)
{
    const double crf = rfx_rational_double_or(encoding->crf, -1);
    hash = rfx_hash_bytes(hash, &crf, sizeof crf);
    hash = rfx_hash_number(hash, encoding->has_bt709_transfer);
    hash = rfx_hash_text(hash, encoding->preset ? encoding->preset : "");
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
        hash = rfx_hash_text(hash, *pair);
    return hash;
}

/* All but the pixels that decides a packet. */
static uint64_t hash_settings(const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    const rfx_format *format = task->format;
    const int64_t numbers[] = {
        format->id,  format->reuse, format->alpha,          clip->opaque,
        clip->width, clip->height,  (int64_t)clip->fps.num, (int64_t)clip->fps.den};
    uint64_t hash = rfx_hash_bytes(0, numbers, sizeof numbers);
    hash = rfx_hash_text(hash, format->codec ? format->codec : "");
    if (clip->palette)
        hash = rfx_hash_bytes(hash, clip->palette->colors,
                              (size_t)clip->palette->count * sizeof *clip->palette->colors);
    return task->encoding ? hash_encoding(hash, task->encoding) : hash;
}

static uint64_t hash_segment(uint64_t settings, const rfx_task *task, const rfx_segment *segment)
{
    return task->format->hash_tuning(rfx_hash_number(settings, segment->key), task->clip, segment);
}

static bool list_segments(rfx_units *units, const rfx_task *task, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const uint64_t settings = hash_settings(task);
    *units = (rfx_units){rfx_alloc(clip->segment_count, sizeof(rfx_unit), error), 0, clip->frames};
    RFX_EACH (segment, clip->segments.items + clip->first_segment,
              units->items ? clip->segment_count : 0)
        units->items[units->count++] =
            (rfx_unit){segment->key ? hash_segment(settings, task, segment) : 0,
                       segment->first - clip->first, segment->frames, .segment = segment};
    return units->items != NULL;
}

static bool list_frames(rfx_units *units, const rfx_task *task, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    *units = (rfx_units){NULL, clip->frames, clip->frames};
    if (!clip->graph || clip->period > MOST_KEYED_FRAMES || clip->frames == 0)
        return true;
    const uint64_t settings = hash_settings(task);
    units->count = units->period = clip->period;
    bool going = (units->items = rfx_alloc((size_t)units->count, sizeof(rfx_unit), error));
    for (int64_t i = 0; going && i < units->count; i++) {
        const uint64_t key = rfx_clip_summarize(clip, clip->first + i).key;
        units->items[i] = (rfx_unit){rfx_hash_number(settings, key), i, .frames = 1};
        going = rfx_monitor_check(task->monitor, error);
    }
    return going;
}

/* Links each unit in after its original, from the last to the first, so that the links ascend. */
static bool link_repeats(rfx_units *units, rfx_error *error)
{
    rfx_map originals = {0};
    bool going = true;
    for (int i = 0; going && i < units->count; i++) {
        rfx_unit *unit = &units->items[i];
        const rfx_unit *original = rfx_map_get(&originals, unit->key);
        unit->original = original ? original->original : i;
        going = original || !unit->key || rfx_map_put(&originals, unit->key, unit, error);
    }
    for (int i = (int)units->count; going && i-- > 0;) {
        rfx_unit *unit = &units->items[i], *original = &units->items[unit->original];
        if (original != unit) {
            unit->next = original->next;
            original->next = i;
        }
    }
    free(originals.slots);
    return going;
}

bool rfx_units_plan(rfx_units *units, const rfx_task *task, rfx_error *error)
{
    return (task->format->reuse == RFX_REUSES_SEGMENTS ? list_segments(units, task, error)
                                                       : list_frames(units, task, error)) &&
           (!units->items || link_repeats(units, error));
}

rfx_disk_key rfx_unit_disk_key(const rfx_unit *unit, const rfx_task *task)
{
    return rfx_disk_key_of(task->cache_salt, &unit->key, sizeof unit->key);
}

bool rfx_task_count_reused(const rfx_task *task, int64_t *frames, rfx_unit_list *encoded,
                           rfx_error *error)
{
    const rfx_reuse reuse = task->format->reuse;
    *frames = reuse == RFX_REUSES_LAPS ? RFX_MAX(task->clip->frames - task->clip->period, 0) : 0;
    if (reuse != RFX_REUSES_FRAMES &&
        (reuse != RFX_REUSES_SEGMENTS || rfx_task_needs_one_encoder(task)))
        return true;
    rfx_units units;
    bool going = rfx_units_plan(&units, task, error);
    *frames = task->clip->frames - units.period;
    for (int i = 0; going && units.items && i < units.count; i++) {
        const rfx_unit *unit = &units.items[i];
        if (unit->original != i || (unit->key && task->cache &&
                                    rfx_disk_cache_has(task->cache, rfx_unit_disk_key(unit, task))))
            *frames += unit->frames;
        else if (encoded && unit->key)
            going = RFX_APPEND(*encoded, *unit) || rfx_out_of_memory(error);
    }
    free(units.items);
    return going;
}

int64_t rfx_unit_list_drop_known(rfx_unit_list *units, rfx_map *known)
{
    enum { MOST_KNOWN = 1 << 16 };
    int64_t frames = 0;
    size_t count = 0;
    RFX_EACH (unit, units->items, units->count) {
        if (rfx_map_get(known, unit->key)) {
            frames += unit->frames;
            continue;
        }
        /* If it cannot be stored, the estimate is only lower. */
        if (known->count < MOST_KNOWN)
            rfx_map_put(known, unit->key, known, &(rfx_error){0});
        units->items[count++] = *unit;
    }
    units->count = count;
    return frames;
}
