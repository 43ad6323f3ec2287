#include "output/common/delay_writer.h"

#include <string.h>

bool rfx_hold_init(rfx_hold *hold, const rfx_feed *feed, rfx_rational longest_delay,
                   rfx_interval_writer *write, void *context, rfx_error *error)
{
    *hold = (rfx_hold){feed, longest_delay, write, context, av_packet_alloc(), 0};
    return hold->packet || rfx_out_of_memory(error);
}

void rfx_hold_free(rfx_hold *hold)
{
    av_packet_free(&hold->packet);
}

/* Too long a hold is split evenly, so that no piece is too short. */
static bool write_until(rfx_hold *hold, int64_t frame, rfx_error *error)
{
    rfx_interval shown = {.end = rfx_feed_time(hold->feed, hold->first_frame)};
    const rfx_rational length = rfx_minus(rfx_feed_time(hold->feed, frame), shown.end);
    const rfx_rational delays = rfx_over(length, hold->longest_delay);
    const rfx_int128 pieces = RFX_CEIL_DIV(delays.num, delays.den);
    for (rfx_int128 piece = 1; piece <= pieces; piece++) {
        shown = (rfx_interval){shown.end, rfx_plus(shown.end, rfx_over(length, rfx_whole(pieces))),
                               piece < pieces};
        if (!hold->write(hold->context, hold->packet, &shown, error))
            return false;
    }
    return true;
}

bool rfx_hold_replace(rfx_hold *hold, AVPacket *packet, int64_t frame, rfx_error *error)
{
    if (!write_until(hold, frame, error))
        return false;
    av_packet_unref(hold->packet);
    av_packet_move_ref(hold->packet, packet);
    hold->first_frame = frame;
    return true;
}

bool rfx_hold_add(rfx_hold *hold, AVPacket *packet, int64_t frame, rfx_error *error)
{
    return (packet->size == hold->packet->size &&
            memcmp(packet->data, hold->packet->data, (size_t)packet->size) == 0) ||
           rfx_hold_replace(hold, packet, frame, error);
}

bool rfx_hold_finish(rfx_hold *hold, rfx_error *error)
{
    return write_until(hold, hold->feed->frames, error);
}

int64_t rfx_delay_until(rfx_rational *elapsed, rfx_rational end, int ticks_per_second)
{
    const rfx_int128 due =
        rfx_round(rfx_times(rfx_minus(end, *elapsed), rfx_whole(ticks_per_second)));
    const int64_t ticks = (int64_t)RFX_MAX(due, ticks_per_second / 100 + 1);
    *elapsed = rfx_plus(*elapsed, rfx_ratio(ticks, ticks_per_second));
    return ticks;
}
