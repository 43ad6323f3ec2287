/* One exposure's visible clusters, in the order and the batches that the GPU draws them in. */
#ifndef RFX_SCENE_GPU_DRAW_QUEUE_H
#define RFX_SCENE_GPU_DRAW_QUEUE_H

#include "scene/raster/cull.h"

/* What a run of batches shares. */
enum {
    RFX_CULLS_BACKS = 1,
    RFX_WINDS_BACKWARD = 2,
    RFX_IS_MASKED = 4,
    RFX_MAY_DISSOLVE = 8,
    RFX_STATES = 16
};

/* A cluster's triangles, or one that is translucent. */
typedef struct rfx_queued {
    uint32_t draw, first_triangle, triangle_count;
    uint32_t rank;
    float depth; /* of a translucent one */
    const rfx_cluster *cluster;
} rfx_queued;

/* All zero to start with. It keeps its memory from frame to frame. */
typedef struct rfx_queue {
    rfx_visible visible;
    RFX_LIST(rfx_queued) solids; /* by state, then near to far, with a cluster's repeats together */
    RFX_LIST(rfx_queued) veils;  /* far to near */
} rfx_queue;

bool rfx_fill_queue(rfx_queue *queue, const rfx_exposure *exposure, int width, int height,
                    rfx_error *error);
void rfx_queue_free(rfx_queue *queue);

/* Of a solid. */
unsigned rfx_state_of(const rfx_queued *item);

/* Indices into the mesh. */
static inline rfx_triangle rfx_corners_of(const rfx_clusters *clusters, const rfx_cluster *cluster,
                                          uint32_t triangle)
{
    const uint32_t packed = clusters->corners[triangle],
                   *vertices = clusters->vertices + cluster->first_vertex;
    return (rfx_triangle){
        {vertices[packed & 0xff], vertices[packed >> 8 & 0xff], vertices[packed >> 16 & 0xff]}};
}

#endif
