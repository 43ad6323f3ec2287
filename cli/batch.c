#include "batch.h"

#include "interrupt.h"
#include "progress.h"
#include "report.h"
#include "text.h"

static const char *const STATUS_NAMES[] = {[RFX_DONE] = "done",
                                           [RFX_SKIPPED] = "skipped",
                                           [RFX_DIFFERENT] = "different",
                                           [RFX_FAILED] = "failed"};

typedef struct totals {
    const arguments *given;
    size_t counts[RFX_FAILED + 1];
} totals;

static void put_choices_as_json(const rfx_outcome *outcome)
{
    fputs(", \"choice\": {", stdout);
    for (size_t i = 0; i < outcome->choice_count; i++) {
        fputs(i ? ", " : "", stdout);
        put_json_string(stdout, outcome->choices[i].name);
        fputs(": ", stdout);
        put_json_string(stdout, outcome->choices[i].value);
    }
    putchar('}');
}

static void put_label(FILE *stream, const rfx_outcome *outcome)
{
    if (!outcome->label)
        return;
    put_escaped(stream, outcome->label);
    fputs(": ", stream);
}

static void put_note(const rfx_outcome *outcome, const char *note)
{
    if (outcome->label)
        print_message("note: %s: %s", outcome->label, note);
    else if (outcome->choices)
        print_message("note: %s", note);
    else
        print_message("note: job %zu: %s", outcome->job, note);
}

static void put_outcome_as_json(const rfx_outcome *outcome)
{
    printf("{\"job\": %zu, \"status\": \"%s\", \"ok\": %s, \"elapsed\": %.4f, \"error\": ",
           outcome->job, STATUS_NAMES[outcome->status], outcome->message ? "false" : "true",
           outcome->seconds);
    put_json_string(stdout, outcome->message);
    if (outcome->choices)
        put_choices_as_json(outcome);
    fputs(", \"renderer\": ", stdout);
    put_json_string(stdout, outcome->plan_count ? outcome->plans->renderer : NULL);
    fputs(", \"outputs\": [", stdout);
    for (size_t i = 0; i < outcome->plan_count && !outcome->plans[i].checked; i++) {
        fputs(i ? ", " : "", stdout);
        put_plan_as_json(&outcome->plans[i]);
    }
    puts("]}");
    fflush(stdout);
}

static void on_outcome(void *context, const rfx_outcome *outcome)
{
    totals *all = context;
    const arguments *given = all->given;
    all->counts[outcome->status]++;
    for (size_t i = 0; !given->quiet && i < outcome->note_count; i++)
        put_note(outcome, outcome->notes[i]);
    if (outcome->message && !outcome->is_repeat)
        print_message("%s", outcome->message);
    if (given->json)
        put_outcome_as_json(outcome);
    for (size_t i = 0; outcome->status == RFX_DONE && i < outcome->plan_count; i++) {
        const rfx_plan *plan = &outcome->plans[i];
        if (given->dry_run && !given->json) {
            put_label(stdout, outcome);
            report_plan(plan);
        }
        if (given->dry_run || given->quiet || plan->checked)
            continue;
        fprintf(stderr, "[%zu/%zu] ", outcome->job, outcome->job_count);
        put_label(stderr, outcome);
        report_done(plan, outcome->seconds, NULL);
    }
}

static void cancel(void *batch)
{
    rfx_batch_cancel(batch);
}

static void put_totals(const totals *all, double seconds)
{
    fprintf(stderr, "%zu %s", all->counts[RFX_DONE], all->given->dry_run ? "planned" : "done");
    for (rfx_status status = RFX_SKIPPED; status <= RFX_FAILED; status++)
        if (all->counts[status])
            fprintf(stderr, ", %zu %s", all->counts[status], STATUS_NAMES[status]);
    fprintf(stderr, ", in %.2f s\n", seconds);
}

exit_status run_batch(rfx_batch *batch, const arguments *given, rfx_error *error)
{
    const double started = seconds_now();
    totals all = {.given = given};
    cancel_on_signals(cancel, batch);
    const bool ran = batch && rfx_batch_run(batch, given->dry_run, on_outcome, &all, error);
    cancel_on_signals(cancel, NULL);
    rfx_batch_destroy(&batch);
    if (!ran)
        print_message("%s", error->message);
    else if (!given->quiet)
        put_totals(&all, seconds_now() - started);
    if (!ran || all.counts[RFX_FAILED])
        return EXIT_TROUBLE;
    return all.counts[RFX_DIFFERENT] ? EXIT_DIFFERENT : EXIT_DONE;
}

exit_status batch_command(const arguments *given)
{
    if (given->word_count != 2) {
        print_message(
            "batch takes one list of jobs: rasterfx batch jobs.yaml, or - for standard input");
        return EXIT_TROUBLE;
    }
    rfx_error error;
    rfx_batch *batch = rfx_batch_create(given->words[1], &error);
    for (size_t i = 0; batch && i < given->setting_count; i++)
        if (!rfx_batch_set(batch, given->settings[i].param->name, given->settings[i].value, &error))
            rfx_batch_destroy(&batch);
    const char *cache = cache_from_environment(given);
    if (batch && cache && !rfx_batch_set(batch, "cache", cache, &error))
        rfx_batch_destroy(&batch);
    return run_batch(batch, given, &error);
}
