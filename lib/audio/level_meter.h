/* Measures how loud a sound is over time, in each band. */
#ifndef RFX_AUDIO_LEVEL_METER_H
#define RFX_AUDIO_LEVEL_METER_H

#include "audio/soundtrack.h"
#include "param/sound_levels.h"

/* A level depends on no sample that is this far ahead of it. */
enum { RFX_LEVELS_LOOKAHEAD = RFX_SAMPLE_RATE / 20 };

/* Each band is 1 at its loudest before `sound->end`. The sound starts at 0. The items are the
 * arena's. */
bool rfx_sound_measure_levels(const rfx_sound *sound, rfx_sound_levels *levels, rfx_arena *arena,
                              const rfx_monitor *monitor, rfx_error *error);

#endif
