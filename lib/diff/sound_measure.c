#include "diff/sound_measure.h"

#include "audio/mixer.h"
#include "base/maths.h"

#include <libavutil/tx.h>

enum {
    HOP = 1024,
    WINDOW = 2 * HOP,
    /* Lossy codecs keep the waveform of low notes, only the energy in each band of higher ones, and
     * little of the highest or of a steady offset. These count the spectrum's bins. */
    LOWEST_BIN = 2,
    WAVEFORM_BINS = 3500 * WINDOW / RFX_SAMPLE_RATE,
    KEPT_BINS = 15000 * WINDOW / RFX_SAMPLE_RATE,
    BAND_BINS = 32,
    GAIN_WINDOWS = 16,
    /* Resamplers differ by more than rounding at a file's very ends. */
    MOST_STRAY_SAMPLES = HOP / 2,
};

/* Shares of the sound's energy. */
#define LARGEST_LOSSLESS_ERROR 1e-4
#define LARGEST_LOSSY_ERROR 0.06
#define LARGEST_LOSSY_GAIN 0.08
#define LEAST_LOW_SHARE 0.1
/* Lossy codecs stray further at an abrupt end, and near full scale, where AAC turns itself down. */
#define LOUD_PEAK 0.9
#define STRAINED_ALLOWANCE 3
/* A lossy codec's noise spreads from a loud window into its neighbours. */
#define LARGEST_ECHO 0.01

/* What decoders differ by, and the mean square of a lossy error that never counts. */
#define LARGEST_ROUNDING (4.0 / RFX_FULL_SCALE)
#define NOISE_FLOOR (4 * LARGEST_ROUNDING * LARGEST_ROUNDING)

/* Mean squares, summed over the channels. */
typedef struct window_figures {
    double energies[2], low_energies[2], error;
    int stray_samples;
    bool is_strained;
} window_figures;

typedef struct meter {
    rfx_mixer mixers[2];
    double samples[2][WINDOW][RFX_CHANNELS];
    rfx_sound_tolerance tolerance;
    AVTXContext *transform;
    av_tx_fn run_transform;
    float taper[WINDOW];
    AVComplexFloat *signal, *spectra[2];
} meter;

static bool meter_init(meter *state, const rfx_sound sounds[2], rfx_error *error)
{
    for (int i = 0; i < WINDOW; i++)
        state->taper[i] = (float)(0.5 - 0.5 * rfx_cos((double)i / WINDOW));
    if (!(state->signal = av_malloc_array((size_t)3 * WINDOW, sizeof *state->signal)) ||
        av_tx_init(&state->transform, &state->run_transform, AV_TX_FLOAT_FFT, 0, WINDOW,
                   &(float){1}, 0) < 0)
        return rfx_out_of_memory(error);
    state->spectra[0] = state->signal + WINDOW;
    state->spectra[1] = state->spectra[0] + WINDOW;
    return rfx_mixer_init(&state->mixers[0], &sounds[0], error) &&
           rfx_mixer_init(&state->mixers[1], &sounds[1], error);
}

static void meter_free(meter *state)
{
    rfx_mixer_free(&state->mixers[0]);
    rfx_mixer_free(&state->mixers[1]);
    av_tx_uninit(&state->transform);
    av_free(state->signal);
    free(state);
}

/* Moves the window on by a hop, which starts at sample `at`. */
static bool slide(meter *state, int64_t at, int64_t count, rfx_error *error)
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

static window_figures measure_samples(const meter *state)
{
    const double rounding = LARGEST_ROUNDING * fmax(state->tolerance.gain / 4, 1);
    window_figures figures = {0};
    for (int i = 0; i < WINDOW; i++) {
        for (int c = 0; c < RFX_CHANNELS; c++) {
            const double a = state->samples[0][i][c], b = state->samples[1][i][c];
            const bool strays = fabs(a - b) > rounding;
            figures.energies[0] += a * a / WINDOW;
            figures.energies[1] += b * b / WINDOW;
            figures.error += strays ? (a - b) * (a - b) / WINDOW : 0;
            figures.stray_samples += strays;
        }
    }
    return figures;
}

static double square(double re, double im)
{
    return (re * re + im * im) * 16 / 3 / WINDOW / WINDOW;
}

