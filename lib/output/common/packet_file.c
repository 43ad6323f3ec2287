#include "output/common/packet_file.h"

#include "base/atomic_file.h"

#include <errno.h>
#include <unistd.h>

#define FILE_NAME "a temporary file"

typedef struct packet_header {
    int64_t pts, dts, size;
    int32_t flags, side_data_count;
} packet_header;

/* VP9's alpha travels as side data, and so does the header of some AV1 encoders. */
typedef struct side_data_header {
    int64_t type, size;
} side_data_header;

static bool put(rfx_packet_file *file, const void *bytes, size_t size, rfx_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pwrite(file->descriptor, (const char *)bytes + done, size - done,
                                     file->start + file->size);
        if (count < 0 && errno != EINTR)
            return rfx_fail_write(FILE_NAME, error);
        done += (size_t)RFX_MAX(count, 0);
        file->size += RFX_MAX(count, 0);
    }
    return true;
}

bool rfx_packet_file_append(rfx_packet_file *file, const AVPacket *packet, rfx_error *error)
{
    const packet_header header = {packet->pts, packet->dts, packet->size, packet->flags,
                                  packet->side_data_elems};
    bool going = put(file, &header, sizeof header, error) &&
                 put(file, packet->data, (size_t)packet->size, error);
    RFX_EACH (side, packet->side_data, packet->side_data_elems) {
        const side_data_header lead = {side->type, (int64_t)side->size};
        going = going && put(file, &lead, sizeof lead, error) &&
                put(file, side->data, side->size, error);
    }
    return going;
}

static bool get(const rfx_packet_file *file, int64_t *position, void *bytes, size_t size,
                rfx_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(file->descriptor, (char *)bytes + done, size - done, file->start + *position);
        if (count == 0 || (count < 0 && errno != EINTR))
            return rfx_fail(error, "cannot read encoded frames back: %s",
                            strerror(count ? errno : EIO));
        done += (size_t)RFX_MAX(count, 0);
        *position += RFX_MAX(count, 0);
    }
    return true;
}

static bool get_side_data(const rfx_packet_file *file, int64_t *position, AVPacket *packet,
                          rfx_error *error)
{
    side_data_header lead;
    if (!get(file, position, &lead, sizeof lead, error))
        return false;
    uint8_t *data =
        av_packet_new_side_data(packet, (enum AVPacketSideDataType)lead.type, (size_t)lead.size);
    return data ? get(file, position, data, (size_t)lead.size, error) : rfx_out_of_memory(error);
}

bool rfx_packet_file_read(const rfx_packet_file *file, int64_t *position, AVPacket *packet,
                          rfx_error *error)
{
    packet_header header;
    av_packet_unref(packet);
    if (!get(file, position, &header, sizeof header, error))
        return false;
    if (av_new_packet(packet, (int)header.size) < 0)
        return rfx_out_of_memory(error);
    packet->pts = header.pts;
    packet->dts = header.dts;
    packet->flags = header.flags;
    bool going = get(file, position, packet->data, (size_t)header.size, error);
    for (int i = 0; going && i < header.side_data_count; i++)
        going = get_side_data(file, position, packet, error);
    return going;
}
