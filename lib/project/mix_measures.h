/* What is measured in a mix is kept among the assets, so that the variants of a film and the
 * layers that show it measure an equal mix once. */
#ifndef RFX_PROJECT_MIX_MEASURES_H
#define RFX_PROJECT_MIX_MEASURES_H

#include "audio/loudness.h"
#include "graph/graph.h"
#include "param/sound_levels.h"

typedef struct rfx_mix {
    rfx_tracks own, videos;
    rfx_time_range range; /* that counts; fades end with it */
    /* Where the tracks are decoded, if they must be. It has no voices before or after. */
    rfx_soundtrack *soundtrack;
    const rfx_monitor *monitor; /* it may be kept with a pipe, as long as the soundtrack is */
} rfx_mix;

/* Continues the hash with what its tracks play and when, and their files' versions. */
bool rfx_mix_hash_tracks(const rfx_mix *mix, const rfx_graph *graph, uint64_t *hash,
                         rfx_error *error);

/* `overload` is how the mix will be treated after the gain. */
bool rfx_mix_find_gain(const rfx_mix *mix, rfx_overload overload, rfx_rational lufs,
                       const rfx_graph *graph, rfx_loudness_gain *found, rfx_error *error);

/* The range starts at 0, and grows to the end of any track, up to the sample `most`. The levels go
 * on until the sample `played`, if that is later. Their items are the graph's. */
bool rfx_mix_measure_levels(const rfx_mix *mix, int64_t most, int64_t played, rfx_graph *graph,
                            rfx_sound_levels *levels, rfx_error *error);

#endif
