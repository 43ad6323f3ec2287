/* Every effect and source, by name. */
#ifndef RFX_PROJECT_REGISTRY_H
#define RFX_PROJECT_REGISTRY_H

#include "graph/spec.h"

const rfx_node_kind *rfx_effect_named(const char *name, rfx_error *error);

/* NULL past the last. */
const rfx_node_kind *rfx_source_at(size_t index);

#endif
