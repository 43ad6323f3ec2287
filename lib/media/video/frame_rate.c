#include "media/video/frame_rate.h"

enum {
    MAX_RATE = 240,
    MAX_COMMON_RATE = 60,
    MAX_SAMPLES = 128,
    MAX_SAMPLED_BYTES = 8 << 20,
    NTSC_DENOMINATOR = 1001
};

/* In seconds. Matroska and FLV round times to 1 ms, and QuickTime may have rounded them to 1/600 s
 * before a remux. */
#define MILLISECOND 0.001
#define MAX_ROUNDING (MILLISECOND + 1.0 / 600)

/* Frame times from the first frame, and the steps between them. Both are sorted, and in seconds. */
typedef struct samples {
    double times[MAX_SAMPLES], steps[MAX_SAMPLES];
    int count;
} samples;

static int compare_doubles(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return RFX_COMPARE(first, second);
}

/* An MP4's index lists the times, so no packets need be read. */
static void take_samples(const rfx_container *file, AVStream *stream, samples *taken)
{
    const bool is_indexed = rfx_container_is(file, "mov");
    int64_t bytes = 0;
    taken->count = 0;
    for (int i = 0; i < MAX_SAMPLES && bytes < MAX_SAMPLED_BYTES; i++) {
        const AVIndexEntry *entry = is_indexed ? avformat_index_get_entry(stream, i) : NULL;
        const AVPacket *packet =
            is_indexed ? NULL : rfx_timeline_peek(file->timeline, stream, (size_t)i);
        if (!entry && !packet)
            break;
        const int64_t time = entry                           ? entry->timestamp
                             : rfx_container_is(file, "avi") ? packet->dts
                                                             : packet->pts;
        bytes += packet ? packet->size : 0;
        if (time != AV_NOPTS_VALUE)
            taken->times[taken->count++] = (double)time * av_q2d(stream->time_base);
    }
    qsort(taken->times, (size_t)taken->count, sizeof(double), compare_doubles);
    for (int i = taken->count - 1; i > 0; i--) {
        taken->steps[i - 1] = taken->times[i] - taken->times[i - 1];
        taken->times[i] -= taken->times[0];
    }
    taken->times[0] = 0;
    qsort(taken->steps, (size_t)RFX_MAX(taken->count - 1, 0), sizeof(double), compare_doubles);
}

/* The mean rate, leaving out the long steps of held frames. */
static double typical_rate(const samples *taken)
{
    const double longest = 1.6 * taken->steps[(taken->count - 2) / 2];
    double total = 0;
    int count = 0;
    while (count < taken->count - 1 && taken->steps[count] <= longest)
        total += taken->steps[count++];
    return total > 0 ? count / total : 0;
}

/* The range of the times' errors from this rate's grid. Infinite if two frames share a slot. */
static double spread_at(const samples *taken, AVRational rate)
{
    double least = 0, most = 0, last_slot = 0;
    for (int i = 1; i < taken->count; i++) {
        const double slot = round(taken->times[i] * av_q2d(rate));
        if (slot == last_slot)
            return INFINITY;
        least = fmin(least, taken->times[i] - slot / av_q2d(rate));
        most = fmax(most, taken->times[i] - slot / av_q2d(rate));
        last_slot = slot;
    }
    return most - least;
}

static AVRational whole_rate_near(double rate)
{
    return (AVRational){(int)RFX_CLAMP(round(rate), 1, 1000), 1};
}

static AVRational ntsc_rate_near(double rate)
{
    return av_mul_q(whole_rate_near(rate * 1.001), (AVRational){1000, NTSC_DENOMINATOR});
}

/* Restores a rate that the header rounded, such as 29.97. A rate that divides the time base exactly
 * is kept. */
static AVRational unrounded(AVRational rate, AVRational time_base)
{
    if (rate.num <= 0 ||
        (rate.den <= NTSC_DENOMINATOR && av_inv_q(av_mul_q(rate, time_base)).den == 1))
        return rate;
    const AVRational usual[] = {whole_rate_near(av_q2d(rate)), ntsc_rate_near(av_q2d(rate))};
    RFX_EACH (near, usual, RFX_COUNT(usual))
        if (fabs(av_q2d(rate) / av_q2d(*near) - 1) < 2e-4)
            return *near;
    return rate;
}

