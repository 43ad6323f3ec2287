/* What the keys and the mouse do. */
#ifndef PREVIEW_INPUT_H
#define PREVIEW_INPUT_H

#include "window.h"

typedef enum drag { NO_DRAG, SCRUBBING, ADJUSTING } drag;

/* All zero is idle. */
typedef struct input {
    drag drag;
    bool was_playing;  /* before a scrub */
    int last_x;        /* where a drag last changed its control */
    bool is_repeating; /* the last key, and so the text that it types */
} input;

typedef enum response { IGNORED, REDRAW, LEAVE } response;

response handle_input(input *held, const SDL_Event *event, window *view, player *state);

#endif
