#include "effect/scanline.h"

typedef enum mode { BOUNCE, ROTATE } mode;

typedef struct values {
    rfx_speed speed;
    mode mode;
    rfx_range_option range, entries;
    bool smooth;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("0.5"),
    RFX_CHOICE_PARAM(mode, "bounce",
                     "bounce runs the colours back and forth, and rotate wraps them round",
                     "bounce", "rotate"),
    {.name = "range",
     .type = RFX_TYPE_RANGE,
     .placeholder = "FROM,TO",
     .min = 0,
     .max = 1,
     .initial = "0.5,1",
     .help = "Which colours move, from 0 for the darkest to 1 for the brightest",
     .offset = offsetof(values, range)},
    {.name = "entries",
     .type = RFX_TYPE_RANGE,
     .placeholder = "FIRST,LAST",
     .min = 0,
     .max = 255,
     .help = "Cycle these palette entries of an indexed PNG, GIF or BMP, numbered as in the file, "
             "in place of --range",
     .offset = offsetof(values, entries)},
    {.name = "smooth",
     .type = RFX_TYPE_FLAG,
     .help = "Blend from each colour to the next, rather than step",
     .offset = offsetof(values, smooth)},
    {0},
};

static rfx_scanline_traits traits_of(const void *given)
{
    const values *cycle = given;
    return (rfx_scanline_traits){.moves = true,
                                 .adds_colors = true,
                                 .file_colors =
                                     cycle->entries.given ? (int)lround(cycle->entries.to) + 1 : 0};
}

static int entry_at(mode way, int place, int count)
{
    place %= way == ROTATE ? count : 2 * (count - 1);
    return place < count ? place : 2 * (count - 1) - place;
}

static void recolor(const void *given, const rfx_moment *moment, const rfx_pixel *colors, int count,
                    rfx_pixel *out)
{
    const values *cycle = given;
    const bool listed = cycle->entries.given;
    const int first = (int)lround(listed ? cycle->entries.from : cycle->range.from * (count - 1));
    const int last =
        (int)lround(fmin(listed ? cycle->entries.to : cycle->range.to * (count - 1), count - 1));
    const int moving = last - first + 1;
    const double shift =
        moment->t * (cycle->mode == ROTATE ? moving : 2 * (moving - 1)) + RFX_TIE_BREAK;
    const uint32_t share = cycle->smooth ? (uint32_t)lround(255 * (shift - floor(shift))) : 0;
    for (int i = 0; moving > 1 && i < moving; i++)
        rfx_kernels_c.mix(
            &out[first + i], &colors[first + entry_at(cycle->mode, i + (int)shift, moving)],
            &colors[first + entry_at(cycle->mode, i + (int)shift + 1, moving)], &share, 1);
}

const rfx_node_kind rfx_cycle_effect = {
    .info = {.name = "cycle",
             .summary = "Cycle the palette, so that fire and water flow",
             .description = "Cycles a range of the palette's colours, so that fire, water and "
                            "lights seem to flow. In a video, or a picture of over 256 colours, it "
                            "cycles levels of brightness instead.",
             .edge = "clamp",
             .params = PARAMS},
    RFX_SCANLINE(.traits_of = traits_of, .row = rfx_unmoved_row, .recolor = recolor),
};