static void add_channel_spectra(meter *state, int channel, window_figures *figures)
{
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < WINDOW; i++)
            state->signal[i] =
                (AVComplexFloat){state->taper[i] * (float)state->samples[side][i][channel], 0};
        state->run_transform(state->transform, state->spectra[side], state->signal,
                             sizeof *state->signal);
    }
    const AVComplexFloat *a = state->spectra[0], *b = state->spectra[1];
    for (int bin = 0; bin < LOWEST_BIN; bin++) {
        figures->energies[0] += square(a[bin].re, a[bin].im);
        figures->energies[1] += square(b[bin].re, b[bin].im);
    }
    for (int band = 0; band < WINDOW / 2; band += BAND_BINS) {
        double energies[2] = {0}, error = 0;
        for (int bin = RFX_MAX(band, LOWEST_BIN); bin < band + BAND_BINS; bin++) {
            energies[0] += square(a[bin].re, a[bin].im);
            energies[1] += square(b[bin].re, b[bin].im);
            error += square(a[bin].re - b[bin].re, a[bin].im - b[bin].im);
        }
        const double change = sqrt(energies[0]) - sqrt(energies[1]);
        figures->error += band < WAVEFORM_BINS ? error : band < KEPT_BINS ? change * change : 0;
        for (int side = 0; side < 2; side++) {
            figures->energies[side] += energies[side];
            figures->low_energies[side] += band < WAVEFORM_BINS ? energies[side] : 0;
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

static window_figures measure_window(meter *state, bool is_lossy)
{
    if (!is_lossy)
        return measure_samples(state);
    window_figures figures = {0};
    for (int c = 0; c < RFX_CHANNELS; c++)
        add_channel_spectra(state, c, &figures);
    figures.is_strained = is_loud(state, 0) && is_loud(state, 1);
    return figures;
}

static double energy_of(const window_figures *figures)
{
    return fmax(figures->energies[0], figures->energies[1]);
}

static double allowance_of(const window_figures *figures)
{
    return figures->is_strained ? STRAINED_ALLOWANCE : 1;
}

/* The window's neighbours lie before and after it. */
static bool differs(const window_figures *window, bool is_lossy)
{
    if (!is_lossy)
        return window->stray_samples > MOST_STRAY_SAMPLES ||
               window->error > LARGEST_LOSSLESS_ERROR * energy_of(window);
    return window->error > LARGEST_LOSSY_ERROR * allowance_of(window) * energy_of(window) +
                               NOISE_FLOOR +
                               LARGEST_ECHO * fmax(energy_of(&window[-1]), energy_of(&window[1]));
}

/* A small change of gain hides in one window's noise, and not in that of many. */
static bool gains_differ(const window_figures *sum)
{
    const double *low = sum->low_energies;
    return fabs(low[0] - low[1]) >
           LARGEST_LOSSY_GAIN * allowance_of(sum) *
                   fmax(fmax(low[0], low[1]), LEAST_LOW_SHARE * energy_of(sum)) +
               GAIN_WINDOWS * NOISE_FLOOR;
}

static void widen(rfx_sample_range *found, int64_t from, int64_t to, int64_t count)
{
    from = RFX_CLAMP(from, 0, count - 1);
    found->from = found->to ? RFX_MIN(found->from, from) : from;
    found->to = RFX_CLAMP(to, RFX_MAX(found->to, 1), count);
}

/* Window n is centred on sample n * HOP, and is judged once the next has been measured. */
static bool scan(meter *state, int64_t count, bool is_lossy, const rfx_watch *watch,
                 rfx_sample_range *found, rfx_error *error)
{
    window_figures windows[3] = {0}, sum = {0};
    bool is_explained = false;
    const int64_t last = RFX_CEIL_DIV(count, HOP) + 1;
    for (int64_t n = 0; n <= last; n++) {
        if (!rfx_keep_going(watch, error) || !slide(state, n * HOP, count, error))
            return false;
        memmove(windows, windows + 1, 2 * sizeof *windows);
        windows[2] = measure_window(state, is_lossy);
        sum.is_strained |= windows[1].is_strained;
        windows[1].is_strained |= n * HOP > count;
        if (differs(&windows[1], is_lossy)) {
            widen(found, (n - 2) * HOP, n * HOP, count);
            is_explained = true;
        }
        for (int side = 0; side < 2; side++) {
            sum.energies[side] += windows[1].energies[side];
            sum.low_energies[side] += windows[1].low_energies[side];
        }
        /* The last run takes in a short remainder. */
        if (n == last || (n > 0 && n % GAIN_WINDOWS == 0 && last - n >= GAIN_WINDOWS / 2)) {
            if (is_lossy && !is_explained && gains_differ(&sum))
                widen(found, (n - 1 - GAIN_WINDOWS) * HOP, n * HOP, count);
            sum = (window_figures){0};
            is_explained = false;
        }
    }
    return true;
}

bool rfx_measure_sounds(const rfx_sound sounds[2], int64_t count, rfx_sound_tolerance tolerance,
                        const rfx_watch *watch, rfx_sample_range *found, rfx_error *error)
{
    *found = (rfx_sample_range){0};
    meter *state = rfx_alloc(1, sizeof *state, error);
    if (!state)
        return false;
    state->tolerance = tolerance;
    const bool measured = meter_init(state, sounds, error) &&
                          scan(state, count, tolerance.is_lossy, watch, found, error);
    meter_free(state);
    return measured;
}
