/* Finding the files of a picture sequence, from a pattern or a folder. */
#ifndef RFX_INPUT_NUMBERED_H
#define RFX_INPUT_NUMBERED_H

#include "base/pattern.h"

typedef struct rfx_numbered {
    rfx_pattern pattern;
    int64_t first, count;
} rfx_numbered;

/* Whether a folder's file of this name would be taken for a frame. */
bool rfx_is_numbered_picture(const char *name);

/* The numbers may start anywhere. A gap in them is an error. */
bool rfx_find_numbered(rfx_numbered *files, const char *path, bool is_folder, rfx_error *error);

/* `index` counts from 0. */
rfx_path rfx_numbered_path(const rfx_numbered *files, int64_t index);

#endif
