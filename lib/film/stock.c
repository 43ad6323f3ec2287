#include "film/stock.h"

#include "job/fingerprint.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* What a scene, or a reel with its decoder, is taken to hold. */
#define SCENE_BYTES ((size_t)24 << 20)

typedef struct item {
    rfx_source source; /* first, so that its address is the item's */
    struct item *older;
    uint64_t file, staging;
    size_t holders;
    bool loading;
    bool readable_again; /* unlike a pipe */
} item;

struct rfx_stock {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    item *newest;
    size_t idle_bytes;
};

rfx_stock *rfx_stock_create(size_t idle_bytes, rfx_error *error)
{
    rfx_stock *stock = rfx_alloc(1, sizeof *stock, error);
    if (stock)
        *stock = (rfx_stock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, idle_bytes};
    return stock;
}

static void drop(item **link)
{
    item *dropped = *link;
    *link = dropped->older;
    rfx_source_free(&dropped->source);
    free(dropped);
}

void rfx_stock_free(rfx_stock *stock)
{
    while (stock && stock->newest)
        drop(&stock->newest);
    free(stock);
}

static void trim(rfx_stock *stock)
{
    size_t idle = 0;
    for (item **link = &stock->newest; *link;) {
        const rfx_source *source = &(*link)->source;
        const bool is_idle = (*link)->holders == 0 && (*link)->readable_again;
        if (is_idle)
            idle += sizeof(item) + (source->scene || source->reel
                                        ? SCENE_BYTES
                                        : rfx_picture_area(&source->picture) * sizeof(rfx_pixel));
        if (is_idle && idle > stock->idle_bytes)
            drop(link);
        else
            link = &(*link)->older;
    }
#ifdef __GLIBC__
    /* Otherwise each thread's heap keeps what it has freed. */
    if (idle > stock->idle_bytes)
        malloc_trim(0);
#endif
}

static uint64_t hash_staging(const rfx_order *order)
{
    const double numbers[] = {order->canvas.width, order->canvas.height, order->mirage,
                              order->wants_sky,    order->blocky,        order->place.left,
                              order->place.top,    order->place.width,   order->place.height};
    return rfx_hash_settings(rfx_hash_bytes(0, numbers, sizeof numbers), &order->scene_settings);
}

static item **link_to(rfx_stock *stock, const item *wanted)
{
    item **link = &stock->newest;
    while (*link != wanted)
        link = &(*link)->older;
    return link;
}

/* A file that is loading may turn out to be a still, which suits any staging. */
static item *find(rfx_stock *stock, uint64_t file, uint64_t staging)
{
    for (item *at = stock->newest; at;) {
        if (at->file == file && at->loading) {
            pthread_cond_wait(&stock->loaded, &stock->lock);
            at = stock->newest;
        } else if (at->file == file && (!at->source.scene || at->staging == staging)) {
            *link_to(stock, at) = at->older;
            return at;
        } else {
            at = at->older;
        }
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the still
static bool load(rfx_stock *stock, item *fresh, const rfx_order *order, const rfx_watch *watch,
                 rfx_error *error)
{
    if (!order->stood_up && !order->shrunk_to.width)
        return rfx_load_source(&fresh->source, order, watch ? watch : &rfx_unwatched, error);
    rfx_order plain = *order;
    plain.stood_up = false;
    plain.shrunk_to = (rfx_size){0};
    const rfx_source *still = rfx_stock_take(stock, &plain, watch, error);
    const bool loaded =
        still &&
        (!still->scene || rfx_fail(error, "%s: it changed during the render", order->path)) &&
        (order->stood_up ? rfx_stand_picture_up
                         : rfx_shrink_picture)(&fresh->source, &still->picture, order, error);
    rfx_stock_return(stock, still);
    return loaded;
}

// NOLINTNEXTLINE(misc-no-recursion)
const rfx_source *rfx_stock_take(rfx_stock *stock, const rfx_order *order, const rfx_watch *watch,
                                 rfx_error *error)
{
    const double variant[] = {rfx_to_double(order->still_rate), order->stood_up,
                              order->shrunk_to.width, order->shrunk_to.height};
    const uint64_t file = rfx_hash_text(rfx_hash_bytes(0, variant, sizeof variant), order->path),
                   staging = hash_staging(order);
    pthread_mutex_lock(&stock->lock);
    item *taken = find(stock, file, staging);
    if (!taken && (taken = rfx_alloc(1, sizeof *taken, error))) {
        trim(stock);
        *taken = (item){.file = file, .staging = staging, .loading = true};
    }
    if (taken) {
        taken->holders++;
        taken->older = stock->newest;
        stock->newest = taken;
    }
    if (taken && taken->loading) {
        pthread_mutex_unlock(&stock->lock);
        struct stat status;
        const bool is_file =
            strcmp(order->path, "-") != 0 &&
            (stat(order->path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
        const bool loaded = load(stock, taken, order, watch, error);
        pthread_mutex_lock(&stock->lock);
        taken->loading = false;
        taken->readable_again = is_file;
        if (!loaded) {
            drop(link_to(stock, taken));
            taken = NULL;
        }
        pthread_cond_broadcast(&stock->loaded);
    }
    pthread_mutex_unlock(&stock->lock);
    return taken ? &taken->source : NULL;
}

void rfx_stock_return(rfx_stock *stock, const rfx_source *source)
{
    if (!source)
        return;
    pthread_mutex_lock(&stock->lock);
    ((item *)source)->holders--;
    pthread_mutex_unlock(&stock->lock);
}
