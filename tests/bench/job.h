/* The job on a benchmark program's command line: EFFECT|render INPUT [NAME=VALUE]... */
#ifndef RFX_BENCH_JOB_H
#define RFX_BENCH_JOB_H

#include "rasterfx.h"

#include <stdio.h>
#include <string.h>

static inline rfx_render *plan_job(int count, char **words, rfx_error *error)
{
    if (count < 3) {
        snprintf(error->message, sizeof error->message, "name an effect and an input");
        return NULL;
    }
    rfx_job *job = strcmp(words[1], "render") == 0 ? rfx_job_create_film(words[2], error)
                                                   : rfx_job_create(words[1], words[2], error);
    bool set = job != NULL;
    for (int i = 3; set && i < count; i++) {
        const char *name = strsep(&words[i], "=");
        set = rfx_job_set(job, name, words[i], error);
    }
    rfx_render *render = set ? rfx_render_create(job, NULL, error) : NULL;
    rfx_job_destroy(&job);
    return render;
}

#endif
