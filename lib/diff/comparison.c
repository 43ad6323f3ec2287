#include "diff/comparison.h"

#include "base/path_conflicts.h"

#include <math.h>
#include <unistd.h>

/* The relative error of a rate that a container has rounded. 29.97 and 30 differ by more. */
#define RATE_EPSILON 5e-4

/* It has no writer, but lets the report be checked and committed like any other output. */
static const rfx_format JUNIT_FORMAT = {.storage = RFX_STORED_IN_FILE};

static bool limits_pixels(const rfx_compare_options *options)
{
    return rfx_rational_is_set(options->tolerance) || rfx_rational_is_set(options->max_pixels);
}

static bool limits_quality(const rfx_compare_options *options)
{
    return rfx_rational_is_set(options->min_psnr) || rfx_rational_is_set(options->min_ssim);
}

bool rfx_compare_options_have_limits(const rfx_compare_options *options)
{
    return limits_pixels(options) || limits_quality(options);
}

static bool reaches(double figure, rfx_rational least)
{
    return !rfx_rational_is_set(least) || figure >= rfx_rational_to_double(least);
}

static bool is_tolerated(const rfx_compare_options *options, const rfx_difference *difference)
{
    const bool counts_pixels = limits_pixels(options) || !limits_quality(options);
    return (!counts_pixels ||
            (double)difference->pixels <= rfx_rational_double_or(options->max_pixels, 0)) &&
           reaches(difference->psnr, options->min_psnr) &&
           reaches(difference->ssim, options->min_ssim);
}

/* Each use has its own place, so that a file which does not exist yet counts too. */
static rfx_path_use use_of_report(const rfx_output *report, const char *place)
{
    const rfx_storage storage = report->format->storage;
    return (rfx_path_use){storage == RFX_NOT_STORED ? NULL : report->path, RFX_PATH_OUTPUT,
                          storage == RFX_STORED_AS_SEQUENCE, .place = place};
}

/* Fails if the report would write over `other`, or over its `files` if it has any. */
static bool refuse_overwrite(const rfx_output *report, rfx_path_use other,
                             const rfx_image_sequence *files, rfx_error *error)
{
    if (report->format->storage == RFX_NOT_STORED)
        return true;
    rfx_folder_cache folders = RFX_FOLDER_CACHE_INIT;
    rfx_path_conflicts conflicts = rfx_path_conflicts_init(&folders);
    bool clear = rfx_path_conflicts_add(&conflicts, use_of_report(report, "report"), NULL, error) &&
                 (files->count || rfx_path_conflicts_add(&conflicts, other, NULL, error));
    for (int64_t i = 0; clear && i < files->count; i++) {
        const rfx_path file = rfx_image_sequence_path(files, i);
        const rfx_path_use use = {file.text, other.role, .place = other.place};
        clear = rfx_path_conflicts_add(&conflicts, use, NULL, error);
    }
    if (clear && !rfx_path_conflicts_check(&conflicts, error))
        clear = other.role == RFX_PATH_OUTPUT
                    ? rfx_fail(error, "%s: two outputs would write this file", report->path)
                    : rfx_fail(error, "%s: this would overwrite %s; choose another name",
                               report->path, other.path);
    rfx_path_conflicts_free(&conflicts);
    rfx_folder_cache_free(&folders);
    return clear;
}

static bool check_report(rfx_comparison *comparison, int index, int64_t frames, rfx_error *error)
{
    rfx_output *report = &comparison->reports[index];
    report->may_lack_folder = comparison->params.may_lack_folders;
    bool clear = rfx_output_check(report, frames, comparison->params.replace, error);
    for (int i = 0; clear && i < (comparison->params.task.clip ? 1 : RFX_SIDES); i++) {
        const rfx_path_use side = {comparison->verdict.clips[i].name, RFX_PATH_INPUT,
                                   .place = "side"};
        clear = refuse_overwrite(report, side, &comparison->sides[i].files, error);
    }
    return clear;
}

bool rfx_compare_options_allow_hashes(const rfx_compare_options *options, const char *hash_list,
                                      rfx_error *error)
{
    const char *use = options->ignored.count
                          ? "leave out with --ignore, as each hash is of a whole frame"
                      : options->evidence                        ? "show"
                      : rfx_compare_options_have_limits(options) ? "hold to a limit"
                                                                 : NULL;
    return !use || rfx_fail(error, "%s: a hash list has no pixels to %s; use a .mkv reference",
                            hash_list, use);
}

/* A render's size is known before it is drawn. */
static bool check_regions(const rfx_compare_options *options, const rfx_clip *clip,
                          rfx_error *error)
{
    rfx_regions regions = {0};
    const bool fit = rfx_regions_resolve(&regions, &options->ignored,
                                         (rfx_size){clip->width, clip->height}, error);
    rfx_regions_free(&regions);
    return fit;
}

