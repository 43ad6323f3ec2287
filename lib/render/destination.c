/* Which outputs go to the destination, and the defaults that it gives them. */
#include "render/destination.h"

#include "output/destinations.h"
#include "output/video/video_encoder.h"
#include "output/video/x264.h"

#include <math.h>
#include <string.h>

/* Every destination with a rule for rates takes these two. */
enum { LOW_RATE = 30, HIGH_RATE = 60 };

static bool is_delivered(const rfx_render *render, const rfx_target *target)
{
    return (size_t)(target - render->targets) < render->project.options.output.paths.count &&
           target->output.format->storage != RFX_NOT_STORED && !rfx_target_is_sheet(render, target);
}

const rfx_destination *rfx_target_destination(const rfx_render *render, const rfx_target *target)
{
    return is_delivered(render, target) ? render->project.destination : NULL;
}

static bool refuse_format(const rfx_target *target, const char *name, rfx_error *error)
{
    rfx_error_set(error, "%s: --for %s makes one", rfx_target_name(target), name);
    const char *separator = "";
    for (size_t i = 0; rfx_destination_at(i); i++) {
        const rfx_destination *row = rfx_destination_at(i);
        for (const char *const *format = row->formats; *format && !strcmp(row->name, name);
             format++) {
            rfx_error_append(error, "%s .%s", separator, *format);
            separator = " or";
        }
    }
    rfx_error_append(error, " file");
    return false;
}

/* Lossless H.264 has a 4:4:4 profile, which no phone or site decodes. */
static bool check_codec(const rfx_options *options, const rfx_target *target,
                        const rfx_destination *destination, rfx_error *error)
{
    if (!destination->needs_h264)
        return true;
    if (strcmp(target->output.format->codec, RFX_X264) != 0)
        return rfx_fail(error, "%s: --for %s needs H.264 from libx264; leave out --codec",
                        rfx_target_name(target), destination->name);
    return rfx_rational_double_or(options->output.encoding.crf, 1) >= 1 ||
           rfx_fail(
               error,
               "%s: --for %s needs the High profile, which is never lossless; use --crf 1 or more",
               rfx_target_name(target), destination->name);
}

bool rfx_render_choose_destination(rfx_render *render, rfx_error *error)
{
    rfx_project *project = &render->project;
    if (!project->options.output.destination)
        return true;
    const char *name = rfx_destination_names[project->options.output.destination];
    RFX_EACH (target, render->targets, render->target_count) {
        if (!is_delivered(render, target))
            continue;
        const rfx_destination *row = rfx_destination_find(name, target->output.format);
        if (!row)
            return refuse_format(target, name, error);
        if (project->destination && project->destination != row)
            return rfx_fail(
                error, "%s: --for %s gives videos another frame than pictures; render them apart",
                rfx_target_name(target), name);
        project->destination = row;
        if (!check_codec(&project->options, target, row, error))
            return false;
        if (row->max_bytes && project->options.part.shard.count)
            return rfx_fail(
                error, "--for %s limits a whole file's size, so it cannot go with --shard", name);
    }
    if (!project->destination)
        project->destination = rfx_destination_find(name, render->targets->planned_as);
    if (!project->destination)
        project->destination = rfx_destination_find(name, NULL);
    return true;
}

bool rfx_render_choose_delivered_rate(const rfx_render *render, rfx_rational *fps, rfx_error *error)
{
    const rfx_destination *destination = render->project.destination;
    if (!destination || rfx_rational_is_set(*fps))
        return true;
    rfx_motion motion = {0};
    const bool gathered = rfx_motion_gather(&motion, render->root, error);
    if (rfx_rational_is_set(motion.rate) && !rfx_destination_takes_rate(destination, motion.rate))
        *fps = rfx_rational_int(rfx_rational_exceeds(motion.rate, LOW_RATE) ? HIGH_RATE : LOW_RATE);
    rfx_motion_free(&motion);
    return gathered;
}

void rfx_render_limit_length(const rfx_render *render, rfx_size size, rfx_timing_params *params)
{
    const rfx_destination *destination = render->project.destination;
    if (!destination)
        return;
    const int64_t by_area = destination->max_pixels / ((int64_t)size.width * size.height);
    params->delivered_seconds = destination->max_seconds;
    params->delivered_frames =
        by_area && (!destination->max_frames || by_area < destination->max_frames)
            ? by_area
            : destination->max_frames;
}

static bool add_option(rfx_strings *options, const char *key, int64_t value, rfx_error *error)
{
    return rfx_strings_append(options, rfx_text_format("%s=%lld", key, (long long)value).chars,
                              error);
}

/* A frame larger than the destination's gets more. A simple picture would fall below a least rate,
 * so under one the rate is constant, and x264 pads it. */
static bool add_bit_rate(rfx_strings *options, const rfx_destination *destination,
                         const rfx_clip *film, rfx_error *error)
{
    const int kbps = rfx_rational_exceeds(film->fps, LOW_RATE) ? destination->kbps_above_30_fps
                                                               : destination->kbps;
    const double share =
        (double)film->width * film->height / (destination->width * destination->height);
    const int64_t bits = llround(1000 * kbps * fmax(share, 1));
    return add_option(options, "b", bits, error) &&
           (!destination->min_kbps || (add_option(options, "maxrate", bits, error) &&
                                       add_option(options, "bufsize", bits, error) &&
                                       add_option(options, "rc_init_occupancy", bits, error) &&
                                       rfx_strings_append(options, "x264-params=filler=1", error)));
}

static bool leaves_quality_open(const rfx_output_options *options, const rfx_format *format)
{
    const rfx_task task = {.encoding = &options->encoding, .format = format};
    return !options->max_size && !rfx_rational_is_set(options->encoding.crf) &&
           rfx_video_encoder_follows_crf(&task) &&
           !rfx_encoding_targets_bit_rate(&options->encoding);
}

bool rfx_render_add_delivered_encoding(rfx_render *render, rfx_error *error)
{
    const rfx_target *target = NULL;
    RFX_EACH (other, render->targets, render->target_count)
        target = rfx_target_destination(render, other) ? other : target;
    if (!target)
        return true;
    const rfx_destination *destination = render->project.destination;
    rfx_output_options *options = &render->project.options.output;
    rfx_encoding *encoding = &options->encoding;
    encoding->has_bt709_transfer = destination->has_bt709_transfer;
    encoding->omits_edit_list = destination->omits_edit_list;

    const int64_t group =
        llround(rfx_rational_to_double(target->film.fps) * destination->group_seconds);
    rfx_strings all = {0};
    bool going = (!destination->b_frames || add_option(&all, "bf", destination->b_frames, error)) &&
                 (!group || add_option(&all, "g", group, error)) &&
                 (!destination->kbps || !leaves_quality_open(options, target->output.format) ||
                  add_bit_rate(&all, destination, &target->film, error));
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
        going = going && rfx_strings_append(&all, *pair, error);
    rfx_strings_free(&encoding->codec_options);
    encoding->codec_options = all;
    return going;
}
