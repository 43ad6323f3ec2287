#include "project/track_file.h"

#include "project/layer_file.h"

enum { MOST_KEYS = 16 };

bool rfx_read_track(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                    rfx_settings *settings)
{
    if (node->type == YAML_SCALAR_NODE)
        return rfx_settings_read_node(yaml, node, rfx_track_params, arena, settings);
    const char *keys[MOST_KEYS] = {NULL};
    for (size_t i = 0; rfx_track_params[i].name; i++)
        keys[i] = rfx_track_param_key(&rfx_track_params[i]);
    if (!rfx_yaml_check_keys(yaml, node, "an audio track", RFX_TABLES(NULL), keys))
        return false;
    for (size_t i = 0; keys[i]; i++) {
        const yaml_node_t *value = rfx_yaml_get(yaml, node, keys[i]);
        if (value && !rfx_settings_read_node(yaml, value, &rfx_track_params[i], arena, settings))
            return false;
    }
    return rfx_yaml_get(yaml, node, keys[0]) ||
           rfx_yaml_fail(yaml, node, "an audio track needs an input, such as {input: music.wav}");
}

/* Part 0 is the film, and the rest are its shots. Gives one track, a list of them, or NULL. */
static const yaml_node_t *audio_of(const rfx_yaml *yaml, size_t part)
{
    const yaml_node_t *root = rfx_yaml_root(yaml);
    return rfx_yaml_get(
        yaml, part ? rfx_yaml_item(yaml, rfx_yaml_get(yaml, root, "shots"), part - 1) : root,
        "audio");
}

static size_t count_tracks(const yaml_node_t *audio)
{
    return audio && audio->type == YAML_SEQUENCE_NODE ? rfx_yaml_count(audio) : audio != NULL;
}

static bool read_audio(const rfx_yaml *yaml, const yaml_node_t *audio, const rfx_shot_options *shot,
                       rfx_project *project)
{
    for (size_t i = 0; i < count_tracks(audio); i++) {
        const yaml_node_t *node =
            audio->type == YAML_SEQUENCE_NODE ? rfx_yaml_item(yaml, audio, i) : audio;
        rfx_audio_track *track = &project->tracks[project->track_count++];
        track->shot = shot;
        if (!rfx_read_track(yaml, node, &project->arena, &track->settings) ||
            !(track->place = rfx_yaml_keep_place(yaml, node, &project->arena)))
            return false;
    }
    return true;
}

bool rfx_read_tracks(const rfx_yaml *yaml, rfx_project *project)
{
    size_t count = 0;
    for (size_t part = 0; part <= project->shot_count; part++)
        if ((count += count_tracks(audio_of(yaml, part))) > RFX_MOST_TRACKS)
            return rfx_yaml_fail(yaml, audio_of(yaml, part),
                                 "here the film's audio is over the limit of %d tracks",
                                 RFX_MOST_TRACKS);
    bool going = count == 0 || RFX_NEW(&project->arena, project->tracks, count, yaml->error);
    for (size_t part = 0; going && part <= project->shot_count; part++)
        going = read_audio(yaml, audio_of(yaml, part),
                           part ? project->shots[part - 1].values : NULL, project);
    return going;
}