bool rfx_comparison_init(rfx_comparison *comparison, const char *reference, const char *candidate,
                         rfx_comparison_params params, rfx_error *error)
{
    const rfx_compare_options *options = params.options;

    *comparison =
        (rfx_comparison){.params = params,
                         .pair_params = {(int)rfx_rational_double_or(options->tolerance, 0),
                                         &options->ignored, params.cpu},
                         .verdict.clips = {{.name = reference}, {.name = candidate}}};
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_side *side = &comparison->sides[i];
        const rfx_side_params side_params = {comparison->verdict.clips[i].name,
                                             i == RFX_CANDIDATE ? params.task.clip : NULL,
                                             params.task.threads.count};
        if (!rfx_side_init(side, side_params, error))
            return false;
        if (side->kind == RFX_SIDE_HASH_LIST &&
            !rfx_compare_options_allow_hashes(options, side->name, error))
            return false;
    }
    if (params.task.clip && !check_regions(options, params.task.clip, error))
        return false;
    rfx_output *reports = comparison->reports;
    reports[RFX_JUNIT] =
        rfx_output_init(options->junit, options->junit ? &JUNIT_FORMAT : &rfx_null_format, NULL);
    reports[RFX_EVIDENCE] = rfx_output_init(
        options->evidence, rfx_format_find(options->evidence, params.evidence_format, error), NULL);
    /* The evidence's length is not known yet, so assume the longest. */
    return reports[RFX_EVIDENCE].format &&
           check_report(comparison, RFX_EVIDENCE, INT32_MAX, error) &&
           check_report(comparison, RFX_JUNIT, 1, error) &&
           refuse_overwrite(&reports[RFX_JUNIT], use_of_report(&reports[RFX_EVIDENCE], "evidence"),
                            &(rfx_image_sequence){0}, error);
}

static bool fetch_pair(void *context, void *slot, bool *ended, rfx_error *error)
{
    rfx_comparison *comparison = context;
    const bool fetched = rfx_frame_sync_fetch(&comparison->sync, comparison->sides, slot, error);
    *ended = comparison->sync.ended;
    return fetched;
}

static bool compare_pair(void *context, rfx_worker *worker, void *slot, int64_t item,
                         rfx_error *error)
{
    (void)item;
    const rfx_comparison *comparison = context;
    return rfx_frame_pair_compare(slot, comparison->sides, worker, &comparison->pair_params, error);
}

/* Differences are kept on disk, so that memory does not grow with length. */
static bool record(rfx_comparison *comparison, const rfx_difference *difference, rfx_error *error)
{
    rfx_verdict *verdict = &comparison->verdict;
    if (verdict->different++ == 0 || difference->psnr < comparison->worst.psnr)
        comparison->worst = *difference;
    return ((verdict->opaque || (verdict->opaque = rfx_tmpfile())) &&
            fwrite(difference, sizeof *difference, 1, verdict->opaque) == 1) ||
           rfx_fail_write("a temporary file", error);
}

static bool record_pair(void *context, void *slot, int64_t item, rfx_error *error)
{
    rfx_comparison *comparison = context;
    rfx_verdict *verdict = &comparison->verdict;
    rfx_frame_pair *pair = slot;
    const bool first_resized = pair->result == RFX_PAIR_SIZES_DIFFER && !verdict->sizes_differ;
    for (int i = 0; i < RFX_SIDES; i++) {
        comparison->last_times[i] = pair->frames[i].time;
        if (item == 0 || first_resized) {
            verdict->clips[i].width = pair->frames[i].size.width;
            verdict->clips[i].height = pair->frames[i].size.height;
            verdict->clips[i].fps = pair->frames[i].rate;
        }
    }
    if (first_resized) {
        verdict->sizes_differ = true;
        comparison->resized_at = item;
    }
    rfx_monitor_add_frames(comparison->params.task.monitor, 1);
    if (pair->result == RFX_PAIR_SAME || pair->result == RFX_PAIR_SIZES_DIFFER)
        return true;
    if (pair->result == RFX_PAIR_PIXELS_DIFFER &&
        is_tolerated(comparison->params.options, &pair->difference)) {
        comparison->tolerated++;
        return true;
    }
    /* Report the later start, if the reference was already holding its frame. */
    const rfx_side_frame *frames = pair->frames;
    const bool is_held = comparison->sync.by_time &&
                         frames[1].time > frames[0].time + comparison->sync.time_tolerance;
    pair->difference.time = is_held                                                 ? frames[1].time
                            : verdict->clips[0].fps > 0 || comparison->sync.by_time ? frames[0].time
                            : verdict->clips[1].fps > 0                             ? frames[1].time
                                                                                    : NAN;
    return record(comparison, &pair->difference, error);
}

