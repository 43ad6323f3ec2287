/* A job expanded into a tree of specs and its sound, whether it names a film file or just inputs.
 */
#ifndef RFX_PROJECT_PROJECT_H
#define RFX_PROJECT_PROJECT_H

#include "audio/track.h"
#include "compose/compose.h"
#include "project/job.h"
#include "project/options.h"
#include "project/path_names.h"
#include "project/variants.h"

enum {
    RFX_MOST_SHOTS = 100000,
    RFX_MOST_EFFECTS = 8,
    RFX_MOST_NESTING = 16,
    RFX_MOST_NESTED_LAYERS = 4096,
    RFX_MOST_TRACKS = 10000
};

/* One of the user's layers, which the job's options apply to. */
typedef struct rfx_project_layer {
    rfx_spec *spec;
    const rfx_shot_options *shot; /* NULL if it only holds the effects of a shot or the film */
    const char *input;            /* its path, or NULL */
    bool is_at_the_back;
    bool is_nested; /* in a group, or as a mask */
} rfx_project_layer;

/* All zero is an empty project. */
typedef struct rfx_project {
    rfx_arena arena;
    const char *film;          /* the file's name, or NULL */
    rfx_strings string_tables; /* the CSV files of its variants */
    rfx_path_names path_names;
    rfx_settings settings;
    rfx_options options;
    const rfx_destination *destination; /* or NULL. A render sets it, by its outputs' formats. */
    rfx_time_base time_base;
    rfx_film_clock clock;
    rfx_sound_levels sound_levels; /* the outermost film's, once a render has measured them */
    bool has_unquoted_null_format; /* in the film file */
    /* The size and scale in the file, which its lengths in pixels count in. The job's own, in
     * `options`, then enlarge the whole. */
    rfx_settings film_size;

    rfx_spec root;
    rfx_sequence_options *sequence;
    rfx_spec *shots;
    size_t shot_count;
    RFX_LIST(rfx_project_layer) layers;
    rfx_settings layer_overrides; /* what the job gives its layers, and not the film file */
    const rfx_param *needs_scene; /* one of those that is for a scene, or NULL */

    rfx_audio_track *tracks;
    size_t track_count;
    const rfx_audio_track *film_tracks; /* the file's own, which the job may mute or replace */
    size_t film_track_count;

    const rfx_job *job;                    /* only while it is being read */
    struct rfx_project *outer;             /* the film that shows this one as a layer, or NULL */
    RFX_LIST(struct rfx_project *) nested; /* for the outermost: those at every depth */
    rfx_size natural_size;                 /* a nested film's, once it is known */
} rfx_project;

/* Reads the film file, if there is one, but no other. After a failure too, free the project. */
bool rfx_project_init(rfx_project *project, const rfx_job *job, rfx_error *error);
void rfx_project_free(rfx_project *project);

/* For its readers, before any time is read: settles the time base, and resolves the job's times.
 * `file` has the film file's own rate and tempo, and is NULL if there is no file. */
bool rfx_project_set_time_base(rfx_project *project, const rfx_time_base *file, rfx_error *error);

/* For its readers. The root becomes a sequence of so many shots, each with a cut and no layers. */
bool rfx_project_start_shots(rfx_project *project, size_t count, rfx_error *error);

/* Wraps the layer's spec, which is a source under its effects, into a layer. */
bool rfx_project_add_layer(rfx_project *project, rfx_project_layer layer, rfx_error *error);

/* Likewise for a whole shot or film under its effects. The layer is then the spec's child. */
bool rfx_project_add_backdrop(rfx_project *project, rfx_spec *spec, rfx_error *error);

/* Chooses the graph's frame, loads each input once, and plans the tree. */
const rfx_node *rfx_project_plan(const rfx_project *project, rfx_graph *graph, rfx_report *report,
                                 rfx_error *error);

/* Only sets the graph's frame. */
bool rfx_project_measure(const rfx_project *project, rfx_graph *graph, rfx_error *error);

/* Its cuts, entrances, exits and held keys then land on the nearest frame. */
static inline bool rfx_project_has_tempo(const rfx_project *project)
{
    return rfx_rational_is_set(project->time_base.bpm);
}

/* How many of `tracks` there are, counting those that --mute leaves out. Formulas follow them all.
 */
static inline size_t rfx_project_count_all_tracks(const rfx_project *project)
{
    return project->track_count ? project->track_count : project->film_track_count;
}

/* The shots that are drawn: all, or the one of --shot. */
const rfx_spec *rfx_project_drawn_shots(const rfx_project *project, size_t *count);

/* Of all that decides its frames and sound, but for what its files hold. */
uint64_t rfx_project_hash(const rfx_project *project);

#endif
