/* One part of a film, and the label by which `join` knows it. */
#ifndef RFX_OUTPUT_COMMON_SHARD_INFO_H
#define RFX_OUTPUT_COMMON_SHARD_INFO_H

#include "base/param.h"

/* All zero is no part, but the whole. */
typedef struct rfx_shard_info {
    rfx_shard shard;
    int64_t frames; /* in the whole film */
    rfx_fraction fps;
    int64_t samples;      /* of sound, in this part */
    uint64_t fingerprint; /* of the film */
    uint64_t checksum;    /* of this part's PNGs */
} rfx_shard_info;

typedef struct rfx_shard_label {
    char text[192];
} rfx_shard_label;

/* A video holds it in this tag; PNGs, in a hidden file of this name beside them. */
#define RFX_SHARD_LABEL_TAG "comment"
#define RFX_SHARD_LABEL_FILE_PREFIX ".rasterfx-part-"
#define RFX_SHARD_LABEL_FILE RFX_SHARD_LABEL_FILE_PREFIX "%d-of-%d"

rfx_shard_label rfx_shard_info_to_label(const rfx_shard_info *part);
bool rfx_shard_info_parse(const char *text, rfx_shard_info *part);

/* The frames of a shard, out of `all`. */
int64_t rfx_shard_first_frame(rfx_shard shard, int64_t all);
int64_t rfx_shard_frame_count(rfx_shard shard, int64_t all);

#endif
