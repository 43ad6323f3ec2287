/* The progress bar, on standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* All zero is a bar that has not started. */
typedef struct progress {
    double started, drawn_at;
    bool on_screen;
} progress;

double seconds_now(void);

/* Whether standard error is a terminal that can redraw a line. */
bool can_show_progress(void);

/* A total of 0 is one that is not known. */
void show_progress(progress *bar, int64_t done, int64_t total);

/* Erases the bar. It starts afresh when it is next shown. */
void clear_progress(progress *bar);

#endif
