/* Comparing the sound of two sides. */
#ifndef RFX_DIFF_SOUND_H
#define RFX_DIFF_SOUND_H

#include "diff/comparison.h"

/* Fills in the verdict's `sound`, once the frames have been compared. */
bool rfx_comparison_compare_sound(rfx_comparison *comparison, rfx_error *error);

#endif
