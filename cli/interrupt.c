#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static _Atomic(rfx_render *) running_render;
static _Atomic(rfx_diff *) running_diff;
static volatile sig_atomic_t typed_interrupt;

static void interrupt(int signal_number, siginfo_t *origin, void *context)
{
    (void)context;
    if (signal_number == SIGINT && origin->si_pid == 0)
        typed_interrupt = true;
    rfx_render *render = running_render;
    rfx_diff *diff = running_diff;
    // NOLINTBEGIN(bugprone-signal-handler): they only set an atomic flag
    if (render)
        rfx_render_cancel(render);
    if (diff)
        rfx_diff_cancel(diff);
    // NOLINTEND(bugprone-signal-handler)
}

/* Without SA_RESTART, so that a write to a stalled pipe returns. */
void cancel_on_signals(rfx_render *render, rfx_diff *diff)
{
    running_render = render;
    running_diff = diff;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_sigaction = interrupt, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        if (signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) /* nohup asked for that */
            sigaction(signals[i], &action, NULL);
    }
}

void die_of_typed_interrupt(void)
{
    if (typed_interrupt) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}
