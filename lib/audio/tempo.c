/* Autocorrelation gives a rough period. Folding the envelope at periods near that, over ever longer
 * spans, makes it exact, and the fold's peak is the beat. Lengths are in values of the envelope. */
#include "audio/tempo.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

enum { SLOWEST_BPM = 55, FASTEST_BPM = 210, USUAL_BPM = 116 };
enum { FEWEST_BEATS = 7, SPAN_BEATS = 8, PHASES = 96 };

/* In octaves: how quickly tempos away from the usual one lose favour. It counts for little in
 * finding the metre, and for much in choosing between a tempo and its half or double. */
#define METRE_WIDTH 1.2
#define OCTAVE_WIDTH 0.6

/* A held note has less flux for its level than this. */
#define LEAST_FLUX 0.01

/* A span is in step if its fold correlates this well with the rest's, and a beat is steady if so
 * much of the piece is. */
#define IN_STEP 0.55
#define STEADY_SHARE 0.7

/* A round tempo is taken if its fold has this share of the best one's energy. */
#define AS_GOOD 0.97

/* Most music starts on a beat, so the phase of its first sound counts this many times. */
#define OPENING_WEIGHT 1.6

/* In seconds: how well the time of an onset is known. */
#define PRECISION 0.015

/* The envelope less its local mean. */
typedef struct pulse {
    float *values;
    size_t count;
    double rate;
} pulse;

/* A sum for each phase of the beat. */
typedef struct fold {
    double sums[PHASES];
} fold;

static void remove_trend(const float *envelope, const pulse *out)
{
    const size_t reach = (size_t)(out->rate / 4);
    double sum = 0;
    for (size_t i = 0, from = 0, to = 0; i < out->count; i++) {
        for (; to < RFX_MIN(i + reach + 1, out->count); to++)
            sum += envelope[to];
        for (; from + reach < i; from++)
            sum -= envelope[from];
        out->values[i] = envelope[i] - (float)(sum / (double)(to - from));
    }
}

