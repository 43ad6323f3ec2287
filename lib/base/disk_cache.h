/* A folder of blobs by key, which outlives the process and stays within a size.
 *
 * Processes, users and hosts may share it, with no locks: an entry is written under another name
 * and then renamed, is never changed, and carries its key and a checksum. Nothing here fails its
 * caller. What goes wrong is a miss, or an entry that is not kept. Any thread may call these
 * functions.
 */
#ifndef RFX_BASE_DISK_CACHE_H
#define RFX_BASE_DISK_CACHE_H

#include "base/error.h"

#include <stdio.h>

typedef struct rfx_disk_cache rfx_disk_cache;

typedef struct rfx_disk_key {
    uint64_t high, low;
} rfx_disk_key;

rfx_disk_key rfx_disk_key_of(uint64_t salt, const void *bytes, size_t size);

typedef struct rfx_disk_cache_settings {
    const char *folder; /* borrowed; it is made when the first entry is added */
    int64_t max_bytes;
    /* Whether the entries added so far still match their keys. They can be found only after it
     * returns true. */
    bool (*confirm)(void *context);
    void *context;
} rfx_disk_cache_settings;

rfx_disk_cache *rfx_disk_cache_create(rfx_disk_cache_settings settings, rfx_error *error);
void rfx_disk_cache_destroy(rfx_disk_cache **cache);

/* For estimates. It reads and changes nothing, so the entry may still turn out to be a miss. */
bool rfx_disk_cache_has(rfx_disk_cache *cache, rfx_disk_key key);

/* Verifies the whole entry, and marks it as used. Returns a stream whose first `size` bytes are the
 * blob, for the caller to close; or NULL for a miss. Other bytes follow the blob. */
FILE *rfx_disk_cache_open(rfx_disk_cache *cache, rfx_disk_key key, int64_t *size);

/* Adds `size` bytes of a file, from `offset`. It reads with pread, so flush a stream first. The
 * entry may not be found until rfx_disk_cache_flush. */
void rfx_disk_cache_add(rfx_disk_cache *cache, rfx_disk_key key, int descriptor, int64_t offset,
                        int64_t size);

/* Publishes the added entries. False, with the first reason, if any could not be written. */
bool rfx_disk_cache_flush(rfx_disk_cache *cache, rfx_error *error);

#endif
