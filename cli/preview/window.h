/* The window, and where its parts lie. */
#ifndef PREVIEW_WINDOW_H
#define PREVIEW_WINDOW_H

#include "panels.h"

/* All zero is closed. Places are in the window's own pixels. */
typedef struct window {
    SDL_Window *handle;
    canvas canvas;
    picture picture;
    int pixel_size; /* screen pixels to each of its own */
    bool is_fitted; /* it has been given the size that suits a revision */
    bool shows_keys;
    SDL_Rect stage, timeline, status, controls[MOST_NUMBERS + MOST_VARIANTS];
} window;

/* SDL_GetError says why it failed. After that too, close it. */
bool window_open(window *view, const player *state);
void window_close(window *view);

/* Gives the seconds until it should be drawn again, or infinity. */
double window_draw(window *view, player *state);

/* From the coordinates of a mouse event. */
SDL_Point window_point(const window *view, int x, int y);

void window_toggle_full_screen(const window *view);

#endif
