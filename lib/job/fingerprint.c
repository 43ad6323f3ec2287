#include "job/fingerprint.h"

#include "base/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A longer file is known by its size and this many blocks, spread from its start to its end. */
enum { BLOCK = 1 << 16, MOST_BLOCKS = 512 };

/* FNV-1a. */
uint64_t rfx_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    hash ^= UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t rfx_hash_text(uint64_t hash, const char *text)
{
    return rfx_hash_bytes(hash, text, strlen(text) + 1);
}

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

static bool hash_file(const char *path, uint64_t *hash, rfx_error *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return rfx_fail(
            error,
            "%s: --shard needs inputs that are plain files, so that each part reads the same",
            path);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return rfx_cannot_open(path, error);
    const int64_t size = lseek(descriptor, 0, SEEK_END);
    const int64_t blocks = RFX_MIN(RFX_CEIL_DIV(size, BLOCK), MOST_BLOCKS);
    *hash = rfx_hash_bytes(*hash, &size, sizeof size);
    for (int64_t i = 0; i < blocks; i++) {
        char block[BLOCK];
        const ssize_t got =
            pread(descriptor, block, BLOCK, i ? (size - BLOCK) * i / (blocks - 1) : 0);
        *hash = rfx_hash_bytes(*hash, block, (size_t)RFX_MAX(got, 0));
    }
    close(descriptor);
    return true;
}

bool rfx_fingerprint(const rfx_script *script, const rfx_texts *files, uint64_t *hash,
                     rfx_error *error)
{
    *hash = rfx_hash_settings(rfx_hash_text(0, rfx_version()), &script->settings);
    *hash = rfx_hash_settings(*hash, &script->film_size);
    RFX_EACH (shot, script->shots, script->shot_count)
        *hash = hash_shot(*hash, shot);
    RFX_EACH (track, script->tracks, script->track_count)
        *hash = rfx_hash_settings(*hash, &track->settings);
    RFX_EACH (path, files->items, files->count)
        if (!hash_file(*path, hash, error))
            return false;
    return true;
}
