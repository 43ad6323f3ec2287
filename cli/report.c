#include "report.h"

#include "diff.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

static double duration_of(const rfx_plan *plan)
{
    return (double)plan->frames / value_of(plan->fps);
}

/* Exactly, so that it can be given back as an option. */
static void put_fraction(FILE *stream, rfx_fraction fraction)
{
    if (1000000 % fraction.den == 0)
        fprintf(stream, "%.10g", value_of(fraction));
    else
        fprintf(stream, "%" PRId64 "/%" PRId64, fraction.num, fraction.den);
}

static void put_shape(FILE *stream, const rfx_plan *plan, const char *if_no_path)
{
    if (plan->path && strcmp(plan->path, "-") == 0)
        fputs("standard output", stream);
    else
        put_escaped(stream, plan->path ? plan->path : if_no_path);
    fprintf(stream, ": %dx%d, %" PRId64 " frame", plan->width, plan->height,
            plan->atlas_frames ? plan->atlas_frames : plan->frames);
    if (plan->frames != 1)
        fprintf(stream, "s (%.6g s at %.5g frames/s)", duration_of(plan), value_of(plan->fps));
    if (plan->atlas_frames)
        fprintf(stream, "%s in an atlas", plan->atlas_frames == 1 ? "" : "s");
    if (plan->first_frame)
        fprintf(stream, " from frame %" PRId64, plan->first_frame);
    if (plan->has_sound)
        fputs(" with sound", stream);
}

static void put_bytes(FILE *stream, int64_t bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        size /= 1000;
    fprintf(stream, "%.3g %s", size, units[unit]);
}

static void put_reuse(FILE *stream, const rfx_plan *plan)
{
    if (plan->reused_frames)
        fprintf(stream, ", %" PRId64 " frame%s reused", plan->reused_frames,
                plan->reused_frames == 1 ? "" : "s");
}

void report_plan(const rfx_plan *plan)
{
    put_shape(stdout, plan, "no output");
    if (plan->path)
        printf(", %s", plan->format);
    if (plan->filter) {
        printf(", %s filter, speed ", plan->filter);
        put_fraction(stdout, plan->speed);
    }
    if (plan->unit > 0)
        printf(", unit %.6g, wobble %.6g, dissolve %.6g, mirage-start %.6g", plan->unit,
               plan->wobble, plan->dissolve, plan->mirage_start);
    if (plan->frames > 1 && plan->filter)
        fputs(plan->seamless ? ", seamless" : ", not seamless", stdout);
    put_reuse(stdout, plan);
    if (plan->max_size)
        printf(", at most %" PRId64 " bytes", plan->max_size);
    putchar('\n');
}

static double to_beats(const rfx_shot_plan *shot, double seconds)
{
    return seconds * shot->bpm / 60;
}

void report_shots(const rfx_render *render, const char *indent)
{
    rfx_shot_plan shot;
    for (size_t i = 0; rfx_render_shot(render, i, &shot); i++) {
        const double end = shot.start + shot.duration;
        printf("%sshot %zu", indent, shot.number);
        if (shot.name) {
            fputs(" (", stdout);
            put_escaped(stdout, shot.name);
            putchar(')');
        }
        printf(": %g s to %g s", shot.start, end);
        if (shot.bpm > 0)
            printf(" (%gb to %gb)", to_beats(&shot, shot.start), to_beats(&shot, end));
        printf(", %zu layer%s", shot.layers, shot.layers == 1 ? "" : "s");
        if (shot.overlap > 0)
            printf(", %s of %g s", shot.transition, shot.overlap);
        if (shot.overlap > 0 && shot.bpm > 0)
            printf(" (%gb)", to_beats(&shot, shot.overlap));
        if (shot.align)
            printf(" %s the cut", strcmp(shot.align, "center") == 0 ? "across" : shot.align);
        putchar('\n');
    }
}

