#include "render.h"

#include "batch.h"
#include "diff.h"
#include "interrupt.h"
#include "job.h"
#include "launch.h"
#include "progress.h"
#include "report.h"
#include "text.h"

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

#define NO_OUTPUT "no output is named; one goes after -o, as in -o out.mp4"

static bool check_outputs(const arguments *given)
{
    /* --each may give the output. */
    if (!is_film_command(given) && !has_setting(given, "each", NULL) &&
        !has_setting(given, "output", NULL) && !has_setting(given, "check", NULL) &&
        !has_setting(given, "format", "null"))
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
    if (!check_inputs(given))
        return EXIT_TROUBLE;
    if (given->preview)
        return launch_preview(given);
    if (!check_outputs(given))
        return EXIT_TROUBLE;
    rfx_error error;
    rfx_job *job = create_job(given, &error);
    const bool has_each = has_setting(given, "each", NULL);
    const exit_status status =
        job ? (has_each ? render_each : render_job)(job, given, &error) : EXIT_TROUBLE;
    if (status == EXIT_TROUBLE && !(job && has_each))
        print_message("%s", error.message);
    rfx_job_destroy(&job);
    return status;
}
