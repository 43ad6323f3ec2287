#include "output/common/intra_writer.h"

#include "output/common/unit_writer.h"

#include <stdlib.h>

typedef struct run_state {
    const rfx_intra_writer *writer;
    const rfx_task *task;
} run_state;

static bool encode_frame(void *context, rfx_worker *worker, const rfx_unit *unit,
                         rfx_packet_sink sink, rfx_monitor *monitor, rfx_error *error)
{
    (void)monitor;
    const run_state *state = context;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return rfx_out_of_memory(error);
    const bool encoded = state->writer->encode(state->task, worker, unit->first, packet, error);
    packet->pts = packet->dts = 0;
    packet->flags |= AV_PKT_FLAG_KEY;
    const bool written = encoded && sink.write(sink.context, packet, error);
    av_packet_free(&packet);
    return written;
}

bool rfx_intra_writer_run(const rfx_intra_writer *writer, const rfx_task *task, rfx_error *error)
{
    rfx_units units;
    const rfx_unit_writer frames = {
        .units = &units,
        .form = writer->form,
        .toolkit = writer->toolkit,
        .context = &(run_state){writer, task},
        .encode = encode_frame,
        .sink = writer->sink,
        .any_order = writer->any_order,
    };
    const bool written =
        rfx_units_plan(&units, task, error) && rfx_unit_writer_run(&frames, task, error);
    free(units.items);
    return written;
}
