#include "report.h"

#include "diff.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

static double value_of(rfx_fraction fraction)
{
    return (double)fraction.num / (double)fraction.den;
}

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

static void put_shape(FILE *stream, const rfx_plan *plan)
{
    if (plan->path && strcmp(plan->path, "-") == 0)
        fputs("standard output", stream);
    else
        put_visible(stream, plan->path ? plan->path : plan->format);
    fprintf(stream, ": %dx%d, %" PRId64 " frame", plan->width, plan->height, plan->frames);
    if (plan->frames > 1)
        fprintf(stream, "s (%.6g s at %.5g frames/s)", duration_of(plan), value_of(plan->fps));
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

void report_plan(const rfx_render *render)
{
    const rfx_plan *plan;
    for (size_t i = 0; (plan = rfx_render_plan(render, i)); i++) {
        put_shape(stdout, plan);
        printf(", %s, %s filter, speed ", plan->format, plan->filter);
        put_fraction(stdout, plan->speed);
        if (plan->unit > 0)
            printf(", unit %.6g, wobble %.6g, dissolve %.6g, mirage-start %.6g", plan->unit,
                   plan->wobble, plan->dissolve, plan->mirage_start);
        puts(plan->frames == 1 ? "" : plan->seamless ? ", seamless" : ", not seamless");
    }
}

void report_done(const rfx_render *render, double seconds)
{
    const rfx_plan *plan;
    for (size_t i = 0; (plan = rfx_render_plan(render, i)) && !plan->checked; i++) {
        put_shape(stderr, plan);
        fputs(", ", stderr);
        if (plan->path)
            put_bytes(stderr, plan->bytes);
        else
            fprintf(stderr, "%.0f drawn per second", (double)plan->frames / seconds);
        if (!rfx_render_plan(render, i + 1))
            fprintf(stderr, ", %sin %.2f s", i ? "all " : "", seconds);
        fputc('\n', stderr);
    }
}

void report_as_json(const rfx_render *render, bool dry_run, double seconds)
{
    const rfx_plan *plan = rfx_render_plan(render, 0);
    printf("{\"dry_run\": %s, \"elapsed\": %.4f, \"threads\": %d, \"cpu\": \"%s\", \"outputs\": [",
           dry_run ? "true" : "false", seconds, plan->threads, plan->cpu);
    for (size_t i = 0; (plan = rfx_render_plan(render, i)); i++) {
        if (plan->checked)
            continue;
        printf("%s{\"path\": ", i ? ", " : "");
        put_json_string(stdout, plan->path);
        printf(", \"format\": \"%s\", \"width\": %d, \"height\": %d, \"frames\": %" PRId64
               ", \"fps\": %.15g, \"duration\": %.15g, \"speed\": %.15g, \"seamless\": %s"
               ", \"filter\": \"%s\", \"bytes\": %" PRId64,
               plan->format, plan->width, plan->height, plan->frames, value_of(plan->fps),
               duration_of(plan), value_of(plan->speed), plan->seamless ? "true" : "false",
               plan->filter, plan->bytes);
        if (plan->unit > 0)
            printf(", \"unit\": %.15g, \"wobble\": %.15g, \"dissolve\": %.15g, \"mirage_start\": "
                   "%.15g",
                   plan->unit, plan->wobble, plan->dissolve, plan->mirage_start);
        putchar('}');
    }
    putchar(']');
    if (rfx_render_verdict(render)) {
        fputs(", ", stdout);
        put_verdict_as_json(rfx_render_verdict(render));
    }
    puts("}");
}
