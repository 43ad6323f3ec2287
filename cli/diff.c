#include "diff.h"

#include "interrupt.h"
#include "progress.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>

void report_verdict(const rfx_verdict *verdict, bool quiet)
{
    for (size_t i = 0; !(quiet && verdict->same) && i < verdict->line_count; i++) {
        put_escaped(stdout, verdict->lines[i]);
        putchar('\n');
    }
}

static void put_number(const char *before, double number)
{
    fputs(before, stdout);
    if (isfinite(number))
        printf("%.10g", number);
    else
        fputs("null", stdout);
}

static void put_difference(const rfx_difference *difference)
{
    const rfx_rectangle box = difference->box;
    printf("{\"frame\": %" PRId64, difference->frame);
    put_number(", \"time\": ", difference->time);
    if (difference->measured) {
        printf(", \"pixels\": %" PRId64 ", \"box\": [%d, %d, %d, %d], \"largest_error\": %d",
               difference->pixels, box.x, box.y, box.width, box.height, difference->largest_error);
        put_number(", \"psnr\": ", difference->psnr);
        put_number(", \"ssim\": ", difference->ssim);
        printf(", \"planes\": \"%s\"", difference->in_yuv ? "yuv" : "rgb");
    }
    putchar('}');
}

static void put_sound(const rfx_verdict *verdict)
{
    if (verdict->sound == RFX_SOUND_NOT_COMPARED) {
        fputs("null", stdout);
        return;
    }
    printf("{\"same\": %s, \"missing\": %s", verdict->sound == RFX_SOUND_SAME ? "true" : "false",
           verdict->sound == RFX_SOUND_MISSING ? "true" : "false");
    put_number(", \"from\": ", verdict->sound == RFX_SOUND_DIFFERENT ? verdict->sound_from : NAN);
    put_number(", \"to\": ", verdict->sound == RFX_SOUND_DIFFERENT ? verdict->sound_to : NAN);
    putchar('}');
}

void put_verdict_as_json(const rfx_verdict *verdict)
{
    const rfx_footage *a = &verdict->clips[0], *b = &verdict->clips[1];
    printf("\"same\": %s, \"frames\": [%" PRId64 ", %" PRId64 "], \"sizes\": [[%d, %d], [%d, %d]]",
           verdict->same ? "true" : "false", a->frames, b->frames, a->width, a->height, b->width,
           b->height);
    put_number(", \"fps\": [", a->fps > 0 ? a->fps : NAN);
    put_number(", ", b->fps > 0 ? b->fps : NAN);
    fputs("], \"mismatch\": [", stdout);
    const char *const mismatches[] = {verdict->sizes_differ ? "size" : NULL,
                                      verdict->rates_differ ? "rate" : NULL,
                                      verdict->lengths_differ ? "length" : NULL,
                                      verdict->sound > RFX_SOUND_SAME ? "sound" : NULL};
    for (size_t i = 0, put = 0; i < sizeof mismatches / sizeof *mismatches; i++)
        if (mismatches[i])
            printf("%s\"%s\"", put++ ? ", " : "", mismatches[i]);
    fputs("], \"sound\": ", stdout);
    put_sound(verdict);
    fputs(", \"different\": [", stdout);
    rfx_difference difference;
    for (int64_t i = 0; rfx_verdict_difference(verdict, i, &difference); i++) {
        fputs(i ? ",\n  " : "\n  ", stdout);
        put_difference(&difference);
    }
    putchar(']');
}

static void on_progress(void *bar, size_t output, int64_t frames_done)
{
    (void)output;
    show_progress(bar, frames_done, 0);
}

static void on_note(void *bar, const char *message)
{
    clear_progress(bar);
    print_message("note: %s", message);
}

static void cancel(void *diff)
{
    rfx_diff_cancel(diff);
}

exit_status diff_command(const arguments *given)
{
    if (given->word_count != 3 || given->dry_run || writes_to_standard_output(given)) {
        print_message(
            given->word_count != 3 ? "diff takes two clips: rasterfx diff reference.mkv new.mkv"
            : given->dry_run       ? "diff has no --dry-run"
                             : "the verdict goes to standard output, so name a file for the rest");
        return EXIT_TROUBLE;
    }
    rfx_error error;
    progress bar = {0};
    const rfx_observer observer = {on_note, can_show_progress() ? on_progress : NULL, &bar};
    rfx_diff *diff =
        rfx_diff_create(given->words[1], given->words[2], given->quiet ? NULL : &observer, &error);
    bool ready = diff != NULL;
    for (size_t i = 0; ready && i < given->setting_count; i++)
        ready =
            rfx_diff_set(diff, given->settings[i].param->name, given->settings[i].value, &error);
    cancel_on_signals(cancel, diff);
    const rfx_verdict *verdict = ready ? rfx_diff_run(diff, &error) : NULL;
    cancel_on_signals(cancel, NULL);
    clear_progress(&bar);

    if (!verdict) {
        print_message("%s", error.message);
    } else if (given->json) {
        putchar('{');
        put_verdict_as_json(verdict);
        puts("}");
    } else {
        report_verdict(verdict, given->quiet);
    }
    const exit_status status = !verdict ? EXIT_TROUBLE : verdict->same ? EXIT_DONE : EXIT_DIFFERENT;
    rfx_diff_destroy(&diff);
    return status;
}
