#include "diff/sound_metrics.h"

#include "audio/mixer.h"
#include "base/maths.h"

#include <libavutil/tx.h>

enum {
    HOP = 1024,
    WINDOW = 2 * HOP,
    /* In FFT bins. Lossy codecs keep the waveform of low frequencies, only each band's energy above
     * those, and little of the highest frequencies or of DC. */
    LOWEST_BIN = 2,
    WAVEFORM_BINS = 3500 * WINDOW / RFX_SAMPLE_RATE,
    KEPT_BINS = 15000 * WINDOW / RFX_SAMPLE_RATE,
    BAND_BINS = 32,
    GAIN_WINDOWS = 16,
    /* Resamplers differ by more than rounding at a file's very ends. */
    MAX_OUTLIERS = HOP / 2,
};

/* As fractions of the sound's energy. */
#define MAX_LOSSLESS_ERROR 1e-4
#define MAX_LOSSY_ERROR 0.06
#define MAX_LOSSY_GAIN 0.08
#define MIN_LOW_SHARE 0.1
/* Lossy codecs make larger errors at an abrupt end, and near full scale, where AAC attenuates. */
#define LOUD_PEAK 0.9
#define HARD_ERROR_FACTOR 3
/* A lossy codec's noise spreads from a loud window into its neighbours. */
#define MAX_NOISE_SPREAD 0.01

/* The rounding by which decoders differ, and the mean square of a lossy error that is ignored. */
#define MAX_ROUNDING (4.0 / RFX_FULL_SCALE)
#define NOISE_FLOOR (4 * MAX_ROUNDING * MAX_ROUNDING)

/* Mean squares, summed over the channels. */
typedef struct window_stats {
    double energies[2], low_energies[2], error;
    int outliers;
    bool is_hard_to_encode;
} window_stats;

typedef struct meter {
    AVComplexFloat signal[WINDOW], spectra[2][WINDOW]; /* first, to be aligned for the FFT */
    rfx_mixer mixers[2];
    double samples[2][WINDOW][RFX_CHANNELS];
    rfx_sound_tolerance tolerance;
    AVTXContext *transform;
    av_tx_fn run_transform;
    float hann[WINDOW];
} meter;

static bool meter_init(meter *state, const rfx_sound sounds[2], rfx_error *error)
{
    for (int i = 0; i < WINDOW; i++)
        state->hann[i] = (float)(0.5 - 0.5 * rfx_cos((double)i / WINDOW));
    if (av_tx_init(&state->transform, &state->run_transform, AV_TX_FLOAT_FFT, 0, WINDOW,
                   &(float){1}, 0) < 0)
        return rfx_out_of_memory(error);
    return rfx_mixer_init(&state->mixers[0], &sounds[0], error) &&
           rfx_mixer_init(&state->mixers[1], &sounds[1], error);
}

/* Moves the window on by a hop, which starts at sample `at`. */
static bool advance_window(meter *state, int64_t at, int64_t count, rfx_error *error)
{
    for (int side = 0; side < 2; side++) {
        double(*samples)[RFX_CHANNELS] = state->samples[side];
        memcpy(samples, samples + HOP, HOP * sizeof *samples);
        memset(samples + HOP, 0, HOP * sizeof *samples);
        const int64_t left = RFX_MIN(count, state->mixers[side].sound->count) - at;
        if (!rfx_mixer_read(&state->mixers[side], at, (int)RFX_CLAMP(left, 0, HOP), samples + HOP,
                            error))
            return false;
        if (at == 0)
            memset(samples + HOP, 0, (size_t)state->tolerance.ignored * sizeof *samples);
    }
    return true;
}

static window_stats measure_samples(const meter *state)
{
    const double rounding = MAX_ROUNDING * fmax(state->tolerance.gain / 4, 1);
    window_stats stats = {0};
    for (int i = 0; i < WINDOW; i++) {
        for (int c = 0; c < RFX_CHANNELS; c++) {
            const double a = state->samples[0][i][c], b = state->samples[1][i][c];
            const bool is_outlier = fabs(a - b) > rounding;
            stats.energies[0] += a * a / WINDOW;
            stats.energies[1] += b * b / WINDOW;
            stats.error += is_outlier ? (a - b) * (a - b) / WINDOW : 0;
            stats.outliers += is_outlier;
        }
    }
    return stats;
}

static double bin_energy(double re, double im)
{
    return (re * re + im * im) * 16 / 3 / WINDOW / WINDOW;
}

static void add_channel_spectra(meter *state, int channel, window_stats *stats)
{
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < WINDOW; i++)
            state->signal[i] =
                (AVComplexFloat){state->hann[i] * (float)state->samples[side][i][channel], 0};
        state->run_transform(state->transform, state->spectra[side], state->signal,
                             sizeof *state->signal);
    }
    const AVComplexFloat *a = state->spectra[0], *b = state->spectra[1];
    for (int bin = 0; bin < LOWEST_BIN; bin++) {
        stats->energies[0] += bin_energy(a[bin].re, a[bin].im);
        stats->energies[1] += bin_energy(b[bin].re, b[bin].im);
    }
    for (int band = 0; band < WINDOW / 2; band += BAND_BINS) {
        double energies[2] = {0}, error = 0;
        for (int bin = RFX_MAX(band, LOWEST_BIN); bin < band + BAND_BINS; bin++) {
            energies[0] += bin_energy(a[bin].re, a[bin].im);
            energies[1] += bin_energy(b[bin].re, b[bin].im);
            error += bin_energy(a[bin].re - b[bin].re, a[bin].im - b[bin].im);
        }
        const double change = sqrt(energies[0]) - sqrt(energies[1]);
        stats->error += band < WAVEFORM_BINS ? error : band < KEPT_BINS ? change * change : 0;
        for (int side = 0; side < 2; side++) {
            stats->energies[side] += energies[side];
            stats->low_energies[side] += band < WAVEFORM_BINS ? energies[side] : 0;
        }
    }
}

