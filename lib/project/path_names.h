/* ${NAME} in the name of an output, a reference or a report stands for a choice. Whatever the
 * choice holds, it fills one part of a name: it cannot add a folder, or be a frame number. */
#ifndef RFX_PROJECT_PATH_NAMES_H
#define RFX_PROJECT_PATH_NAMES_H

#include "project/job.h"

/* All zero has no names, and leaves every path as it is. */
typedef struct rfx_path_names {
    rfx_arena arena;
    RFX_LIST(rfx_choice) choices;
    uint64_t used; /* a hash of the values that were filled in, as they were given */
} rfx_path_names;

/* Adds the choices that --each gave the job. */
bool rfx_path_names_add_job(rfx_path_names *names, const rfx_job *job, rfx_error *error);

/* Adds the film's axes, and fills in its own paths before its variables can. */
bool rfx_path_names_add_film(rfx_path_names *names, rfx_yaml *film, const rfx_strings *vars);
void rfx_path_names_free(rfx_path_names *names);

/* Fills in a job's setting, if it is such a path. The new text lasts as long as the names. */
bool rfx_path_names_fill(rfx_path_names *names, rfx_setting *setting, rfx_error *error);

/* Whether this node of a film is one of those paths. */
bool rfx_is_film_path(const rfx_yaml *film, const yaml_node_t *node);

#endif
