/* Encoded frames on their way to a file. A packet's pts is the number of its frame in the clip. */
#ifndef RFX_OUTPUT_COMMON_PACKET_H
#define RFX_OUTPUT_COMMON_PACKET_H

#include "media/ffmpeg.h"

/* Takes packets in decoding order. It may change a packet, or move its contents away. */
typedef struct rfx_packet_sink {
    bool (*write)(void *context, AVPacket *packet, rfx_error *error);
    void *context;
} rfx_packet_sink;

/* VP9's alpha travels as side data. */
static inline int rfx_packet_stored_size(const AVPacket *packet)
{
    size_t alpha = 0;
    av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &alpha);
    return packet->size + (int)alpha;
}

/* Copies bytes into an empty packet. */
static inline bool rfx_packet_fill(AVPacket *packet, const void *bytes, size_t size,
                                   rfx_error *error)
{
    if (size > INT_MAX || av_new_packet(packet, (int)size) < 0)
        return rfx_out_of_memory(error);
    memcpy(packet->data, bytes, size);
    return true;
}

#endif
