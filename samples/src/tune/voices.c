#include "voices.h"

#include <stdlib.h>

enum { TICK_RATE = SAMPLE_RATE * TICKS_PER_SAMPLE, MILLISECOND = TICK_RATE / 1000 };
enum { STEP = TICKS / STEPS, ECHO_DELAY = 3 * STEP };
enum { FULL = 1 << 14 }; /* Of waves and envelopes. */

typedef struct {
    int eighths_high; /* Of a pulse; none makes a triangle. */
    int volume;
    int half_life; /* In milliseconds. */
    int vibrato;   /* In thousandths of the frequency. */
    int echo;      /* In percent. */
} instrument;

typedef struct {
    int length; /* In milliseconds. */
    int first_hertz, last_hertz, tone_volume;
    int noise_hertz, noise_volume;
} drum;

static int64_t millihertz_of(int note)
{
    static const int64_t from_c8[] = {4186009, 4434922, 4698636, 4978032, 5274041, 5587652,
                                      5919911, 6271927, 6644875, 7040000, 7458620, 7902133};
    return from_c8[note % 12] >> (9 - note / 12);
}

/* A cycle is 2^32, so phases wrap by themselves. */
static uint32_t phase_per_tick(int64_t millihertz)
{
    return (uint32_t)((millihertz << 32) / (1000 * (int64_t)TICK_RATE));
}

static int64_t triangle(uint32_t phase)
{
    return FULL - abs((int)((phase + (1U << 30)) >> 16) - 2 * FULL);
}

/* Sixteen levels, as on the NES; their buzz carries the bass on small speakers. */
static int64_t stepped_triangle(uint32_t phase)
{
    return triangle((phase & 0xf8000000U) | 0x04000000U);
}

/* The two levels average to zero at any width. */
static int64_t pulse(uint32_t phase, int eighths_high)
{
    return ((int)(phase >> 29) < eighths_high ? 8 - eighths_high : -eighths_high) * FULL / 4;
}

/* Every sound starts from silence and returns to it, or it would click. */
static int64_t gate(int64_t tick, int64_t length)
{
    const int64_t opening = FULL * tick / MILLISECOND / 2;
    const int64_t closing = FULL * (length - tick) / MILLISECOND / 14;
    const int64_t least = opening < closing ? opening : closing;
    return least < FULL ? least : FULL;
}

/* It swells from nothing, so only held notes waver. */
static int64_t wavered(int64_t millihertz, int vibrato, int tick)
{
    const int64_t swell = tick < 3 * STEP ? tick * 100 / (3 * STEP) : 100;
    const int64_t swing = triangle(phase_per_tick(6000) * (uint32_t)tick) * swell * swell / 10000;
    return millihertz + millihertz * vibrato * swing / FULL / 1000;
}

static void play_note(int32_t loop[TICKS], instrument voice, int note, int start, int length)
{
    const int64_t half_life = voice.half_life * MILLISECOND;
    uint32_t phase = 0;
    for (int tick = 0; tick < length; tick++) {
        const int64_t wave =
            voice.eighths_high ? pulse(phase, voice.eighths_high) : stepped_triangle(phase);
        const int64_t envelope = gate(tick, length) * half_life / (half_life + tick);
        const int32_t value = (int32_t)(wave * envelope / FULL * voice.volume);
        loop[(start + tick) % TICKS] += value;
        loop[(start + tick + ECHO_DELAY) % TICKS] += value * voice.echo / 100;
        phase += phase_per_tick(wavered(millihertz_of(note), voice.vibrato, tick));
    }
}

static void play_part(int32_t loop[TICKS], instrument voice, const int part[STEPS])
{
    for (int step = 0; step < STEPS; step++) {
        if (part[step] == REST || part[step] == TIE)
            continue;
        int steps = 1;
        while (part[(step + steps) % STEPS] == TIE)
            steps++;
        play_note(loop, voice, part[step], step * STEP, steps * STEP);
    }
}

void play_lead(int32_t loop[TICKS])
{
    const instrument lead = {
        .eighths_high = 2, .volume = 52, .half_life = 700, .vibrato = 14, .echo = 14};
    play_part(loop, lead, lead_part);
}

void play_arpeggio(int32_t loop[TICKS])
{
    play_part(loop, (instrument){.eighths_high = 4, .volume = 36, .half_life = 60}, arpeggio_part);
}

void play_bass(int32_t loop[TICKS])
{
    play_part(loop, (instrument){.volume = 92, .half_life = 900}, bass_part);
}

/* A falling tone for the skin, and a shift register's noise for the rattle. */
static void strike(int32_t loop[TICKS], drum sound, int step)
{
    const int length = sound.length * MILLISECOND;
    uint32_t phase = 0;
    uint32_t bits = 0x2a5bU + 97U * (uint32_t)step;
    for (int tick = 0; tick < length; tick++) {
        const int64_t left = (int64_t)FULL * (length - tick) / length;
        const int64_t decay = left * left / FULL;
        const int64_t bend = (sound.first_hertz - sound.last_hertz) * decay * decay / FULL;
        phase += phase_per_tick(1000 * (sound.last_hertz + bend / FULL));
        if (tick % (TICK_RATE / sound.noise_hertz) == 0)
            bits = bits >> 1 ^ (bits & 1 ? 0xb400U : 0);
        const int64_t wave =
            triangle(phase) * sound.tone_volume + (bits & 1 ? FULL : -FULL) * sound.noise_volume;
        loop[(step * STEP + tick) % TICKS] +=
            (int32_t)(wave * decay / FULL * gate(tick, length) / FULL);
    }
}

void play_drums(int32_t loop[TICKS])
{
    static const drum kit[] = {
        ['K'] = {130, 190, 48, 130, 3000, 6},   ['S'] = {170, 260, 170, 56, 12000, 62},
        ['T'] = {140, 220, 110, 100, 6000, 18}, ['h'] = {45, 0, 0, 0, 24000, 30},
        ['o'] = {190, 0, 0, 0, 24000, 26},
    };
    for (int step = 0; step < STEPS; step++)
        if (drum_part[step] != '.')
            strike(loop, kit[(int)drum_part[step]], step);
}
