/* --then: effects over the whole frame, each written NAME[:KEY=VALUE]... */
#ifndef RFX_PROJECT_THEN_H
#define RFX_PROJECT_THEN_H

#include "project/project.h"

/* Wraps the project's root in them, once its options are stored. */
bool rfx_project_add_then(rfx_project *project, rfx_error *error);

/* One value of --then, with its paths counted from the folder of the file `owner`. */
const char *rfx_then_resolve_paths(const char *given, const char *owner, rfx_arena *arena,
                                   rfx_error *error);

#endif
