#include "film/stock.h"

#include "base/hash.h"
#include "job/fingerprint.h"

#include <pthread.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* What a scene, or a video with its decoder, is taken to hold. */
#define SCENE_BYTES ((size_t)24 << 20)
#define VIDEO_BYTES ((size_t)6 << 20)

/* Returning memory to the system walks the whole heap, so it waits until this much is free. */
#define FREED_BYTES_TO_RETURN ((size_t)8 << 20)

typedef struct item {
    rfx_source source;          /* first, so that its address is the item's */
    struct item *older, *newer; /* among the idle ones */
    uint64_t key;
    size_t holders;
    bool loading;
    bool readable_again; /* unlike a pipe */
} item;

struct rfx_stock {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    rfx_map items;
    item *oldest_idle, *newest_idle;
    size_t idle_bytes, most_idle_bytes, freed_bytes;
};

rfx_stock *rfx_stock_create(size_t idle_bytes, rfx_error *error)
{
    rfx_stock *stock = rfx_alloc(1, sizeof *stock, error);
    if (stock)
        *stock = (rfx_stock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                             .most_idle_bytes = idle_bytes};
    return stock;
}

static void free_item(item *freed)
{
    if (freed)
        rfx_source_free(&freed->source);
    free(freed);
}

void rfx_stock_free(rfx_stock *stock)
{
    if (!stock)
        return;
    RFX_EACH (slot, stock->items.slots, stock->items.capacity)
        free_item(slot->value);
    free(stock->items.slots);
    free(stock);
}

static size_t bytes_of(const item *of)
{
    const rfx_source *source = &of->source;
    const size_t picture = rfx_picture_area(&source->picture) * sizeof(rfx_pixel);
    const bool has_decoder = source->reel && !rfx_video_source_get_info(source->reel)->files;
    return sizeof *of + (source->scene ? SCENE_BYTES
                         : has_decoder ? RFX_MAX(VIDEO_BYTES, 3 * picture)
                                       : picture);
}

static void join_idle(rfx_stock *stock, item *idle)
{
    idle->older = stock->newest_idle;
    idle->newer = NULL;
    *(idle->older ? &idle->older->newer : &stock->oldest_idle) = stock->newest_idle = idle;
    stock->idle_bytes += bytes_of(idle);
}

static void leave_idle(rfx_stock *stock, item *idle)
{
    *(idle->older ? &idle->older->newer : &stock->oldest_idle) = idle->newer;
    *(idle->newer ? &idle->newer->older : &stock->newest_idle) = idle->older;
    stock->idle_bytes -= bytes_of(idle);
}

static void trim(rfx_stock *stock)
{
    while (stock->idle_bytes > stock->most_idle_bytes) {
        item *oldest = stock->oldest_idle;
        leave_idle(stock, oldest); // NOLINT(clang-analyzer-unix.Malloc): it moves `oldest_idle` on
        stock->freed_bytes += bytes_of(oldest);
        rfx_map_remove(&stock->items, oldest->key);
        free_item(oldest);
    }
#ifdef __GLIBC__
    /* Otherwise each thread's heap keeps what it has freed. */
    if (stock->freed_bytes > FREED_BYTES_TO_RETURN) {
        malloc_trim(0);
        stock->freed_bytes = 0;
    }
#endif
}

static uint64_t key_of_file(const rfx_order *order)
{
    const double variant[] = {rfx_to_double(order->still_rate), order->stood_up,
                              order->shrunk_to.width, order->shrunk_to.height};
    return rfx_hash_text(rfx_hash_bytes(order->files->version, variant, sizeof variant),
                         order->path);
}

/* A scene depends on how it is staged too. */
static uint64_t key_of_scene(const rfx_order *order)
{
    const double numbers[] = {order->canvas.width, order->canvas.height, order->mirage,
                              order->wants_sky,    order->blocky,        order->place.left,
                              order->place.top,    order->place.width,   order->place.height};
    return rfx_hash_settings(rfx_hash_bytes(key_of_file(order), numbers, sizeof numbers),
                             &order->scene_settings);
}

/* A file that is loading may turn out to be a still, which suits any staging. */
static item *hold_loaded(rfx_stock *stock, uint64_t file_key, uint64_t scene_key)
{
    item *found;
    while (((found = rfx_map_get(&stock->items, scene_key)) ||
            (found = rfx_map_get(&stock->items, file_key))) &&
           found->loading)
        pthread_cond_wait(&stock->loaded, &stock->lock);
    if (found && found->holders++ == 0 && found->readable_again)
        leave_idle(stock, found);
    return found;
}

static void keep_note(void *source, const char *message)
{
    rfx_texts_append(&((rfx_source *)source)->notes, message, &(rfx_error){0});
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the still
static bool load(rfx_stock *stock, rfx_source *source, const rfx_order *order,
                 const rfx_watch *watch, rfx_error *error)
{
    if (!order->stood_up && !order->shrunk_to.width) {
        const rfx_watch noting = {{.note = keep_note, .context = source}, .parent = watch};
        const bool loaded = rfx_load_source(source, order, &noting, error);
        return rfx_dependencies_check(order->files, error) && loaded;
    }
    rfx_order plain = *order;
    plain.stood_up = false;
    plain.shrunk_to = (rfx_size){0};
    const rfx_source *still = rfx_stock_take(stock, &plain, watch, error);
    const bool loaded = still && (order->stood_up ? rfx_stand_picture_up : rfx_shrink_picture)(
                                     source, &still->picture, order, error);
    rfx_stock_return(stock, still);
    return loaded;
}

/* With the lock held, which it gives up while it reads. */
// NOLINTNEXTLINE(misc-no-recursion)
static item *hold_new(rfx_stock *stock, const rfx_order *order, const rfx_watch *watch,
                      rfx_error *error)
{
    trim(stock);
    item *fresh = rfx_alloc(1, sizeof *fresh, error);
    if (!fresh || !rfx_map_put(&stock->items, key_of_file(order), fresh, error)) {
        free(fresh);
        return NULL;
    }
    fresh->loading = true;
    pthread_mutex_unlock(&stock->lock);
    const bool loaded = load(stock, &fresh->source, order, watch, error);
    pthread_mutex_lock(&stock->lock);

    rfx_map_remove(&stock->items, key_of_file(order));
    pthread_cond_broadcast(&stock->loaded);
    fresh->key = fresh->source.scene ? key_of_scene(order) : key_of_file(order);
    fresh->holders = 1;
    fresh->loading = false;
    fresh->readable_again = !rfx_dependencies_is_pipe(order->files);
    if (loaded && rfx_map_put(&stock->items, fresh->key, fresh, error))
        return fresh;
    free_item(fresh);
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
const rfx_source *rfx_stock_take(rfx_stock *stock, const rfx_order *order, const rfx_watch *watch,
                                 rfx_error *error)
{
    const uint64_t file_key = key_of_file(order), scene_key = key_of_scene(order);
    pthread_mutex_lock(&stock->lock);
    item *taken = hold_loaded(stock, file_key, scene_key);
    if (!taken)
        taken = hold_new(stock, order, watch, error);
    pthread_mutex_unlock(&stock->lock);
    return taken ? &taken->source : NULL;
}

void rfx_stock_return(rfx_stock *stock, const rfx_source *source)
{
    if (!source)
        return;
    item *returned = (item *)source;
    pthread_mutex_lock(&stock->lock);
    if (--returned->holders == 0 && returned->readable_again)
        join_idle(stock, returned);
    pthread_mutex_unlock(&stock->lock);
}
