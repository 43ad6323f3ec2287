/* rasterfx-preview, which rasterfx starts with its own arguments when they have --preview. */
#include "command.h"
#include "input.h"
#include "job.h"
#include "launch.h"
#include "text.h"

#include <unistd.h>

static bool check_arguments(const arguments *given)
{
    static const char *const refused[] = {"check", "update", "shard"};
    if (!given->preview || !given->word_count) {
        print_message("rasterfx starts this program, as in `rasterfx xexex bg.png --preview`");
        return false;
    }
    const char *name = given->dry_run ? "dry-run" : given->json ? "json" : NULL;
    for (size_t i = 0; i < SDL_arraysize(refused); i++)
        name = has_setting(given, refused[i], NULL) ? refused[i] : name;
    if (name) {
        print_message("--%s cannot go with --preview", name);
        return false;
    }
    if (!check_inputs(given))
        return false;
    rfx_error error;
    rfx_job *job = create_job(given, &error);
    const bool is_valid = job != NULL;
    if (!is_valid)
        print_message("%s", error.message);
    rfx_job_destroy(&job);
    return is_valid;
}

/* With no display, SDL would take over the console, or fall back on a driver that shows nothing. */
static bool open_display(void)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_APP_NAME, "rasterfx");
    const bool is_named =
        getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
    const char *driver =
        is_named && SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
    if (strcmp(driver, "dummy") != 0 && strcmp(driver, "offscreen") != 0 &&
        strcmp(driver, "evdev") != 0)
        return true;
    print_message("--preview needs a display, and none can be opened; " SHEET_ADVICE);
    return false;
}

/* A fault in a film or a scene can be mended while the window waits. Any other is in the command.
 */
static bool can_be_mended(const arguments *given)
{
    for (size_t i = 1; i < given->word_count; i++)
        if (has_yaml_extension(given->words[i]) && access(given->words[i], F_OK) == 0)
            return true;
    return false;
}

static response handle_event(const SDL_Event *event, input *held, window *view, player *state)
{
    news item;
    if (!read_news(event, &item))
        return handle_input(held, event, view, state);
    player_take_news(state, &item);
    free_news(&item);
    return REDRAW;
}

/* Sleeps until there is something new to draw, or until that time. */
static response wait_for_events(double until, input *held, window *view, player *state)
{
    response most = IGNORED;
    while (most != LEAVE) {
        const double left = most == REDRAW ? 0 : fmax(until - system_time(), 0);
        SDL_Event event;
        if (!SDL_WaitEventTimeout(&event, isinf(left) ? -1 : (int)ceil(left * 1000)))
            return REDRAW;
        const response next = handle_event(&event, held, view, state);
        most = SDL_max(most, next);
    }
    return LEAVE;
}

/* The window opens once the first load has ended, since that gives its size. */
static exit_status play(player *state, window *view)
{
    input held = {0};
    for (double until = INFINITY; wait_for_events(until, &held, view, state) != LEAVE;) {
        if (!state->shown && !state->problem.error.message[0])
            continue;
        if (!state->shown && !can_be_mended(state->all.given))
            return EXIT_TROUBLE;
        if (!view->handle && !window_open(view, state)) {
            print_message("--preview cannot open a window: %s; " SHEET_ADVICE, SDL_GetError());
            return EXIT_TROUBLE;
        }
        const double seconds = window_draw(view, state);
        until = system_time() + seconds;
    }
    if (!state->shown)
        return EXIT_TROUBLE;
    put_command(stdout, &state->all, &state->shown->changes, state->shown->info);
    return fflush(stdout) == 0 ? EXIT_DONE : EXIT_TROUBLE;
}

static exit_status preview(const arguments *given)
{
    player state;
    window view = {0};
    rfx_error error;
    exit_status status = EXIT_TROUBLE;
    if (player_init(&state, given, &error))
        status = play(&state, &view);
    else
        print_message("%s", error.message);
    window_close(&view);
    player_free(&state);
    return status;
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    arguments given;
    const exit_status status =
        read_arguments(argc, argv, &given) && check_arguments(&given) && open_display()
            ? preview(&given)
            : EXIT_TROUBLE;
    /* SDL_Quit would destroy the window: see window_close. */
    free_arguments(&given);
    return (int)status;
}
