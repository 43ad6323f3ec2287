/* The pilgrim's shape and colours. */
#ifndef WALKER_FIGURE_H
#define WALKER_FIGURE_H

#include "gltf/geometry.h"

/* The whole figure at rest, with normals, colours and skin weights. */
geometry build_figure(void);

#endif
