#include "audio/loudness.h"

#include "audio/mixer.h"

#include <ebur128.h>
#include <math.h>
#include <sleef.h>

/* Gains and loudnesses are whole hundredths of a decibel, so that the last bits of the C library's
 * logarithms, which libebur128 uses, do not reach the samples. */
enum { STEPS_PER_DECIBEL = 100, SILENT = INT_MIN / 2 };

enum { TOLERANCE = 4, LARGEST_CHANGE = 12 * STEPS_PER_DECIBEL, MOST_TRIALS = 16 };

/* The most that is added for what the limiter takes away. If even that falls short, this much more
 * loudness is given up, since the last of it costs the most limiting. */
enum { MOST_MAKEUP = 36 * STEPS_PER_DECIBEL, CONCESSION = STEPS_PER_DECIBEL / 2 };

/* Threads measure spans of the sound, which do not depend on how many threads there are. The
 * meter's windows start a hop apart, and each span holds those that start in it. */
enum { MOST_SPANS = 32, HOP = RFX_LOUDNESS_WINDOW / 4, SHORTEST_SPAN = 100 * HOP };

typedef struct trial {
    int gain, loudness;
} trial;

typedef struct meter {
    rfx_sound sound;
    rfx_threads threads;
    const rfx_monitor *monitor;
    int64_t span;
    ebur128_state *states[MOST_SPANS];
} meter;

static double factor_of(int gain)
{
    return Sleef_cinz_exp10d1_u10purec((double)gain / (20 * STEPS_PER_DECIBEL));
}

static bool measure_span(void *context, int worker, int64_t index, rfx_error *error)
{
    (void)worker;
    enum { BLOCK = 2048 };
    meter *all = context;
    rfx_sound sound = all->sound;
    sound.first += index * all->span;
    sound.count = RFX_MIN(sound.count - index * all->span, all->span + RFX_LOUDNESS_WINDOW - HOP);
    ebur128_state *state = all->states[index];
    rfx_mixer mixer;
    bool going = rfx_mixer_init(&mixer, &sound, error);
    for (int64_t at = 0; going && at < sound.count; at += BLOCK) {
        double samples[BLOCK][RFX_CHANNELS];
        const int count = (int)RFX_MIN(sound.count - at, BLOCK);
        going = rfx_monitor_check(all->monitor, error) &&
                rfx_mixer_read(&mixer, at, count, samples, error) &&
                (ebur128_add_frames_double(state, (const double *)samples, (size_t)count) ==
                     EBUR128_SUCCESS ||
                 rfx_out_of_memory(error));
    }
    rfx_mixer_free(&mixer);
    return going;
}

static bool measure(meter all, trial *tried, rfx_error *error)
{
    const int64_t hops = RFX_CEIL_DIV(all.sound.count, HOP);
    all.sound.gain = factor_of(tried->gain);
    all.span = RFX_MAX(RFX_CEIL_DIV(hops, MOST_SPANS) * HOP, SHORTEST_SPAN);
    const int64_t spans = RFX_CEIL_DIV(all.sound.count, all.span);
    bool going = true;
    RFX_EACH (state, all.states, spans)
        going = going && ((*state = ebur128_init(RFX_CHANNELS, RFX_SAMPLE_RATE, EBUR128_MODE_I)) ||
                          rfx_out_of_memory(error));
    going = going && rfx_parallel_for(all.threads, spans, measure_span, &all, error);
    double lufs = -INFINITY;
    if (going)
        ebur128_loudness_global_multiple(all.states, (size_t)spans, &lufs);
    tried->loudness = isfinite(lufs) ? (int)lround(lufs * STEPS_PER_DECIBEL) : SILENT;
    RFX_EACH (state, all.states, spans)
        if (*state)
            ebur128_destroy(state);
    return going;
}

/* Where the line through two trials meets the target. Limiting and gating can make that line flat,
 * or even falling. */
static int next_gain(trial earlier, trial last, int target)
{
    const double slope = (double)(last.loudness - earlier.loudness) / (last.gain - earlier.gain);
    const double change = (target - last.loudness) / fmin(fmax(slope, 0.01), 1);
    return last.gain + (int)lround(RFX_CLAMP(change, -LARGEST_CHANGE, LARGEST_CHANGE));
}

static trial choose(const trial *trials, int count, int target)
{
    trial nearest = *trials;
    RFX_EACH (each, trials, count)
        if (abs(each->loudness - target) < abs(nearest.loudness - target))
            nearest = *each;
    trial chosen = nearest;
    RFX_EACH (each, trials, nearest.loudness < target - CONCESSION ? count : 0)
        if (each->gain < chosen.gain && abs(each->loudness - nearest.loudness) <= CONCESSION)
            chosen = *each;
    return chosen;
}

/* `best` starts as the gain that would do if there were no limiter and no gate. */
static bool search(const meter *all, trial *best, rfx_error *error)
{
    const int target = best->loudness;
    /* The answer lies between these gains. */
    int low = best->gain - MOST_MAKEUP, high = best->gain + MOST_MAKEUP;
    trial trials[MOST_TRIALS];
    for (int count = 0, gain = best->gain; count < MOST_TRIALS && low < gain && gain < high;) {
        trial *last = &trials[count++];
        last->gain = gain;
        if (!measure(*all, last, error))
            return false;
        /* A target at the meter's gate cannot be checked. */
        if (last->loudness == SILENT)
            break;
        *best = choose(trials, count, target);
        if (abs(last->loudness - target) <= TOLERANCE)
            break;
        *(last->loudness < target ? &low : &high) = gain;
        gain = count == 1 ? gain + target - last->loudness : next_gain(last[-1], *last, target);
        if (gain <= low || gain >= high)
            gain = low + (high - low) / 2;
    }
    return true;
}

bool rfx_sound_find_gain(rfx_sound sound, double lufs, rfx_loudness_gain *found,
                         rfx_threads threads, const rfx_monitor *monitor, rfx_error *error)
{
    if (sound.count < RFX_LOUDNESS_WINDOW) {
        sound.loop_length = RFX_MAX(sound.count, 1);
        sound.end = sound.first + sound.loop_length;
        sound.count = RFX_SAMPLE_RATE;
    }
    const meter limited = {sound, threads, .monitor = monitor};
    meter unlimited = limited;
    unlimited.sound.overload = RFX_OVERLOAD_KEPT;
    trial best = {0};
    *found = (rfx_loudness_gain){1, -INFINITY};
    if (!measure(unlimited, &best, error))
        return false;
    if (best.loudness == SILENT)
        return true;
    const int target = (int)lround(lufs * STEPS_PER_DECIBEL);
    best = (trial){target - best.loudness, target};
    if (!search(&limited, &best, error))
        return false;
    *found = (rfx_loudness_gain){factor_of(best.gain), (double)best.loudness / STEPS_PER_DECIBEL};
    return true;
}
