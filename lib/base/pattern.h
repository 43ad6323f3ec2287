/* The names of a sequence's frames: `folder/`, or a file name that holds %d or %04d. */
#ifndef RFX_BASE_PATTERN_H
#define RFX_BASE_PATTERN_H

#include "base/path.h"

typedef struct rfx_pattern {
    char folder[PATH_MAX]; /* literal; ends with a slash */
    char before[NAME_MAX + 1], after[NAME_MAX + 1];
    int digits;
} rfx_pattern;

bool rfx_path_is_pattern(const char *path);
bool rfx_pattern_parse(rfx_pattern *pattern, const char *path, rfx_error *error);

/* A frame's path, in `folder`, which ends with a slash or is empty. */
rfx_path rfx_pattern_path(const rfx_pattern *pattern, const char *folder, int64_t frame);

/* The frame that a file of this name would hold, or -1. */
int64_t rfx_pattern_frame(const rfx_pattern *pattern, const char *name);

/* A hash of the text round the frame number. A file name has one key for each run of digits, and
 * matches a pattern only if one of them is the pattern's, so names can be indexed by key. */
uint64_t rfx_pattern_key(const rfx_pattern *pattern);

/* Gives the key of the next run of digits after `*at`, which starts at 0. False past the last. */
bool rfx_pattern_next_key(const char *name, size_t *at, uint64_t *key);

#endif
