/* Finds one tempo that holds for a whole piece, and its first beat. */
#ifndef RFX_AUDIO_TEMPO_H
#define RFX_AUDIO_TEMPO_H

#include "audio/onsets.h"

typedef struct rfx_tempo {
    double bpm;        /* 0 if there is no steady beat */
    double first_beat; /* in seconds */
} rfx_tempo;

bool rfx_tempo_find(rfx_tempo *tempo, const rfx_onsets *onsets, rfx_error *error);

#endif
