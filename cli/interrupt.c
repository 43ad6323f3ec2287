#include "interrupt.h"

#include "arguments.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static _Atomic(void (*)(void *)) canceller;
static _Atomic(void *) running;
static volatile sig_atomic_t got_ctrl_c;

static bool is_one_of(int signal_number, const int *numbers)
{
    while (*numbers && *numbers != signal_number)
        numbers++;
    return *numbers != 0;
}

/* After a real crash, it is not safe to run any clean-up. */
static bool is_crash(int signal_number, const siginfo_t *origin)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, 0};
    const bool was_sent = origin->si_code == SI_USER || origin->si_code == SI_QUEUE;
    return is_one_of(signal_number, faults) && !was_sent;
}

static void interrupt(int signal_number, siginfo_t *origin, void *context)
{
    (void)context;
    if (is_crash(signal_number, origin)) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    if (signal_number == SIGINT && origin->si_pid == 0)
        got_ctrl_c = true;
    void *work = running;
    static const char message[] = "rasterfx: interrupted\n";
    if (work) {
        canceller(work); /* which only sets an atomic flag */
        return;
    }
    /* Nothing is being written, so there is nothing to clean up. */
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    reraise_ctrl_c();
    _exit(EXIT_TROUBLE);
}

/* Without SA_RESTART, so that a write to a stalled pipe returns. */
void catch_signals(void)
{
    static const int harmless[] = {SIGCHLD, SIGCONT,  SIGTSTP, SIGTTIN,
                                   SIGTTOU, SIGWINCH, SIGURG,  0};
    const struct sigaction action = {.sa_sigaction = interrupt,
                                     .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (int number = 1; number < NSIG; number++) {
        /* Keep signals that nohup ignores or a profiler handles. Always catch SIGINT: shells ignore
         * it in background jobs, but users still expect it to stop them. */
        struct sigaction inherited;
        if (!is_one_of(number, harmless) && sigaction(number, NULL, &inherited) == 0 &&
            (inherited.sa_handler == SIG_DFL || number == SIGINT || number == SIGTERM))
            sigaction(number, &action, NULL);
    }
}

void cancel_on_signals(void (*cancel)(void *work), void *work)
{
    canceller = cancel;
    running = work;
}

void reraise_ctrl_c(void)
{
    if (got_ctrl_c) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}
