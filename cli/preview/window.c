#include "window.h"

#include "timeline.h"

enum { LEAST_WIDTH = 640, HEIGHT_FOR_AN_ERROR = 360, USUAL_REFRESH_RATE = 60 };

/* A screen this tall has pixels too small to read the font in. */
enum { DENSE_SCREEN_HEIGHT = 1800 };

/* A small frame is enlarged up to this size, in the window's own pixels. */
enum { ROOMY_WIDTH = 1280, ROOMY_HEIGHT = 720 };

#define SHARE_OF_SCREEN 0.92

static SDL_DisplayMode screen_of(const window *view)
{
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(view->handle), &mode);
    mode.refresh_rate = mode.refresh_rate ? mode.refresh_rate : USUAL_REFRESH_RATE;
    return mode;
}

/* Screen pixels to each unit of the window system's. */
static double density_of(const window *view)
{
    int units, pixels;
    SDL_GetWindowSize(view->handle, &units, NULL);
    SDL_GetRendererOutputSize(view->canvas.renderer, &pixels, NULL);
    return (double)pixels / units;
}

static int choose_pixel_size(const window *view)
{
    return SDL_max((int)lround(density_of(view)), screen_of(view).h >= DENSE_SCREEN_HEIGHT ? 2 : 1);
}

/* Gives the height of all that lies under the stage. */
static int lay_out(window *view, const player *state, int width, int height)
{
    const int inner = SDL_max(width - 2 * MARGIN, 1);
    const int rows =
        state->shown ? lay_out_controls(&view->canvas, state, inner, view->controls) : 0;
    const int bar = MARGIN + TIMELINE_HEIGHT + ROW_HEIGHT + MARGIN + rows;
    view->stage = (SDL_Rect){0, 0, width, SDL_max(height - bar, 1)};
    view->timeline = (SDL_Rect){MARGIN, view->stage.h + MARGIN, inner, TIMELINE_HEIGHT};
    view->status =
        (SDL_Rect){MARGIN, view->timeline.y + TIMELINE_HEIGHT + MARGIN / 2, inner, ROW_HEIGHT};
    for (size_t i = 0; state->shown && i < player_count_controls(state); i++) {
        view->controls[i].x += MARGIN;
        view->controls[i].y += height - rows;
    }
    return bar;
}

/* The frame gets a whole factor, unless it must shrink to fit the screen. */
static void fit_to_frame(window *view, const player *state)
{
    const rfx_preview_info *info = state->shown->info;
    const int pixel = view->pixel_size;
    const double density = density_of(view);
    SDL_Rect screen = {0, 0, ROOMY_WIDTH, ROOMY_HEIGHT};
    SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(view->handle), &screen);
    const double room = SHARE_OF_SCREEN * density;
    const int tallest_bar = lay_out(view, state, LEAST_WIDTH, 0) * pixel;
    const double fit =
        fmin(screen.w * density / info->width, (screen.h * room - tallest_bar) / info->height);
    const double roomy =
        pixel * fmin((double)ROOMY_WIDTH / info->width, (double)ROOMY_HEIGHT / info->height);
    const double zoom = fit < 1 ? fit : floor(fmin(fit, fmax(roomy, 1)));
    const int width = SDL_max((int)ceil(info->width * zoom / pixel), LEAST_WIDTH);
    const int height = (int)ceil(info->height * zoom / pixel) + lay_out(view, state, width, 0);
    SDL_SetWindowSize(view->handle, (int)ceil(width * pixel / density),
                      (int)ceil(height * pixel / density));
    SDL_SetWindowPosition(view->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    view->is_fitted = true;
}

bool window_open(window *view, const player *state)
{
    const arguments *given = state->all.given;
    char title[256];
    snprintf(title, sizeof title, "%.200s - rasterfx", given->words[given->word_count > 1]);
    if (!(view->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          LEAST_WIDTH, HEIGHT_FOR_AN_ERROR,
                                          SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE |
                                              SDL_WINDOW_ALLOW_HIGHDPI)) ||
        !(view->canvas.renderer = SDL_CreateRenderer(view->handle, -1, SDL_RENDERER_PRESENTVSYNC)))
        return false;
    view->canvas.labels = labels_create(view->canvas.renderer, state->context);
    view->pixel_size = choose_pixel_size(view);
    if (state->shown)
        fit_to_frame(view, state);
    SDL_ShowWindow(view->handle);
    return true;
}

/* SDL wakes itself through a second connection to the X server. If the window were destroyed before
 * the server had read that one, Xlib would end the program with status 1. So it lasts until exit.
 */
void window_close(window *view)
{
    picture_free(&view->picture);
    labels_destroy(&view->canvas.labels);
    if (view->canvas.renderer)
        SDL_DestroyRenderer(view->canvas.renderer);
    if (view->handle)
        SDL_HideWindow(view->handle);
    *view = (window){0};
}

static void set_pixel_size(const window *view, int size)
{
    SDL_RenderSetScale(view->canvas.renderer, (float)size, (float)size);
}

/* The picture is drawn in the screen's pixels, so that none of its own are lost. */
static void draw_playback(window *view, player *state, playhead at)
{
    const canvas *on = &view->canvas;
    const int pixel = view->pixel_size;
    picture_update(&view->picture, on, state->drawer, at, screen_of(view).refresh_rate);
    set_pixel_size(view, 1);
    picture_draw(&view->picture, on, at.shown->info,
                 (SDL_Rect){0, 0, view->stage.w * pixel, view->stage.h * pixel});
    set_pixel_size(view, pixel);
    timeline_draw(on, at, view->timeline);
    draw_status(on, state, at, &view->picture, view->status);
    draw_controls(on, state, view->controls);
}

static double seconds_to_next_frame(const window *view, player *state, playhead drawn,
                                    double drawn_at)
{
    const playhead at = player_playhead(state);
    const double next = at.frame != drawn.frame
                            ? 0
                            : time_of(at.shown, at.frame + 1) - transport_read(&state->clock).time;
    return fmax(next, drawn_at + 0.5 / screen_of(view).refresh_rate - system_time());
}

double window_draw(window *view, player *state)
{
    const canvas *on = &view->canvas;
    const double started = system_time();
    if (state->shown && !view->is_fitted)
        fit_to_frame(view, state);
    int width, height;
    SDL_GetRendererOutputSize(on->renderer, &width, &height);
    set_pixel_size(view, view->pixel_size = choose_pixel_size(view));
    const int bar = lay_out(view, state, width / view->pixel_size, height / view->pixel_size);
    fill(on, (SDL_Rect){0, 0, width, height}, BACKDROP_COLOR);
    const playhead at = state->shown ? player_playhead(state) : (playhead){0};
    if (state->shown) {
        fill(on, (SDL_Rect){0, view->stage.h, width, bar + 1}, BAR_COLOR);
        draw_playback(view, state, at);
    }
    if (state->problem.error.message[0])
        draw_problem(on, &state->problem, view->stage);
    if (view->shows_keys)
        draw_keys(on, view->stage);
    SDL_RenderPresent(on->renderer);
    return at.is_playing ? seconds_to_next_frame(view, state, at, started) : INFINITY;
}

SDL_Point window_point(const window *view, int x, int y)
{
    const double scale = density_of(view) / view->pixel_size;
    return (SDL_Point){(int)floor(x * scale), (int)floor(y * scale)};
}

void window_toggle_full_screen(const window *view)
{
    const bool is_full = SDL_GetWindowFlags(view->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(view->handle, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}
