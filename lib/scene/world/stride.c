#include "scene/world/stride.h"

#include "base/common.h"

#include <stdlib.h>

enum { MOMENTS = 64 };

/* A foot counts as planted within this share of the model's height from the floor. */
#define PLANTED 0.015

/* Less than this share of its height is a shuffle on the spot. */
#define SHORTEST_STRIDE 0.05

typedef struct footfall {
    double height, slip;
} footfall;

static int by_slip(const void *a, const void *b)
{
    const double first = ((const footfall *)a)->slip, second = ((const footfall *)b)->slip;
    return RFX_COMPARE(first, second);
}

/* The lowest vertex at one moment, and how far back it has gone by the next. */
static footfall footfall_at(rfx_pose *pose, const rfx_matrix *place, int moment, rfx_bounds *bounds)
{
    rfx_pose_seek(pose, pose->clip->seconds * moment / MOMENTS);
    rfx_vec lowest = {0, INFINITY, 0};
    uint32_t instance = 0, vertex = 0;
    for (uint32_t i = 0; i < pose->model->instance_count; i++) {
        const rfx_shape shape = rfx_moved_shape(pose->shapes[i], place);
        for (uint32_t k = 0; k < shape.mesh->vertex_count; k++) {
            const rfx_vec point = rfx_shape_point(&shape, k);
            rfx_include(bounds, point);
            if (point.y < lowest.y) {
                lowest = point;
                instance = i;
                vertex = k;
            }
        }
    }
    rfx_pose_seek(pose, pose->clip->seconds * (moment + 1) / MOMENTS);
    const double slip =
        lowest.z - rfx_move(place, rfx_shape_point(&pose->shapes[instance], vertex)).z;
    return (footfall){lowest.y, isfinite(slip) ? slip : 0};
}

double rfx_stride_of(rfx_pose *pose, const rfx_matrix *place)
{
    footfall falls[MOMENTS];
    rfx_bounds bounds = RFX_NO_BOUNDS;
    for (int i = 0; i < MOMENTS; i++)
        falls[i] = footfall_at(pose, place, i, &bounds);
    const double height = bounds.high.y - bounds.low.y;

    /* The median, because a foot that skims the floor on its way forward is low too. */
    size_t planted = 0;
    for (int i = 0; i < MOMENTS; i++)
        if (falls[i].height <= bounds.low.y + PLANTED * height && falls[i].slip > 0)
            falls[planted++] = falls[i];
    qsort(falls, planted, sizeof *falls, by_slip);
    const double stride = planted ? falls[planted / 2].slip * MOMENTS : 0;
    return stride > SHORTEST_STRIDE * height ? stride : 0;
}