/* For variable-rate video FFmpeg guesses a rate that fits every timestamp, which can be huge. */
AVRational rfx_frame_rate_from_header(const rfx_container *file, AVStream *stream)
{
    const AVRational guess = av_guess_frame_rate(file->format, stream, NULL),
                     mean = stream->avg_frame_rate;
    const bool is_absurd = guess.num <= 0 || guess.den <= 0 || av_q2d(guess) > MAX_RATE;
    return is_absurd && mean.num > 0 && mean.den > 0 ? mean
           : guess.den > 0                           ? guess
                                                     : (AVRational){0, 1};
}

static bool is_only_rounded(double spread, AVRational rate)
{
    return spread <= fmin(MAX_ROUNDING, 0.3 / av_q2d(rate));
}

static rfx_frame_rate with_slack(const samples *taken, AVRational rate)
{
    const double spread = spread_at(taken, rate), period = 1 / av_q2d(rate);
    /* A live recording stamps each frame as it arrives. */
    const bool is_jittery = spread < period && fabs(typical_rate(taken) * period - 1) < 0.02;
    if (!is_only_rounded(spread, rate))
        return is_jittery ? (rfx_frame_rate){rate, period / 2, period / 2}
                          : (rfx_frame_rate){.nominal = rate};
    /* A full set of samples shows nearly all of the rounding that the file has. */
    const double slack = fmin(MAX_ROUNDING, period / 3);
    return (rfx_frame_rate){rate, slack, taken->count == MAX_SAMPLES ? 1.25 * spread : slack};
}

rfx_frame_rate rfx_frame_rate_detect(const rfx_container *file, AVStream *stream)
{
    const AVRational stated =
        unrounded(rfx_frame_rate_from_header(file, stream), stream->time_base);
    samples taken;
    take_samples(file, stream, &taken);
    const double typical = taken.count > 1 ? typical_rate(&taken) : 0;
    if (typical == 0)
        return (rfx_frame_rate){.nominal = stated};
    /* A stated rate far above that of the shortest steps is really the time base. */
    const bool is_plausible =
        stated.num > 0 &&
        (av_q2d(stated) <= MAX_COMMON_RATE || av_q2d(stated) * taken.steps[taken.count / 16] < 1.5);
    const double stated_spread = is_plausible ? spread_at(&taken, stated) : INFINITY;
    if (stated_spread < MILLISECOND)
        return with_slack(&taken, stated);

    AVRational best = stated;
    double least = stated_spread;
    const AVRational usual[] = {whole_rate_near(typical), ntsc_rate_near(typical),
                                av_div_q(whole_rate_near(2 * typical), (AVRational){2, 1}),
                                av_inv_q(whole_rate_near(1 / typical))};
    RFX_EACH (rate, usual, RFX_COUNT(usual)) {
        const double spread = spread_at(&taken, *rate);
        if (spread < least) {
            least = spread;
            best = *rate;
        }
    }
    if (least < INFINITY && is_only_rounded(least, best))
        return with_slack(&taken, best);
    /* A header may state an average, such as 29.83. Prefer a whole rate that fits the times. */
    const bool is_usual = stated.den == 1 || !av_cmp_q(stated, ntsc_rate_near(av_q2d(stated)));
    const rfx_frame_rate whole = with_slack(&taken, whole_rate_near(typical));
    return is_plausible && (is_usual || whole.slack == 0) ? with_slack(&taken, stated) : whole;
}

double rfx_frame_rate_snap(rfx_frame_rate rate, double seconds)
{
    if (rate.slack == 0)
        return seconds;
    const double slot = round(seconds * av_q2d(rate.nominal)) / av_q2d(rate.nominal);
    return fabs(slot - seconds) <= rate.slack ? slot : seconds;
}

/* A frame starts half a tick early, since its time may have been rounded up. It moves to its
 * nominal time only when a coarser rounding or jitter put it further off; a splice keeps its stored
 * times. */
double rfx_frame_rate_start_time(rfx_frame_rate rate, double seconds, double tick)
{
    const double nominal = rfx_frame_rate_snap(rate, seconds), error = seconds - nominal;
    const bool moves = error > tick / 2 ? error <= rate.max_error : error < -MAX_ROUNDING;
    return (moves ? nominal : seconds - tick / 2) - 1e-6;
}
