#include "project/mix_measures.h"

#include "audio/level_meter.h"
#include "base/hash.h"
#include "source/dependencies.h"

#include <stdatomic.h>

typedef struct measurement {
    rfx_asset asset;
    rfx_arena arena;
    rfx_loudness_gain gain;
    rfx_sound_levels levels;
} measurement;

typedef struct request {
    rfx_asset_request base;
    const rfx_mix *mix;
    rfx_sample_range range;
    rfx_threads threads;
    rfx_overload overload;
    rfx_rational lufs; /* absent for levels */
    int64_t most, played;
} request;

static void free_measurement(rfx_asset *asset)
{
    rfx_arena_free(&((measurement *)asset)->arena);
}

static bool decode(const request *wanted, int64_t end, rfx_error *error)
{
    const rfx_mix *mix = wanted->mix;
    return rfx_soundtrack_add_all(mix->soundtrack, mix->own, mix->videos,
                                  (rfx_sample_range){wanted->range.from, end}, mix->monitor, error);
}

static bool find_gain(const request *wanted, measurement *found, rfx_error *error)
{
    const rfx_mix *mix = wanted->mix;
    const rfx_sound sound = {mix->soundtrack,
                             .first = wanted->range.from,
                             .count = wanted->range.to - wanted->range.from,
                             .end = wanted->range.to,
                             .overload = wanted->overload,
                             .ceiling = RFX_CEILING_TRUE_PEAK};
    return decode(wanted, sound.end, error) &&
           rfx_sound_find_gain(sound, rfx_rational_to_double(wanted->lufs), &found->gain,
                               wanted->threads, mix->monitor, error);
}

static bool find_levels(const request *wanted, measurement *found, rfx_error *error)
{
    const rfx_mix *mix = wanted->mix;
    int64_t end = wanted->range.to;
    if (!decode(wanted, RFX_MAX(wanted->played, wanted->most) + RFX_LEVELS_LOOKAHEAD, error))
        return false;
    RFX_EACH (voice, mix->soundtrack->voices.items, mix->soundtrack->voices.count)
        end = RFX_MAX(end, RFX_MIN(rfx_voice_end(voice), wanted->most));
    const rfx_sound sound = {mix->soundtrack,
                             .count = RFX_MAX(end, wanted->played) + RFX_LEVELS_LOOKAHEAD,
                             .end = end, .overload = RFX_OVERLOAD_KEPT};
    return rfx_sound_measure_levels(&sound, &found->levels, &found->arena, mix->monitor, error);
}

static bool load(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                 rfx_error *error)
{
    (void)monitor;
    const request *wanted = (const request *)base;
    measurement *found = rfx_alloc(1, sizeof *found, error);
    if (!found)
        return false;
    *asset = &found->asset;
    found->asset.free_contents = free_measurement;
    const bool measured =
        (rfx_rational_is_set(wanted->lufs) ? find_gain : find_levels)(wanted, found, error);
    found->asset.bytes = sizeof *found + found->levels.count * sizeof *found->levels.items;
    /* The decoded samples stay, for the next voices that are added. */
    wanted->mix->soundtrack->voices.count = 0;
    return measured;
}

static bool hash_tracks(rfx_tracks tracks, const rfx_graph *graph, uint64_t *hash, rfx_error *error)
{
    /* A pipe holds something else each time. */
    static atomic_uint_fast64_t pipes_seen;
    RFX_EACH (track, tracks.items, tracks.count) {
        const rfx_dependencies *files =
            rfx_dependency_index_find(graph->files, track->options.input, error);
        if (!files)
            return false;
        *hash = rfx_hash_number(rfx_track_hash(track, *hash),
                                rfx_dependencies_is_pipe(files) ? ++pipes_seen : files->version);
    }
    return true;
}

bool rfx_mix_hash_tracks(const rfx_mix *mix, const rfx_graph *graph, uint64_t *hash,
                         rfx_error *error)
{
    return hash_tracks(mix->own, graph, hash, error) &&
           hash_tracks(mix->videos, graph, hash, error);
}

/* The caller releases it. */
static measurement *acquire(request wanted, const rfx_graph *graph, rfx_error *error)
{
    const rfx_mix *mix = wanted.mix;
    wanted.range = (rfx_sample_range){rfx_seconds_to_samples(mix->range.from),
                                      rfx_seconds_to_samples(mix->range.to)};
    const int64_t numbers[] = {wanted.range.from, wanted.range.to,
                               wanted.most,       wanted.played,
                               wanted.overload,   rfx_rational_is_set(wanted.lufs)};
    uint64_t *key = &wanted.base.key;
    *key = rfx_hash_bytes(rfx_hash_text(0, "mix"), numbers, sizeof numbers);
    *key = rfx_hash_bytes(*key, &wanted.lufs, sizeof wanted.lufs);
    wanted.base.load = load;
    wanted.threads = graph->threads;
    return rfx_mix_hash_tracks(mix, graph, key, error)
               ? (measurement *)rfx_asset_acquire(graph->cache, &wanted.base, mix->monitor, error)
               : NULL;
}

bool rfx_mix_find_gain(const rfx_mix *mix, rfx_overload overload, rfx_rational lufs,
                       const rfx_graph *graph, rfx_loudness_gain *found, rfx_error *error)
{
    measurement *kept =
        acquire((request){.mix = mix, .overload = overload, .lufs = lufs}, graph, error);
    if (!kept)
        return false;
    *found = kept->gain;
    rfx_asset_release(&kept->asset);
    return true;
}

bool rfx_mix_measure_levels(const rfx_mix *mix, int64_t most, int64_t played, rfx_graph *graph,
                            rfx_sound_levels *levels, rfx_error *error)
{
    measurement *kept =
        acquire((request){.mix = mix,
                          .most = most,
                          .played = RFX_MAX(played, rfx_seconds_to_samples(mix->range.to))},
                graph, error);
    if (!kept)
        return false;
    const size_t count = kept->levels.count;
    levels->items =
        rfx_arena_copy(&graph->arena, kept->levels.items, count * sizeof *levels->items, error);
    levels->count = levels->items ? count : 0;
    rfx_asset_release(&kept->asset);
    return levels->items != NULL;
}
