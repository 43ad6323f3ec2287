/* The ladder is searched twice, by the secant method: on estimates, and then on whole files. Each
 * step follows only from the sizes before it, so the result does not depend on threads. */
#include "render/budget/search.h"

#include "output/common/units.h"
#include "render/budget/estimate.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the limit: the least that a file may have, and what the search aims at. */
#define LEAST_SHARE 0.85
#define AIMED_SHARE 0.925

/* An estimate within this factor of the aim is near enough to extrapolate from. */
#define NEAR_ENOUGH 1.2

/* The best rung is tried if its estimate is up to this share of the limit. */
#define DOUBTFUL_SHARE 1.08

/* Bounds on how fast the logarithm of the size is taken to fall along the ladder. */
#define LEAST_SLOPE 0.15
#define MOST_SLOPE 6.0

enum { MOST_RESTARTS = 3, SECANT_STEPS = 3 };

typedef struct search_state {
    rfx_search_result *result;
    rfx_ladder ladder;
    rfx_frame_file kept;
    double slope;
} search_state;

typedef struct measurement {
    int index; /* past an end of the ladder, if there is none yet */
    int64_t bytes;
} measurement;

typedef struct search {
    bool (*measure)(search_state *state, const rfx_trial *trial, const rfx_rung *rung,
                    int64_t *bytes, rfx_error *error);
    double least, most;      /* it ends at a size between these */
    measurement over, under; /* the nearest rungs that are over `most`, and not */
    measurement last;
} search;

static bool estimate(search_state *state, const rfx_trial *trial, const rfx_rung *rung,
                     int64_t *bytes, rfx_error *error)
{
    (void)state;
    (void)rung;
    return rfx_estimate_size(trial, bytes, error);
}

/* The search only moves up from a file that fits, so a later one that fits is better. */
static bool write_whole(search_state *state, const rfx_trial *trial, const rfx_rung *rung,
                        int64_t *bytes, rfx_error *error)
{
    rfx_search_result *best = state->result;
    rfx_search_result made = {.rung = *rung, .usual = state->ladder.usual, .fps = trial->clip.fps};
    rfx_task task = trial->task;
    task.reused_frames = &made.reused_frames;
    task.monitor->frames_done = 0;
    const bool written = rfx_task_count_reused(&task, task.reused_frames, NULL, error) &&
                         rfx_trial_write(&task, &made.scratch, error);
    *bytes = made.scratch.size;
    const bool is_better =
        written && (!best->scratch.open || *bytes <= state->ladder.budget.max_bytes ||
                    *bytes < best->scratch.size);
    rfx_atomic_file_discard(is_better ? &best->scratch : &made.scratch);
    if (is_better)
        *best = made;
    return written;
}

static const rfx_rung *rung_at(const search_state *state, int index)
{
    return &state->ladder.rungs.items[index];
}

static double slope_between(const search_state *state, measurement a, measurement b)
{
    return rfx_ladder_log((double)a.bytes / (double)b.bytes) /
           (rung_at(state, b.index)->position - rung_at(state, a.index)->position);
}

/* The rung at which the size would be the aim. */
static int predict(const search_state *state, measurement from)
{
    const double aim = AIMED_SHARE * (double)state->ladder.budget.max_bytes;
    return rfx_ladder_find(&state->ladder,
                           rung_at(state, from.index)->position +
                               rfx_ladder_log((double)from.bytes / aim) / state->slope);
}

static bool is_bracketed(const search *now)
{
    return now->over.bytes && now->under.bytes;
}

/* Where the secant is slow to close in, as at a jump, the bracket is halved. */
static int choose_next(const search_state *state, const search *now, int steps)
{
    const int next = is_bracketed(now) && steps > SECANT_STEPS && steps % 2 == 0
                         ? (now->over.index + now->under.index) / 2
                         : predict(state, now->last);
    return RFX_CLAMP(next, now->over.index + 1, now->under.index - 1);
}

static bool has_landed(const search *now)
{
    return (double)now->under.bytes >= now->least;
}

static bool run_search(search_state *state, search *now, int index, rfx_error *error)
{
    now->over = (measurement){.index = -1};
    now->under = (measurement){.index = (int)state->ladder.rungs.count};
    for (int steps = 1;; steps++) {
        const measurement before = now->last;
        const rfx_rung *rung = rung_at(state, index);
        rfx_trial trial;
        now->last.index = index;
        const bool measured =
            rfx_trial_init(&trial, state->ladder.task, rung, &state->kept, error) &&
            now->measure(state, &trial, rung, &now->last.bytes, error);
        rfx_trial_free(&trial);
        if (!measured)
            return false;
        *((double)now->last.bytes > now->most ? &now->over : &now->under) = now->last;
        if (steps > 1) {
            const double slope = slope_between(state, before, now->last);
            state->slope = RFX_CLAMP(slope, LEAST_SLOPE, MOST_SLOPE);
        }
        if (has_landed(now) || now->under.index - now->over.index == 1)
            return true;
        index = choose_next(state, now, steps);
    }
}

static bool ended_at_gap(const search_state *state, const search *now)
{
    return is_bracketed(now) && !has_landed(now) &&
           rfx_ladder_has_gap_above(&state->ladder, now->under.index);
}

/* Where the whole file is first written, after a search on estimates. */
static int first_choice(const search_state *state, const search *estimates)
{
    const double limit = (double)state->ladder.budget.max_bytes;
    const measurement top = estimates->over.index == 0 ? estimates->over : estimates->under;
    if (top.index == 0 && (double)top.bytes <= DOUBTFUL_SHARE * limit)
        return 0;
    return has_landed(estimates) || !estimates->under.bytes ? predict(state, estimates->last)
                                                            : estimates->under.index;
}

static bool search_ladder(search_state *state, rfx_error *error)
{
    rfx_ladder *ladder = &state->ladder;
    const double limit = (double)ladder->budget.max_bytes, aim = AIMED_SHARE * limit;
    const bool has_estimates = ladder->rungs.count > 1 && rfx_estimate_saves_time(ladder->task);
    int index = rfx_ladder_find(ladder, ladder->usual.position);
    for (int restarts = 0;; restarts++) {
        const bool may_restart = restarts < MOST_RESTARTS;
        search now = {estimate, aim / NEAR_ENOUGH, .most = aim * NEAR_ENOUGH};
        if (has_estimates && !run_search(state, &now, index, error))
            return false;
        if (!(may_restart && ended_at_gap(state, &now))) {
            index = has_estimates ? first_choice(state, &now) : index;
            now = (search){write_whole, LEAST_SHARE * limit, .most = limit};
            if (!run_search(state, &now, index, error))
                return false;
        }
        if (!(may_restart && ended_at_gap(state, &now)))
            return true;
        const double position = rung_at(state, now.under.index)->position +
                                rfx_ladder_log((double)now.under.bytes / aim);
        state->slope = 1;
        if (!rfx_ladder_restart_at(ladder, now.under.index, error))
            return false;
        index = rfx_ladder_find(ladder, position);
    }
}

bool rfx_budget_search(rfx_search_result *result, const rfx_task *task, const rfx_budget *budget,
                       rfx_error *error)
{
    *result = (rfx_search_result){0};
    search_state state = {result, .kept = rfx_frame_file_init(), .slope = 1};
    const bool found =
        rfx_ladder_init(&state.ladder, task, budget, error) && search_ladder(&state, error);
    free(state.ladder.rungs.items);
    rfx_frame_file_free(&state.kept);
    return found;
}
