#include "effect/scanline.h"

typedef struct values {
    rfx_speed speed;
    rfx_number_list bands, laps;
} values;

static const rfx_param PARAMS[] = {
    RFX_SPEED_PARAM("1/16"),
    {.name = "bands",
     .type = RFX_TYPE_LIST,
     .placeholder = "N,N...",
     .unit = "picture heights",
     .min = 0,
     .max = 1,
     .initial = "0.6,0.7,0.8,0.9",
     .help = "Where one band ends and the next begins, from the top",
     .offset = offsetof(values, bands)},
    {.name = "laps",
     .type = RFX_TYPE_LIST,
     .placeholder = "N,N...",
     .min = -1000,
     .max = 1000,
     .automatic = "1,2,3 and so on",
     .help =
         "How many times each band scrolls past in one lap; use whole numbers for a seamless loop",
     .offset = offsetof(values, laps)},
    {0},
};

static bool check(const void *given, rfx_error *error)
{
    const values *of = given;
    for (int i = 1; i < of->bands.count; i++)
        if (of->bands.items[i] <= of->bands.items[i - 1])
            return rfx_fail(error, "--bands: each edge must lie below the one before");
    return of->laps.count == 0 || of->laps.count == of->bands.count + 1 ||
           rfx_fail(error, "--laps: %d edges make %d bands, so give that many numbers, not %d",
                    of->bands.count, of->bands.count + 1, of->laps.count);
}

static rfx_scanline_traits traits_of(const void *given)
{
    const values *of = given;
    bool whole = true;
    RFX_EACH (laps, of->laps.items, of->laps.count)
        whole &= *laps == floor(*laps);
    return (rfx_scanline_traits){.moves = true, .scrolls_across = true, .never_loops = !whole};
}

static int row(const void *given, const rfx_moment *moment, double v, rfx_span *span)
{
    const values *of = given;
    const double *edges = of->bands.items;
    int band = 0;
    while (band < of->bands.count && v >= edges[band])
        band++;
    *span = (rfx_span){
        .u = moment->t * (of->laps.count ? of->laps.items[band] : band + 1),
        .du = 1,
        .v = v,
        .lane_top = band ? edges[band - 1] : fmin(v, 0),
        .lane_bottom = band < of->bands.count ? edges[band] : fmax(v, 1),
    };
    return 1;
}

const rfx_node_kind rfx_bands_effect = {
    .info = {.name = "bands",
             .summary = "Scroll bands of one picture at their own speeds",
             .description =
                 "Cuts the picture into bands, and scrolls each at its own speed: parallax from a "
                 "single layer. Put each border between bands where no object in the picture "
                 "crosses it.",
             .edge = "wrap",
             .params = PARAMS},
    .check = check,
    RFX_SCANLINE(.traits_of = traits_of, .row = row, .overflows = true),
};
