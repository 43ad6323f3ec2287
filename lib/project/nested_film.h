/* A film as a layer's source. */
#ifndef RFX_PROJECT_NESTED_FILM_H
#define RFX_PROJECT_NESTED_FILM_H

#include "project/project.h"

extern const rfx_node_kind rfx_film_source;

/* Reads the film that the spec names, with the layer's `set`. `node` is that name. */
bool rfx_nested_film_read(const rfx_yaml *yaml, const yaml_node_t *layer, const yaml_node_t *node,
                          rfx_project *project, rfx_spec *spec);

#endif
