/* A render's parts, which the files beside this one share. */
#ifndef RFX_RENDER_RENDER_H
#define RFX_RENDER_RENDER_H

#include "audio/soundtrack.h"
#include "paint/sheet.h"

#include <pthread.h>

typedef struct rfx_destination {
    rfx_output output;
    rfx_format recoded; /* its format, under --codec */
    rfx_film film;
    rfx_sheet sheet;
    rfx_sound sound;
    rfx_shard_info part;
    rfx_feed feed;
    rfx_plan plan;
    const rfx_format
        *planned_as;       /* its output's; or that of its reference, or of a sheet's frames */
    pthread_mutex_t lock;  /* over `idle` */
    RFX_LIST(void *) idle; /* the painters that rfx_render_draw has used */
} rfx_destination;

void rfx_close_idle_painters(rfx_destination *aim);

struct rfx_render {
    rfx_script script;
    rfx_watch watch;
    rfx_machine_options machine;
    rfx_comparison comparison;      /* of the last target, under --check */
    rfx_stock *own_stock;           /* unless a batch lends one */
    rfx_dependency_index own_index; /* likewise */
    rfx_cast cast;
    rfx_soundtrack soundtrack;
    rfx_destination *targets;
    size_t target_count;
};

/* The two halves of rfx_render_create. The first reads only a film file, and names the outputs. The
 * second may be lent a stock and an index. */
rfx_render *rfx_render_read(const rfx_job *job, rfx_error *error);
bool rfx_render_load(rfx_render *render, rfx_stock *stock, rfx_dependency_index *index,
                     rfx_error *error);

/* Gives each output its sound, and under --shard its label. */
bool rfx_plan_sound(rfx_render *render, rfx_error *error);
bool rfx_refuse_unshardable(const rfx_render *render, rfx_error *error);
bool rfx_label_parts(rfx_render *render, rfx_error *error);

/* Notes what may surprise the user in a render that is planned. */
void rfx_render_give_notes(const rfx_render *render);

/* Whether this destination is only compared with, and not written. */
bool rfx_is_checked(const rfx_render *render, size_t index);

bool rfx_refuse_idle_check_options(const rfx_options *options, rfx_error *error);
bool rfx_choose_reference_format(const rfx_render *render, rfx_destination *aim, rfx_error *error);

/* Opens the reference, once the outputs are checked. True if there is none. */
bool rfx_open_check(rfx_render *render, rfx_error *error);

#endif
