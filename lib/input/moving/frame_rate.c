#include "input/moving/frame_rate.h"

enum {
    FASTEST_RATE = 240,
    FASTEST_USUAL_RATE = 60,
    MOST_SAMPLES = 128,
    MOST_SAMPLED_BYTES = 8 << 20,
    NTSC_DENOMINATOR = 1001
};

/* Seconds. Matroska and FLV round to the first. QuickTime may have rounded to 1/600 before. */
#define MILLISECOND 0.001
#define MOST_ROUNDING (MILLISECOND + 1.0 / 600)

/* In seconds from the first, in order. */
typedef struct samples {
    double times[MOST_SAMPLES], steps[MOST_SAMPLES];
    int count;
} samples;

static int compare_doubles(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* An MP4's index has the times already. */
static void take_samples(const rfx_container *file, AVStream *stream, samples *taken)
{
    const bool is_indexed = rfx_container_is(file, "mov");
    int64_t bytes = 0;
    taken->count = 0;
    for (int i = 0; i < MOST_SAMPLES && bytes < MOST_SAMPLED_BYTES; i++) {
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

/* Held frames do not count. */
static double typical_rate(const samples *taken)
{
    const double longest = 1.6 * taken->steps[(taken->count - 2) / 2];
    double total = 0;
    int count = 0;
    while (count < taken->count - 1 && taken->steps[count] <= longest)
        total += taken->steps[count++];
    return total > 0 ? count / total : 0;
}

/* How widely the times scatter round their places at this rate; infinite if two share a place. */
static double scatter_at(const samples *taken, AVRational rate)
{
    double least = 0, most = 0, last_place = 0;
    for (int i = 1; i < taken->count; i++) {
        const double place = round(taken->times[i] * av_q2d(rate));
        if (place == last_place)
            return INFINITY;
        least = fmin(least, taken->times[i] - place / av_q2d(rate));
        most = fmax(most, taken->times[i] - place / av_q2d(rate));
        last_place = place;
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

/* Headers round the rate too, unless the time base was chosen to fit it. */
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

/* The lowest rate that fits all times of a variable-rate video can be absurd. */
AVRational rfx_frame_rate_from_header(const rfx_container *file, AVStream *stream)
{
    const AVRational guess = av_guess_frame_rate(file->format, stream, NULL),
                     mean = stream->avg_frame_rate;
    const bool is_absurd = guess.num <= 0 || guess.den <= 0 || av_q2d(guess) > FASTEST_RATE;
    return is_absurd && mean.num > 0 && mean.den > 0 ? mean
           : guess.den > 0                           ? guess
                                                     : (AVRational){0, 1};
}

static bool is_only_rounded(double scatter, AVRational rate)
{
    return scatter <= fmin(MOST_ROUNDING, 0.3 / av_q2d(rate));
}

static rfx_frame_rate with_slack(const samples *taken, AVRational rate)
{
    const double scatter = scatter_at(taken, rate), period = 1 / av_q2d(rate);
    /* A live recording stamps each frame as it arrives. */
    const bool is_jittery = scatter < period && fabs(typical_rate(taken) * period - 1) < 0.02;
    if (!is_only_rounded(scatter, rate))
        return is_jittery ? (rfx_frame_rate){rate, period / 2, period / 2}
                          : (rfx_frame_rate){.nominal = rate};
    /* A full set of samples shows nearly all of the rounding that the file has. */
    const double slack = fmin(MOST_ROUNDING, period / 3);
    return (rfx_frame_rate){rate, slack, taken->count == MOST_SAMPLES ? 1.25 * scatter : slack};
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
    /* A rate far above that of even the shortest steps is only the clock's. */
    const bool is_plausible =
        stated.num > 0 && (av_q2d(stated) <= FASTEST_USUAL_RATE ||
                           av_q2d(stated) * taken.steps[taken.count / 16] < 1.5);
    const double stated_scatter = is_plausible ? scatter_at(&taken, stated) : INFINITY;
    if (stated_scatter < MILLISECOND)
        return with_slack(&taken, stated);

    AVRational best = stated;
    double least = stated_scatter;
    const AVRational usual[] = {whole_rate_near(typical), ntsc_rate_near(typical),
                                av_div_q(whole_rate_near(2 * typical), (AVRational){2, 1}),
                                av_inv_q(whole_rate_near(1 / typical))};
    RFX_EACH (rate, usual, RFX_COUNT(usual)) {
        const double scatter = scatter_at(&taken, *rate);
        if (scatter < least) {
            least = scatter;
            best = *rate;
        }
    }
    if (least < INFINITY && is_only_rounded(least, best))
        return with_slack(&taken, best);
    /* A mean, such as 29.83, is no rate that anything was made at. */
    const bool is_usual = stated.den == 1 || !av_cmp_q(stated, ntsc_rate_near(av_q2d(stated)));
    const rfx_frame_rate whole = with_slack(&taken, whole_rate_near(typical));
    return is_plausible && (is_usual || whole.slack == 0) ? with_slack(&taken, stated) : whole;
}

double rfx_frame_rate_snap(rfx_frame_rate rate, double seconds)
{
    if (rate.slack == 0)
        return seconds;
    const double place = round(seconds * av_q2d(rate.nominal)) / av_q2d(rate.nominal);
    return fabs(place - seconds) <= rate.slack ? place : seconds;
}

/* A frame starts half a tick early, since its time may have been rounded up. It moves to its
 * nominal time only when a coarser rounding or jitter put it further off; a splice keeps its stored
 * times. */
double rfx_frame_rate_start_time(rfx_frame_rate rate, double seconds, double tick)
{
    const double nominal = rfx_frame_rate_snap(rate, seconds), error = seconds - nominal;
    const bool moves = error > tick / 2 ? error <= rate.max_error : error < -MOST_ROUNDING;
    return (moves ? nominal : seconds - tick / 2) - 1e-6;
}
