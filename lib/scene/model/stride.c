/* Measures a walk cycle's stride, so that the clip can play without the feet sliding. */
#include "scene/model/pose.h"

#include "base/common.h"

#include <stdlib.h>

enum { SAMPLES = 64 };

/* A foot is planted when within this fraction of the model's height from the floor. */
#define PLANTED_HEIGHT 0.015

/* A stride under this fraction of the model's height counts as standing still. */
#define SHORTEST_STRIDE 0.05

typedef struct foot_sample {
    double height, slip;
} foot_sample;

static int by_slip(const void *a, const void *b)
{
    const double first = ((const foot_sample *)a)->slip, second = ((const foot_sample *)b)->slip;
    return RFX_COMPARE(first, second);
}

/* The height of the lowest vertex at one sample, and how far back it has slid by the next. */
static foot_sample sample_foot(rfx_pose *pose, const rfx_mat4 *transform, int sample,
                               rfx_bounds *bounds)
{
    rfx_pose_seek(pose, pose->clip->seconds * sample / SAMPLES);
    rfx_vec3 lowest = {0, INFINITY, 0};
    uint32_t instance = 0, vertex = 0;
    for (uint32_t i = 0; i < pose->model->instance_count; i++) {
        const rfx_shape shape = rfx_shape_transformed(pose->shapes[i], transform);
        for (uint32_t k = 0; k < shape.mesh->vertex_count; k++) {
            const rfx_vec3 point = rfx_shape_vertex(&shape, k);
            rfx_bounds_extend(bounds, point);
            if (point.y < lowest.y) {
                lowest = point;
                instance = i;
                vertex = k;
            }
        }
    }
    rfx_pose_seek(pose, pose->clip->seconds * (sample + 1) / SAMPLES);
    const double slip =
        lowest.z -
        rfx_mat4_mul_point(transform, rfx_shape_vertex(&pose->shapes[instance], vertex)).z;
    return (foot_sample){lowest.y, isfinite(slip) ? slip : 0};
}

double rfx_pose_measure_stride(rfx_pose *pose, const rfx_mat4 *transform)
{
    foot_sample samples[SAMPLES];
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = sample_foot(pose, transform, i, &bounds);
    const double height = bounds.high.y - bounds.low.y;

    /* Take the median, because a foot that skims the floor as it swings forward is low too. */
    size_t planted = 0;
    for (int i = 0; i < SAMPLES; i++)
        if (samples[i].height <= bounds.low.y + PLANTED_HEIGHT * height && samples[i].slip > 0)
            samples[planted++] = samples[i];
    qsort(samples, planted, sizeof *samples, by_slip);
    const double stride = planted ? samples[planted / 2].slip * SAMPLES : 0;
    return stride > SHORTEST_STRIDE * height ? stride : 0;
}
