#include "audio/downmixer.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

/* Larger samples, and NaN, count as 0, so that no sum overflows. */
#define LARGEST_SAMPLE 65536.0f

/* The front pair and mono keep their level. The limiter handles any overload that results. */
static int choose_weights(rfx_downmixer *downmixer, const AVChannelLayout *layout)
{
    double matrix[RFX_MAX_INPUT_CHANNELS][RFX_MAX_INPUT_CHANNELS] = {{1}, {1}};
    const int status =
        layout->nb_channels == 1
            ? 0
            : swr_build_matrix2(layout, &(AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO, M_SQRT1_2,
                                M_SQRT1_2, 0, INT_MAX, 1, &matrix[0][0], RFX_MAX_INPUT_CHANNELS,
                                AV_MATRIX_ENCODING_NONE, NULL);
    for (int out = 0; out < RFX_CHANNELS; out++)
        for (int in = 0; in < RFX_MAX_INPUT_CHANNELS; in++)
            downmixer->weights[out][in] = (float)matrix[out][in];
    return status;
}

static int prepare(rfx_downmixer *downmixer, AVFrame *frame)
{
    if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    AVFrame *model = downmixer->model;
    if (model && frame->format == model->format && frame->sample_rate == model->sample_rate &&
        av_channel_layout_compare(&frame->ch_layout, &model->ch_layout) == 0)
        return 0;
    rfx_downmixer_free(downmixer);
    if (!downmixer->rate)
        downmixer->rate = frame->sample_rate;
    if (!(downmixer->model = av_frame_clone(frame)) || !(downmixer->planar = av_frame_alloc()))
        return AVERROR(ENOMEM);
    int status = swr_alloc_set_opts2(&downmixer->converter, &frame->ch_layout, AV_SAMPLE_FMT_FLTP,
                                     downmixer->rate, &frame->ch_layout, frame->format,
                                     frame->sample_rate, 0, NULL);
    /* A file that changes its rate is resampled in integers, which round alike on every CPU. */
    if (status >= 0 && frame->sample_rate != downmixer->rate)
        status = av_opt_set_sample_fmt(downmixer->converter, "internal_sample_fmt",
                                       AV_SAMPLE_FMT_S32P, 0);
    if (status >= 0)
        status = swr_init(downmixer->converter);
    return status < 0 ? status : choose_weights(downmixer, &frame->ch_layout);
}

static int convert(rfx_downmixer *downmixer, const AVFrame *frame)
{
    AVFrame *planar = downmixer->planar;
    av_frame_unref(planar);
    planar->format = AV_SAMPLE_FMT_FLTP;
    planar->sample_rate = downmixer->rate;
    const int status = av_channel_layout_copy(&planar->ch_layout, &frame->ch_layout);
    return status < 0 ? status : swr_convert_frame(downmixer->converter, planar, frame);
}

/* Mix here, since swresample uses fused multiply-add on some CPUs only. */
int rfx_downmixer_append(rfx_downmixer *downmixer, AVFrame *frame, rfx_stereo_floats *samples)
{
    int status = prepare(downmixer, frame);
    if (status >= 0 &&
        (frame->format != AV_SAMPLE_FMT_FLTP || frame->sample_rate != downmixer->rate)) {
        status = convert(downmixer, frame);
        frame = downmixer->planar;
    }
    if (status < 0 || frame->nb_samples == 0)
        return status;
    const size_t count = (size_t)frame->nb_samples;
    if (!RFX_RESERVE(*samples, count))
        return AVERROR(ENOMEM);
    rfx_stereo_float *mixed = memset(samples->items + samples->count, 0, count * sizeof *mixed);
    samples->count += count;
    for (int out = 0; out < RFX_CHANNELS; out++) {
        for (int in = 0; in < frame->ch_layout.nb_channels; in++) {
            const float *plane = (const float *)frame->extended_data[in];
            const float weight = downmixer->weights[out][in];
            for (size_t i = 0; weight != 0 && i < count; i++)
                mixed[i].channels[out] += fabsf(plane[i]) <= LARGEST_SAMPLE ? weight * plane[i] : 0;
        }
    }
    return 0;
}

void rfx_downmixer_free(rfx_downmixer *downmixer)
{
    swr_free(&downmixer->converter);
    av_frame_free(&downmixer->model);
    av_frame_free(&downmixer->planar);
}
