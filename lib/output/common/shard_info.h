/* Describes one shard of a film. It is stored with the shard as a text label, for `join`. */
#ifndef RFX_OUTPUT_COMMON_SHARD_INFO_H
#define RFX_OUTPUT_COMMON_SHARD_INFO_H

#include "param/param.h"

typedef struct rfx_shard_info {
    rfx_shard shard;
    int64_t frames; /* in the whole film */
    rfx_fraction fps;
    int64_t samples;          /* of sound, in this shard */
    uint64_t fingerprint;     /* of the film */
    uint64_t checksum;        /* of this shard's PNGs */
    bool has_true_peak_limit; /* as its sound has */
} rfx_shard_info;

typedef struct rfx_shard_label {
    char text[192];
} rfx_shard_label;

/* A video holds the label in this tag. A PNG sequence has a hidden file of this name beside it. */
#define RFX_SHARD_LABEL_TAG "comment"
#define RFX_SHARD_LABEL_FILE_PREFIX ".rasterfx-part-"
#define RFX_SHARD_LABEL_FILE RFX_SHARD_LABEL_FILE_PREFIX "%d-of-%d"

rfx_shard_label rfx_shard_info_to_label(const rfx_shard_info *info);
bool rfx_shard_info_parse(const char *text, rfx_shard_info *info);

/* Which frames a shard has, when the whole film has `total`. */

#endif
