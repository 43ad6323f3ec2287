/* The options that all effects share, grouped by what they belong to. */
#ifndef RFX_FILM_OPTIONS_H
#define RFX_FILM_OPTIONS_H

#include "base/param.h"
#include "diff/comparison.h"
#include "kernel/sampler.h"
#include "output/format.h"

enum { RFX_LONGEST_SIDE = 16384, RFX_LONGEST_SECONDS = 1000000 };

typedef enum rfx_fit { RFX_FIT_COVER, RFX_FIT_CONTAIN, RFX_FIT_STRETCH, RFX_FIT_NONE } rfx_fit;

extern const char *const rfx_filter_names[];

typedef struct rfx_frame_options {
    rfx_size size;
    rfx_rational scale;
    int pixel;
    rfx_color_option background;
} rfx_frame_options;

typedef struct rfx_layer_options {
    rfx_fit fit;
    rfx_filter filter;
    rfx_choice_pair edge;
} rfx_layer_options;

typedef struct rfx_time_options {
    rfx_rational fps, duration, start;
    int frames, loops;
    bool seamless;
} rfx_time_options;

typedef struct rfx_output_options {
    rfx_texts paths;
    rfx_format_id format;
    bool replace, update;
    char *check;
    rfx_encoding encoding;
} rfx_output_options;

typedef struct rfx_machine_options {
    int threads;
    rfx_cpu cpu;
} rfx_machine_options;

/* The groups' offsets count from the start of this, but for those of scenes. */
typedef struct rfx_options {
    rfx_output_options output;
    rfx_frame_options frame;
    rfx_layer_options layer;
    rfx_time_options time;
    rfx_compare_options compare;
    rfx_machine_options machine;
} rfx_options;

/* `options` is all zero. After a failure too, free it. */
bool rfx_options_init(rfx_options *options, rfx_error *error);
void rfx_options_free(rfx_options *options);

/* The options that apply to comparing two stored clips. NULL for any other. */
const rfx_param *rfx_diff_param(const char *name);

/* Settles what the user left to us. */
bool rfx_choose_machine(const rfx_options *options, rfx_machine_options *chosen, rfx_error *error);

/* Sets all that a comparison needs but its sides. */
void rfx_prepare_comparison(rfx_comparison *comparison, const rfx_options *options,
                            rfx_machine_options machine, rfx_watch *watch);

#endif
