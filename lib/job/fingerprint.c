#include "job/fingerprint.h"

#include "base/hash.h"

/* Variables show in the values that they fill. */
static bool changes_frames(const rfx_param *param)
{
    for (const char *const *name =
             RFX_CHOICES("set", "shard", "threads", "cpu", "replace", "format");
         *name; name++)
        if (strcmp(param->name, *name) == 0)
            return false;
    return !rfx_is_path(param);
}

uint64_t rfx_hash_settings(uint64_t hash, const rfx_settings *settings)
{
    uint64_t sum = 0;
    RFX_EACH_SETTING (setting, settings) {
        const rfx_keyframes *keys = &setting->keys;
        const uint64_t named =
            rfx_hash_text(2u * keys->ease + keys->ease_given, setting->param->name);
        if (changes_frames(setting->param))
            sum += setting->text
                       ? rfx_hash_text(named, setting->text)
                       : rfx_hash_bytes(named, keys->keys, keys->count * sizeof *keys->keys);
    }
    return rfx_hash_bytes(hash, &sum, sizeof sum);
}

static uint64_t hash_shot(uint64_t hash, const rfx_scripted_shot *shot)
{
    hash = rfx_hash_settings(rfx_hash_text(hash, "shot"), &shot->settings);
    hash = rfx_hash_settings(hash, &shot->transition_settings);
    RFX_EACH (layer, shot->layers, shot->layer_count) {
        hash = rfx_hash_settings(rfx_hash_settings(hash, &layer->settings), &layer->scene_settings);
        RFX_EACH (step, layer->steps, layer->step_count) {
            const int edge[] = {step->edge.given, step->edge.across, step->edge.down};
            hash = rfx_hash_text(rfx_hash_bytes(hash, edge, sizeof edge), step->effect->info.name);
            hash = rfx_hash_settings(hash, &step->settings);
        }
    }
    return hash;
}

uint64_t rfx_hash_script(const rfx_script *script)
{
    uint64_t hash = rfx_hash_settings(rfx_hash_text(0, rfx_version()), &script->settings);
    hash = rfx_hash_settings(hash, &script->film_size);
    RFX_EACH (shot, script->shots, script->shot_count)
        hash = hash_shot(hash, shot);
    RFX_EACH (track, script->tracks, script->track_count)
        hash = rfx_hash_settings(hash, &track->settings);
    return hash;
}
