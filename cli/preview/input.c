#include "input.h"

#include "timeline.h"

enum { PIXELS_PER_STEP = 8 };

static double steps_under(SDL_Keymod modifiers)
{
    return modifiers & KMOD_SHIFT ? 0.1 : modifiers & KMOD_CTRL ? 10 : 1;
}

static void step(player *state, int direction, bool by_shots)
{
    if (by_shots)
        player_step_shot(state, direction);
    else
        player_step_frames(state, direction);
}

static response handle_playback_key(SDL_Keysym key, player *state)
{
    const bool is_shifted = key.mod & KMOD_SHIFT;
    const int64_t controls_count = (int64_t)player_count_controls(state);
    switch (key.sym) {
    case SDLK_SPACE:
        player_play(state, !player_playhead(state).is_playing);
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        step(state, key.sym == SDLK_LEFT ? -1 : 1, is_shifted);
        break;
    case SDLK_HOME:
        player_seek(state, state->loop.first);
        break;
    case SDLK_END:
        player_play(state, false);
        player_seek(state, state->loop.end - 1);
        break;
    case SDLK_l:
        player_loop_one_shot(state, !state->loops_one_shot);
        break;
    case SDLK_v:
        player_step_variants(state, is_shifted ? -1 : 1);
        break;
    case SDLK_TAB:
        /* Alt+Tab is on its way to another window. */
        if (controls_count && !(key.mod & (KMOD_ALT | KMOD_GUI)))
            state->selected = (size_t)advance_in((frame_range){0, controls_count},
                                                 (int64_t)state->selected, is_shifted ? -1 : 1);
        break;
    case SDLK_UP:
    case SDLK_DOWN:
        player_adjust(state, (key.sym == SDLK_UP ? 1 : -1) * steps_under(key.mod));
        break;
    case SDLK_BACKSPACE:
        player_reset_control(state);
        break;
    case SDLK_m:
        state->sound.is_muted = !state->sound.is_muted;
        break;
    default:
        return IGNORED;
    }
    return REDRAW;
}

/* Any other would flicker while it is held, and Esc would close the list of keys and then leave. */
static bool repeats(SDL_Keycode key)
{
    return key == SDLK_LEFT || key == SDLK_RIGHT || key == SDLK_UP || key == SDLK_DOWN ||
           key == SDLK_TAB || key == SDLK_v;
}

static response handle_key(SDL_Keysym key, window *view, player *state)
{
    if (key.sym == SDLK_q || (key.sym == SDLK_ESCAPE && !view->shows_keys))
        return LEAVE;
    if (key.sym == SDLK_h || key.sym == SDLK_ESCAPE)
        view->shows_keys = !view->shows_keys;
    else if (key.sym == SDLK_f)
        window_toggle_full_screen(view);
    else
        return state->shown ? handle_playback_key(key, state) : IGNORED;
    return REDRAW;
}

static bool select_at(SDL_Point point, const window *view, player *state)
{
    for (size_t i = 0; i < player_count_controls(state); i++)
        if (SDL_PointInRect(&point, &view->controls[i])) {
            state->selected = i;
            return true;
        }
    return false;
}

static response move_mouse(input *held, SDL_Point point, const window *view, player *state)
{
    const int steps = (point.x - held->last_x) / PIXELS_PER_STEP;
    if (held->drag == SCRUBBING) {
        player_seek(state, timeline_frame_at(state->shown, view->timeline, point.x));
    } else if (held->drag == ADJUSTING) {
        player_adjust(state, steps * steps_under(SDL_GetModState()));
        held->last_x += steps * PIXELS_PER_STEP;
    }
    return held->drag == NO_DRAG ? IGNORED : REDRAW;
}

/* A click on a number starts a drag, and one on a variant gives its next choice. */
static response press_mouse(input *held, SDL_Point point, const window *view, player *state)
{
    *held = (input){.was_playing = player_playhead(state).is_playing, .last_x = point.x};
    if (point.y >= view->stage.h && point.y < view->status.y) {
        held->drag = SCRUBBING;
        player_play(state, false);
        return move_mouse(held, point, view, state);
    }
    if (!select_at(point, view, state))
        return IGNORED;
    if (state->selected < state->all.number_count)
        held->drag = ADJUSTING;
    else
        player_adjust(state, 1);
    return REDRAW;
}

static response release_mouse(input *held, player *state)
{
    if (held->drag == SCRUBBING)
        player_play(state, held->was_playing);
    held->drag = NO_DRAG;
    return REDRAW;
}

static response turn_wheel(int turns, const window *view, player *state)
{
    int x, y;
    SDL_GetMouseState(&x, &y);
    if (!select_at(window_point(view, x, y), view, state))
        return IGNORED;
    player_adjust(state, turns * steps_under(SDL_GetModState()));
    return REDRAW;
}

static response handle_mouse(input *held, const SDL_Event *event, const window *view, player *state)
{
    const SDL_MouseButtonEvent *button = &event->button;
    if (event->type == SDL_MOUSEMOTION)
        return move_mouse(held, window_point(view, event->motion.x, event->motion.y), view, state);
    if (event->type == SDL_MOUSEWHEEL)
        return turn_wheel(event->wheel.y, view, state);
    if (event->type == SDL_MOUSEBUTTONDOWN && button->button == SDL_BUTTON_LEFT)
        return press_mouse(held, window_point(view, button->x, button->y), view, state);
    if (event->type == SDL_MOUSEBUTTONUP && button->button == SDL_BUTTON_LEFT)
        return release_mouse(held, state);
    return IGNORED;
}

response handle_input(input *held, const SDL_Event *event, window *view, player *state)
{
    switch (event->type) {
    case SDL_QUIT:
        return LEAVE;
    case SDL_WINDOWEVENT:
        return REDRAW;
    case SDL_KEYDOWN:
        held->is_repeating = event->key.repeat;
        return held->is_repeating && !repeats(event->key.keysym.sym)
                   ? IGNORED
                   : handle_key(event->key.keysym, view, state);
    case SDL_TEXTINPUT:
        /* Each keyboard layout has it on another key. */
        view->shows_keys ^= !held->is_repeating && strcmp(event->text.text, "?") == 0;
        return REDRAW;
    default:
        return state->shown && view->handle ? handle_mouse(held, event, view, state) : IGNORED;
    }
}
