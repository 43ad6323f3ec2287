#include "render.h"

#include "batch.h"
#include "diff.h"
#include "interrupt.h"
#include "progress.h"
#include "report.h"
#include "text.h"

#include <string.h>

typedef struct session {
    rfx_render *render;
    progress bar;
    size_t output;
    int64_t frames_done;
} session;

static void on_note(void *context, const char *message)
{
    clear_progress(&((session *)context)->bar);
    print_message("note: %s", message);
}

static void on_progress(void *context, size_t output, int64_t frames_done)
{
    session *current = context;
    /* Under --max-size, an output may be written more than once. */
    if (output != current->output || frames_done < current->frames_done)
        clear_progress(&current->bar);
    current->frames_done = frames_done;
    current->output = output;
    show_progress(&current->bar, frames_done, rfx_render_plan(current->render, output)->frames);
}

static bool is_film(const arguments *given)
{
    return strcmp(given->words[0], "render") == 0;
}

#define SKIP_EXISTING "skip-existing"
#define NO_OUTPUT "no output is named; one goes after -o, as in -o out.mp4"

static bool check_words(const arguments *given)
{
    const char *effect = given->words[0];
    /* --each may give the text or the output. */
    const bool has_each = has_setting(given, "each", NULL);
    if (given->word_count < 2 && is_film(given))
        print_message("render needs a film: rasterfx render trailer.yaml -o out.mp4");
    else if (given->word_count < 2 && !has_each && !has_setting(given, "text", NULL))
        print_message("%s needs a picture, a model or a scene: rasterfx %s bg.png -o out.mp4",
                      effect, effect);
    else if (!is_film(given) && !has_each && !has_setting(given, "output", NULL) &&
             !has_setting(given, "check", NULL) && !has_setting(given, "format", "null"))
        print_message(NO_OUTPUT);
    else if (given->json && !given->dry_run && writes_to_standard_output(given))
        print_message("--json and the frames cannot share standard output; write them to a file");
    else if (has_setting(given, "check", NULL) && writes_to_standard_output(given))
        print_message(
            "the verdict of --check goes to standard output, so name a file for the rest");
    else
        return true;
    return false;
}

static void cancel(void *render)
{
    rfx_render_cancel(render);
}

static void report_render(const rfx_render *render, const arguments *given, double seconds)
{
    if (given->json)
        report_as_json(render, given->dry_run, seconds);
    else if (given->dry_run)
        report_shots(render, "");
    const rfx_plan *plan;
    for (size_t i = 0; (plan = rfx_render_plan(render, i)); i++) {
        if (given->dry_run && !given->json)
            report_plan(plan);
        else if (!given->dry_run && !given->quiet && !plan->checked)
            report_done(plan, seconds, rfx_render_plan(render, i + 1) ? NULL : i ? "all in" : "in");
    }
}

static bool run(session *current, rfx_error *error)
{
    if (!rfx_render_has_output(current->render)) {
        *error = (rfx_error){NO_OUTPUT};
        return false;
    }
    cancel_on_signals(cancel, current->render);
    const bool done = rfx_render_run(current->render, error);
    cancel_on_signals(cancel, NULL);
    clear_progress(&current->bar);
    return done;
}

static exit_status render_job(const rfx_job *job, const arguments *given, rfx_error *error)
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
    if (done)
        report_render(current.render, given, seconds_now() - started);
    const rfx_verdict *verdict = done ? rfx_render_verdict(current.render) : NULL;
    if (verdict && !given->json)
        report_verdict(verdict, given->quiet);
    const exit_status status = !done                       ? EXIT_TROUBLE
                               : verdict && !verdict->same ? EXIT_DIFFERENT
                                                           : EXIT_DONE;
    rfx_render_destroy(&current.render);
    return status;
}

static exit_status render_each(const rfx_job *job, const arguments *given, rfx_error *error)
{
    rfx_batch *batch = rfx_batch_create_each(job, error);
    if (batch && has_setting(given, SKIP_EXISTING, NULL) &&
        !rfx_batch_set(batch, SKIP_EXISTING, "true", error))
        rfx_batch_destroy(&batch);
    return run_batch(batch, given, error);
}

exit_status render_command(const arguments *given)
{
    if (!check_words(given))
        return EXIT_TROUBLE;
    rfx_error error;
    rfx_job *job = is_film(given) ? rfx_job_create_film(given->words[1], &error)
                                  : rfx_job_create(given->words[0], given->words[1], &error);
    bool ready = job != NULL;
    for (size_t i = 2; ready && i < given->word_count; i++)
        ready = rfx_job_add_input(job, given->words[i], &error);
    const bool has_each = has_setting(given, "each", NULL);
    for (size_t i = 0; ready && i < given->setting_count; i++)
        ready = (has_each && strcmp(given->settings[i].name, SKIP_EXISTING) == 0) ||
                rfx_job_set(job, given->settings[i].name, given->settings[i].value, &error);
    const char *cache = cache_from_environment(given);
    ready = ready && (!cache || rfx_job_set(job, "cache", cache, &error));
    const exit_status status =
        ready ? (has_each ? render_each : render_job)(job, given, &error) : EXIT_TROUBLE;
    if (status == EXIT_TROUBLE && !(ready && has_each))
        print_message("%s", error.message);
    rfx_job_destroy(&job);
    return status;
}
