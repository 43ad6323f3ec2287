/* The limit for MP4: x264 with a job's settings, on that job's frames once they are in memory.
 *
 *   encoder_alone EFFECT|render INPUT [NAME=VALUE]... < frames.y4m
 *
 * Prints the seconds from opening the encoder to its last packet.
 */
#include "base/pipeline.h"
#include "bench/job.h"
#include "output/formats.h"
#include "output/video/video_encoder.h"
#include "render/render.h"
#include "support/clock.h"

#include <stdlib.h>

enum { MOST_FRAMES = 240 };

static bool read_frame(AVFrame **frame, const rfx_clip *clip, int number)
{
    char mark[16];
    rfx_error error;
    if (!fgets(mark, sizeof mark, stdin) ||
        !rfx_av_frame_prepare(frame, AV_PIX_FMT_YUV420P, clip->width, clip->height, &error))
        return false;
    (*frame)->pts = number;
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < clip->height >> (plane > 0); y++)
            if (fread((*frame)->data[plane] + y * (*frame)->linesize[plane],
                      clip->width >> (plane > 0), 1, stdin) != 1)
                return false;
    return true;
}

/* All frames are one segment. They end with NULL, which drains the encoder. */
static bool time_encoding(const rfx_clip *clip, AVFrame **frames, int count)
{
    const rfx_encoding defaults = {0};
    const rfx_segment segment = {.frames = count,
                                 .new_frames = count,
                                 .movements = rfx_clip_summarize(clip, count / 2).movements};
    const rfx_task task = {.clip = clip,
                           .segment = &segment,
                           .encoding = &defaults,
                           .format = &rfx_mp4_format,
                           .threads.count = rfx_core_count()};
    rfx_error error;
    AVPacket *packet = av_packet_alloc();
    const double started = seconds_now();
    AVCodecContext *encoder = rfx_video_encoder_open(&task, &error);
    int packets = 0;
    for (int i = 0; encoder && i <= count && avcodec_send_frame(encoder, frames[i]) >= 0; i++)
        while (avcodec_receive_packet(encoder, packet) >= 0)
            packets++;
    printf("%.4f\n", seconds_now() - started);
    return packets == count;
}

int main(int argc, char **argv)
{
    rfx_error error;
    const rfx_render *render = plan_job(argc, argv, &error);
    if (!render) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    static AVFrame *frames[MOST_FRAMES + 1];
    const rfx_clip *clip = &render->targets[0].clip;
    char header[128];
    bool ok = clip->frames <= MOST_FRAMES && fgets(header, sizeof header, stdin);
    for (int i = 0; ok && i < clip->frames; i++)
        ok = read_frame(&frames[i], clip, i);
    return ok && time_encoding(clip, frames, (int)clip->frames) ? EXIT_SUCCESS : EXIT_FAILURE;
}
