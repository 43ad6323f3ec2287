/* Repeats a looping GIF without encoding it again. The first period's packets are kept in a
 * temporary file, since they can be far larger than memory, and replayed for each later period. */
#ifndef RFX_OUTPUT_COMMON_PACKET_SPOOL_H
#define RFX_OUTPUT_COMMON_PACKET_SPOOL_H

#include "base/monitor.h"
#include "output/common/packet_file.h"

typedef struct rfx_packet_spool {
    rfx_packet_sink sink;
    int64_t period, end; /* packets recur every `period` frames, up to frame `end` */
    FILE *file;
    rfx_packet_file packets;
} rfx_packet_spool;

rfx_packet_spool rfx_packet_spool_init(rfx_packet_sink sink, int64_t period, int64_t end);
void rfx_packet_spool_free(rfx_packet_spool *spool);

/* Passes a packet to the sink, and keeps a copy if it recurs. */
bool rfx_packet_spool_write(rfx_packet_spool *spool, AVPacket *packet, rfx_error *error);

/* Gives the sink every later period, and counts those frames as progress. */
bool rfx_packet_spool_replay(rfx_packet_spool *spool, rfx_monitor *monitor, rfx_error *error);

#endif
