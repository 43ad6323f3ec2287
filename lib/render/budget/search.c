/* A rough estimate says where to start. The ladder is then searched twice, by the secant method: on
 * estimates, and on whole files. Each step follows only from the sizes before it, so the result
 * does not depend on threads. */
#include "render/budget/search.h"

#include "output/common/format.h"
#include "output/common/units.h"
#include "render/budget/estimate.h"

#include <stdlib.h>

/* Shares of the limit: the least that a file may have, and what the search aims at. */
#define LEAST_SHARE 0.85
#define AIMED_SHARE 0.925

/* An estimate within this factor of the aim is near enough to extrapolate from. */
#define NEAR_ENOUGH 1.25

/* The best rung is tried if its estimate is up to this share of the limit. */
#define DOUBTFUL_SHARE 1.1

/* Bounds on how fast the logarithm of the size is taken to fall along the ladder. */
#define LEAST_SLOPE 0.15
#define MOST_SLOPE 6.0

/* Loss is of no use if all of it leaves more than this share of the bytes. */
#define USEFUL_LOSS 0.92

/* Of the costly frames that trials share. */
#define MOST_KEPT_BYTES ((int64_t)4 << 30)

enum { MOST_RESTARTS = 4, HALVING_INTERVAL = 4 };

typedef enum method { ROUGH_ESTIMATE, ESTIMATE, WHOLE_FILE } method;

typedef struct measurement {
    int index; /* past an end of the ladder, if there is none yet */
    int64_t bytes;
} measurement;

typedef struct search_state {
    rfx_search_result *result;
    rfx_ladder ladder;
    rfx_spill_file kept;
    double slope;
    measurement start; /* an estimate that the first search may take a slope from; or all zero */
} search_state;

typedef struct search {
    double least, most;      /* it ends at a size between these */
    measurement over, under; /* the nearest rungs that are over `most`, and not */
    measurement last;
} search;

static const rfx_rung *rung_at(const search_state *state, int index)
{
    return &state->ladder.rungs.items[index];
}

static double share_of_limit(const search_state *state, double share)
{
    return share * (double)state->ladder.budget.max_bytes;
}

typedef struct trial_progress {
    const rfx_task *planned;
    int64_t frames;
} trial_progress;

/* The observer counts in the plan's frames, and a trial may have fewer. */
static void report_progress(void *context, size_t output, int64_t frames_done)
{
    (void)output;
    const trial_progress *progress = context;
    const rfx_task *planned = progress->planned;
    planned->monitor->frames_done = frames_done * planned->clip->frames / progress->frames;
    rfx_monitor_report(planned->monitor);
}

static bool fits(const search_state *state, const rfx_search_result *file)
{
    return file->scratch.open && file->scratch.size <= state->ladder.budget.max_bytes;
}

/* The search moves down until a file fits, and then only up, so a later one is better. */
static bool write_whole(search_state *state, const rfx_trial *trial, const rfx_rung *rung,
                        int64_t *bytes, rfx_error *error)
{
    rfx_search_result *best = state->result;
    rfx_search_result file = {.rung = *rung, .usual = state->ladder.usual, .fps = trial->clip.fps};
    rfx_task task = trial->task;
    task.reused_frames = &file.reused_frames;
    trial_progress progress = {state->ladder.task, trial->clip.frames};
    rfx_monitor monitor = {.observer = {.progress = report_progress, .context = &progress},
                           .parent = task.monitor};
    task.monitor = &monitor;
    const bool written = rfx_task_count_reused(&task, task.reused_frames, NULL, error) &&
                         rfx_trial_write(&task, &file.scratch, error);
    *bytes = file.scratch.size;
    const bool is_better = written && (fits(state, &file) || !fits(state, best));
    rfx_atomic_file_discard(is_better ? &best->scratch : &file.scratch);
    if (is_better)
        *best = file;
    return written;
}

