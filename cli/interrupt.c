#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

static _Atomic(void (*)(void *)) canceller;
static _Atomic(void *) running;
static volatile sig_atomic_t typed_interrupt;

static void interrupt(int signal_number, siginfo_t *origin, void *context)
{
    (void)context;
    if (signal_number == SIGINT && origin->si_pid == 0)
        typed_interrupt = true;
    void *work = running;
    if (work)
        canceller(work); /* which only sets an atomic flag */
}

/* Without SA_RESTART, so that a write to a stalled pipe returns. */
void cancel_on_signals(void (*cancel)(void *work), void *work)
{
    canceller = cancel;
    running = work;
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
