/* Limits on the time and memory of the process that reads a model. */
#ifndef RFX_SCENE_IMPORT_RLIMITS_H
#define RFX_SCENE_IMPORT_RLIMITS_H

#include <stddef.h>

/* All zero means that no limit has been set yet. */
typedef struct rfx_rlimits {
    size_t model_bytes, memory_at_start;
} rfx_rlimits;

/* Sets this process's limits to suit `size` more bytes of model. */
void rfx_rlimits_raise(rfx_rlimits *limits, size_t size);

#endif