static void put_shot_as_json(const rfx_shot_plan *shot)
{
    printf("{\"shot\": %zu, \"start\": %.15g, \"duration\": %.15g, \"transition\": \"%s\", "
           "\"overlap\": %.15g, \"layers\": %zu",
           shot->number, shot->start, shot->duration, shot->transition, shot->overlap,
           shot->layers);
    if (shot->name) {
        fputs(", \"name\": ", stdout);
        put_json_string(stdout, shot->name);
    }
    if (shot->align)
        printf(", \"align\": \"%s\"", shot->align);
    /* Fewer digits hide the error of going through seconds. */
    if (shot->bpm > 0)
        printf(", \"bpm\": %.15g, \"start_beat\": %.12g, \"beats\": %.12g", shot->bpm,
               to_beats(shot, shot->start), to_beats(shot, shot->duration));
    putchar('}');
}

void put_shots_as_json(const rfx_render *render)
{
    rfx_shot_plan shot;
    size_t count = 0;
    for (; rfx_render_shot(render, count, &shot); count++) {
        fputs(count ? ", " : ", \"shots\": [", stdout);
        put_shot_as_json(&shot);
    }
    fputs(count ? "]" : "", stdout);
}

void report_done(const rfx_plan *plan, double seconds, const char *lead)
{
    put_shape(stderr, plan, plan->format);
    put_reuse(stderr, plan);
    fputs(", ", stderr);
    if (plan->path)
        put_bytes(stderr, plan->bytes);
    else
        fprintf(stderr, "%.0f drawn per second", (double)plan->frames / seconds);
    if (lead)
        fprintf(stderr, ", %s %.2f s", lead, seconds);
    fputc('\n', stderr);
}

static void put_limit_as_json(const rfx_plan *plan)
{
    printf(", \"max_size\": %" PRId64 ", \"given_up\": {", plan->max_size);
    for (size_t i = 0; i < plan->given_up_count; i++)
        printf("%s\"%s\": {\"from\": %.15g, \"to\": %.15g}", i ? ", " : "", plan->given_up[i].name,
               plan->given_up[i].from, plan->given_up[i].to);
    putchar('}');
}

void put_plan_as_json(const rfx_plan *plan)
{
    fputs("{\"path\": ", stdout);
    put_json_string(stdout, plan->path);
    printf(", \"format\": \"%s\"", plan->format);
    if (plan->width)
        printf(", \"width\": %d, \"height\": %d, \"first_frame\": %" PRId64 ", \"frames\": %" PRId64
               ", \"fps\": %.15g, \"duration\": %.15g, \"sound\": %s, \"seamless\": %s, \"bytes\": "
               "%" PRId64 ", \"reused_frames\": %" PRId64,
               plan->width, plan->height, plan->first_frame, plan->frames, value_of(plan->fps),
               duration_of(plan), plan->has_sound ? "true" : "false",
               plan->seamless ? "true" : "false", plan->bytes, plan->reused_frames);
    if (plan->atlas_frames)
        printf(", \"atlas_frames\": %d", plan->atlas_frames);
    if (plan->filter)
        printf(", \"speed\": %.15g, \"filter\": \"%s\"", value_of(plan->speed), plan->filter);
    if (plan->unit > 0)
        printf(", \"unit\": %.15g, \"wobble\": %.15g, \"dissolve\": %.15g, \"mirage_start\": %.15g",
               plan->unit, plan->wobble, plan->dissolve, plan->mirage_start);
    if (plan->max_size)
        put_limit_as_json(plan);
    putchar('}');
}

void report_as_json(const rfx_render *render, bool dry_run, double seconds)
{
    const rfx_plan *plan = rfx_render_plan(render, 0);
    printf("{\"dry_run\": %s, \"elapsed\": %.4f, \"threads\": %d, \"cpu\": \"%s\", \"renderer\": ",
           dry_run ? "true" : "false", seconds, plan->threads, plan->cpu);
    put_json_string(stdout, plan->renderer);
    fputs(", \"outputs\": [", stdout);
    for (size_t i = 0; (plan = rfx_render_plan(render, i)) && !plan->checked; i++) {
        fputs(i ? ", " : "", stdout);
        put_plan_as_json(plan);
    }
    putchar(']');
    put_shots_as_json(render);
    if (rfx_render_verdict(render)) {
        fputs(", ", stdout);
        put_verdict_as_json(rfx_render_verdict(render));
    }
    puts("}");
}