/* The longer side is read to its end, which finds its length and any damage. */
static bool count_frames(rfx_comparison *comparison, int index, rfx_error *error)
{
    rfx_side *side = &comparison->sides[index];
    rfx_side_frame frame = {0};
    bool going = true;
    while (going && !side->ended)
        going = rfx_monitor_check(comparison->params.task.monitor, error) &&
                rfx_side_fetch(side, &frame, error);
    rfx_side_frame_free(&frame);
    comparison->verdict.clips[index].frames = side->fetched;
    return going;
}

/* Where a rate is only guessed, the frames' times must disagree too. */
static bool rates_differ(const rfx_comparison *comparison)
{
    const double a = comparison->verdict.clips[0].fps, b = comparison->verdict.clips[1].fps;
    const double *times = comparison->last_times;
    const double rounding =
        comparison->sides[0].clock.tick + comparison->sides[1].clock.tick + RATE_EPSILON * times[0];
    const bool guessed = comparison->sides[0].clock.guessed || comparison->sides[1].clock.guessed;
    return !comparison->sync.by_time && a > 0 && b > 0 && fabs(a - b) > RATE_EPSILON * a &&
           (!guessed || fabs(times[0] - times[1]) > rounding);
}

static bool write_reports(rfx_comparison *comparison, rfx_error *error)
{
    rfx_output *evidence = &comparison->reports[RFX_EVIDENCE],
               *junit = &comparison->reports[RFX_JUNIT];

    const bool shows = evidence->path && !comparison->verdict.sizes_differ;
    if (evidence->path && !shows)
        rfx_monitor_note(
            comparison->params.task.monitor,
            "%s: not written, because frames of two sizes cannot be laid over each other",
            evidence->path);
    return (!shows || rfx_evidence_write(comparison, evidence, error)) &&
           (!junit->path || rfx_junit_write(comparison, NULL, junit, error)) &&
           (!shows || rfx_output_commit(evidence, error)) && rfx_output_commit(junit, error);
}

bool rfx_comparison_run(rfx_comparison *comparison, rfx_error *error)
{
    rfx_verdict *verdict = &comparison->verdict;
    if (comparison->sides[0].fetched > 0)
        return rfx_fail(error, "a comparison runs only once");
    const rfx_pass pass = {
        .items = INT64_MAX,
        .slot_size = sizeof(rfx_frame_pair),
        .context = comparison,
        .fetch = fetch_pair,
        .make = compare_pair,
        .use = record_pair,
        .release = rfx_frame_pair_free,
    };
    if (!rfx_run_pass(&comparison->params.task, &pass, error) ||
        !count_frames(comparison, RFX_REFERENCE, error) ||
        !count_frames(comparison, RFX_CANDIDATE, error))
        return false;
    if (verdict->opaque && fflush(verdict->opaque) != 0)
        return rfx_fail_write("a temporary file", error);
    verdict->rates_differ = rates_differ(comparison);
    verdict->lengths_differ = rfx_frame_sync_lengths_differ(&comparison->sync, comparison->sides);
    if (!rfx_comparison_compare_sound(comparison, error))
        return false;
    verdict->same = !verdict->sizes_differ && !verdict->rates_differ && !verdict->lengths_differ &&
                    verdict->different == 0 && verdict->sound <= RFX_SOUND_SAME;
    const bool done =
        rfx_comparison_summarize(comparison, error) && write_reports(comparison, error);
    for (int i = 0; i < RFX_REPORTS; i++)
        rfx_output_discard(&comparison->reports[i]);
    return done;
}

void rfx_comparison_report_failure(rfx_comparison *comparison, const rfx_error *failure)
{
    rfx_output *junit = &comparison->reports[RFX_JUNIT];
    rfx_error ignored;
    *junit = rfx_output_init(comparison->params.options->junit, &JUNIT_FORMAT, NULL);
    if (junit->path && check_report(comparison, RFX_JUNIT, 1, &ignored) &&
        rfx_junit_write(comparison, failure, junit, &ignored))
        rfx_output_commit(junit, &ignored);
    rfx_output_discard(junit);
}

void rfx_comparison_free(rfx_comparison *comparison)
{
    for (int i = 0; i < RFX_SIDES; i++)
        rfx_side_close(&comparison->sides[i]);
    rfx_frame_sync_free(&comparison->sync);
    if (comparison->verdict.opaque)
        fclose(comparison->verdict.opaque);
    rfx_strings_free(&comparison->lines);
}

bool rfx_verdict_difference(const rfx_verdict *verdict, int64_t index, rfx_difference *difference)
{
    const ssize_t size = sizeof *difference;
    return index >= 0 && index < verdict->different &&
           pread(fileno(verdict->opaque), difference, sizeof *difference, index * size) == size;
}
