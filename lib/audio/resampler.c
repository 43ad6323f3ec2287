#include "audio/resampler.h"

#include "media/ffmpeg.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

/* swresample's floats round differently with each instruction set, and its 32-bit integers do not.
 * So it works in those, with room above full scale. */
enum { INTEGER_SCALE = 1 << 27, LARGEST_LEVEL = 8 };

/* Its filter reaches 17 samples of the slower rate each way. */
enum { FILTER_REACH = 20 };

rfx_sample_range rfx_resampler_support(int rate, rfx_sample_range output)
{
    if (rate == RFX_SAMPLE_RATE)
        return output;
    const int64_t reach = FILTER_REACH * RFX_CEIL_DIV((int64_t)rate, RFX_SAMPLE_RATE);
    return (rfx_sample_range){
        av_rescale_rnd(output.from, rate, RFX_SAMPLE_RATE, AV_ROUND_DOWN) - reach,
        av_rescale_rnd(output.to, rate, RFX_SAMPLE_RATE, AV_ROUND_UP) + reach};
}

/* Start where the samples of both rates coincide, so that the filter's phase is 0. */
rfx_sample_range rfx_resampler_input(int rate, rfx_sample_range output)
{
    const int64_t period = rate / av_gcd(rate, RFX_SAMPLE_RATE);
    rfx_sample_range input = rfx_resampler_support(rate, output);
    input.from = period * av_rescale_rnd(input.from, 1, period, AV_ROUND_DOWN);
    return input;
}

typedef struct integer_sample {
    int32_t channels[RFX_CHANNELS];
} integer_sample;

static int restart(rfx_resampler *resampler)
{
    AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO;
    int status =
        resampler->context
            ? 0
            : swr_alloc_set_opts2(&resampler->context, &stereo, AV_SAMPLE_FMT_S32, RFX_SAMPLE_RATE,
                                  &stereo, AV_SAMPLE_FMT_S32, resampler->rate, 0, NULL);
    if (status >= 0)
        status =
            av_opt_set_sample_fmt(resampler->context, "internal_sample_fmt", AV_SAMPLE_FMT_S32P, 0);
    return status < 0 ? status : swr_init(resampler->context);
}

bool rfx_resampler_run(rfx_resampler *resampler, rfx_sample_range output,
                       rfx_stereo_floats *samples, rfx_error *error)
{
    if (resampler->rate == RFX_SAMPLE_RATE)
        return true;
    const int64_t first = av_rescale(rfx_resampler_input(resampler->rate, output).from,
                                     RFX_SAMPLE_RATE, resampler->rate);
    const size_t given = samples->count, made = (size_t)(output.to - first);
    samples->count = 0;
    integer_sample *in = rfx_alloc(given + made, sizeof *in, error);
    if (!in || !RFX_RESERVE(*samples, made)) {
        free(in);
        return rfx_out_of_memory(error);
    }
    for (size_t i = 0; i < given; i++)
        for (int c = 0; c < RFX_CHANNELS; c++)
            in[i].channels[c] =
                (int32_t)((float)INTEGER_SCALE *
                          RFX_CLAMP(samples->items[i].channels[c], -LARGEST_LEVEL, LARGEST_LEVEL));
    integer_sample *out = in + given;
    int status = restart(resampler);
    if (status >= 0)
        status = swr_convert(resampler->context, &(uint8_t *){(uint8_t *)out}, (int)made,
                             &(const uint8_t *){(const uint8_t *)in}, (int)given);
    for (size_t i = (size_t)(output.from - first); i < made; i++, samples->count++)
        for (int c = 0; c < RFX_CHANNELS; c++)
            samples->items[samples->count].channels[c] =
                (float)out[i].channels[c] / (float)INTEGER_SCALE;
    free(in);
    return rfx_av_check(status, "the sound", "resample it", error);
}

void rfx_resampler_free(rfx_resampler *resampler)
{
    swr_free(&resampler->context);
}
