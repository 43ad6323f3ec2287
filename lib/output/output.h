/* One output from start to end: checked, opened, written, and then committed or discarded. */
#ifndef RFX_OUTPUT_OUTPUT_H
#define RFX_OUTPUT_OUTPUT_H

#include "output/formats.h"

/* A text file that goes with an output's own: both are written, or neither. */
typedef struct rfx_sidecar {
    const char *path; /* NULL if there is none */
    char *text;       /* whoever sets it frees it */
    rfx_atomic_file file;
} rfx_sidecar;

typedef struct rfx_output {
    const char *path; /* NULL if the format stores nothing */
    const rfx_format *format;
    rfx_folder_cache *folders; /* may be NULL */
    bool may_lack_folder;      /* the caller makes that before it is opened */
    rfx_atomic_file file;
    rfx_sequence sequence;
    rfx_sidecar sidecar;
} rfx_output;

/* All three are borrowed. */
rfx_output rfx_output_init(const char *path, const rfx_format *format, rfx_folder_cache *folders);

/* Says whether it could be written, and touches nothing. */
bool rfx_output_check(rfx_output *output, int64_t frames, bool replace, rfx_error *error);

/* Whether an earlier render finished it; for a sequence, these frames of it. */
bool rfx_output_exists(const rfx_output *output, int64_t first, int64_t count);

bool rfx_output_open(rfx_output *output, const rfx_monitor *monitor, rfx_error *error);

/* Writes the task's clip, and gives the size in bytes. It sets the task's format and file. */
bool rfx_output_write(rfx_output *output, rfx_task task, int64_t *size, rfx_error *error);
bool rfx_output_commit(rfx_output *output, rfx_error *error);

/* Call it after every open. It removes whatever was not committed. */
void rfx_output_discard(rfx_output *output);

#endif
