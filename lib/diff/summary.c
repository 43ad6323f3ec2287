#include "diff/summary.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_LISTED = 10 };

#define PLURAL(count) ((count) == 1 ? "" : "s")

/* An rfx_error serves as a line of text that can grow. */
typedef rfx_error line;

static line describe(const char *label, const rfx_difference *difference)
{
    line text;
    const rfx_rectangle box = difference->box;
    rfx_set_error(&text, "%s %" PRId64, label, difference->frame);
    if (!isnan(difference->time))
        rfx_extend_error(&text, " (%.3f s)", difference->time);
    if (!difference->measured) {
        rfx_extend_error(&text, ": the hashes differ");
        return text;
    }
    rfx_extend_error(&text, ": %" PRId64 " pixel%s", difference->pixels,
                     PLURAL(difference->pixels));
    if (difference->pixels)
        rfx_extend_error(&text, " in %dx%d at %d,%d", box.width, box.height, box.x, box.y);
    rfx_extend_error(&text, ", largest error %d, PSNR %.2f dB", difference->largest_error,
                     difference->psnr);
    if (!isnan(difference->ssim))
        rfx_extend_error(&text, ", SSIM %.6f", difference->ssim);
    if (difference->in_yuv)
        rfx_extend_error(&text, ", in YUV");
    return text;
}

static bool add(rfx_comparison *comparison, const line *text, rfx_error *error)
{
    return rfx_texts_append(&comparison->lines, text->message, error);
}

static bool add_mismatches(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const rfx_footage *a = &verdict->clips[0], *b = &verdict->clips[1];
    line size, rate, length, sound;
    rfx_set_error(&size, "size: %s is %dx%d, and %s is %dx%d", a->name, a->width, a->height,
                  b->name, b->width, b->height);
    if (comparison->resized_at > 0)
        rfx_extend_error(&size, ", at frame %" PRId64, comparison->resized_at);
    rfx_set_error(&rate, "rate: %s has %.5g frames/s, and %s has %.5g", a->name, a->fps, b->name,
                  b->fps);
    rfx_set_error(&length, "length: %s has %" PRId64 " frame%s, and %s has %" PRId64, a->name,
                  a->frames, PLURAL(a->frames), b->name, b->frames);
    if (comparison->pairing.by_time)
        rfx_set_error(&length, "length: %s lasts %.6g s, and %s lasts %.6g s", a->name,
                      comparison->sides[0].duration, b->name, comparison->sides[1].duration);
    if (verdict->sound == RFX_SOUND_MISSING)
        rfx_set_error(&sound, "sound: %s has sound, and %s has none", a->name, b->name);
    else
        rfx_set_error(&sound, "sound: it differs between %.3f s and %.3f s", verdict->sound_from,
                      verdict->sound_to);
    return (!verdict->sizes_differ || add(comparison, &size, error)) &&
           (!verdict->rates_differ || add(comparison, &rate, error)) &&
           (!verdict->lengths_differ || add(comparison, &length, error)) &&
           (verdict->sound <= RFX_SOUND_SAME || add(comparison, &sound, error));
}

static bool add_frames(rfx_comparison *comparison, rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const int64_t listed = verdict->different > MOST_LISTED ? MOST_LISTED / 2 : verdict->different;
    rfx_difference difference;
    for (int64_t i = 0; i < listed && rfx_verdict_difference(verdict, i, &difference); i++) {
        const line text = describe("frame", &difference);
        if (!add(comparison, &text, error))
            return false;
    }
    if (listed == verdict->different ||
        !rfx_verdict_difference(verdict, verdict->different - 1, &difference))
        return true;
    line rest;
    const line worst = describe("the worst is frame", &comparison->worst);
    rfx_set_error(&rest, "and %" PRId64 " more, up to frame %" PRId64 "; --json lists them all",
                  verdict->different - listed, difference.frame);
    return add(comparison, &rest, error) &&
           (!difference.measured || add(comparison, &worst, error));
}

static line conclusion(const rfx_comparison *comparison)
{
    const rfx_verdict *verdict = &comparison->verdict;
    const int64_t frames = comparison->pairing.count;
    line text;
    if (verdict->same)
        rfx_set_error(&text, "same: %" PRId64 " frame%s of %dx%d", frames, PLURAL(frames),
                      verdict->clips[0].width, verdict->clips[0].height);
    else if (verdict->different > 0)
        rfx_set_error(&text, "different: %" PRId64 " of %" PRId64 " frame%s", verdict->different,
                      frames, PLURAL(frames));
    else
        rfx_set_error(&text, "different in %s",
                      verdict->sizes_differ     ? "size"
                      : verdict->lengths_differ ? "length"
                      : verdict->rates_differ   ? "rate"
                                                : "sound");
    if (verdict->same && verdict->sound == RFX_SOUND_SAME)
        rfx_extend_error(&text, ", and their sound");
    if (verdict->different > 0 && verdict->sound > RFX_SOUND_SAME)
        rfx_extend_error(&text, ", and the sound");
    if (!verdict->same && verdict->different == 0 && !verdict->sizes_differ)
        rfx_extend_error(&text, "; the %" PRId64 " frame%s that both have agree%s", frames,
                         PLURAL(frames), frames == 1 ? "s" : "");
    if (comparison->tolerated > 0)
        rfx_extend_error(&text, "; %" PRId64 " changed within the limits", comparison->tolerated);
    return text;
}

bool rfx_summarise(rfx_comparison *comparison, rfx_error *error)
{
    const line last = conclusion(comparison);
    const bool done = add_mismatches(comparison, error) && add_frames(comparison, error) &&
                      add(comparison, &last, error);
    comparison->verdict.lines = (const char *const *)comparison->lines.items;
    comparison->verdict.line_count = comparison->lines.count;
    return done;
}
