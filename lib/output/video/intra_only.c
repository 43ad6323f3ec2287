/* Video in which every frame is a key frame, so that each worker can have its own encoder. */
#include "output/common/intra_writer.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/video_frame.h"

typedef struct worker_state {
    AVCodecContext *encoder;
    rfx_video_frame drawn;
} worker_state;

static bool encode(const rfx_task *task, rfx_worker *worker, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    rfx_task own_task = *task;
    own_task.threads = worker->threads;
    worker_state *state = worker->tools;
    if ((!state->encoder && !(state->encoder = rfx_video_encoder_open(&own_task, error))) ||
        !rfx_video_frame_draw(&state->drawn, worker, frame, state->encoder, error))
        return false;
    state->drawn.frame->pts = frame;
    const int status = avcodec_send_frame(state->encoder, state->drawn.frame);
    return rfx_av_check(status < 0 ? status : avcodec_receive_packet(state->encoder, packet),
                        task->file->name, "encode it", error);
}

static void free_worker_state(void *tools)
{
    worker_state *state = tools;
    avcodec_free_context(&state->encoder);
    rfx_video_frame_free(&state->drawn);
}

bool rfx_video_write_intra_only(const rfx_task *task, rfx_error *error)
{
    /* This encoder only describes the stream to the muxer. */
    rfx_muxer muxer = {0};
    AVCodecContext *encoder = rfx_video_encoder_open(task, error);
    const bool opened = encoder && rfx_atomic_file_allow_seeking(task->file, error) &&
                        task->format->open_muxer(&muxer, task, encoder, error);
    const rfx_intra_writer writer = {
        .toolkit = {.size = sizeof(worker_state),
                    .bytes_held = encoder ? rfx_video_encoder_memory(encoder) : 0,
                    .release = free_worker_state},
        .encode = encode,
        .sink = rfx_muxer_sink(&muxer),
    };
    avcodec_free_context(&encoder);
    const bool written =
        opened && rfx_intra_writer_run(&writer, task, error) && rfx_muxer_finish(&muxer, error);
    rfx_muxer_free(&muxer);
    return written;
}
