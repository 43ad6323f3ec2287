/* A render's parts, which the files beside this one share. */
#ifndef RFX_RENDER_RENDER_H
#define RFX_RENDER_RENDER_H

#include "base/folders.h"
#include "compose/contact_sheet.h"
#include "output/atlas/atlas.h"
#include "output/common/units.h"
#include "param/sound_levels.h"
#include "project/film_mix.h"
#include "project/mix_measures.h"
#include "project/project.h"
#include "render/cache.h"
#include "render/context.h"
#include "render/output_sound.h"
#include "source/dependencies.h"

#include <pthread.h>

/* One output, and the clip that it would get if it were the only one. */
typedef struct rfx_target {
    rfx_output output;
    rfx_format recoded;           /* its format, under --codec */
    const rfx_format *planned_as; /* its output's, or its reference's */
    rfx_node downscale;           /* the film's root, if it is smaller than the frame */
    rfx_clip film;
    rfx_contact_sheet sheet;
    rfx_atlas atlas;
    rfx_sound sound;
    rfx_output_sound output_sound;
    rfx_shard_info part;
    rfx_clip clip; /* what is written: the film with its sound, or a sheet of it */
    rfx_plan plan;
    int64_t max_size;            /* in bytes; or 0 for no limit */
    rfx_unit_list encoded;       /* what it is planned to encode, if others may share that */
    pthread_mutex_t lock;        /* over `idle` */
    RFX_LIST(rfx_worker *) idle; /* those that rfx_render_draw has used */
} rfx_target;

void rfx_target_free_idle_workers(rfx_target *target);

/* The tracks that the outputs play. All zero is silence. */
typedef struct rfx_heard_sound {
    rfx_mix mix; /* its range is the one that loudness is measured over */
    rfx_sample_range played;
    rfx_rational loudness; /* or absent */
} rfx_heard_sound;

struct rfx_render {
    rfx_project project;
    rfx_monitor monitor;
    rfx_machine_options machine;
    rfx_context *own_context;       /* unless it was given one */
    rfx_dependency_index own_index; /* unless a batch lends one */
    rfx_render_cache cache;
    rfx_packet_store *store; /* the context's */
    rfx_graph graph;
    rfx_report report;
    const rfx_node *root;
    rfx_film_mix whole_mix; /* planned only if it is measured */
    rfx_heard_sound heard;
    rfx_soundtrack soundtrack;
    rfx_comparison comparison; /* of the last target, under --check */
    rfx_target *targets;
    size_t target_count;

    bool is_preview; /* its frames are only drawn, so it needs no segments and no cache */

    /* A batch may set these before it is loaded. */
    bool makes_folders;        /* the batch makes those that its outputs lack */
    bool is_row;               /* its sheet is one row of a gathered one */
    const rfx_node *gathered;  /* what its outputs show in place of its own sheet; or NULL */
    rfx_atlas *gathered_atlas; /* likewise, in place of its own atlas */
    const char *tag;           /* of its frames in an atlas; or NULL for the file's name */
};

/* The two halves of rfx_render_create. The first reads only a film file, and names the outputs. For
 * the second, the context and the index may each be NULL. */
rfx_render *rfx_render_read(const rfx_job *job, rfx_error *error);
bool rfx_render_load(rfx_render *render, rfx_context *context, rfx_dependency_index *index,
                     rfx_error *error);

/* The first steps of rfx_render_load, after which frames can be drawn. */
bool rfx_render_plan_frames(rfx_render *render, rfx_context *context, rfx_dependency_index *index,
                            rfx_error *error);

/* Whether it should be scaled by whole factors, once the tree is planned. */
bool rfx_render_is_pixel_art(const rfx_render *render);

/* Gives each target its clip and its plan, once the tree is planned. */
bool rfx_render_plan_targets(rfx_render *render, rfx_error *error);

/* Chooses each target's format, before anything is loaded. */
bool rfx_render_name_targets(rfx_render *render, rfx_error *error);

/* For messages. */
const char *rfx_target_name(const rfx_target *target);

/* Measures the whole film's mix, once the targets are timed. The levels last as long as the
 * render, and there are none if the film has no sound. */
bool rfx_render_measure_levels(rfx_render *render, rfx_sound_levels *levels, rfx_error *error);

bool rfx_target_is_sheet(const rfx_render *render, const rfx_target *target);

/* What an atlas's frames are planned for. As in an APNG, they loop and may keep their own delays.
 */
extern const rfx_format rfx_atlas_frames_format;

bool rfx_target_is_atlas(const rfx_render *render, const rfx_target *target);
bool rfx_render_name_atlases(rfx_render *render, rfx_error *error);

/* Makes its clip the atlas of its film. */
bool rfx_target_plan_atlas(const rfx_render *render, rfx_target *target, rfx_error *error);

/* Adds the paths of its outputs and reports. It need not be loaded. */
bool rfx_render_list_written(const rfx_render *render, rfx_strings *paths, rfx_error *error);

/* As rfx_render_run, but the caller keeps the list of the folders that it makes. */
bool rfx_render_write(rfx_render *render, rfx_made_folders *folders, rfx_error *error);

bool rfx_target_takes_sound(const rfx_target *target);

/* The first gives each output its stretch of the sound, and the second reads the tracks. */
bool rfx_render_plan_sound(rfx_render *render, rfx_error *error);
bool rfx_render_decode_sound(rfx_render *render, rfx_error *error);

/* Judged by the outputs' names, before anything is planned. */
bool rfx_render_may_hold_sound(const rfx_render *render);
bool rfx_render_refuse_unshardable(const rfx_render *render, rfx_error *error);
bool rfx_render_label_parts(rfx_render *render, rfx_error *error);

/* Gives each output its --max-size, once the formats are chosen. */
bool rfx_render_limit_targets(rfx_render *render, rfx_error *error);

/* In place of rfx_output_write. It updates the target's plan. */
bool rfx_target_write_within_limit(const rfx_render *render, rfx_target *target, rfx_task task,
                                   rfx_error *error);
void rfx_render_note_concessions(const rfx_render *render);

/* Notes what may surprise the user in a render that is planned. */
void rfx_render_give_notes(const rfx_render *render);

/* Whether this target is only compared with, and not written. */
bool rfx_render_is_checked(const rfx_render *render, size_t index);

bool rfx_refuse_unused_check_options(const rfx_options *options, rfx_error *error);
bool rfx_render_choose_reference_format(const rfx_render *render, rfx_target *target,
                                        rfx_error *error);

/* Opens the reference, once the outputs are checked. True if there is none. */
bool rfx_render_open_check(rfx_render *render, rfx_error *error);

#endif
