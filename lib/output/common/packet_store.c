#include "output/common/packet_store.h"

#include "base/atomic_file.h"
#include "base/map.h"
#include "base/pipeline.h"

#include <stdlib.h>
#include <sys/queue.h>
#include <sys/statvfs.h>

/* Entries that nobody holds are removed past this size, or past a share of the disk's free space.
 * Each counts for some bytes more than it has, which bounds their number. */
enum { MOST_BYTES = 1 << 30, SHARE_OF_FREE_SPACE = 4, BYTES_PER_ENTRY = 1 << 14 };

/* A file takes entries until it has this size and this share of the store, so files stay few. */
enum { FULL_FILE_BYTES = 32 << 20, FULL_FILE_SHARE = 16 };

/* It takes one entry at a time, at its end, and is closed with the last one that it holds. */
typedef struct store_file {
    FILE *stream;
    int64_t size, entries;
    bool is_taken;
    LIST_ENTRY(store_file) link;
} store_file;

struct rfx_store_entry {
    rfx_packet_store *store;
    uint64_t key; /* or 0, if it is not in the map */
    store_file *file;
    rfx_packet_file packets;
    int holders;
    atomic_bool is_finished;
    bool is_complete;
    TAILQ_ENTRY(rfx_store_entry) link;
};

struct rfx_packet_store {
    pthread_mutex_t lock;
    pthread_cond_t finished;
    rfx_map entries;
    TAILQ_HEAD(, rfx_store_entry) idle; /* least recently used first */
    LIST_HEAD(, store_file) files;
    int64_t bytes, most_bytes;
};

rfx_packet_store *rfx_packet_store_create(rfx_error *error)
{
    rfx_packet_store *store = rfx_alloc(1, sizeof *store, error);
    if (store) {
        *store = (rfx_packet_store){.lock = PTHREAD_MUTEX_INITIALIZER,
                                    .finished = PTHREAD_COND_INITIALIZER};
        TAILQ_INIT(&store->idle);
    }
    return store;
}

static void forget_key(rfx_store_entry *entry)
{
    if (entry->key)
        rfx_map_remove(&entry->store->entries, entry->key);
    entry->key = 0;
}

static void remove_entry(rfx_store_entry *entry)
{
    store_file *file = entry->file;
    forget_key(entry);
    entry->store->bytes -= BYTES_PER_ENTRY;
    if (--file->entries == 0) {
        entry->store->bytes -= file->size;
        LIST_REMOVE(file, link);
        fclose(file->stream);
        free(file);
    }
    free(entry);
}

static void shrink(rfx_packet_store *store, int64_t bytes)
{
    for (rfx_store_entry *entry = TAILQ_FIRST(&store->idle), *next; entry && store->bytes > bytes;
         entry = next) {
        next = TAILQ_NEXT(entry, link);
        TAILQ_REMOVE(&store->idle, entry, link);
        remove_entry(entry);
    }
}

void rfx_packet_store_clear(rfx_packet_store *store)
{
    pthread_mutex_lock(&store->lock);
    shrink(store, 0);
    pthread_mutex_unlock(&store->lock);
}

void rfx_packet_store_free(rfx_packet_store *store)
{
    if (!store)
        return;
    shrink(store, 0);
    free(store->entries.slots);
    free(store);
}

static store_file *find_file(rfx_packet_store *store)
{
    store_file *file;
    for (file = LIST_FIRST(&store->files); file; file = LIST_NEXT(file, link)) {
        if (!file->is_taken &&
            file->size < RFX_MAX(FULL_FILE_BYTES, store->bytes / FULL_FILE_SHARE))
            return file;
    }
    if (!(file = calloc(1, sizeof *file)) || !(file->stream = rfx_tmpfile())) {
        free(file);
        return NULL;
    }
    struct statvfs disk;
    if (fstatvfs(fileno(file->stream), &disk) == 0)
        store->most_bytes =
            RFX_MIN(MOST_BYTES, ((int64_t)(disk.f_bavail * disk.f_frsize) + store->bytes) /
                                    SHARE_OF_FREE_SPACE);
    LIST_INSERT_HEAD(&store->files, file, link);
    return file;
}

static rfx_store_entry *add_entry(rfx_packet_store *store, uint64_t key)
{
    rfx_store_entry *entry = malloc(sizeof *entry);
    store_file *file = entry ? find_file(store) : NULL;
    if (!file) {
        free(entry);
        return NULL;
    }
    const bool is_listed = key && rfx_map_put(&store->entries, key, entry, &(rfx_error){0});
    *entry = (rfx_store_entry){store, is_listed ? key : 0, file,
                               .packets = {fileno(file->stream), file->size, 0}};
    file->is_taken = true;
    file->entries++;
    store->bytes += BYTES_PER_ENTRY;
    return entry;
}

rfx_store_entry *rfx_packet_store_acquire(rfx_packet_store *store, uint64_t key, bool *is_new)
{
    pthread_mutex_lock(&store->lock);
    rfx_store_entry *entry = rfx_map_get(&store->entries, key);
    *is_new = !entry;
    if (!entry)
        entry = add_entry(store, key);
    else if (entry->holders == 0)
        TAILQ_REMOVE(&store->idle, entry, link);
    if (entry)
        entry->holders++;
    pthread_mutex_unlock(&store->lock);
    return entry;
}

rfx_packet_file *rfx_store_entry_get_packets(rfx_store_entry *entry)
{
    return &entry->packets;
}

void rfx_store_entry_finish(rfx_store_entry *entry, bool is_complete)
{
    rfx_packet_store *store = entry->store;
    pthread_mutex_lock(&store->lock);
    entry->is_complete = is_complete;
    entry->is_finished = true;
    entry->file->is_taken = false;
    if (is_complete) {
        entry->file->size += entry->packets.size;
        store->bytes += entry->packets.size;
    } else {
        forget_key(entry);
    }
    shrink(store, store->most_bytes);
    pthread_cond_broadcast(&store->finished);
    pthread_mutex_unlock(&store->lock);
}

bool rfx_store_entry_is_finished(const rfx_store_entry *entry)
{
    return entry->is_finished;
}

bool rfx_store_entry_wait(const rfx_store_entry *entry, const rfx_monitor *monitor)
{
    rfx_packet_store *store = entry->store;
    while (!entry->is_finished) {
        if (!rfx_monitor_check(monitor, &(rfx_error){0}))
            return false;
        rfx_monitor_report(monitor);
        pthread_mutex_lock(&store->lock);
        if (!entry->is_finished)
            rfx_wait_briefly(&store->finished, &store->lock);
        pthread_mutex_unlock(&store->lock);
    }
    return entry->is_complete;
}

void rfx_store_entry_release(rfx_store_entry **held, bool may_stay)
{
    rfx_store_entry *entry = *held;
    if (!entry)
        return;
    rfx_packet_store *store = entry->store;
    pthread_mutex_lock(&store->lock);
    if (--entry->holders == 0) {
        if (may_stay && entry->key)
            TAILQ_INSERT_TAIL(&store->idle, entry, link);
        else
            remove_entry(entry);
        shrink(store, store->most_bytes);
    }
    pthread_mutex_unlock(&store->lock);
    *held = NULL;
}
