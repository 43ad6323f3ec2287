#include "join.h"

#include "interrupt.h"
#include "progress.h"
#include "report.h"
#include "text.h"

#include <string.h>

typedef struct session {
    rfx_join *join;
    progress bar;
} session;

static void on_progress(void *context, size_t output, int64_t frames_done)
{
    (void)output;
    session *current = context;
    show_progress(&current->bar, frames_done, rfx_join_plan(current->join)->frames);
}

static void cancel(void *join)
{
    rfx_join_cancel(join);
}

/* Prints an error and returns NULL if the arguments are wrong. */
static const char *find_output(const arguments *given)
{
    const char *output = NULL;
    size_t outputs = 0;
    for (size_t i = 0; i < given->setting_count; i++) {
        const setting *option = &given->settings[i];
        if (strcmp(option->param->name, "output") == 0) {
            output = option->value;
            outputs++;
        } else if (strcmp(option->param->name, "replace") != 0) {
            print_message("join has no option --%s: it copies the parts as they were rendered",
                          option->param->name);
            return NULL;
        }
    }
    if (given->word_count > 1 && outputs == 1)
        return output;
    print_message("join takes parts and one output: rasterfx join part1.mp4 part2.mp4 -o out.mp4");
    return NULL;
}

exit_status join_command(const arguments *given)
{
    const char *output = find_output(given);
    if (!output)
        return EXIT_TROUBLE;
    const double started = seconds_now();
    rfx_error error;
    session current = {0};
    const rfx_observer observer = {.progress = on_progress, .context = &current};
    current.join = rfx_join_create(given->words + 1, given->word_count - 1, output,
                                   has_setting(given, "replace", NULL),
                                   can_show_progress() && !given->quiet ? &observer : NULL, &error);
    cancel_on_signals(cancel, current.join);
    const bool done = current.join && (given->dry_run || rfx_join_run(current.join, &error));
    cancel_on_signals(cancel, NULL);
    clear_progress(&current.bar);
    const double seconds = seconds_now() - started;

    if (!done) {
        print_message("%s", error.message);
    } else if (given->json) {
        printf("{\"dry_run\": %s, \"elapsed\": %.4f, \"outputs\": [",
               given->dry_run ? "true" : "false", seconds);
        put_plan_as_json(rfx_join_plan(current.join));
        puts("]}");
    } else if (given->dry_run) {
        report_plan(rfx_join_plan(current.join));
    }
    if (done && !given->dry_run && !given->quiet)
        report_done(rfx_join_plan(current.join), seconds, "in");
    rfx_join_destroy(&current.join);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
