#include "output/common/packet_file.h"

#include "base/atomic_file.h"

#include <errno.h>
#include <unistd.h>

#define FILE_NAME "a temporary file"

typedef struct packet_header {
    int64_t pts, dts;
    int32_t size, flags;
    uint64_t alpha_size; /* VP9 stores alpha as side data */
} packet_header;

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
    size_t alpha_size = 0;
    const uint8_t *alpha =
        av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &alpha_size);
    const packet_header header = {packet->pts, packet->dts, packet->size, packet->flags,
                                  alpha_size};
    return put(file, &header, sizeof header, error) &&
           put(file, packet->data, (size_t)packet->size, error) &&
           (!alpha || put(file, alpha, alpha_size, error));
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

bool rfx_packet_file_read(const rfx_packet_file *file, int64_t *position, AVPacket *packet,
                          rfx_error *error)
{
    packet_header header;
    av_packet_unref(packet);
    if (!get(file, position, &header, sizeof header, error))
        return false;
    uint8_t *alpha = NULL;
    if (av_new_packet(packet, header.size) < 0 ||
        (header.alpha_size &&
         !(alpha = av_packet_new_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                           header.alpha_size))))
        return rfx_out_of_memory(error);
    packet->pts = header.pts;
    packet->dts = header.dts;
    packet->flags = header.flags;
    return get(file, position, packet->data, (size_t)header.size, error) &&
           (!alpha || get(file, position, alpha, header.alpha_size, error));
}
