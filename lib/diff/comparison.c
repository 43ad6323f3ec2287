#include "diff/comparison.h"

#include "diff/evidence.h"
#include "diff/junit.h"
#include "diff/sound.h"
#include "diff/summary.h"

#include <math.h>
#include <unistd.h>

/* Containers round rates by less than this, and 29.97 is further from 30. */
#define RATE_SLACK 5e-4

static bool limits_pixels(const rfx_compare_options *options)
{
    return rfx_is_given(options->tolerance) || rfx_is_given(options->max_pixels);
}

static bool limits_quality(const rfx_compare_options *options)
{
    return rfx_is_given(options->min_psnr) || rfx_is_given(options->min_ssim);
}

bool rfx_has_limits(const rfx_compare_options *options)
{
    return limits_pixels(options) || limits_quality(options);
}

static bool reaches(double figure, rfx_rational least)
{
    return !rfx_is_given(least) || figure >= rfx_to_double(least);
}

static bool is_tolerated(const rfx_compare_options *options, const rfx_difference *difference)
{
    const double most_pixels =
        rfx_is_given(options->max_pixels) ? rfx_to_double(options->max_pixels) : 0;
    const bool counts_pixels = limits_pixels(options) || !limits_quality(options);
    return (!counts_pixels || (double)difference->pixels <= most_pixels) &&
           reaches(difference->psnr, options->min_psnr) &&
           reaches(difference->ssim, options->min_ssim);
}

static bool check_report(rfx_comparison *comparison, int index, int64_t frames, rfx_error *error)
{
    rfx_output *report = &comparison->reports[index];
    if (!rfx_output_check(report, frames, comparison->replace, error))
        return false;
    for (int i = 0; i < RFX_SIDES; i++)
        if (rfx_side_is_touched(&comparison->sides[i], report))
            return rfx_fail(error, "%s: this would overwrite %s; choose another name", report->path,
                            comparison->sides[i].name);
    return true;
}

bool rfx_comparison_open(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_compare_options *options = comparison->options;
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_side *side = &comparison->sides[i];
        comparison->verdict.clips[i].name = side->name;
        if (!rfx_side_open(side, comparison->task.threads.count, error))
            return false;
        if (side->kind == RFX_HASHES_SIDE && (rfx_has_limits(options) || options->evidence))
            return rfx_fail(error, "%s: a hash list has no pixels to %s; use a .mkv reference",
                            side->name, options->evidence ? "show" : "hold to a limit");
    }
    rfx_output *reports = comparison->reports;
    reports[RFX_JUNIT] = (rfx_output){.path = options->junit,
                                      .format = options->junit ? &rfx_junit : &rfx_null_format};
    reports[RFX_EVIDENCE].path = options->evidence;
    /* The evidence's length is not known yet, so any might be. */
    return (reports[RFX_EVIDENCE].format =
                rfx_format_find(options->evidence, comparison->evidence_format, error)) &&
           check_report(comparison, RFX_EVIDENCE, INT32_MAX, error) &&
           check_report(comparison, RFX_JUNIT, 1, error) &&
           (!rfx_outputs_collide(&reports[0], &reports[1]) ||
            rfx_fail(error, "%s: two outputs would write this file", options->junit));
}

static bool fetch_pair(void *context, void *slot, bool *ended, rfx_error *error)
{
    rfx_comparison *comparison = context;
    const bool fetched = rfx_pairing_fetch(&comparison->pairing, comparison->sides, slot, error);
    *ended = comparison->pairing.ended;
    return fetched;
}

static bool compare_pair(void *context, rfx_worker *worker, void *slot, int64_t item,
                         rfx_error *error)
{
    (void)item;
    const rfx_comparison *comparison = context;
    return rfx_compare_pair(slot, comparison->sides, worker, rfx_tolerance_of(comparison->options),
                            comparison->cpu, error);
}

static bool record(rfx_comparison *comparison, const rfx_difference *difference, rfx_error *error)
{
    if (comparison->verdict.different++ == 0 || difference->psnr < comparison->worst.psnr)
        comparison->worst = *difference;
    return ((comparison->differences || (comparison->differences = rfx_temporary_file())) &&
            fwrite(difference, sizeof *difference, 1, comparison->differences) == 1 &&
            fflush(comparison->differences) == 0) ||
           rfx_cannot_write("a temporary file", error);
}

static bool judge_pair(void *context, void *slot, int64_t item, rfx_error *error)
{
    rfx_comparison *comparison = context;
    rfx_verdict *verdict = &comparison->verdict;
    rfx_pair *pair = slot;
    const bool first_resized = pair->likeness == RFX_OTHER_SIZE && !verdict->sizes_differ;
    for (int i = 0; i < RFX_SIDES; i++) {
        comparison->last_times[i] = pair->takes[i].time;
        if (item == 0 || first_resized) {
            verdict->clips[i].width = pair->takes[i].size.width;
            verdict->clips[i].height = pair->takes[i].size.height;
            verdict->clips[i].fps = pair->takes[i].rate;
        }
    }
    if (first_resized) {
        verdict->sizes_differ = true;
        comparison->resized_at = item;
    }
    rfx_count_frames(comparison->task.watch, 1);
    if (pair->likeness == RFX_IDENTICAL || pair->likeness == RFX_OTHER_SIZE)
        return true;
    if (pair->likeness == RFX_OTHER_PIXELS &&
        is_tolerated(comparison->options, &pair->difference)) {
        comparison->tolerated++;
        return true;
    }
    /* The reference may have held its frame since before the candidate's came. */
    const rfx_take *takes = pair->takes;
    const bool is_held =
        comparison->pairing.by_time && takes[1].time > takes[0].time + comparison->pairing.slack;
    pair->difference.time = is_held ? takes[1].time
                            : verdict->clips[0].fps > 0 || comparison->pairing.by_time
                                ? takes[0].time
                            : verdict->clips[1].fps > 0 ? takes[1].time
                                                        : NAN;
    return record(comparison, &pair->difference, error);
}

