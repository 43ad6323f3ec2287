#include "base/disk_cache.h"

#include "base/atomic_file.h"
#include "base/cache_folder.h"
#include "base/hash.h"
#include "base/list.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

/* An entry that is written, and waits to be confirmed. */
typedef struct draft {
    rfx_cache_name name;
    rfx_disk_key key;
    int64_t space;
} draft;

struct rfx_disk_cache {
    rfx_disk_cache_settings settings;
    pthread_mutex_t lock;
    rfx_cache_folder source, target; /* for reading and for writing; each is opened once */
    RFX_LIST(draft) drafts;
    time_t confirmed;
    int failure; /* the first errno of a write, after which none is tried */
};

/* An entry is its blob and then this. */
typedef struct trailer {
    rfx_disk_key key;
    uint64_t checksum;
} trailer;

rfx_disk_key rfx_disk_key_of(uint64_t salt, const void *bytes, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, salt);
    return (rfx_disk_key){hash.high64, hash.low64};
}

rfx_disk_cache *rfx_disk_cache_create(rfx_disk_cache_settings settings, rfx_error *error)
{
    rfx_disk_cache *cache = rfx_alloc(1, sizeof *cache, error);
    if (cache)
        *cache = (rfx_disk_cache){.settings = settings,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .source = RFX_CACHE_FOLDER_INIT,
                                  .target = RFX_CACHE_FOLDER_INIT};
    return cache;
}

void rfx_disk_cache_destroy(rfx_disk_cache **cache)
{
    if (!*cache)
        return;
    RFX_EACH (waiting, (*cache)->drafts.items, (*cache)->drafts.count)
        unlinkat((*cache)->target.drafts, waiting->name.text, 0);
    free((*cache)->drafts.items);
    rfx_cache_folder_close(&(*cache)->source);
    rfx_cache_folder_close(&(*cache)->target);
    free(*cache);
    *cache = NULL;
}

static int open_entry(rfx_disk_cache *cache, rfx_disk_key key, int64_t *size)
{
    pthread_mutex_lock(&cache->lock);
    const bool exists =
        cache->source.entries >= 0 || rfx_cache_folder_open(&cache->source, cache->settings.folder);
    pthread_mutex_unlock(&cache->lock);
    struct stat status = {0};
    const int descriptor =
        exists ? rfx_cache_folder_open_file(&cache->source, rfx_cache_name_of(key).text, O_RDONLY,
                                            &status)
               : -1;
    *size = status.st_size - (int64_t)sizeof(trailer);
    return descriptor;
}

static bool read_trailer(int descriptor, int64_t size, rfx_disk_key key, trailer *found)
{
    return size >= 0 && pread(descriptor, found, sizeof *found, size) == sizeof *found &&
           memcmp(&found->key, &key, sizeof key) == 0;
}

bool rfx_disk_cache_has(rfx_disk_cache *cache, rfx_disk_key key)
{
    int64_t size;
    const int descriptor = open_entry(cache, key, &size);
    if (descriptor < 0)
        return false;
    const bool is_whole = read_trailer(descriptor, size, key, &(trailer){0});
    close(descriptor);
    return is_whole;
}

/* Hashes part of a file, and copies it too unless `copy` is NULL. */
static bool read_blob(int descriptor, int64_t offset, int64_t size, FILE *copy, trailer *summed)
{
    summed->checksum = rfx_hash_bytes(0, &summed->key, sizeof summed->key);
    char block[1 << 16];
    for (int64_t done = 0; done < size; done += (int64_t)sizeof block) {
        const size_t length = RFX_MIN(sizeof block, (size_t)(size - done));
        if (pread(descriptor, block, length, offset + done) != (ssize_t)length ||
            (copy && fwrite(block, 1, length, copy) != length))
            return false;
        summed->checksum = rfx_hash_bytes(summed->checksum, block, length);
    }
    return true;
}

FILE *rfx_disk_cache_open(rfx_disk_cache *cache, rfx_disk_key key, int64_t *size)
{
    const int descriptor = open_entry(cache, key, size);
    if (descriptor < 0)
        return NULL;
    trailer stated, summed = {.key = key};
    FILE *stream = read_trailer(descriptor, *size, key, &stated) &&
                           read_blob(descriptor, 0, *size, NULL, &summed) &&
                           summed.checksum == stated.checksum
                       ? fdopen(descriptor, "rb")
                       : NULL;
    if (stream)
        futimens(descriptor, NULL);
    else
        close(descriptor);
    return stream;
}

