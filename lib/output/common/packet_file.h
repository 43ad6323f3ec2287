/* Packets in a stretch of a file. Several threads may use one descriptor. */
#ifndef RFX_OUTPUT_COMMON_PACKET_FILE_H
#define RFX_OUTPUT_COMMON_PACKET_FILE_H

#include "output/common/packet.h"

typedef struct rfx_packet_file {
    int descriptor;
    int64_t start, size;
} rfx_packet_file;

bool rfx_packet_file_append(rfx_packet_file *file, const AVPacket *packet, rfx_error *error);

/* Reads the packet at `position`, which counts from the stretch's start, and moves that on. */
bool rfx_packet_file_read(const rfx_packet_file *file, int64_t *position, AVPacket *packet,
                          rfx_error *error);

#endif
