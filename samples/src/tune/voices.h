/* The instruments. Each adds to a loop, and what rings past its end comes round to its start. */
#ifndef TUNE_VOICES_H
#define TUNE_VOICES_H

#include "score.h"

#include <stdint.h>

enum { SAMPLE_RATE = 24000, BEATS_PER_MINUTE = 120, STEPS_PER_BEAT = 4 };
enum { SAMPLES = STEPS * SAMPLE_RATE * 60 / (BEATS_PER_MINUTE * STEPS_PER_BEAT) };

/* Pulses alias badly at the sample rate, so they are played in finer ticks and filtered down. */
enum { TICKS_PER_SAMPLE = 16, TICKS = SAMPLES * TICKS_PER_SAMPLE };

void play_lead(int32_t loop[TICKS]);
void play_arpeggio(int32_t loop[TICKS]);
void play_bass(int32_t loop[TICKS]);
void play_drums(int32_t loop[TICKS]);

#endif
