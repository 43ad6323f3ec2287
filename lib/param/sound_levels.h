/* How loud a film's sound is over time, for the formulas that follow it. */
#ifndef RFX_PARAM_SOUND_LEVELS_H
#define RFX_PARAM_SOUND_LEVELS_H

#include <stddef.h>

typedef enum rfx_band { RFX_BAND_ALL, RFX_BAND_BASS, RFX_BAND_TREBLE, RFX_BAND_COUNT } rfx_band;

enum { RFX_LEVELS_PER_SECOND = 240 };

/* Item i is for the film's time i / RFX_LEVELS_PER_SECOND. Each band runs from 0 to 1, and is 0
 * after the last item. All zero is silence. */
typedef struct rfx_sound_levels {
    float (*items)[RFX_BAND_COUNT];
    size_t count;
} rfx_sound_levels;

#endif
