#include "render/cache.h"

#include "base/build_id.h"
#include "base/hash.h"
#include "output/common/packet_store.h"
#include "render/render.h"

#include <stdlib.h>

#define GIGABYTE 1e9

typedef struct keyed_input {
    const rfx_dependencies *files;
    uint64_t key;
    uint64_t copies; /* in the first with its contents, how many paths have them */
} keyed_input;

/* Within one process, a file is known as the asset cache knows it. */
static bool hash_version(const rfx_graph *graph, const char *path, uint64_t *hash, rfx_error *error)
{
    const rfx_dependencies *input = rfx_dependency_index_find(graph->files, path, error);
    if (input)
        *hash = rfx_hash_text(rfx_hash_number(*hash, input->version), path);
    return input != NULL;
}

/* Copies get keys that differ, as they do from hash_version. Otherwise a run with a cache could
 * find a loop, and so cut segments, where a run without finds none. */
static keyed_input *add_input(const rfx_graph *graph, const char *path, rfx_error *error)
{
    rfx_render_cache *cache = graph->hash_context;
    keyed_input *input;
    if (!RFX_NEW(&cache->arena, input, 1, error) ||
        !(input->files = rfx_dependency_index_find(graph->files, path, error)))
        return NULL;
    uint64_t contents = input->files->layout;
    /* A file that cannot be read fails nothing here, since a model may do without its texture. */
    if (rfx_dependencies_has_pipe(input->files) ||
        !rfx_dependency_index_hash(graph->files, input->files, &contents, graph->monitor,
                                   &(rfx_error){0})) {
        cache->has_unknown_input = true;
        if (!rfx_monitor_check(graph->monitor, error) ||
            !hash_version(graph, path, &contents, error))
            return NULL;
    }
    keyed_input *first = rfx_map_get(&cache->copies, contents);
    if (!first && !rfx_map_put(&cache->copies, contents, first = input, error))
        return NULL;
    input->key = rfx_hash_number(contents, first->copies++);
    return rfx_map_put(&cache->inputs, rfx_hash_text(0, path), input, error) ? input : NULL;
}

static bool hash_contents(const rfx_graph *graph, const char *path, uint64_t *hash,
                          rfx_error *error)
{
    const rfx_render_cache *cache = graph->hash_context;
    const keyed_input *input = rfx_map_get(&cache->inputs, rfx_hash_text(0, path));
    if (!input && !(input = add_input(graph, path, error)))
        return false;
    *hash = rfx_hash_number(*hash, input->key);
    return true;
}

static bool are_inputs_as_hashed(void *context)
{
    const rfx_render_cache *cache = context;
    RFX_EACH (slot, cache->inputs.slots, cache->inputs.capacity)
        if (slot->value && rfx_dependencies_may_have_changed(((keyed_input *)slot->value)->files))
            return false;
    return true;
}

/* --check and lists of hashes test what is drawn now, so they never use the cache. */
static bool can_use_cache(const rfx_render *render, const rfx_format *format)
{
    const rfx_options *options = &render->project.options;
    if (!options->cache.folder || render->is_preview || options->output.check ||
        format == &rfx_framehash_format || format == &rfx_framemd5_format)
        return false;
    return format->reuse == RFX_REUSES_SEGMENTS
               ? !rfx_encoding_needs_one_encoder(&options->output.encoding)
               : format->reuse == RFX_REUSES_FRAMES && !format->one_frame;
}

bool rfx_render_open_cache(rfx_render *render, rfx_error *error)
{
    const rfx_cache_options *options = &render->project.options.cache;
    rfx_render_cache *cache = &render->cache;
    render->graph.hash_file = hash_version;
    bool is_used = false;
    RFX_EACH (target, render->targets, render->target_count)
        is_used |= can_use_cache(render, target->output.format);
    if (!is_used)
        return true;
    render->graph.hash_file = hash_contents;
    render->graph.hash_context = cache;
    cache->salt = rfx_hash_text(rfx_build_id(), rfx_version());
    cache->disk = rfx_disk_cache_create(
        (rfx_disk_cache_settings){options->folder,
                                  (int64_t)(rfx_rational_to_double(options->gigabytes) * GIGABYTE),
                                  are_inputs_as_hashed, cache},
        error);
    return cache->disk != NULL;
}

/* A GPU's pixels depend on its model and its driver. */
rfx_disk_cache *rfx_render_cache_for(const rfx_render *render, const rfx_format *format)
{
    return can_use_cache(render, format) && !render->graph.gpu && !render->cache.has_unknown_input
               ? render->cache.disk
               : NULL;
}

void rfx_render_flush_cache(rfx_render *render)
{
    /* If the change were undone, a later job of the context would have these keys again. */
    if (!render->own_context && !are_inputs_as_hashed(&render->cache))
        rfx_packet_store_clear(render->store);
    rfx_error problem;
    if (render->cache.disk && !rfx_disk_cache_flush(render->cache.disk, &problem))
        rfx_monitor_note(&render->monitor, "the cache lacks some of this render: %s",
                         problem.message);
}

void rfx_render_cache_free(rfx_render_cache *cache)
{
    rfx_disk_cache_destroy(&cache->disk);
    free(cache->inputs.slots);
    free(cache->copies.slots);
    rfx_arena_free(&cache->arena);
}
