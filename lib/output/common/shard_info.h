/* Describes one shard of a film. It is stored with the shard as a text label, for `join`. */
#ifndef RFX_OUTPUT_COMMON_SHARD_INFO_H
#define RFX_OUTPUT_COMMON_SHARD_INFO_H

#include "base/atomic_file.h"
#include "param/param.h"

typedef struct rfx_shard_info {
    rfx_shard shard;
    int64_t frames;     /* in the whole film */
    int64_t first, end; /* this shard's; equal if it is empty */
    rfx_fraction fps;
    int64_t samples;          /* of sound, in this shard */
    uint64_t fingerprint;     /* of the film */
    uint64_t checksum;        /* of this shard's PNGs, or of its whole video file */
    char format[8];           /* the output's, by name */
    int header_size;          /* of the codec's header, before a muxer rewrote it */
    bool keeps_level;         /* the user chose its H.264 level */
    bool has_true_peak_limit; /* as its sound has */
    bool is_from_0_1;         /* it gives no format or header size, and for a video no checksum */
    bool omits_edit_list;     /* once it is joined */
} rfx_shard_info;

typedef struct rfx_shard_label {
    char text[288];
} rfx_shard_label;

/* A video holds the label in this tag. A PNG sequence has a hidden file of this name beside it. */
#define RFX_SHARD_LABEL_TAG "comment"
#define RFX_SHARD_LABEL_FILE_PREFIX ".rasterfx-part-"
#define RFX_SHARD_LABEL_FILE RFX_SHARD_LABEL_FILE_PREFIX "%d-of-%d"

rfx_shard_label rfx_shard_info_to_label(const rfx_shard_info *info);
bool rfx_shard_info_parse(const char *text, rfx_shard_info *info);

/* Writes a finished video's checksum into the label that it holds. */
bool rfx_shard_info_write_checksum(const rfx_shard_info *info, rfx_atomic_file *file,
                                   rfx_error *error);

/* Fails unless the video at `path` has the checksum in `info`. */
bool rfx_shard_info_check_file(const rfx_shard_info *info, const char *path,
                               const rfx_monitor *monitor, rfx_error *error);

#endif
