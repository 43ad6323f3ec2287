#include "film/frame.h"

#include <math.h>

enum { LARGEST_UNSHRUNK = 3840 * 2160, SHRUNK_SIDE = 1920 };

static int64_t scaled(int side, rfx_rational scale)
{
    const rfx_int128 rounded = rfx_round(rfx_times(rfx_whole(side), scale));
    return (int64_t)RFX_MAX(rounded, 1);
}

static bool resize(rfx_size *size, const rfx_frame_options *options, const char *name,
                   rfx_error *error)
{
    if (options->size.width)
        *size = options->size;
    if (!rfx_is_given(options->scale))
        return true;
    if (options->size.width)
        return rfx_fail(error, "--size and --scale each set the size; give one");
    const int64_t width = scaled(size->width, options->scale),
                  height = scaled(size->height, options->scale);
    if (width > RFX_LONGEST_SIDE || height > RFX_LONGEST_SIDE)
        return rfx_fail(error,
                        "%s: frames of %lldx%lld are over the limit of %d a side; set a smaller "
                        "--scale or --size",
                        name, (long long)width, (long long)height, RFX_LONGEST_SIDE);
    *size = (rfx_size){(int)width, (int)height};
    return true;
}

bool rfx_choose_frame(const rfx_script *script, rfx_size natural, const char *name,
                      const rfx_watch *watch, rfx_frame *frame, rfx_error *error)
{
    rfx_options files = {0};
    rfx_frame_options jobs = script->options.frame;
    rfx_size own = natural;
    bool fits = rfx_store_settings(&script->film_size, &files, error) &&
                resize(&own, &files.frame, name, error);
    const bool is_free = !script->film_size.count && !jobs.size.width && !rfx_is_given(jobs.scale);
    const bool shrinks = is_free && (int64_t)own.width * own.height > LARGEST_UNSHRUNK;
    if (is_free)
        jobs.scale =
            shrinks ? rfx_ratio(SHRUNK_SIDE, RFX_MAX(own.width, own.height)) : rfx_whole(1);

    rfx_size size = own;
    fits = fits && resize(&size, &jobs, name, error);
    if (fits && shrinks)
        rfx_note(watch, "%s: shrunk from %dx%d to %dx%d; --scale 1 keeps its size", name, own.width,
                 own.height, size.width, size.height);

    *frame = (rfx_frame){
        .size = size,
        .pixel = jobs.pixel,
        .canvas = {RFX_CEIL_DIV(size.width, jobs.pixel), RFX_CEIL_DIV(size.height, jobs.pixel)},
        .magnification =
            script->film ? fmin((double)size.width / own.width, (double)size.height / own.height)
                         : 1,
    };
    return fits;
}
