/* The hash by which `join` knows that its parts are of one film. */
#include "base/hash.h"
#include "project/project.h"

static bool hash_spec(void *context, const rfx_spec *spec)
{
    uint64_t *hash = context;
    *hash = rfx_hash_number(rfx_hash_text(*hash, spec->kind->info.name), spec->child_count);
    *hash = rfx_settings_hash(&spec->other_settings, rfx_settings_hash(&spec->settings, *hash));
    return true;
}

/* Variables show in the values that they fill, and --then in its specs. */
static bool changes_frames(const rfx_param *param)
{
    for (const char *const *name = RFX_CHOICES("set", "shot", "shard", "threads", "cpu", "replace",
                                               "format", "then", "cache", "cache-size");
         *name; name++)
        if (strcmp(param->name, *name) == 0)
            return false;
    return true;
}

static uint64_t hash_own(const rfx_project *project)
{
    uint64_t hash = rfx_settings_hash(&project->film_size, rfx_hash_text(0, rfx_version()));
    RFX_EACH_SETTING (setting, &project->settings)
        hash += changes_frames(setting->param) ? rfx_setting_hash(setting) : 0;
    rfx_spec_walk(&project->root, hash_spec, &hash);
    hash = rfx_hash_number(hash, project->sequence->only_shot);
    /* The offset tells which shot a track belongs to. */
    RFX_EACH (track, project->tracks, rfx_project_count_all_tracks(project))
        hash = rfx_settings_hash(
            &track->settings, rfx_hash_bytes(hash, &track->options.offset, sizeof(rfx_rational)));
    return hash;
}

uint64_t rfx_project_hash(const rfx_project *project)
{
    uint64_t hash = hash_own(project);
    RFX_EACH (nested, project->nested.items, project->nested.count)
        hash = rfx_hash_number(hash, hash_own(*nested));
    return hash;
}
