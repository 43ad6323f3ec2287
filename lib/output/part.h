/* One part of a film, and the label by which `join` knows it. */
#ifndef RFX_OUTPUT_PART_H
#define RFX_OUTPUT_PART_H

#include "base/param.h"

/* All zero is no part, but the whole. */
typedef struct rfx_part {
    rfx_shard shard;
    int64_t frames; /* in the whole film */
    rfx_fraction fps;
    int64_t samples;      /* of sound, in this part */
    uint64_t fingerprint; /* of the film */
    uint64_t checksum;    /* of this part's PNGs */
} rfx_part;

typedef struct rfx_label {
    char text[192];
} rfx_label;

/* A video holds it in this tag; PNGs, in a hidden file of this name beside them. */
#define RFX_LABEL_TAG "comment"
#define RFX_LABEL_FILE_START ".rasterfx-part-"
#define RFX_LABEL_FILE RFX_LABEL_FILE_START "%d-of-%d"

rfx_label rfx_label_of(const rfx_part *part);
bool rfx_read_label(const char *text, rfx_part *part);

/* The frames of a shard, out of `all`. */
int64_t rfx_shard_start(rfx_shard shard, int64_t all);
int64_t rfx_shard_frames(rfx_shard shard, int64_t all);

#endif
