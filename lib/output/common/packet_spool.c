#include "output/common/packet_spool.h"

#include "base/atomic_file.h"

rfx_packet_spool rfx_packet_spool_init(rfx_packet_sink sink, int64_t period, int64_t end)
{
    return (rfx_packet_spool){.sink = sink, .period = period, .end = end};
}

void rfx_packet_spool_free(rfx_packet_spool *spool)
{
    if (spool->file)
        fclose(spool->file);
}

static bool store(rfx_packet_spool *spool, const AVPacket *packet, rfx_error *error)
{
    if (!spool->file && !(spool->file = rfx_tmpfile()))
        return rfx_fail_write("a temporary file", error);
    spool->packets.descriptor = fileno(spool->file);
    return rfx_packet_file_append(&spool->packets, packet, error);
}

bool rfx_packet_spool_write(rfx_packet_spool *spool, AVPacket *packet, rfx_error *error)
{
    return (packet->pts + spool->period >= spool->end || store(spool, packet, error)) &&
           spool->sink.write(spool->sink.context, packet, error);
}

/* Reads the next packet to replay. `position` counts bytes over all periods. */
static bool load(const rfx_packet_spool *spool, int64_t *position, AVPacket *packet,
                 rfx_error *error)
{
    const int64_t size = spool->packets.size, lap = *position / size;
    int64_t within = *position % size;
    if (!rfx_packet_file_read(&spool->packets, &within, packet, error))
        return false;
    *position = lap * size + within;
    packet->pts += (1 + lap) * spool->period;
    return true;
}

bool rfx_packet_spool_replay(rfx_packet_spool *spool, rfx_monitor *monitor, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    bool going = packet || rfx_out_of_memory(error);
    int64_t counted = spool->period;
    for (int64_t position = 0; going && spool->packets.size > 0;) {
        going = rfx_monitor_check(monitor, error) && load(spool, &position, packet, error);
        if (!going || packet->pts >= spool->end)
            break;
        /* A packet may show for many frames. */
        const int64_t reached = RFX_MAX(counted, packet->pts + 1);
        rfx_monitor_add_frames(monitor, reached - counted);
        counted = reached;
        going = spool->sink.write(spool->sink.context, packet, error);
        rfx_monitor_report(monitor);
    }
    if (going)
        rfx_monitor_add_frames(monitor, spool->end - counted);
    av_packet_free(&packet);
    return going;
}
