/* Hashes that tell whether two pieces of work are the same. Each continues from `hash`. */
#ifndef RFX_JOB_FINGERPRINT_H
#define RFX_JOB_FINGERPRINT_H

#include "job/script.h"

uint64_t rfx_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t rfx_hash_text(uint64_t hash, const char *text);

/* In any order. Paths are left out, and so is what changes no frame. */
uint64_t rfx_hash_settings(uint64_t hash, const rfx_settings *settings);

/* Of a script and what its `files` hold, wherever those lie. */
bool rfx_fingerprint(const rfx_script *script, const rfx_texts *files, uint64_t *hash,
                     rfx_error *error);

#endif
