/* What render.c and check.c share. */
#ifndef RFX_FILM_RENDER_H
#define RFX_FILM_RENDER_H

#include "film/film.h"

typedef struct rfx_destination {
    rfx_output output;
    rfx_film film;
    rfx_feed feed;
    rfx_plan plan;
    const rfx_format *planned_as; /* its output's; or its reference's, if it is only checked */
} rfx_destination;

struct rfx_render {
    const rfx_job *job;
    rfx_watch watch;
    rfx_machine_options machine;
    rfx_comparison comparison; /* of the last target, under --check */
    rfx_cast cast;
    size_t target_count;
    rfx_destination targets[];
};

bool rfx_touches_an_input(const rfx_render *render, const rfx_output *output);

/* Whether this destination is only compared with, and not written. */
bool rfx_is_checked(const rfx_render *render, size_t index);

bool rfx_refuse_idle_check_options(const rfx_options *options, rfx_error *error);
bool rfx_choose_reference_format(const rfx_render *render, rfx_destination *aim, rfx_error *error);

/* Opens the reference, once the outputs are checked. True if there is none. */
bool rfx_open_check(rfx_render *render, rfx_error *error);

#endif
