/* A verdict in words. */
#include "diff/comparison.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_LISTED = 10 };

#define PLURAL(count) ((count) == 1 ? "" : "s")

static rfx_text describe(const char *label, const rfx_difference *difference)
{
    const rfx_rectangle box = difference->box;
    rfx_text text = rfx_text_format("%s %" PRId64, label, difference->frame);
    if (!isnan(difference->time))
        rfx_text_append(&text, " (%.3f s)", difference->time);
    if (!difference->measured) {
        rfx_text_append(&text, ": the hashes differ");
        return text;
    }
    rfx_text_append(&text, ": %" PRId64 " pixel%s", difference->pixels, PLURAL(difference->pixels));
    if (difference->pixels)
        rfx_text_append(&text, " in %dx%d at %d,%d", box.width, box.height, box.x, box.y);
    rfx_text_append(&text, ", largest error %d, PSNR %.2f dB", difference->largest_error,
                    difference->psnr);
    if (!isnan(difference->ssim))
        rfx_text_append(&text, ", SSIM %.6f", difference->ssim);
    if (difference->in_yuv)
        rfx_text_append(&text, ", in YUV");
    return text;
}

static bool add(rfx_comparison *comparison, rfx_text line, rfx_error *error)
{
    return rfx_strings_append(&comparison->lines, line.chars, error);
}

static bool add_mismatches(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const rfx_footage *a = &verdict->clips[0], *b = &verdict->clips[1];
    rfx_text size = rfx_text_format("size: %s is %dx%d, and %s is %dx%d", a->name, a->width,
                                    a->height, b->name, b->width, b->height);
    if (comparison->resized_at > 0)
        rfx_text_append(&size, ", at frame %" PRId64, comparison->resized_at);
    const rfx_text rate = rfx_text_format("rate: %s has %.5g frames/s, and %s has %.5g", a->name,
                                          a->fps, b->name, b->fps);
    rfx_text length = rfx_text_format("length: %s has %" PRId64 " frame%s, and %s has %" PRId64,
                                      a->name, a->frames, PLURAL(a->frames), b->name, b->frames);
    if (comparison->sync.by_time)
        length =
            rfx_text_format("length: %s lasts %.6g s, and %s lasts %.6g s", a->name,
                            comparison->sides[0].duration, b->name, comparison->sides[1].duration);
    const rfx_text sound =
        verdict->sound == RFX_SOUND_MISSING
            ? rfx_text_format("sound: %s has sound, and %s has none", a->name, b->name)
            : rfx_text_format("sound: it differs between %.3f s and %.3f s", verdict->sound_from,
                              verdict->sound_to);
    return (!verdict->sizes_differ || add(comparison, size, error)) &&
           (!verdict->rates_differ || add(comparison, rate, error)) &&
           (!verdict->lengths_differ || add(comparison, length, error)) &&
           (verdict->sound <= RFX_SOUND_SAME || add(comparison, sound, error));
}

static bool add_frames(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const int64_t listed = verdict->different > MOST_LISTED ? MOST_LISTED / 2 : verdict->different;
    rfx_difference difference;
    for (int64_t i = 0; i < listed && rfx_verdict_difference(verdict, i, &difference); i++)
        if (!add(comparison, describe("frame", &difference), error))
            return false;
    if (listed == verdict->different ||
        !rfx_verdict_difference(verdict, verdict->different - 1, &difference))
        return true;
    const rfx_text rest =
        rfx_text_format("and %" PRId64 " more, up to frame %" PRId64 "; --json lists them all",
                        verdict->different - listed, difference.frame);
    return add(comparison, rest, error) &&
           (!difference.measured ||
            add(comparison, describe("the worst is frame", &comparison->worst), error));
}

static rfx_text conclusion(const rfx_comparison *comparison)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const int64_t frames = comparison->sync.count;
    rfx_text text;
    if (verdict->same)
        text = rfx_text_format("same: %" PRId64 " frame%s of %dx%d", frames, PLURAL(frames),
                               verdict->clips[0].width, verdict->clips[0].height);
    else if (verdict->different > 0)
        text = rfx_text_format("different: %" PRId64 " of %" PRId64 " frame%s", verdict->different,
                               frames, PLURAL(frames));
    else
        text = rfx_text_format("different in %s", verdict->sizes_differ     ? "size"
                                                  : verdict->lengths_differ ? "length"
                                                  : verdict->rates_differ   ? "rate"
                                                                            : "sound");
    if (verdict->same && verdict->sound == RFX_SOUND_SAME)
        rfx_text_append(&text, ", and their sound");
    if (verdict->different > 0 && verdict->sound > RFX_SOUND_SAME)
        rfx_text_append(&text, ", and the sound");
    if (!verdict->same && verdict->different == 0 && !verdict->sizes_differ)
        rfx_text_append(&text, "; the %" PRId64 " frame%s that both have agree%s", frames,
                        PLURAL(frames), frames == 1 ? "s" : "");
    if (comparison->tolerated > 0)
        rfx_text_append(&text, "; %" PRId64 " changed within the limits", comparison->tolerated);
    const size_t regions = comparison->params.options->ignored.count;
    if (regions > 0)
        rfx_text_append(&text, "; %zu region%s ignored", regions, PLURAL(regions));
    return text;
}

bool rfx_comparison_summarize(rfx_comparison *comparison, rfx_error *error)
{

    const bool done = add_mismatches(comparison, error) && add_frames(comparison, error) &&
                      add(comparison, conclusion(comparison), error);
    comparison->verdict.lines = (const char *const *)comparison->lines.items;
    comparison->verdict.line_count = comparison->lines.count;
    return done;
}
