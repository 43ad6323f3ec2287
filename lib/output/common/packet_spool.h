/* One lap's packets, kept so that later laps cost no encoding. They wait on disk, because a slow
 * loop's lap can be far larger than the memory that drawing it takes. */
#ifndef RFX_OUTPUT_COMMON_PACKET_SPOOL_H
#define RFX_OUTPUT_COMMON_PACKET_SPOOL_H

#include "codec/ffmpeg.h"

#include <stdio.h>

/* All zero is an empty tape. */
typedef struct rfx_tape {
    FILE *spool;
    int64_t length, played;
} rfx_tape;

bool rfx_tape_record(rfx_tape *tape, const AVPacket *packet, rfx_error *error);

/* Replaces `packet` with the next on the tape, and starts again after the last. */
bool rfx_tape_play(rfx_tape *tape, AVPacket *packet, rfx_error *error);
void rfx_tape_free(rfx_tape *tape);

#endif
