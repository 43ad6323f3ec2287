#include "scene/world/hide.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/map.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

const char **rfx_model_list_parts(const rfx_model *model, size_t *count, rfx_error *error)
{
    const char **names = (const char **)rfx_alloc(model->instance_count + 1, sizeof *names, error);
    rfx_map listed = {0};
    *count = 0;
    for (uint32_t i = 0; names && i < model->instance_count; i++) {
        char *name = model->nodes[model->instances[i].node].name;
        if (!name || !name[0] || rfx_map_get(&listed, rfx_hash_text(0, name)))
            continue;
        names[(*count)++] = name;
        if (!rfx_map_put(&listed, rfx_hash_text(0, name), name, error)) {
            free((void *)names);
            names = NULL;
        }
    }
    free(listed.slots);
    return names;
}

static bool refuse_pattern(const rfx_model *model, const char *pattern, rfx_error *error)
{
    size_t count;
    const char **names = rfx_model_list_parts(model, &count, error);
    if (!names)
        return false;
    rfx_error_set(error, "hide: no part is called '%.200s'", pattern);
    const char *meant = rfx_suggest(pattern, names);
    if (meant)
        rfx_error_append(error, "; did you mean '%.200s'?", meant);
    else
        rfx_error_append(error, "; `rasterfx info` lists a model's parts");
    free((void *)names);
    return false;
}

/* A name may itself hold a glob's brackets. */
static bool mark_nodes(const rfx_model *model, const char *pattern, bool *is_hidden,
                       rfx_error *error)
{
    bool matches_any = false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const char *name = model->nodes[i].name;
        if (name && name[0] &&
            (strcasecmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0))
            matches_any = is_hidden[i] = true;
    }
    return matches_any || refuse_pattern(model, pattern, error);
}

bool rfx_model_hide(rfx_model *model, const char *pattern, rfx_arena *arena, rfx_error *error)
{
    rfx_mesh_instance *kept = NULL;
    bool *is_hidden = rfx_alloc(model->node_count, sizeof *is_hidden, error);
    const bool ok = is_hidden && RFX_NEW(arena, kept, model->instance_count, error) &&
                    mark_nodes(model, pattern, is_hidden, error);
    for (uint32_t i = 0; ok && i < model->node_count; i++)
        is_hidden[i] |= model->nodes[i].parent != RFX_NO_INDEX && is_hidden[model->nodes[i].parent];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; ok && i < model->instance_count; i++)
        if (!is_hidden[model->instances[i].node])
            kept[kept_count++] = model->instances[i];
    free(is_hidden);
    if (!ok || kept_count == 0)
        return ok && rfx_fail(error, "hide: that leaves nothing of the model");
    model->instances = kept;
    model->instance_count = kept_count;
    return true;
}