static bool is_loud(const meter *state, int side)
{
    bool loud = false;
    for (int i = 0; i < WINDOW; i++)
        for (int c = 0; c < RFX_CHANNELS; c++)
            loud |= fabs(state->samples[side][i][c]) > LOUD_PEAK;
    return loud;
}

static window_stats measure_spectra(meter *state)
{
    window_stats stats = {0};
    for (int c = 0; c < RFX_CHANNELS; c++)
        add_channel_spectra(state, c, &stats);
    stats.is_hard_to_encode = is_loud(state, 0) && is_loud(state, 1);
    return stats;
}

static double energy_of(const window_stats *stats)
{
    return fmax(stats->energies[0], stats->energies[1]);
}

static double error_factor(const window_stats *stats)
{
    return stats->is_hard_to_encode ? HARD_ERROR_FACTOR : 1;
}

/* `window` points into an array, between its two neighbours. */
static bool differs(const window_stats *window, bool is_lossy)
{
    if (!is_lossy)
        return window->outliers > MAX_OUTLIERS ||
               window->error > MAX_LOSSLESS_ERROR * energy_of(window);
    return window->error >
           MAX_LOSSY_ERROR * error_factor(window) * energy_of(window) + NOISE_FLOOR +
               MAX_NOISE_SPREAD * fmax(energy_of(&window[-1]), energy_of(&window[1]));
}

/* A small change of gain is lost in one window's noise, but shows in the sum of many. */
static bool gains_differ(const window_stats *sum)
{
    const double *low = sum->low_energies;
    return fabs(low[0] - low[1]) >
           MAX_LOSSY_GAIN * error_factor(sum) *
                   fmax(fmax(low[0], low[1]), MIN_LOW_SHARE * energy_of(sum)) +
               GAIN_WINDOWS * NOISE_FLOOR;
}

static void widen(rfx_sample_range *found, int64_t from, int64_t to, int64_t count)
{
    from = RFX_CLAMP(from, 0, count - 1);
    found->from = found->to ? RFX_MIN(found->from, from) : from;
    found->to = RFX_CLAMP(to, RFX_MAX(found->to, 1), count);
}

/* Window n is centred on sample n * HOP, and is judged once the next has been measured. */
static bool scan(meter *state, int64_t count, bool is_lossy, const rfx_monitor *monitor,
                 rfx_sample_range *found, rfx_error *error)
{
    window_stats windows[3] = {0}, sum = {0};
    bool group_differs = false;
    const int64_t last = RFX_CEIL_DIV(count, HOP) + 1;
    for (int64_t n = 0; n <= last; n++) {
        if (!rfx_monitor_check(monitor, error) || !advance_window(state, n * HOP, count, error))
            return false;
        memmove(windows, windows + 1, 2 * sizeof *windows);
        windows[2] = is_lossy ? measure_spectra(state) : measure_samples(state);
        sum.is_hard_to_encode |= windows[1].is_hard_to_encode;
        windows[1].is_hard_to_encode |= n * HOP > count;
        if (differs(&windows[1], is_lossy)) {
            widen(found, (n - 2) * HOP, n * HOP, count);
            group_differs = true;
        }
        for (int side = 0; side < 2; side++) {
            sum.energies[side] += windows[1].energies[side];
            sum.low_energies[side] += windows[1].low_energies[side];
        }
        /* Compare gains once per group of windows. A short remainder joins the last group. */
        if (n == last || (n > 0 && n % GAIN_WINDOWS == 0 && last - n >= GAIN_WINDOWS / 2)) {
            if (is_lossy && !group_differs && gains_differ(&sum))
                widen(found, (n - 1 - GAIN_WINDOWS) * HOP, n * HOP, count);
            sum = (window_stats){0};
            group_differs = false;
        }
    }
    return true;
}

bool rfx_sound_find_difference(const rfx_sound sounds[2], int64_t count,
                               rfx_sound_tolerance tolerance, const rfx_monitor *monitor,
                               rfx_sample_range *found, rfx_error *error)
{
    *found = (rfx_sample_range){0};
    meter *state = av_mallocz(sizeof *state);
    if (!state)
        return rfx_out_of_memory(error);
    state->tolerance = tolerance;
    const bool measured = meter_init(state, sounds, error) &&
                          scan(state, count, tolerance.is_lossy, monitor, found, error);
    rfx_mixer_free(&state->mixers[0]);
    rfx_mixer_free(&state->mixers[1]);
    av_tx_uninit(&state->transform);
    av_free(state);
    return measured;
}
