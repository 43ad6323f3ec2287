#include "render/sheet_frames.h"

#include "compose/compose.h"
#include "source/text_style.h"

#include <math.h>

enum { MOST_SHOTS = 16 };
#define LATE 0.85

typedef struct frame_range {
    double first, end;
} frame_range;

typedef struct choice {
    const rfx_clip *film;
    rfx_sheet_frames frames;
    double shot_start; /* in seconds, as are all times here */
    frame_range alone; /* where that shot shows with no transition */
} choice;

static double frame_at(const choice *state, double time)
{
    return (time - rfx_rational_to_double(state->film->origin)) *
           rfx_rational_to_double(state->film->fps);
}

static double transition_start(const rfx_spec *shot)
{
    const rfx_shot_options *options = shot->values;
    return rfx_rational_to_double(options->start) - rfx_rational_double_or(options->head, 0);
}

/* Keeps the frames in order. False if there is no room. */
static bool add_late_frame(choice *state, frame_range range)
{
    rfx_sheet_frames *frames = &state->frames;
    if (frames->count == RFX_MOST_CHOSEN_FRAMES)
        return false;
    const int64_t late = (int64_t)(range.first + LATE * (range.end - range.first)),
                  number = RFX_MIN(late, state->film->frames - 1);
    int place = frames->count++;
    for (; place > 0 && frames->numbers[place - 1] > number; place--)
        frames->numbers[place] = frames->numbers[place - 1];
    frames->numbers[place] = number;
    return true;
}

static bool add_if_missed(void *context, const rfx_spec *spec)
{
    choice *state = context;
    if (spec->kind != &rfx_text_source)
        return true;
    const double from = state->shot_start + rfx_rational_double_or(spec->shown.from, 0),
                 to = state->shot_start + rfx_rational_double_or(spec->shown.to, INFINITY);
    const frame_range shown = {ceil(frame_at(state, from) - 1e-6),
                               fmin(ceil(frame_at(state, to) - 1e-6), (double)state->film->frames)},
                      clear = {fmax(shown.first, ceil(state->alone.first)),
                               fmin(shown.end, state->alone.end)};
    RFX_EACH (number, state->frames.numbers, state->frames.count)
        if ((double)*number >= shown.first && (double)*number < shown.end)
            return true;
    return shown.first >= shown.end ||
           add_late_frame(state, clear.first < clear.end ? clear : shown);
}

rfx_sheet_frames rfx_choose_sheet_frames(const rfx_clip *film, const rfx_spec *shots,
                                         size_t shot_count)
{
    choice state = {.film = film};
    int drawn = 0;
    RFX_EACH (shot, shots, shot_count) {
        const rfx_shot_options *options = shot->values;
        if (options->layer_count == 0)
            continue;
        state.shot_start = rfx_rational_to_double(options->start);
        state.alone = (frame_range){
            fmax(frame_at(&state, transition_start(shot) +
                                      rfx_rational_to_double(rfx_shot_transition_length(shot))),
                 0),
            shot + 1 < shots + shot_count ? frame_at(&state, transition_start(shot + 1))
                                          : (double)film->frames};
        if (++drawn > MOST_SHOTS || !add_late_frame(&state, state.alone) ||
            !rfx_spec_walk(shot, add_if_missed, &state))
            return (rfx_sheet_frames){0};
    }
    return state.frames.count < 2 || state.frames.count > film->frames ? (rfx_sheet_frames){0}
                                                                       : state.frames;
}
