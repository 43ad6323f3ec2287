#include "interrupt.h"

#include "arguments.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static _Atomic(void (*)(void *)) canceller;
static _Atomic(void *) running;
static volatile sig_atomic_t typed_interrupt;

static void interrupt(int signal_number, siginfo_t *origin, void *context)
{
    (void)context;
    if (signal_number == SIGINT && origin->si_pid == 0)
        typed_interrupt = true;
    void *work = running;
    static const char message[] = "rasterfx: interrupted\n";
    if (work) {
        canceller(work); /* which only sets an atomic flag */
        return;
    }
    /* Nothing is being written, so there is nothing to clear away. */
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    die_of_typed_interrupt();
    _exit(EXIT_TROUBLE);
}

/* Without SA_RESTART, so that a write to a stalled pipe returns. */
void cancel_on_signals(void (*cancel)(void *work), void *work)
{
    canceller = cancel;
    running = work;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_sigaction = interrupt,
                                     .sa_flags = SA_SIGINFO | SA_NODEFER};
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
