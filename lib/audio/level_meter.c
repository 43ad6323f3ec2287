#include "audio/level_meter.h"

#include "audio/mixer.h"

#include <math.h>
#include <sleef.h>

enum { HOP = RFX_SAMPLE_RATE / RFX_LEVELS_PER_SECOND, BASS_HERTZ = 150, TREBLE_HERTZ = 4000 };

/* In hops. The window spans several cycles of a low note, so that the level does not ripple. It is
 * centred a little ahead, so that a hit is near its height at the moment that it starts. */
enum { WINDOW = 8, LOOKAHEAD = 5, BASS_DELAY = 1 };

/* What is left after each hop: a level falls by e in 150 ms. */
#define RELEASE 0.9726

/* A band under these holds only noise, or what leaks from the others: -70 dB, and 40 dB under the
 * whole. */
#define QUIETEST 3e-4
#define QUIETEST_SHARE 0.01

/* Of a Butterworth filter of the sixth order. */
enum { SECTIONS = 3 };

typedef struct biquad {
    double b0, b1, a1, a2; /* b2 equals b0 */
    double state[2][RFX_CHANNELS];
} biquad;

typedef struct filter {
    biquad sections[SECTIONS];
} filter;

static filter filter_init(int hertz, bool is_high_pass)
{
    const double k = Sleef_cinz_tand1_u10purec(M_PI * hertz / RFX_SAMPLE_RATE);
    filter made;
    for (int i = 0; i < SECTIONS; i++) {
        const double damping = 2 * Sleef_cinz_sind1_u10purec(M_PI * (2 * i + 1) / (4 * SECTIONS));
        const double a0 = 1 + damping * k + k * k, b0 = (is_high_pass ? 1 : k * k) / a0;
        made.sections[i] = (biquad){.b0 = b0,
                                    .b1 = (is_high_pass ? -2 : 2) * b0,
                                    .a1 = 2 * (k * k - 1) / a0,
                                    .a2 = (1 - damping * k + k * k) / a0};
    }
    return made;
}

static inline double biquad_run(biquad *section, int channel, double in)
{
    /* The offset keeps silence out of the subnormal numbers, which are slow. */
    const double out = section->b0 * in + section->state[0][channel] + 1e-30;
    section->state[0][channel] = section->b1 * in - section->a1 * out + section->state[1][channel];
    section->state[1][channel] = section->b0 * in - section->a2 * out;
    return out;
}

/* The mean square of one hop. `band` is NULL for all of the sound. */
static float power_of(filter *restrict band, double (*restrict samples)[RFX_CHANNELS])
{
    double sums[RFX_CHANNELS] = {0};
    for (int i = 0; i < HOP; i++) {
        for (int c = 0; c < RFX_CHANNELS; c++) {
            double sample = samples[i][c];
            for (int s = 0; band && s < SECTIONS; s++)
                sample = biquad_run(&band->sections[s], c, sample);
            sums[c] += sample * sample;
        }
    }
    return (float)((sums[0] + sums[1]) / (HOP * RFX_CHANNELS));
}

static bool measure_powers(const rfx_sound *sound, rfx_sound_levels *levels,
                           const rfx_monitor *monitor, rfx_error *error)
{
    filter bass = filter_init(BASS_HERTZ, false), treble = filter_init(TREBLE_HERTZ, true);
    filter *const bands[RFX_BAND_COUNT] = {[RFX_BAND_BASS] = &bass, [RFX_BAND_TREBLE] = &treble};
    rfx_mixer mixer;
    bool going = rfx_mixer_init(&mixer, sound, error);
    for (size_t i = 0; going && i < levels->count; i++) {
        double samples[HOP][RFX_CHANNELS];
        going = rfx_monitor_check(monitor, error) &&
                rfx_mixer_read(&mixer, (int64_t)i * HOP, HOP, samples, error);
        for (int band = 0; going && band < RFX_BAND_COUNT; band++)
            levels->items[i][band] = power_of(bands[band], samples);
    }
    rfx_mixer_free(&mixer);
    return going;
}

/* Turns powers into amplitudes, in place. Gives the largest of the first `counted`. */
static double smooth(rfx_sound_levels *levels, rfx_band band, size_t counted)
{
    const size_t ahead = LOOKAHEAD - 1 + (band == RFX_BAND_BASS ? BASS_DELAY : 0);
    double recent[WINDOW] = {0}, level = 0, peak = 0;
    for (size_t next = 0; next < levels->count + ahead; next++) {
        recent[next % WINDOW] = next < levels->count ? levels->items[next][band] : 0;
        if (next < ahead)
            continue;
        double sum = 0, weights = 0;
        for (size_t i = 0; i < WINDOW; i++) {
            const double weight = (double)RFX_MIN(i + 1, WINDOW - i);
            sum += weight * recent[(next + 1 + i) % WINDOW];
            weights += weight;
        }
        level = fmax(sqrt(sum / weights), level * RELEASE);
        const float item = levels->items[next - ahead][band] = (float)level;
        peak = next - ahead < counted ? fmax(peak, item) : peak;
    }
    return peak;
}

/* A band whose peak is under the floor is scaled down by the square of their ratio. */
static void normalize(rfx_sound_levels *levels, rfx_band band, double peak, double floor)
{
    const double reference = peak < floor ? floor * floor / peak : peak;
    for (size_t i = 0; i < levels->count; i++)
        levels->items[i][band] = (float)fmin(levels->items[i][band] / reference, 1);
}

bool rfx_sound_measure_levels(const rfx_sound *sound, rfx_sound_levels *levels, rfx_arena *arena,
                              const rfx_monitor *monitor, rfx_error *error)
{
    levels->count = (size_t)RFX_CEIL_DIV(sound->count, HOP);
    if (!RFX_NEW(arena, levels->items, levels->count, error) ||
        !measure_powers(sound, levels, monitor, error))
        return false;
    double floor = QUIETEST;
    for (rfx_band band = RFX_BAND_ALL; band < RFX_BAND_COUNT; band++) {
        const double peak = smooth(levels, band, (size_t)RFX_CEIL_DIV(sound->end, HOP));
        normalize(levels, band, peak, floor);
        if (band == RFX_BAND_ALL)
            floor = fmax(floor, peak * QUIETEST_SHARE);
    }
    return true;
}
