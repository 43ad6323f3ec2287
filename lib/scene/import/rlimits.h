/* The time and memory that the process which reads a model may take. */
#ifndef RFX_SCENE_IMPORT_RLIMITS_H
#define RFX_SCENE_IMPORT_RLIMITS_H

#include <stddef.h>

/* All zero sets no limit yet. */
typedef struct rfx_allowance {
    size_t model_bytes, memory_at_start;
} rfx_allowance;

/* Sets this process's limits to suit `size` more bytes of model. */
void rfx_raise_allowance(rfx_allowance *allowance, size_t size);

#endif