static bool measure_rung(search_state *state, method how, const rfx_rung *rung, int64_t *bytes,
                         rfx_error *error)
{
    rfx_trial trial;
    const bool measured =
        rfx_trial_init(&trial, state->ladder.task, rung, &state->kept, error) &&
        (how == WHOLE_FILE ? write_whole(state, &trial, rung, bytes, error)
                           : rfx_estimate_size(&trial, how == ROUGH_ESTIMATE, bytes, error));
    rfx_trial_free(&trial);
    return measured;
}

/* Finds the bytes for the measurement's index. */
static bool measure(search_state *state, method how, measurement *made, rfx_error *error)
{
    return measure_rung(state, how, rung_at(state, made->index), &made->bytes, error);
}

static double slope_between(const search_state *state, measurement a, measurement b)
{
    const double slope = rfx_ladder_log((double)a.bytes / (double)b.bytes) /
                         (rung_at(state, b.index)->position - rung_at(state, a.index)->position);
    return RFX_CLAMP(slope, LEAST_SLOPE, MOST_SLOPE);
}

/* The position at which the size would be the aim. */
static double extrapolate(const search_state *state, measurement from)
{
    return rung_at(state, from.index)->position +
           rfx_ladder_log((double)from.bytes / share_of_limit(state, AIMED_SHARE)) / state->slope;
}

static int predict(const search_state *state, measurement from)
{
    return rfx_ladder_find(&state->ladder, extrapolate(state, from));
}

static bool is_bracketed(const search *now)
{
    return now->over.bytes && now->under.bytes;
}

/* The rung under the gap in the bracket that is nearest to `index`; or 0, if there is no gap. */
static int nearest_gap(const search_state *state, const search *now, int index)
{
    int nearest = 0;
    for (int i = now->over.index + 1; i <= now->under.index; i++)
        if (rfx_ladder_has_gap_above(&state->ladder, i) &&
            (!nearest || abs(i - index) < abs(nearest - index)))
            nearest = i;
    return nearest;
}

/* A secant says little across a gap, so that is measured from both sides. Where it is slow to close
 * in for another reason, the bracket is halved. */
static int choose_next(const search_state *state, const search *now, int steps)
{
    int next = predict(state, now->last);
    if (is_bracketed(now)) {
        const int gap = nearest_gap(state, now, next);
        next = gap                        ? gap
               : steps % HALVING_INTERVAL ? next
                                          : (now->over.index + now->under.index) / 2;
    }
    return RFX_CLAMP(next, now->over.index + 1, now->under.index - 1);
}

static bool is_near_limit(const search *now)
{
    return (double)now->under.bytes >= now->least;
}

static bool run_search(search_state *state, method how, int index, search *now, rfx_error *error)
{
    *now =
        (search){share_of_limit(state, how == ESTIMATE ? AIMED_SHARE / NEAR_ENOUGH : LEAST_SHARE),
                 share_of_limit(state, how == ESTIMATE ? AIMED_SHARE * NEAR_ENOUGH : 1),
                 .over.index = -1, .under.index = (int)state->ladder.rungs.count};
    if (how == ESTIMATE)
        now->last = state->start;
    state->start = (measurement){0};
    for (int steps = 1;; steps++) {
        const measurement before = now->last;
        now->last.index = index;
        if (!measure(state, how, &now->last, error))
            return false;
        *((double)now->last.bytes > now->most ? &now->over : &now->under) = now->last;
        if (before.bytes && before.index != index)
            state->slope = slope_between(state, before, now->last);
        if (is_near_limit(now) || now->under.index - now->over.index == 1)
            return true;
        index = choose_next(state, now, steps);
    }
}

static bool ended_at_gap(const search_state *state, const search *now)
{
    return is_bracketed(now) && !is_near_limit(now) &&
           rfx_ladder_has_gap_above(&state->ladder, now->under.index);
}

/* Searches on estimates if they are wanted, and then on whole files unless those end at a gap. */
static bool search_from(search_state *state, int index, bool estimates, bool stops_at_gap,
                        search *now, rfx_error *error)
{
    if (estimates) {
        if (!run_search(state, ESTIMATE, index, now, error))
            return false;
        if (stops_at_gap && ended_at_gap(state, now))
            return true;
        index =
            is_near_limit(now) || !now->under.bytes ? predict(state, now->last) : now->under.index;
    }
    return run_search(state, WHOLE_FILE, index, now, error);
}

