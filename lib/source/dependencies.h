/* Every file that an input leads to, at any depth: a sequence's frames, a sheet's image, a scene's
 * models, and a model's buffers, materials and textures. One list guards them against being
 * overwritten, notices when they change, and gives the hash by which `join` and the cache know
 * them. */
#ifndef RFX_SOURCE_DEPENDENCIES_H
#define RFX_SOURCE_DEPENDENCIES_H

#include "base/monitor.h"
#include "base/path_conflicts.h"
#include "param/yaml.h"

#include <time.h>

typedef struct rfx_dependency {
    const char *path;
    rfx_file_info info; /* when it was listed */
} rfx_dependency;

typedef struct rfx_dependencies {
    RFX_LIST(rfx_dependency) files; /* the input itself comes first */
    uint64_t version;               /* of them all */
    uint64_t layout;                /* which names lead to which of them, wherever they lie */
    time_t listed;
    bool is_pattern;
} rfx_dependencies;

/* Lists each input once, for a job or a whole batch. Any thread may use it. */
typedef struct rfx_dependency_index {
    pthread_mutex_t lock;
    rfx_arena arena;
    rfx_map by_path;
    rfx_map contents; /* each file's hash, by its version */
    rfx_folder_cache folders;
} rfx_dependency_index;

void rfx_dependency_index_init(rfx_dependency_index *index);
void rfx_dependency_index_free(rfx_dependency_index *index);

/* The result lasts as long as the index. An input that is missing or damaged is no failure. */
const rfx_dependencies *rfx_dependency_index_find(rfx_dependency_index *index, const char *path,
                                                  rfx_error *error);

/* Adds the paths that a node of a scene, film or batch names, even if it is not valid as one. */
bool rfx_yaml_list_paths(const rfx_yaml *yaml, const yaml_node_t *node, rfx_strings *paths,
                         rfx_error *error);

/* Adds each file, with the role and place of `use`. */
bool rfx_dependencies_protect(const rfx_dependencies *input, rfx_path_use use,
                              rfx_path_conflicts *conflicts, rfx_error *error);

bool rfx_dependencies_is_pipe(const rfx_dependencies *input);

/* Whether it is one, or leads to one. */
bool rfx_dependencies_has_pipe(const rfx_dependencies *input);

/* Stricter than rfx_dependencies_check: a file that has come or gone counts. */
bool rfx_dependencies_have_changed(const rfx_dependencies *input);

/* Stricter still: so does one that was listed too soon after a write to tell. */
bool rfx_dependencies_may_have_changed(const rfx_dependencies *input);

/* Fails if a file has changed since it was listed. */
bool rfx_dependencies_check(const rfx_dependencies *input, rfx_error *error);

/* Continues the hash with all that the files hold, wherever they lie. Each is read once for the
 * index. A pipe is an error. */
bool rfx_dependency_index_hash(rfx_dependency_index *index, const rfx_dependencies *input,
                               uint64_t *hash, const rfx_monitor *monitor, rfx_error *error);

#endif
