/* What a destination would reject. */
#include "output/destinations.h"
#include "output/video/containers.h"
#include "render/destination.h"

static double seconds_of(const rfx_target *target)
{
    const rfx_timing *whole = &target->film.timing;
    return rfx_rational_to_double(
        rfx_frame_start(whole->times, whole->period, whole->fps, whole->frames));
}

/* Each check's error goes on from "--for NAME takes". */
static bool check_size(const rfx_destination *destination, const rfx_plan *plan, rfx_error *error)
{
    const int width = destination->width, height = destination->height;
    if (destination->size_rule == RFX_SIZE_EXACT &&
        (plan->width != width || plan->height != height))
        rfx_error_set(error, "only %dx%d", width, height);
    else if (destination->size_rule != RFX_SIZE_AT_MOST ||
             (plan->width <= width && (!height || plan->height <= height)))
        return true;
    else if (height)
        rfx_error_set(error, "at most %dx%d", width, height);
    else
        rfx_error_set(error, "at most %d pixels across", width);
    rfx_error_append(error, ", and this is %dx%d; leave out --size and --scale", plan->width,
                     plan->height);
    return false;
}

static bool check_rate(const rfx_destination *destination, rfx_rational fps, rfx_error *error)
{
    if (rfx_destination_takes_rate(destination, fps))
        return true;
    error->message[0] = '\0';
    for (const rfx_fraction *rate = destination->rates; rate && rate->num; rate++)
        rfx_error_append(error, "%s%.4g",
                         rate == destination->rates ? ""
                         : rate[1].num              ? ", "
                                                    : " or ",
                         (double)rate->num / (double)rate->den);
    if (destination->min_fps)
        rfx_error_append(error, "%d to %d", destination->min_fps, destination->max_fps);
    else if (destination->max_fps)
        rfx_error_append(error, "at most %d", destination->max_fps);
    rfx_error_append(error, " frames/s, and this has %.5g; change --fps",
                     rfx_rational_to_double(fps));
    return false;
}

static bool check_length(const rfx_destination *destination, const rfx_target *target,
                         rfx_error *error)
{
    const long long frames = target->plan.frames,
                    area = (long long)target->plan.width * target->plan.height;
    if (destination->max_seconds && seconds_of(target) > destination->max_seconds)
        return rfx_fail(error, "at most %d s, and this lasts %.6g s; --duration %d cuts it%s",
                        destination->max_seconds, seconds_of(target), destination->max_seconds,
                        rfx_motion_can_close(&target->film.motion)
                            ? ", and --seamless then closes its loop"
                            : "");
    if (destination->max_frames && frames > destination->max_frames)
        return rfx_fail(error, "at most %d frames, and this has %lld; lower --fps or --duration",
                        destination->max_frames, frames);
    return !destination->max_pixels || frames * area <= destination->max_pixels ||
           rfx_fail(error,
                    "at most %lld million pixels, which is %lld frames of this size, and this has "
                    "%lld; lower --size, --fps or --duration",
                    (long long)destination->max_pixels / 1000000, destination->max_pixels / area,
                    frames);
}

static bool name_rule(const rfx_destination *destination, const rfx_target *target,
                      rfx_error *error)
{
    const rfx_error rule = *error;
    return rfx_fail(error, "%s: --for %s takes %.500s", rfx_target_name(target), destination->name,
                    rule.message);
}

bool rfx_target_check_delivery(const rfx_render *render, const rfx_target *target, rfx_error *error)
{
    const rfx_destination *destination = rfx_target_destination(render, target);
    return !destination ||
           (check_size(destination, &target->plan, error) &&
            check_rate(destination, target->film.fps, error) &&
            check_length(destination, target, error)) ||
           name_rule(destination, target, error);
}

static bool check_bytes(const rfx_destination *destination, const rfx_target *target,
                        const rfx_task *task, rfx_error *error)
{
    const int64_t bytes = target->plan.bytes;
    if (destination->max_bytes && bytes > destination->max_bytes)
        return rfx_fail(error, "at most %lld bytes, and this has %lld; a .gif is made to fit",
                        (long long)destination->max_bytes, (long long)bytes);
    if (!destination->min_kbps || target->clip.part)
        return true;
    const double kbps =
        (double)(bytes - rfx_video_estimate_overhead(task)) * 8 / 1000 / seconds_of(target);
    return kbps >= destination->min_kbps ||
           rfx_fail(error,
                    "at least %g Mbit/s, and this has %.2g; leave its quality and --max-size open",
                    destination->min_kbps / 1e3, RFX_MAX(kbps, 0) / 1e3);
}

bool rfx_target_check_delivered_bytes(const rfx_render *render, const rfx_target *target,
                                      const rfx_task *task, rfx_error *error)
{
    const rfx_destination *destination = rfx_target_destination(render, target);
    return !destination || check_bytes(destination, target, task, error) ||
           name_rule(destination, target, error);
}