/* Pixel art may gain nothing from loss: a WebP's frames of few colours are always lossless, and a
 * GIF's compress well as they are. */
static bool drop_useless_loss(search_state *state, measurement *usual, rfx_error *error)
{
    rfx_ladder *ladder = &state->ladder;
    if (!ladder->budget.art_pixel || ladder->task->format->container)
        return true;
    measurement lossy = {.index = rfx_ladder_find_most_loss(ladder)};
    if (lossy.index <= usual->index)
        return true;
    if ((!usual->bytes && !measure(state, ROUGH_ESTIMATE, usual, error)) ||
        !measure(state, ROUGH_ESTIMATE, &lossy, error))
        return false;
    if ((double)lossy.bytes < USEFUL_LOSS * (double)usual->bytes)
        return true;
    usual->index = 0;
    return rfx_ladder_restart_without_loss(ladder, error);
}

static bool best_may_fit(const search_state *state, measurement usual)
{
    return usual.index == 0 && (double)usual.bytes <= share_of_limit(state, DOUBTFUL_SHARE);
}

static bool choose_first(search_state *state, bool has_sample, int *index, rfx_error *error)
{
    measurement usual = {.index = rfx_ladder_find(&state->ladder, state->ladder.usual.position)};
    if ((has_sample && !measure(state, ROUGH_ESTIMATE, &usual, error)) ||
        !drop_useless_loss(state, &usual, error))
        return false;
    /* Only a video's rough estimate differs from the others. */
    if (!state->ladder.task->format->container)
        state->start = usual;
    *index = usual.bytes && !best_may_fit(state, usual) ? predict(state, usual) : usual.index;
    return true;
}

/* Once a whole file has been written, it predicts better than a sample does. */
static bool search_ladder(search_state *state, rfx_error *error)
{
    rfx_ladder *ladder = &state->ladder;
    const bool has_sample = ladder->rungs.count > 1 && rfx_estimate_saves_time(ladder->task);
    int index;
    if (!choose_first(state, has_sample, &index, error))
        return false;
    for (int restarts = 0;; restarts++) {
        const bool may_restart = restarts < MOST_RESTARTS,
                   estimates = has_sample && index > 0 && !state->result->scratch.open;
        search now;
        if (!search_from(state, index, estimates, may_restart, &now, error))
            return false;
        if (!may_restart || !ended_at_gap(state, &now))
            return true;
        state->slope = 1;
        const double position = extrapolate(state, now.under);
        if (!rfx_ladder_restart_at(ladder, now.under.index, error))
            return false;
        index = rfx_ladder_find(ladder, position);
    }
}

/* Fewer colours often save pixel art next to nothing, so all of them may fit too. */
static bool try_all_colors(search_state *state, rfx_error *error)
{
    rfx_rung rung = state->result->rung;
    const double usual = state->ladder.usual.values[RFX_RUNG_GIF_COLORS];
    if (!state->ladder.budget.art_pixel || rung.values[RFX_RUNG_GIF_COLORS] >= usual ||
        !fits(state, state->result))
        return true;
    rung.values[RFX_RUNG_GIF_COLORS] = usual;
    return measure_rung(state, WHOLE_FILE, &rung, &(int64_t){0}, error);
}

bool rfx_budget_search(rfx_search_result *result, const rfx_task *task, const rfx_budget *budget,
                       rfx_error *error)
{
    *result = (rfx_search_result){0};
    search_state state = {result, .kept = rfx_spill_file_init(MOST_KEPT_BYTES), .slope = 1};
    const bool found = rfx_ladder_init(&state.ladder, task, budget, error) &&
                       search_ladder(&state, error) && try_all_colors(&state, error);
    free(state.ladder.rungs.items);
    rfx_spill_file_free(&state.kept);
    return found;
}
