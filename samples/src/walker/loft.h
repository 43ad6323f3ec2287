/* Makes a skinned surface by stretching it over a row of rings. */
#ifndef WALKER_LOFT_H
#define WALKER_LOFT_H

#include "gltf/geometry.h"
#include "walker/skeleton.h"

typedef struct ring {
    vec3 centre;         /* from the part's anchor */
    double width, depth; /* from the centre to a flat side; both 0 closes the surface */
    const vec3 *color;   /* of the band that ends here; a change of colour is also a crease */
    int joint;
    double share; /* the joint's weight; its parent has the rest */
} ring;

/* The way the rings advance, for the surface to face outward. */
enum axis { UPWARD, FORWARD, LEFTWARD };

typedef struct part {
    int anchor; /* a joint */
    enum axis axis;
    uint32_t corners;
    const ring *rings;
    size_t ring_count;
    double pleat; /* how far every other corner is drawn in, as a fraction */
} part;

/* Parts are described as on the left, and mirrored for the right. */
void loft(geometry *mesh, const part *piece, enum side side);

/* Gives each vertex the normal of the triangles round it, the larger counting for more. */
void smooth_normals(geometry *mesh);

#endif
