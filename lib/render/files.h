/* The files that a job names: no output may replace one, and those that it draws or plays must not
 * change while it runs. */
#ifndef RFX_RENDER_FILES_H
#define RFX_RENDER_FILES_H

#include "source/dependencies.h"

/* What one job reads and writes, or all the jobs of a batch. */
typedef struct rfx_file_list {
    rfx_dependency_index *index;
    rfx_path_conflicts conflicts;
    rfx_map inputs; /* those already added */
} rfx_file_list;

/* The index is borrowed. */
rfx_file_list rfx_file_list_init(rfx_dependency_index *index);
void rfx_file_list_free(rfx_file_list *list);

/* Each takes the job's place in a batch, which is borrowed; or NULL for a job alone. */
bool rfx_file_list_add_input(rfx_file_list *list, const char *path, rfx_path_role role,
                             const char *place, rfx_error *error);
bool rfx_file_list_add_render(rfx_file_list *list, const rfx_render *render, const char *place,
                              rfx_error *error);

/* Refuses an output or a report that is another of the job's own files. */
bool rfx_render_check_paths(const rfx_render *render, rfx_error *error);

/* Fails if a file that the render draws, plays or compares with has changed since it was planned.
 */
bool rfx_render_check_inputs(const rfx_render *render, rfx_error *error);

/* Continues the hash with the whole of each file that it draws or plays. */
bool rfx_render_hash_inputs(const rfx_render *render, uint64_t *hash, rfx_error *error);

#endif
