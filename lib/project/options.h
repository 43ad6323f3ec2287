/* The options that all effects share, grouped by what they belong to. */
#ifndef RFX_PROJECT_OPTIONS_H
#define RFX_PROJECT_OPTIONS_H

#include "diff/comparison.h"
#include "graph/layer.h"
#include "output/formats.h"

typedef struct rfx_frame_options {
    rfx_size size;
    rfx_rational scale;
    int pixel;
    rfx_color_option background;
    rfx_strings then;
} rfx_frame_options;

typedef struct rfx_output_options {
    rfx_strings paths;
    rfx_format_id format;
    int destination; /* among rfx_destination_names */
    bool replace, update, mute, skip_existing;
    char *check;
    rfx_encoding encoding;
    rfx_rational loudness;
    int64_t max_size; /* or 0 */
} rfx_output_options;

typedef struct rfx_part_options {
    rfx_strings vars, each;
    char *shot; /* its number or its name */
    bool sheet, atlas;
    rfx_size sheet_grid;
    rfx_shard shard;
} rfx_part_options;

typedef enum rfx_device { RFX_ON_CPU, RFX_ON_GPU } rfx_device;

typedef struct rfx_machine_options {
    int threads;
    rfx_cpu cpu;
    rfx_device device;
} rfx_machine_options;

typedef struct rfx_cache_options {
    char *folder;
    rfx_rational gigabytes;
} rfx_cache_options;

/* The offsets of the film's groups, and the batch's, count from the start of this. */
typedef struct rfx_options {
    rfx_output_options output;
    rfx_frame_options frame;
    rfx_part_options part;
    rfx_time_options time;
    rfx_rational bpm;
    rfx_compare_options compare;
    rfx_machine_options machine;
    rfx_cache_options cache;
} rfx_options;

/* Those of the film's options that no film file may give. */
extern const rfx_param rfx_part_params[], rfx_then_params[];

/* Nor may a batch file give these: a file from someone else must not choose where footage is kept,
 * whose entries are trusted, or how many are deleted. */
extern const rfx_param rfx_cache_params[];

/* NULL if no group has it. */
const rfx_param *rfx_shared_param(const char *name, rfx_scope *scope);

/* An effect's option may have such a name too. The effect then gets it, and the scene `scene-NAME`.
 */
bool rfx_is_scene_option(const char *name);

/* What moves a group or a nested film must not move its layers a second time. */
bool rfx_option_reaches_nested_layers(const rfx_param *param);

/* `options` is all zero. After a failure too, free it. */
bool rfx_options_init(rfx_options *options, rfx_error *error);
void rfx_options_free(rfx_options *options);

/* The options that apply to comparing two stored clips. NULL for any other. */
const rfx_param *rfx_diff_param(const char *name);

/* Fills in the options that the user left automatic. */
bool rfx_choose_machine(const rfx_options *options, rfx_machine_options *chosen, rfx_error *error);

/* What the options say about a comparison. They are borrowed. */
rfx_comparison_params rfx_options_comparison_params(const rfx_options *options, rfx_threads threads,
                                                    rfx_cpu cpu, rfx_monitor *monitor);

#endif
