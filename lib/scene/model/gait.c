#include "scene/model/gait.h"

#include "base/common.h"

#include <stdlib.h>

enum { SAMPLES = 64 };

/* A foot is planted when within this fraction of the model's height from the floor. */
#define PLANTED_HEIGHT 0.015

/* A stride under this fraction of the model's height counts as standing still. */
#define SHORTEST_STRIDE 0.05

/* Of the model's height: what lies under the first is a foot, and it can climb the second. */
#define FOOT_HEIGHT 0.12
#define HIGHEST_STEP 0.25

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

/* With no `points`, it only measures `feet`: the bounds of what lies under `top`. */
static void visit_feet(const rfx_pose *pose, const rfx_mat4 *transform, double top,
                       rfx_bounds *feet, rfx_vec3 *points)
{
    RFX_EACH (own, pose->shapes, pose->model->instance_count) {
        const rfx_shape shape = rfx_shape_transformed(*own, transform);
        for (uint32_t i = 0; i < shape.mesh->vertex_count; i++) {
            const rfx_vec3 point = rfx_shape_vertex(&shape, i);
            if (!(point.y < top && isfinite(point.x + point.y + point.z)))
                continue;
            if (!points) {
                rfx_bounds_extend(feet, point);
                continue;
            }
            const double along = (point.z - feet->low.z) / (feet->high.z - feet->low.z);
            rfx_vec3 *lowest =
                &points[(int)fmin(fmax(along * RFX_SOLE_POINTS, 0), RFX_SOLE_POINTS - 1)];
            *lowest = point.y < lowest->y ? point : *lowest;
        }
    }
}

void rfx_pose_measure_soles(rfx_pose *pose, const rfx_mat4 *transform, rfx_soles *soles)
{
    rfx_bounds whole = RFX_BOUNDS_EMPTY;
    rfx_pose_seek(pose, 0);
    visit_feet(pose, transform, INFINITY, &whole, NULL);
    const double height = whole.high.y - whole.low.y, top = whole.low.y + FOOT_HEIGHT * height;
    soles->highest_step = HIGHEST_STEP * height;
    double floor_height = INFINITY;
    for (int phase = 0; phase < RFX_GAIT_PHASES; phase++) {
        rfx_bounds feet = RFX_BOUNDS_EMPTY;
        RFX_EACH (point, soles->points[phase], RFX_SOLE_POINTS)
            *point = (rfx_vec3){0, INFINITY, 0};
        rfx_pose_seek(pose, pose->clip->seconds * phase / RFX_GAIT_PHASES);
        visit_feet(pose, transform, top, &feet, NULL);
        visit_feet(pose, transform, top, &feet, soles->points[phase]);
        floor_height = fmin(floor_height, feet.low.y);
    }
    for (int phase = 0; phase < RFX_GAIT_PHASES && isfinite(floor_height); phase++)
        RFX_EACH (point, soles->points[phase], RFX_SOLE_POINTS)
            point->y -= floor_height;
}
