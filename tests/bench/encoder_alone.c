/* The limit for MP4: x264 with our settings, on frames that are already in memory.
 *
 *   encoder_alone FRAMES [scene] < 1920x1080.y4m
 *
 * Prints the seconds from opening the encoder to its last packet. The settings are xexex's, or a
 * 3D scene's.
 */
#include "base/pipeline.h"
#include "output/formats.h"
#include "output/video/video_encoder.h"
#include "support/clock.h"

#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, MOST_FRAMES = 240 };

static bool read_frame(AVFrame **frame, int number)
{
    char mark[16];
    rfx_error error;
    if (!fgets(mark, sizeof mark, stdin) ||
        !rfx_av_frame_prepare(frame, AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, &error))
        return false;
    (*frame)->pts = number;
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < HEIGHT >> (plane > 0); y++)
            if (fread((*frame)->data[plane] + y * (*frame)->linesize[plane], WIDTH >> (plane > 0),
                      1, stdin) != 1)
                return false;
    return true;
}

int main(int argc, char **argv)
{
    static AVFrame *frames[MOST_FRAMES + 1];
    const long count = argc >= 2 ? strtol(argv[1], NULL, 10) : 0;
    char header[128];
    if (count < 1 || count > MOST_FRAMES || !fgets(header, sizeof header, stdin))
        return EXIT_FAILURE;
    for (int i = 0; i < count; i++)
        if (!read_frame(&frames[i], i))
            return EXIT_FAILURE;

    const rfx_clip clip = {.width = WIDTH, .height = HEIGHT, .fps = rfx_rational_int(60)};
    const rfx_encoding defaults = {0};
    const rfx_segment segment = {.frames = (int)count,
                                 .new_frames = (int)count,
                                 .movements = argc > 2 ? RFX_MOVES_SCENE : RFX_MOVES_STRETCHING};
    const rfx_task task = {.clip = &clip,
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
    return packets == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