static double autocorrelate(const pulse *in, size_t lag)
{
    enum { LANES = 8 };
    float sums[LANES] = {0};
    for (size_t i = lag; i + LANES <= in->count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += in->values[i + lane] * in->values[i + lane - lag];
    double sum = 0;
    RFX_EACH (lane, sums, LANES)
        sum += *lane;
    return sum;
}

static double interpolate(const double *values, double at)
{
    const size_t below = (size_t)at;
    return values[below] + (values[below + 1] - values[below]) * (at - (double)below);
}

/* Music repeats after one beat and two, and after one bar and two, of three beats or four. */
static double score_period(const double *lags, double period, double rate, double width)
{
    const double octaves = log2(60 * rate / period / USUAL_BPM) / width;
    const double bars = fmax(interpolate(lags, 3 * period) + interpolate(lags, 6 * period),
                             interpolate(lags, 4 * period) + interpolate(lags, 8 * period));
    return (interpolate(lags, period) + interpolate(lags, 2 * period) + bars) *
           exp(-octaves * octaves / 2);
}

/* Gives 0 if nothing repeats. */
static bool estimate_period(const pulse *in, double *period, rfx_error *error)
{
    enum { MOST_BEATS = 8, STEPS = 2 * MOST_BEATS };
    const double shortest = 60 * in->rate / FASTEST_BPM,
                 longest = fmin(60 * in->rate / SLOWEST_BPM, (double)in->count / FEWEST_BEATS);
    const size_t count = (size_t)(MOST_BEATS * longest) + 2;
    double *lags = rfx_alloc(count, sizeof *lags, error), best = 0;
    if (!lags)
        return false;
    /* Each is a mean over the overlap, or a short loop would favour fast tempos. */
    for (size_t lag = 0; lag < count; lag++)
        lags[lag] =
            autocorrelate(in, lag) / fmax((double)in->count - (double)lag, (double)in->count / 4);
    *period = 0;
    for (int step = (int)(STEPS * shortest) + 1; step <= STEPS * longest; step++) {
        const double score = score_period(lags, (double)step / STEPS, in->rate, METRE_WIDTH);
        if (score > best) {
            best = score;
            *period = (double)step / STEPS;
        }
    }
    const double other = *period > 60 * in->rate / USUAL_BPM ? *period / 2 : *period * 2;
    if (other >= shortest && other <= longest &&
        score_period(lags, other, in->rate, OCTAVE_WIDTH) >
            score_period(lags, *period, in->rate, OCTAVE_WIDTH))
        *period = other;
    free(lags);
    return true;
}

/* Each value is spread over the phases near its own, so that a fold changes smoothly with the
 * period. */
static fold fold_span(const pulse *in, double period, size_t from, size_t length)
{
    fold sharp = {0}, smooth;
    for (size_t i = from; i < RFX_MIN(from + length, in->count); i++) {
        const double phase = (double)i * (PHASES / period);
        const size_t below = (size_t)phase;
        const double upper = in->values[i] * (phase - (double)below);
        sharp.sums[below % PHASES] += in->values[i] - upper;
        sharp.sums[(below + 1) % PHASES] += upper;
    }
    for (int i = 0; i < PHASES; i++)
        smooth.sums[i] = sharp.sums[(i + PHASES - 1) % PHASES] + 2 * sharp.sums[i] +
                         sharp.sums[(i + 1) % PHASES];
    return smooth;
}

static double dot(const fold *a, const fold *b)
{
    double sum = 0;
    for (int i = 0; i < PHASES; i++)
        sum += a->sums[i] * b->sums[i];
    return sum;
}

static double fold_energy(const pulse *in, double period, size_t span)
{
    double energy = 0;
    for (size_t from = 0; from < in->count; from += span) {
        const fold folded = fold_span(in, period, from, span);
        energy += dot(&folded, &folded);
    }
    return energy;
}

/* Neighbouring trials drift apart by half a value over a span. */
static double refine_period(const pulse *in, double period)
{
    enum { TRIALS = 12, GROWTH = 3 };
    for (size_t span = (size_t)(SPAN_BEATS * period); span < in->count;) {
        span = RFX_MIN(span * GROWTH, in->count);
        const double centre = period;
        double best = 0;
        for (int i = -TRIALS; i <= TRIALS; i++) {
            const double tried = centre * (1 + 0.5 * i / (double)span),
                         energy = fold_energy(in, tried, span);
            if (energy > best) {
                best = energy;
                period = tried;
            }
        }
    }
    return period;
}

static double round_bpm(const pulse *in, double period)
{
    const double bpm = 60 * in->rate / period, best = fold_energy(in, period, in->count);
    for (int parts = 1; parts <= 2; parts++) {
        const double rounded = round(bpm * parts) / parts;
        if (fold_energy(in, 60 * in->rate / rounded, in->count) >= AS_GOOD * best)
            return rounded;
    }
    return round(bpm * 1000) / 1000;
}

/* Spans count by their strength, so that a quiet opening or a pause does not count against it. */
static bool is_steady(const pulse *in, double period, const fold *whole)
{
    enum { FEWEST_SPANS = 4 };
    const size_t span = RFX_MIN((size_t)(SPAN_BEATS * period), in->count / FEWEST_SPANS + 1);
    double in_step = 0, all = 0;
    for (size_t from = 0; from < in->count; from += span) {
        const fold own = fold_span(in, period, from, span);
        fold rest;
        for (int i = 0; i < PHASES; i++)
            rest.sums[i] = whole->sums[i] - own.sums[i];
        const pulse part = {in->values + from, RFX_MIN(span, in->count - from), in->rate};
        const double strength = sqrt(autocorrelate(&part, 0) * (double)part.count);
        all += strength;
        if (dot(&own, &rest) > IN_STEP * sqrt(dot(&own, &own) * dot(&rest, &rest)))
            in_step += strength;
    }
    return in_step > STEADY_SHARE * all;
}

/* The peak of the first onset that stands out from silence. */
static size_t find_opening(const rfx_onsets *onsets, double mean)
{
    const float *envelope = onsets->envelope.items;
    size_t at = 0;
    while (at + 1 < onsets->envelope.count &&
           (envelope[at] < mean || envelope[at + 1] > envelope[at]))
        at++;
    return at;
}

/* The first beat that does not come before the opening. */
static double find_first_beat(const fold *whole, double period, double opening, double tolerance)
{
    double best = -INFINITY, first = 0;
    for (int i = 0; i < PHASES; i++) {
        const double phase = i * period / PHASES,
                     beat = phase + period * ceil((opening - tolerance - phase) / period),
                     score = whole->sums[i] * (beat < opening + tolerance ? OPENING_WEIGHT : 1);
        if (score > best) {
            best = score;
            first = beat;
        }
    }
    return first;
}

static rfx_tempo fit_grid(const pulse *in, double period, const rfx_onsets *onsets, double mean)
{
    const double bpm = round_bpm(in, refine_period(in, period));
    period = 60 * in->rate / bpm;
    const fold whole = fold_span(in, period, 0, in->count);
    if (!is_steady(in, period, &whole))
        return (rfx_tempo){0};
    const double first = find_first_beat(&whole, period, (double)find_opening(onsets, mean),
                                         2 * PRECISION * in->rate),
                 seconds = onsets->start + first / in->rate;
    return (rfx_tempo){bpm, seconds < PRECISION ? 0 : round(seconds * 100) / 100};
}

bool rfx_tempo_find(rfx_tempo *tempo, const rfx_onsets *onsets, rfx_error *error)
{
    *tempo = (rfx_tempo){0};
    pulse in = {.count = onsets->envelope.count, .rate = onsets->rate};
    double flux = 0, period;
    RFX_EACH (value, onsets->envelope.items, in.count)
        flux += *value;
    if (flux <= LEAST_FLUX * onsets->level)
        return true;
    if (!(in.values = rfx_alloc(in.count, sizeof *in.values, error)))
        return false;
    remove_trend(onsets->envelope.items, &in);
    const bool estimated = estimate_period(&in, &period, error);
    if (estimated && period > 0)
        *tempo = fit_grid(&in, period, onsets, flux / (double)in.count);
    free(in.values);
    return estimated;
}
