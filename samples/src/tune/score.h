/* The theme: four bars in A minor, on a grid of sixteenth notes. */
#ifndef TUNE_SCORE_H
#define TUNE_SCORE_H

enum { BARS = 4, STEPS_PER_BAR = 16, STEPS = BARS * STEPS_PER_BAR };

/* A step holds a MIDI note number, or one of these. */
enum { REST = 0, TIE = 1 };

extern const int lead_part[STEPS];
extern const int arpeggio_part[STEPS];
extern const int bass_part[STEPS];

/* Kick, snare, tom, closed and open hi-hat, by their initials K, S, T, h and o. */
extern const char drum_part[STEPS + 1];

#endif
