#include "output/common/intra_writer.h"

#include "output/common/packet_spool.h"

typedef struct lap_state {
    const rfx_task *task;
    rfx_lap_writer writer;
    rfx_hold *hold; /* or NULL */
    rfx_tape tape;
} lap_state;

static bool make_packet(void *context, const rfx_easel *easel, void *slot, int64_t item,
                        rfx_error *error)
{
    const lap_state *state = context;
    AVPacket **packet = slot;
    if (!*packet && !(*packet = av_packet_alloc()))
        return rfx_out_of_memory(error);
    av_packet_unref(*packet);
    return state->writer.make(state->writer.context, easel, item, *packet, error);
}

static bool write_packet(const lap_state *state, AVPacket *packet, int64_t frame, rfx_error *error)
{
    rfx_count_frames(state->task->watch, 1);
    return state->hold ? rfx_hold_add(state->hold, packet, frame, error)
                       : state->writer.write(state->writer.context, packet, frame, error);
}

static bool use_packet(void *context, void *slot, int64_t item, rfx_error *error)
{
    lap_state *state = context;
    const rfx_feed *feed = state->task->feed;
    AVPacket *packet = *(AVPacket **)slot;
    return (item + feed->period >= feed->frames || rfx_tape_record(&state->tape, packet, error)) &&
           write_packet(state, packet, item, error);
}

static void release(void *slot)
{
    av_packet_free(slot);
}

static bool write_laps(const rfx_task *task, const rfx_lap_writer *writer, rfx_hold *hold,
                       rfx_error *error)
{
    lap_state state = {.task = task, .writer = *writer, .hold = hold};
    const rfx_pass pass = {
        .items = task->feed->period,
        .form = writer->form,
        .slot_size = sizeof(AVPacket *),
        .toolkit = writer->toolkit,
        .context = &state,
        .make = make_packet,
        .use = use_packet,
        .release = release,
    };
    AVPacket *packet = av_packet_alloc();
    bool going = (packet || rfx_out_of_memory(error)) && rfx_run_pass(task, &pass, error);
    for (int64_t frame = pass.items; going && frame < task->feed->frames; frame++) {
        going = rfx_keep_going(task->watch, error) && rfx_tape_play(&state.tape, packet, error) &&
                write_packet(&state, packet, frame, error);
        rfx_report_progress(task->watch);
    }
    av_packet_free(&packet);
    rfx_tape_free(&state.tape);
    return going;
}

bool rfx_write_laps(const rfx_task *task, const rfx_lap_writer *writer, rfx_error *error)
{
    return write_laps(task, writer, NULL, error);
}

bool rfx_write_held_laps(const rfx_task *task, const rfx_lap_writer *writer, rfx_hold *hold,
                         rfx_error *error)
{
    return write_laps(task, writer, hold, error) && rfx_hold_finish(hold, error);
}

bool rfx_fill_packet(AVPacket *packet, const void *bytes, size_t size, rfx_error *error)
{
    if (size > INT_MAX || av_new_packet(packet, (int)size) < 0)
        return rfx_out_of_memory(error);
    memcpy(packet->data, bytes, size);
    return true;
}