static void record_failure(rfx_disk_cache *cache, int number)
{
    if (!cache->failure)
        cache->failure = number ? number : EIO;
}

static void publish_drafts(rfx_disk_cache *cache)
{
    const rfx_cache_folder *folder = &cache->target;
    const bool are_right = cache->settings.confirm(cache->settings.context);
    int64_t added = 0;
    RFX_EACH (waiting, cache->drafts.items, cache->drafts.count) {
        if (are_right && renameat(folder->drafts, waiting->name.text, folder->entries,
                                  rfx_cache_name_of(waiting->key).text) == 0) {
            added += waiting->space;
            continue;
        }
        if (are_right && errno != ENOENT)
            record_failure(cache, errno);
        unlinkat(folder->drafts, waiting->name.text, 0);
    }
    cache->drafts.count = 0;
    rfx_cache_folder_account(folder, added, cache->settings.max_bytes);
    cache->confirmed = time(NULL);
}

/* The cache must not take the room that outputs need: it leaves 1 GiB, or 2% of a small disk. */
static bool has_room(const rfx_cache_folder *folder, int64_t space)
{
    struct statvfs disk;
    if (fstatvfs(folder->drafts, &disk) != 0 || disk.f_blocks == 0)
        return true;
    const uint64_t spare = RFX_MIN((uint64_t)disk.f_blocks * disk.f_frsize / 50, 1 << 30);
    errno = ENOSPC;
    return (uint64_t)disk.f_bavail * disk.f_frsize >= (uint64_t)space + spare;
}

/* It is not synced: after a power cut, the checksum makes it a miss. */
static bool write_draft(const rfx_cache_folder *folder, draft *added, int source, int64_t offset,
                        int64_t size)
{
    const int descriptor =
        has_room(folder, added->space) ? rfx_cache_folder_create_draft(folder, &added->name) : -1;
    if (descriptor < 0)
        return false;
    FILE *stream = fdopen(descriptor, "wb");
    trailer summed = {.key = added->key};
    const bool written = stream && read_blob(source, offset, size, stream, &summed) &&
                         fwrite(&summed, sizeof summed, 1, stream) == 1;
    return (stream ? fclose(stream) : close(descriptor)) == 0 && written;
}

void rfx_disk_cache_add(rfx_disk_cache *cache, rfx_disk_key key, int descriptor, int64_t offset,
                        int64_t size)
{
    draft added = {.key = key,
                   .space = rfx_cache_folder_space_for(size + (int64_t)sizeof(trailer))};
    pthread_mutex_lock(&cache->lock);
    if (!cache->failure && cache->target.drafts < 0 &&
        !rfx_cache_folder_make(&cache->target, cache->settings.folder))
        record_failure(cache, errno);
    /* One entry may not push out nearly all the others. */
    const bool is_wanted = !cache->failure && added.space <= cache->settings.max_bytes / 2;
    pthread_mutex_unlock(&cache->lock);
    if (!is_wanted)
        return;

    const bool written = write_draft(&cache->target, &added, descriptor, offset, size);
    const int reason = errno;
    pthread_mutex_lock(&cache->lock);
    if (!written || !RFX_APPEND(cache->drafts, added)) {
        record_failure(cache, written ? ENOMEM : reason);
        unlinkat(cache->target.drafts, added.name.text, 0);
    } else if (labs(time(NULL) - cache->confirmed) > 1) {
        /* Confirming may look at thousands of files, so entries wait for each other. */
        publish_drafts(cache);
    }
    pthread_mutex_unlock(&cache->lock);
}

bool rfx_disk_cache_flush(rfx_disk_cache *cache, rfx_error *error)
{
    pthread_mutex_lock(&cache->lock);
    if (cache->drafts.count)
        publish_drafts(cache);
    const int failure = cache->failure;
    pthread_mutex_unlock(&cache->lock);
    errno = failure;
    return !failure || rfx_fail_write(cache->settings.folder, error);
}
