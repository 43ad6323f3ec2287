/* What all the nodes of one job share. */
#ifndef RFX_GRAPH_GRAPH_H
#define RFX_GRAPH_GRAPH_H

#include "base/thread_pool.h"
#include "graph/node.h"
#include "param/number.h"
#include "param/settings.h"

enum { RFX_LONGEST_SIDE = 16384 };

typedef struct rfx_frame_geometry {
    rfx_size size;
    int pixel;            /* the side of the blocks that --pixel enlarges into */
    int art_factor;       /* the whole factor by which a destination enlarged pixel art, or 1 */
    rfx_size canvas;      /* the pixels that are drawn, before that */
    double magnification; /* frame pixels to each of those that the film file counts in */
} rfx_frame_geometry;

/* In the pixels that the film counts in. A share is of the frame, along that axis. */
static inline double rfx_frame_length(const rfx_frame_geometry *frame, rfx_length length,
                                      rfx_axis axis)
{
    return rfx_length_resolve(length,
                              (axis == RFX_ACROSS ? frame->size.width : frame->size.height) /
                                  frame->magnification);
}

/* A formula that is checked against each output's frames before any is drawn. */
typedef struct rfx_formula_use {
    rfx_value value;
    rfx_time_range shown;
    const char *place; /* or NULL */
} rfx_formula_use;

typedef struct rfx_graph {
    rfx_asset_cache *cache;
    struct rfx_dependency_index *files;
    /* Continues a hash with what tells an input, and all that it leads to, from any other. */
    bool (*hash_file)(const struct rfx_graph *graph, const char *path, uint64_t *hash,
                      rfx_error *error);
    void *hash_context;
    const rfx_monitor *monitor;
    rfx_threads threads;
    rfx_cpu cpu;
    bool uses_gpu;
    struct rfx_gpu *gpu; /* set once the tree is known to have a scene */

    rfx_frame_geometry frame;
    rfx_time_base time_base;   /* for scene files */
    rfx_rational sequence_fps; /* of numbered pictures, unless their layer has its own */
    bool has_length;           /* so a pipe need not be read to its end to find one */
    bool has_one_shot;         /* so its assets stay loaded */
    bool is_silent;            /* no sound is written, so nested films need no measuring */
    /* --check or --shard, under which no pixel may depend on what the machine has installed. */
    const char *exact_option;

    /* It owns the rest, which must come last. */
    rfx_arena arena;
    RFX_LIST(rfx_asset *) held;
    rfx_map notes_given;
    RFX_LIST(rfx_formula_use) formulas;
    /* Clips that nodes show, each with a graph of its own. They are freed with this one. */
    RFX_LIST(struct rfx_clip *) nested_clips;
    struct rfx_graph *outer; /* gives this one's notes; or NULL */
} rfx_graph;

/* A graph with the settings of `other` and its cache, files and threads, but no nodes of its own.
 */
rfx_graph rfx_graph_derive(const rfx_graph *other);

/* Loads an asset for planning, and gives its notes once in the job. It is held until the next
 * rfx_graph_release_assets. */
rfx_asset *rfx_graph_hold_asset(rfx_graph *graph, const rfx_asset_request *request,
                                rfx_error *error);
void rfx_graph_release_assets(rfx_graph *graph);

/* Gives the note, unless the job has had one with this key. */
bool rfx_graph_note_once(rfx_graph *graph, uint64_t key, const char *note, rfx_error *error);
void rfx_graph_free(rfx_graph *graph);

/* Lists the formulas among the settings, which must last as long as the graph. */
bool rfx_graph_add_formulas(rfx_graph *graph, const rfx_settings *settings, rfx_time_range shown,
                            const char *place, rfx_error *error);

/* Whether one of those changes the picture. */
bool rfx_graph_draws_by_formula(const rfx_graph *graph);

/* Whether one follows the sound, here or in a nested film. */
bool rfx_graph_follows_sound(const rfx_graph *graph);

/* Checks them at the time of each of the clip's frames, and those of its nested films. */
bool rfx_clip_check_formulas(const struct rfx_clip *clip, rfx_error *error);

/* A layer's option that only some sources make use of. */
typedef enum rfx_feature {
    RFX_FEATURE_SEQUENCE,
    RFX_FEATURE_SOUND,
    RFX_FEATURE_CLOCK,
    RFX_FEATURE_RATE,
    RFX_FEATURE_PLAY,
    RFX_FEATURE_GRID,
    RFX_FEATURE_SHEET,
    RFX_FEATURE_CELLS, /* of either */
    RFX_FEATURE_SCENE,
    RFX_FEATURE_FIT,
    RFX_FEATURE_COUNT
} rfx_feature;

/* What planning finds out, for the job's sound, its notes and its rfx_plan. All zero is empty. */
typedef struct rfx_report {
    RFX_LIST(const struct rfx_layer *) layers;
    RFX_LIST(struct rfx_audio_track) sounds; /* the videos' own */
    const char *untileable;                  /* the first input that will show a seam, or NULL */
    rfx_plan scene;                          /* the first scene's unit, wobble and so on */
    bool has_turntable;
    rfx_strings font_files; /* all that the titles use, installed or not */
} rfx_report;

void rfx_report_free(rfx_report *report);

#endif
