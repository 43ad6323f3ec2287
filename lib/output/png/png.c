/* A single PNG, and a sequence of them. */
#include "output/common/format.h"
#include "output/png/encoder.h"

static bool write_packet(void *context, AVPacket *packet, rfx_error *error)
{
    const rfx_task *task = context;
    const size_t size = (size_t)packet->size;
    if (task->sequence)
        return rfx_sequence_write(task->sequence, packet->pts, packet->data, size, task->monitor,
                                  error);
    return rfx_atomic_file_write(task->file, packet->data, size, error);
}

static bool write_pngs(const rfx_task *task, rfx_error *error)
{
    rfx_intra_writer writer =
        rfx_png_writer_init(task->clip, (rfx_packet_sink){write_packet, (void *)task});
    writer.any_order = task->sequence != NULL;
    return rfx_intra_writer_run(&writer, task, error);
}

const rfx_format rfx_png_format = {
    .id = RFX_FORMAT_PNG,
    .alpha = RFX_ALPHA_FULL,
    .one_frame = true,
    .takes_palette = true,
    .reuse = RFX_REUSES_FRAMES,
    .write = write_pngs,
};

const rfx_format rfx_png_sequence_format = {
    .id = RFX_FORMAT_PNG,
    .storage = RFX_STORED_AS_SEQUENCE,
    .joinable = true,
    .alpha = RFX_ALPHA_FULL,
    .takes_palette = true,
    .reuse = RFX_REUSES_FRAMES,
    .write = write_pngs,
};
