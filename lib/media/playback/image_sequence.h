/* Finds the numbered files of an image sequence, from a pattern or a folder. */
#ifndef RFX_MEDIA_PLAYBACK_IMAGE_SEQUENCE_H
#define RFX_MEDIA_PLAYBACK_IMAGE_SEQUENCE_H

#include "base/pattern.h"

typedef struct rfx_image_sequence {
    rfx_pattern pattern;
    int64_t first, count;
} rfx_image_sequence;

/* Whether a file with this name in a folder counts as a frame. */
bool rfx_image_sequence_accepts_name(const char *name);

/* The numbers may start anywhere. A gap in them is an error. */
bool rfx_image_sequence_find(rfx_image_sequence *files, const char *path, bool is_folder,
                             rfx_error *error);

/* `index` counts from 0. */
rfx_path rfx_image_sequence_path(const rfx_image_sequence *files, int64_t index);

#endif
