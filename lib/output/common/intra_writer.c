#include "output/common/intra_writer.h"

#include "output/common/packet_spool.h"

typedef struct run_state {
    const rfx_intra_writer *writer;
    const rfx_task *task;
    rfx_packet_spool spool;
} run_state;

/* With no order to keep, a packet's repeats are written while it is at hand, and none is stored. */
static bool write_repeats(const run_state *state, AVPacket *packet, rfx_error *error)
{
    const rfx_packet_spool *spool = &state->spool;
    for (; packet->pts < spool->end; packet->pts += spool->period) {
        if (!spool->sink.write(spool->sink.context, packet, error))
            return false;
        rfx_monitor_add_frames(state->task->monitor, 1);
    }
    return true;
}

static bool encode_frame(void *context, rfx_worker *worker, void *slot, int64_t frame,
                         rfx_error *error)
{
    const run_state *state = context;
    AVPacket **packet = slot;
    if (!*packet && !(*packet = av_packet_alloc()))
        return rfx_out_of_memory(error);
    av_packet_unref(*packet);
    if (!state->writer->encode(state->task, worker, frame, *packet, error))
        return false;
    (*packet)->pts = frame;
    (*packet)->flags |= AV_PKT_FLAG_KEY;
    return !state->writer->any_order || write_repeats(state, *packet, error);
}

static bool write_in_order(void *context, void *slot, int64_t frame, rfx_error *error)
{
    (void)frame;
    run_state *state = context;
    rfx_monitor_add_frames(state->task->monitor, 1);
    return rfx_packet_spool_write(&state->spool, *(AVPacket **)slot, error);
}

static void free_packet(void *slot)
{
    av_packet_free(slot);
}

bool rfx_intra_writer_run(const rfx_intra_writer *writer, const rfx_task *task, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    run_state state = {writer, task,
                       rfx_packet_spool_init(writer->sink, clip->period, clip->frames)};
    const rfx_pass pass = {
        .items = clip->period,
        .form = writer->form,
        .slot_size = sizeof(AVPacket *),
        .toolkit = writer->toolkit,
        .context = &state,
        .make = encode_frame,
        .use = writer->any_order ? NULL : write_in_order,
        .release = free_packet,
    };
    const bool written =
        rfx_run_pass(task, &pass, error) &&
        (writer->any_order || rfx_packet_spool_replay(&state.spool, task->monitor, error));
    rfx_packet_spool_free(&state.spool);
    return written;
}
