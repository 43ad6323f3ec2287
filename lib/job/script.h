/* A job spelled out as shots, layers and tracks, whether it names a film file or just pictures.
 * Each part keeps its settings, which may have keyframes, beside the values that they store. */
#ifndef RFX_JOB_SCRIPT_H
#define RFX_JOB_SCRIPT_H

#include "audio/track.h"
#include "job/job.h"
#include "job/options.h"

enum {
    RFX_MOST_SHOTS = 100000,
    RFX_MOST_LAYERS = 256,
    RFX_MOST_EFFECTS = 8,
    RFX_MOST_TRACKS = 10000
};

/* One effect of a layer's chain. */
typedef struct rfx_step {
    const rfx_effect *effect;
    rfx_settings settings;
    void *values;
    rfx_choice_pair edge; /* its own, before the layer's */
} rfx_step;

/* A `place` is FILE:LINE:COLUMN, for errors; or NULL on a command line. */
typedef struct rfx_scripted_layer {
    const char *place, *input;
    rfx_settings settings, scene_settings;
    const rfx_param *needs_scene; /* one that the film gives this very layer, or NULL */
    rfx_layer_options options;
    rfx_step *steps;
    size_t step_count;
} rfx_scripted_layer;

typedef struct rfx_scripted_shot {
    const char *place;
    rfx_settings settings, transition_settings;
    rfx_shot_options options;
    rfx_transition transition;  /* into it; a cut lasts 0 */
    rfx_rational start;         /* in the film */
    rfx_scripted_layer *layers; /* back to front */
    size_t layer_count;
} rfx_scripted_shot;

/* All zero is an empty script. */
typedef struct rfx_script {
    rfx_arena arena;
    const char *film; /* the file's name, or NULL */
    rfx_settings settings;
    rfx_options options;
    /* The size and scale in the file, which its lengths in pixels count in. The job's own, in
     * `options`, then enlarge the whole. */
    rfx_settings film_size;
    const rfx_param *needs_scene; /* one that the job gives all layers, or NULL */
    rfx_scripted_shot *shots;
    size_t shot_count;
    rfx_rational running_time; /* unless its one shot has no duration */
    rfx_audio_track *tracks;
    size_t track_count;
    const rfx_audio_track *film_tracks; /* the file's own, which the job may mute or replace */
    size_t film_track_count;
    rfx_settings layer_overrides; /* what the job gives its layers, and not the film file */
} rfx_script;

/* Reads the film file, if there is one, but no other. After a failure too, free the script. */
bool rfx_write_script(rfx_script *script, const rfx_job *job, rfx_error *error);
void rfx_script_free(rfx_script *script);

#endif
