#include "output/common/intra_writer.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/video_frame.h"

typedef struct writer {
    const rfx_task *task;
    rfx_muxer muxer;
} writer;

typedef struct tools {
    AVCodecContext *encoder;
    rfx_video_frame drawn;
} tools;

static bool encode(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    rfx_task task = *((const writer *)context)->task;
    task.threads = easel->threads;
    tools *own = easel->tools;
    if ((!own->encoder && !(own->encoder = rfx_video_encoder_open(&task, error))) ||
        !rfx_draw_video_frame(easel, frame, own->encoder, &own->drawn, error))
        return false;
    own->drawn.frame->pts = frame;
    const int status = avcodec_send_frame(own->encoder, own->drawn.frame);
    return rfx_av_check(status < 0 ? status : avcodec_receive_packet(own->encoder, packet),
                        task.file->name, "encode it", error);
}

static bool mux(void *context, AVPacket *packet, int64_t frame, rfx_error *error)
{
    packet->pts = packet->dts = frame;
    packet->duration = 1;
    return rfx_muxer_write(&((writer *)context)->muxer, packet, error);
}

static void release(void *kit)
{
    tools *own = kit;
    avcodec_free_context(&own->encoder);
    rfx_video_frame_free(&own->drawn);
}

bool rfx_write_key_frames(const rfx_task *task, rfx_error *error)
{
    writer state = {.task = task};
    AVCodecContext *model = rfx_video_encoder_open(task, error);
    const bool opened = model && rfx_atomic_file_allow_seeking(task->file, error) &&
                        task->format->open_muxer(&state.muxer, task, model, error);
    const size_t held = model ? rfx_encoder_bytes(model) : 0;
    avcodec_free_context(&model);
    const rfx_lap_writer laps = {
        &state, RFX_FORM_RGBA, {sizeof(tools), held, release}, encode, mux};
    const bool written =
        opened && rfx_write_laps(task, &laps, error) && rfx_muxer_finish(&state.muxer, error);
    rfx_muxer_free(&state.muxer);
    return written;
}
