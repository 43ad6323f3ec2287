/* The option `each`: one job becomes a job for each combination of some names' values. */
#ifndef RFX_PROJECT_EACH_H
#define RFX_PROJECT_EACH_H

#include "project/job.h"

enum { RFX_MOST_EACH_NAMES = 16, RFX_MOST_COMBINATIONS = 10000 };

typedef struct rfx_each_name {
    const char *name;
    const rfx_param *option; /* NULL for an axis or a variable */
    const char *owner;       /* the file that its paths count from, or NULL */
    const char **values;
    size_t count;
    size_t stride; /* from one combination to the next that has another value */
} rfx_each_name;

/* Combinations count from 0, and the last name changes fastest. */
typedef struct rfx_each {
    rfx_arena arena;
    rfx_job *job; /* without the option */
    rfx_each_name names[RFX_MOST_EACH_NAMES];
    size_t name_count, count;
} rfx_each;

bool rfx_job_has_each(const rfx_job *job);

/* Reads the job's film, if it has one, to learn which names are the film's. */
rfx_each *rfx_each_create(const rfx_job *job, rfx_error *error);
void rfx_each_destroy(rfx_each **each);

rfx_job *rfx_each_create_job(const rfx_each *each, size_t combination, rfx_error *error);

/* Gives the choices that these combinations all have, and their count. They are borrowed. */
size_t rfx_each_shared_choices(const rfx_each *each, const size_t *combinations, size_t count,
                               rfx_choice choices[RFX_MOST_EACH_NAMES]);

/* Names different combinations briefly, as in `lang=ja shape=tall` or `lang=ja,de`. Among several,
 * a name that takes all its values is left out, so the result may be empty. */
rfx_text rfx_each_describe(const rfx_each *each, const size_t *combinations, size_t count);

/* Names one of these combinations by its values alone, as in `ja_tall`. Among several, the values
 * that all share are left out. The result lies in the arena. */
const char *rfx_each_create_tag(const rfx_each *each, size_t combination,
                                const size_t *combinations, size_t count, rfx_arena *arena,
                                rfx_error *error);

/* Fails if the path is a pipe, which only one of the jobs could read. It may be NULL. */
bool rfx_each_refuse_pipe(const char *path, rfx_error *error);

#endif
