#include "render.h"

#include "progress.h"
#include "report.h"
#include "text.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>

typedef struct session {
    rfx_render *render;
    progress bar;
    size_t output;
} session;

static _Atomic(rfx_render *) interruptible;

static volatile sig_atomic_t typed_interrupt;

static void interrupt(int signal_number, siginfo_t *origin, void *context)
{
    (void)context;
    if (signal_number == SIGINT && origin->si_pid == 0)
        typed_interrupt = true;
    rfx_render *render = interruptible;
    if (render)
        rfx_render_cancel(render); // NOLINT(bugprone-signal-handler): it only sets an atomic flag
}

/* Without SA_RESTART, so that a write to a stalled pipe returns. */
static void catch_interrupts(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_sigaction = interrupt, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        if (signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) /* nohup asked for that */
            sigaction(signals[i], &action, NULL);
    }
}

static void on_note(void *context, const char *message)
{
    (void)context;
    say("note: %s", message);
}

static void on_progress(void *context, size_t output, int64_t frames_done)
{
    session *current = context;
    if (output != current->output)
        clear_progress(&current->bar);
    current->output = output;
    show_progress(&current->bar, frames_done, rfx_render_plan(current->render, output)->frames);
}

static bool has_setting(const arguments *given, const char *name, const char *value)
{
    for (size_t i = 0; i < given->setting_count; i++)
        if (strcmp(given->settings[i].name, name) == 0 &&
            (!value || strcasecmp(given->settings[i].value, value) == 0))
            return true;
    return false;
}

static bool writes_to_standard_output(const arguments *given)
{
    return has_setting(given, "output", "-") || has_setting(given, "output", "/dev/stdout") ||
           has_setting(given, "output", "/dev/fd/1");
}

static bool check_words(const arguments *given)
{
    const char *effect = given->words[0];
    if (given->word_count < 2)
        say("%s needs a picture, a model or a scene: rasterfx %s bg.png -o out.mp4", effect,
            effect);
    else if (given->word_count > 2)
        say("%s takes one input, so what is '%s'? An output goes after -o", effect,
            given->words[2]);
    else if (!has_setting(given, "output", NULL) && !has_setting(given, "format", "null"))
        say("no output is named; add one, such as -o out.mp4");
    else if (given->json && !given->dry_run && writes_to_standard_output(given))
        say("--json and the frames cannot share standard output; write them to a file");
    else
        return true;
    return false;
}

static bool run(session *current, rfx_error *error)
{
    interruptible = current->render;
    catch_interrupts();
    const bool done = rfx_render_run(current->render, error);
    interruptible = NULL;
    clear_progress(&current->bar);
    return done;
}

static bool render_job(const rfx_job *job, const arguments *given, rfx_error *error)
{
    const double started = seconds_now();
    session current = {0};
    const rfx_observer observer = {
        .note = on_note,
        .progress = can_show_progress() ? on_progress : NULL,
        .context = &current,
    };
    current.render = rfx_render_create(job, given->quiet ? NULL : &observer, error);
    const bool done = current.render && (given->dry_run || run(&current, error));
    const double seconds = seconds_now() - started;

    if (done && given->json)
        report_as_json(current.render, given->dry_run, seconds);
    else if (done && given->dry_run)
        report_plan(current.render);
    if (done && !given->dry_run && !given->quiet)
        report_done(current.render, seconds);
    rfx_render_destroy(&current.render);
    return done;
}

bool render_command(const arguments *given)
{
    if (!check_words(given))
        return false;
    rfx_error error;
    rfx_job *job = rfx_job_create(given->words[0], given->words[1], &error);
    bool done = job != NULL;
    for (size_t i = 0; done && i < given->setting_count; i++)
        done = rfx_job_set(job, given->settings[i].name, given->settings[i].value, &error);
    done = done && render_job(job, given, &error);
    if (!done)
        say("%s", error.message);
    rfx_job_destroy(&job);
    /* A shell ends its loop on Ctrl-C only if the command died of it. */
    if (typed_interrupt) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    return done;
}
