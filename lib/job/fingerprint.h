/* Hashes that tell whether two pieces of work are the same. Paths are left out, and so is what
 * changes no frame. */
#ifndef RFX_JOB_FINGERPRINT_H
#define RFX_JOB_FINGERPRINT_H

#include "job/script.h"

/* Continues from `hash`. The settings may come in any order. */
uint64_t rfx_hash_settings(uint64_t hash, const rfx_settings *settings);

uint64_t rfx_hash_script(const rfx_script *script);

#endif
