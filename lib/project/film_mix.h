/* The videos that are heard in a whole film, and its length, whatever part of it is rendered. They
 * come from a plan of their own, which draws nothing and gives no notes. */
#ifndef RFX_PROJECT_FILM_MIX_H
#define RFX_PROJECT_FILM_MIX_H

#include "project/project.h"

/* All zero is one that is not planned. It must not move once it is. */
typedef struct rfx_film_mix {
    rfx_monitor monitor;
    rfx_graph graph;
    rfx_report report;
    rfx_rational length;
    rfx_time_range loudness_range;
} rfx_film_mix;

/* Shares the assets of `graph`. Does nothing the second time. After a failure too, free it. */
bool rfx_film_mix_plan(rfx_film_mix *mix, const rfx_project *project, const rfx_graph *graph,
                       rfx_error *error);
void rfx_film_mix_free(rfx_film_mix *mix);

/* What `loudness` measures: the whole film, or the whole video that `clip` is cut from. A clip with
 * neither has no whole, so that is what it plays. */
rfx_time_range rfx_project_loudness_range(const rfx_project *project, const struct rfx_clip *clip);

#endif
