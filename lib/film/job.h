/* What the user asked for. Each value is valid alone; a render checks them together. */
#ifndef RFX_FILM_JOB_H
#define RFX_FILM_JOB_H

#include "effect/effect.h"
#include "film/options.h"

struct rfx_job {
    char *input;
    const rfx_effect *effect;
    void *effect_values;
    bool speed_given;
    rfx_texts scene_settings; /* names and values in turn, to be laid over a scene file's */
    rfx_options options;
};

/* The edges that the user chose, else the effect's. */
rfx_edges rfx_job_edges(const rfx_job *job);

#endif
