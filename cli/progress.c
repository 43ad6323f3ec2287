#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define ERASE_REST_OF_LINE "\033[K"

enum { WIDEST_BAR = 30, USUAL_COLUMNS = 80 };

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool can_show_progress(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static int terminal_columns(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col
                                                                           : USUAL_COLUMNS;
}

void show_progress(progress *bar, int64_t done, int64_t total)
{
    const double now = seconds_now();
    if (bar->started == 0)
        bar->started = bar->drawn_at = now;
    if (now - bar->drawn_at < REDRAW_SECONDS || done == 0)
        return;
    bar->drawn_at = now;
    bar->on_screen = true;

    const double rate = (double)done / (now - bar->started);
    if (total == 0) {
        fprintf(stderr, "\r%lld frames  %.0f frames/s" ERASE_REST_OF_LINE, (long long)done, rate);
        fflush(stderr);
        return;
    }
    const long long left = (long long)((double)(total - done) / rate + 0.5);
    char figures[128];
    const int length = snprintf(
        figures, sizeof figures, "%3d%%  %lld/%lld  %.0f frames/s  %lld:%02lld left",
        (int)(100 * done / total), (long long)done, (long long)total, rate, left / 60, left % 60);

    /* A line that wrapped could not be redrawn. */
    const int columns = terminal_columns() - 1, room = columns - length - (int)strlen("[] ");
    const int cells = room < WIDEST_BAR ? room : WIDEST_BAR;
    fputc('\r', stderr);
    for (int i = 0; i < cells; i++)
        fprintf(stderr, "%s%c%s", i == 0 ? "[" : "", i < cells * done / total ? '#' : '.',
                i == cells - 1 ? "] " : "");
    fprintf(stderr, "%.*s" ERASE_REST_OF_LINE, columns, figures);
    fflush(stderr);
}

void clear_progress(progress *bar)
{
    if (bar->on_screen)
        fputs("\r" ERASE_REST_OF_LINE, stderr);
    *bar = (progress){0};
}
