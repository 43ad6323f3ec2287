#include "output/common/packet_spool.h"

#include "base/atomic_file.h"

#define FILE_NAME "a temporary file"

typedef struct packet_header {
    int64_t pts;
    int size, flags;
    size_t alpha_size; /* VP9 stores alpha as side data */
} packet_header;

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
    packet_header header = {packet->pts, packet->size, packet->flags, 0};
    const uint8_t *alpha =
        av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &header.alpha_size);
    spool->count++;
    return ((spool->file || (spool->file = rfx_tmpfile())) &&
            fwrite(&header, sizeof header, 1, spool->file) == 1 &&
            fwrite(packet->data, (size_t)packet->size, 1, spool->file) == 1 &&
            (!alpha || fwrite(alpha, header.alpha_size, 1, spool->file) == 1)) ||
           rfx_fail_write(FILE_NAME, error);
}

bool rfx_packet_spool_write(rfx_packet_spool *spool, AVPacket *packet, rfx_error *error)
{
    return (packet->pts + spool->period >= spool->end || store(spool, packet, error)) &&
           spool->sink.write(spool->sink.context, packet, error);
}

/* Reads the next packet to replay. `index` counts them over all periods. */
static bool load(const rfx_packet_spool *spool, int64_t index, AVPacket *packet, rfx_error *error)
{
    packet_header header;
    av_packet_unref(packet);
    if ((index % spool->count == 0 && fseek(spool->file, 0, SEEK_SET) != 0) ||
        fread(&header, sizeof header, 1, spool->file) != 1)
        return rfx_fail_write(FILE_NAME, error);
    uint8_t *alpha = NULL;
    if (av_new_packet(packet, header.size) < 0 ||
        (header.alpha_size &&
         !(alpha = av_packet_new_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                           header.alpha_size))))
        return rfx_out_of_memory(error);
    packet->pts = header.pts + (1 + index / spool->count) * spool->period;
    packet->flags = header.flags;
    return (fread(packet->data, (size_t)header.size, 1, spool->file) == 1 &&
            (!alpha || fread(alpha, header.alpha_size, 1, spool->file) == 1)) ||
           rfx_fail_write(FILE_NAME, error);
}

bool rfx_packet_spool_replay(rfx_packet_spool *spool, rfx_monitor *monitor, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    bool going = packet || rfx_out_of_memory(error);
    int64_t counted = spool->period;
    for (int64_t index = 0; going && spool->count > 0; index++) {
        going = rfx_monitor_check(monitor, error) && load(spool, index, packet, error);
        if (!going || packet->pts >= spool->end)
            break;
        /* Packets may be out of order, and one may show for many frames. */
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
