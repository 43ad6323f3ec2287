#include "destinations.h"

#include "report.h"
#include "text.h"

#include <inttypes.h>
#include <rasterfx.h>

static void print_frame(const rfx_destination *row)
{
    if (!row->width)
        return;
    const bool is_limit = row->size_rule == RFX_SIZE_AT_MOST;
    printf("; %s", row->framing == RFX_FRAMING_FILL  ? ""
                   : is_limit                        ? "up to "
                   : row->framing == RFX_FRAMING_FIT ? "enlarged to "
                                                     : "pixel art enlarged to ");
    if (row->height)
        printf("%dx%d", row->width, row->height);
    else
        printf("%d wide", row->width);
}

static void print_limits(const rfx_destination *row)
{
    for (const rfx_fraction *rate = row->rates; rate && rate->num; rate++)
        printf("%s%.4g%s", rate == row->rates ? "; " : ", ", value_of(*rate),
               rate[1].num ? "" : " frames/s");
    if (row->min_fps)
        printf("; %d to %d frames/s", row->min_fps, row->max_fps);
    else if (row->max_fps)
        printf("; up to %d frames/s", row->max_fps);
    if (row->max_seconds)
        printf("; %d s", row->max_seconds);
    if (row->max_frames)
        printf("; %d frames", row->max_frames);
    if (row->max_pixels)
        printf("; %" PRId64 " million pixels", row->max_pixels / 1000000);
    if (row->max_bytes % 1000000)
        printf(row->max_bytes >> 20 ? "; %" PRId64 " MiB" : "; %" PRId64 " KiB",
               row->max_bytes >> (row->max_bytes >> 20 ? 20 : 10));
    else if (row->max_bytes)
        printf("; %" PRId64 " MB", row->max_bytes / 1000000);
}

static void print_encoding(const rfx_destination *row)
{
    if (row->needs_h264)
        fputs("; H.264", stdout);
    if (row->kbps)
        printf(" at %g Mbit/s", row->kbps / 1e3);
    if (row->kbps_above_30_fps != row->kbps)
        printf(", or %g above 30 frames/s", row->kbps_above_30_fps / 1e3);
    if (row->min_kbps)
        printf(", and at least %g", row->min_kbps / 1e3);
    if (row->b_frames)
        printf("; %d B-frames", row->b_frames);
    if (row->group_seconds > 0)
        printf("; groups of %g s", row->group_seconds);
    if (row->omits_edit_list)
        fputs("; no edit list", stdout);
    if (row->has_bt709_transfer)
        fputs("; BT.709 tags", stdout);
}

void print_destinations(void)
{
    enum { NAME_WIDTH = 17 };
    const rfx_destination *row;
    for (size_t i = 0; (row = rfx_destination_at(i)); i++) {
        printf("  %-*s", NAME_WIDTH, row->name);
        for (const char *const *format = row->formats; *format; format++)
            printf("%s.%s", format == row->formats ? "" : ", ", *format);
        print_frame(row);
        print_limits(row);
        print_encoding(row);
        printf("\n  %*sas of %s, from %s\n", NAME_WIDTH, "", row->date, row->source);
    }
}

static void put_numbers_as_json(const rfx_destination *row)
{
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"width", row->width},
        {"height", row->height},
        {"min_fps", row->min_fps},
        {"max_fps", row->max_fps},
        {"max_seconds", row->max_seconds},
        {"max_frames", row->max_frames},
        {"max_pixels", (double)row->max_pixels},
        {"max_bytes", (double)row->max_bytes},
        {"min_kbps", row->min_kbps},
        {"kbps", row->kbps},
        {"kbps_above_30_fps", row->kbps_above_30_fps},
        {"b_frames", row->b_frames},
        {"group_seconds", row->group_seconds},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (numbers[i].value > 0)
            printf(", \"%s\": %.15g", numbers[i].key, numbers[i].value);
    for (const rfx_fraction *rate = row->rates; rate && rate->num; rate++)
        printf("%s%.15g%s", rate == row->rates ? ", \"rates\": [" : ", ", value_of(*rate),
               rate[1].num ? "" : "]");
}

void put_destinations_as_json(void)
{
    static const char *const framings[] = {"keep", "enlarge-art", "fit", "fill"};
    static const char *const size_rules[] = {"any", "at-most", "exact"};
    static const char *const booleans[] = {"false", "true"};
    const rfx_destination *row;
    for (size_t i = 0; (row = rfx_destination_at(i)); i++) {
        printf("%s\n  {\"name\": \"%s\", \"date\": \"%s\", \"source\": ", i ? "," : "[", row->name,
               row->date);
        put_json_string(stdout, row->source);
        for (const char *const *format = row->formats; *format; format++)
            printf("%s\"%s\"", format == row->formats ? ", \"formats\": [" : ", ", *format);
        printf("], \"framing\": \"%s\", \"size_rule\": \"%s\"", framings[row->framing],
               size_rules[row->size_rule]);
        put_numbers_as_json(row);
        printf(", \"needs_h264\": %s, \"omits_edit_list\": %s, \"bt709_transfer\": %s}",
               booleans[row->needs_h264], booleans[row->omits_edit_list],
               booleans[row->has_bt709_transfer]);
    }
    putchar(']');
}
