#include "player.h"

#include "text.h"

#define MOST_CACHE_BYTES ((size_t)1 << 30)

/* Going back from further into a shot than this goes to its start, as on a CD player. */
#define SECONDS_TO_GO_BACK_FURTHER 0.5

bool player_init(player *state, const arguments *given, rfx_error *error)
{
    *state = (player){controls_of(given), no_edits(), .clock = TRANSPORT_INIT,
                      .sound = {.clock = &state->clock}};
    return (state->context = rfx_context_create(error)) &&
           (state->loader = loader_create(&state->all, state->context, error));
}

void player_free(player *state)
{
    if (state->loader) {
        rfx_context_cancel(state->context);
        loader_stop(state->loader);
    }
    sound_free(&state->sound);
    drawer_destroy(&state->drawer);
    news item;
    for (SDL_Event event;
         SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_USEREVENT, SDL_USEREVENT) > 0;)
        if (read_news(&event, &item))
            free_news(&item);
    release_revision(&state->shown);
    if (state->loader)
        loader_destroy(&state->loader);
    rfx_context_destroy(&state->context);
}

playhead player_playhead(player *state)
{
    const position at = transport_read(&state->clock);
    const int64_t frame = frame_at(state->shown, at.time);
    return (playhead){state->shown, state->loop,
                      SDL_clamp(frame, state->loop.first, state->loop.end - 1), at.is_playing,
                      at.jumps};
}

static void loop_round(player *state, int64_t frame)
{
    const revision *shown = state->shown;
    state->loop = state->loops_one_shot ? shown->shots[shot_at(shown, frame)].frames
                                        : (frame_range){0, shown->info->frames};
    transport_set_loop(&state->clock, time_of(shown, state->loop.first),
                       time_of(shown, state->loop.end));
}

void player_seek(player *state, int64_t frame)
{
    loop_round(state, frame);
    transport_seek(&state->clock, time_of(state->shown, frame));
}

static void update_sound(player *state)
{
    if (!sound_update_device(&state->sound) && !state->all.given->quiet)
        print_message("note: it plays without sound: %s", SDL_GetError());
}

/* It pauses at the start of a frame, so that the same one shows after a save. */
void player_play(player *state, bool is_playing)
{
    transport_play(&state->clock, is_playing);
    if (!is_playing)
        player_seek(state, player_playhead(state).frame);
    update_sound(state);
}

void player_step_frames(player *state, int64_t frames)
{
    player_play(state, false);
    player_seek(state, advance_in(state->loop, player_playhead(state).frame, frames));
}

void player_step_shot(player *state, int direction)
{
    const revision *shown = state->shown;
    const playhead at = player_playhead(state);
    const size_t index = shot_at(shown, at.frame);
    const double into = time_of(shown, at.frame) - time_of(shown, shown->shots[index].frames.first);
    const bool restarts = direction < 0 && into > (at.is_playing ? SECONDS_TO_GO_BACK_FURTHER : 0);
    const frame_range all = {0, (int64_t)shown->shot_count};
    player_seek(
        state,
        shown->shots[advance_in(all, (int64_t)index, restarts ? 0 : direction)].frames.first);
}

void player_loop_one_shot(player *state, bool loops)
{
    state->loops_one_shot = loops;
    loop_round(state, player_playhead(state).frame);
}

static size_t count_variants(const player *state)
{
    return SDL_min(state->shown->info->variant_count, MOST_VARIANTS);
}

size_t player_count_controls(const player *state)
{
    return state->all.number_count + count_variants(state);
}

void player_adjust(player *state, double steps)
{
    const rfx_preview_info *info = state->shown->info;
    const size_t numbers = state->all.number_count;
    if (state->selected >= player_count_controls(state) || steps == 0)
        return;
    if (state->selected < numbers)
        step_number(&state->all, &state->changes, state->selected, steps,
                    rfx_render_plan(info->render, 0));
    else
        step_variant(&state->changes, info, state->selected - numbers, steps > 0 ? 1 : -1);
    loader_edit(state->loader, &state->changes);
}

void player_reset_control(player *state)
{
    if (state->selected < state->all.number_count)
        state->changes.numbers[state->selected][0] = '\0';
    else
        state->changes.choices[state->selected - state->all.number_count] = NOT_GIVEN;
    loader_edit(state->loader, &state->changes);
}

void player_step_variants(player *state, int direction)
{
    for (size_t i = 0; i < count_variants(state); i++)
        if (!step_variant(&state->changes, state->shown->info, i, direction))
            break;
    loader_edit(state->loader, &state->changes);
}

static void report(player *state, const news *item)
{
    if (strcmp(item->problem, state->problem.error.message) != 0)
        print_message("%s", item->problem);
    state->problem = problem_of(item->problem, rfx_preview_files(item->subject->preview));
}

static void start(player *state)
{
    const size_t memory = (size_t)SDL_GetSystemRAM() << 20;
    state->drawer = drawer_create(rfx_render_plan(state->shown->info->render, 0)->threads,
                                  SDL_min(memory / 4, MOST_CACHE_BYTES));
    transport_play(&state->clock, true);
}

/* By its name, since shots may have come or gone before it; or else by its place. */
static const shot *find_same_shot(const revision *loaded, const revision *before, int64_t frame)
{
    const size_t index = before ? shot_at(before, frame) : 0;
    const char *name = before ? before->shots[index].name : NULL;
    for (size_t i = 0; name && i < loaded->shot_count; i++)
        if (loaded->shots[i].name && strcmp(loaded->shots[i].name, name) == 0)
            return &loaded->shots[i];
    return &loaded->shots[SDL_min(index, loaded->shot_count - 1)];
}

/* The time stays, and so does the shot that is looping, wherever it now lies. */
static void show_revision(player *state, revision *loaded)
{
    const shot *looped = find_same_shot(loaded, state->shown, state->loop.first);
    const position at = transport_read(&state->clock);
    release_revision(&state->shown);
    state->shown = hold_revision(loaded);
    loop_round(state, looped->frames.first);
    const int64_t frame = frame_at(loaded, at.time);
    if (!at.is_playing && transport_read(&state->clock).jumps != at.jumps)
        player_seek(state, SDL_clamp(frame, state->loop.first, state->loop.end - 1));
    if (state->selected >= player_count_controls(state))
        state->selected = 0;
    if (!state->drawer)
        start(state);
    if (state->problem.error.message[0] && !state->all.given->quiet)
        print_message("loaded again");
    state->problem = (problem){0};
    sound_set_revision(&state->sound, loaded);
}

void player_take_news(player *state, const news *item)
{
    bool matters = true;
    if (item->kind == NEWS_LOADED && !item->problem)
        show_revision(state, item->subject);
    else if (item->kind == NEWS_SOUND)
        matters = sound_accept(&state->sound, item);
    /* A file that has changed is the likelier cause, and the next load will say more. */
    else if (item->kind == NEWS_DRAWN)
        matters = item->problem && item->subject == state->shown &&
                  !state->problem.error.message[0] && !rfx_preview_is_stale(item->subject->preview);
    if (matters && item->problem)
        report(state, item);
    update_sound(state);
}