/* The longer side is read to its end, which finds its length and any damage. */
static bool count_frames(rfx_comparison *comparison, int index, rfx_error *error)
{
    rfx_side *side = &comparison->sides[index];
    rfx_take take = {0};
    bool going = true;
    while (going && !side->ended)
        going = rfx_keep_going(comparison->task.watch, error) && rfx_side_fetch(side, &take, error);
    rfx_take_free(&take);
    comparison->verdict.clips[index].frames = side->fetched;
    return going;
}

/* Where a rate is only guessed, the frames' times must disagree too. */
static bool rates_differ(const rfx_comparison *comparison)
{
    const double a = comparison->verdict.clips[0].fps, b = comparison->verdict.clips[1].fps;
    const double *times = comparison->last_times;
    const double rounding =
        comparison->sides[0].clock.tick + comparison->sides[1].clock.tick + RATE_SLACK * times[0];
    const bool guessed = comparison->sides[0].clock.guessed || comparison->sides[1].clock.guessed;
    return !comparison->pairing.by_time && a > 0 && b > 0 && fabs(a - b) > RATE_SLACK * a &&
           (!guessed || fabs(times[0] - times[1]) > rounding);
}

static bool write_reports(rfx_comparison *comparison, rfx_error *error)
{
    rfx_output *evidence = &comparison->reports[RFX_EVIDENCE],
               *junit = &comparison->reports[RFX_JUNIT];
    const rfx_watch *watch = comparison->task.watch;
    const bool shows = evidence->path && !comparison->verdict.sizes_differ;
    if (evidence->path && !shows)
        rfx_note(watch,
                 "%s: not written, because frames of two sizes cannot be laid over each other",
                 evidence->path);
    return (!shows || rfx_write_evidence(comparison, evidence, error)) &&
           (!junit->path || (rfx_output_open(junit, watch, error) &&
                             rfx_write_junit(&comparison->verdict, NULL, &junit->file, error))) &&
           (!shows || rfx_output_commit(evidence, error)) && rfx_output_commit(junit, error);
}

bool rfx_comparison_run(rfx_comparison *comparison, rfx_error *error)
{
    rfx_verdict *verdict = &comparison->verdict;
    if (comparison->sides[0].fetched > 0)
        return rfx_fail(error, "a comparison runs only once");
    const rfx_pass pass = {
        .items = INT64_MAX,
        .slot_size = sizeof(rfx_pair),
        .context = comparison,
        .fetch = fetch_pair,
        .make = compare_pair,
        .use = judge_pair,
        .release = rfx_pair_free,
    };
    if (!rfx_run_pass(&comparison->task, &pass, error) ||
        !count_frames(comparison, RFX_REFERENCE, error) ||
        !count_frames(comparison, RFX_CANDIDATE, error))
        return false;
    verdict->rates_differ = rates_differ(comparison);
    verdict->lengths_differ = rfx_pairing_lengths_differ(&comparison->pairing, comparison->sides);
    if (!rfx_compare_sound(comparison, error))
        return false;
    verdict->same = !verdict->sizes_differ && !verdict->rates_differ && !verdict->lengths_differ &&
                    verdict->different == 0 && verdict->sound <= RFX_SOUND_SAME;
    const bool done = rfx_summarise(comparison, error) && write_reports(comparison, error);
    for (int i = 0; i < RFX_REPORTS; i++)
        rfx_output_discard(&comparison->reports[i]);
    return done;
}

void rfx_comparison_report_trouble(rfx_comparison *comparison, const rfx_error *trouble)
{
    rfx_output *junit = &comparison->reports[RFX_JUNIT];
    rfx_error second_trouble;
    *junit = (rfx_output){.path = comparison->options->junit, .format = &rfx_junit};
    comparison->verdict.clips[RFX_REFERENCE].name = comparison->sides[RFX_REFERENCE].name;
    if (junit->path && check_report(comparison, RFX_JUNIT, 1, &second_trouble) &&
        rfx_output_open(junit, comparison->task.watch, &second_trouble) &&
        rfx_write_junit(&comparison->verdict, trouble, &junit->file, &second_trouble))
        rfx_output_commit(junit, &second_trouble);
    rfx_output_discard(junit);
}

void rfx_comparison_free(rfx_comparison *comparison)
{
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_side_close(&comparison->sides[i]);
    rfx_pairing_free(&comparison->pairing);
    if (comparison->differences)
        fclose(comparison->differences);
    rfx_texts_free(&comparison->lines);
}

bool rfx_verdict_difference(const rfx_verdict *verdict, int64_t index, rfx_difference *difference)
{
    const ssize_t size = sizeof *difference;
    return index >= 0 && index < verdict->different &&
           pread(fileno(((const rfx_comparison *)verdict)->differences), difference,
                 sizeof *difference, index * size) == size;
}
