#include "output/common/delay_writer.h"

#include <string.h>

bool rfx_delay_writer_init(rfx_delay_writer *writer, const rfx_task *task, rfx_rational max_delay,
                           rfx_timed_frame_writer *write, void *context, rfx_error *error)
{
    *writer =
        (rfx_delay_writer){task, max_delay, write, context, av_packet_alloc(), rfx_rational_int(0)};
    return writer->pending || rfx_out_of_memory(error);
}

void rfx_delay_writer_free(rfx_delay_writer *writer)
{
    av_packet_free(&writer->pending);
}

/* A time too long for one delay is split evenly, so that the last delay is not too short. */
static bool write_pending(rfx_delay_writer *writer, int64_t end_frame, rfx_error *error)
{
    const rfx_clip *clip = writer->task->clip;
    rfx_interval shown = {.end = rfx_clip_time(clip, writer->pending->pts)};
    const rfx_rational length = rfx_rational_sub(rfx_clip_time(clip, end_frame), shown.end);
    const rfx_rational delays = rfx_rational_div(length, writer->max_delay);
    const rfx_int128 copies = RFX_CEIL_DIV(delays.num, delays.den);
    for (rfx_int128 copy = 1; copy <= copies; copy++) {
        shown = (rfx_interval){
            shown.end,
            rfx_rational_add(shown.end, rfx_rational_div(length, rfx_rational_int(copies))),
            copy < copies};
        if (!writer->write(writer, writer->pending, &shown, error))
            return false;
    }
    return true;
}

static bool add_packet(void *context, AVPacket *packet, rfx_error *error)
{
    rfx_delay_writer *writer = context;
    AVPacket *pending = writer->pending;
    if (packet->flags & AV_PKT_FLAG_KEY && packet->size == pending->size &&
        memcmp(packet->data, pending->data, (size_t)packet->size) == 0)
        return true;
    if (writer->task->frame_sizes)
        writer->task->frame_sizes[packet->pts] = packet->size;
    if (pending->size > 0 && !write_pending(writer, packet->pts, error))
        return false;
    av_packet_unref(pending);
    av_packet_move_ref(pending, packet);
    return true;
}

rfx_packet_sink rfx_delay_writer_sink(rfx_delay_writer *writer)
{
    return (rfx_packet_sink){add_packet, writer};
}

bool rfx_delay_writer_finish(rfx_delay_writer *writer, rfx_error *error)
{
    return write_pending(writer, writer->task->clip->frames, error);
}

int64_t rfx_delay_writer_advance(rfx_delay_writer *writer, rfx_rational end, int ticks_per_second)
{
    const rfx_int128 due = rfx_rational_round(rfx_rational_mul(
        rfx_rational_sub(end, writer->elapsed), rfx_rational_int(ticks_per_second)));
    const int64_t ticks = (int64_t)RFX_MAX(due, ticks_per_second / 100 + 1);
    writer->elapsed = rfx_rational_add(writer->elapsed, rfx_rational_make(ticks, ticks_per_second));
    return ticks;
}
