#include "scene/postprocess/postprocess.h"

#include "base/maths.h"

#include <string.h>

enum { ROWS_PER_BAND = 32, SMALLEST_BLOOM = 4, FILTER_MARGIN = 3 };

/* The farthest tap, as a share of the frame's height. */
#define OCCLUSION_REACH 0.05

int rfx_bloom_side(int side, int level)
{
    return RFX_CEIL_DIV(side, 2 << level);
}

int rfx_bloom_levels(int width, int height)
{
    int levels = 1;
    while (levels < RFX_BLOOM_LEVELS &&
           rfx_bloom_side(RFX_MIN(width, height), levels - 1) >= 2 * SMALLEST_BLOOM)
        levels++;
    return levels;
}

/* A spiral by the golden ratio, which is densest in the middle. */
void rfx_occlusion_taps(int height, OcclusionTap taps[RFX_OCCLUSION_PATTERNS][RFX_OCCLUSION_TAPS])
{
    enum { COUNT = RFX_OCCLUSION_PATTERNS * RFX_OCCLUSION_TAPS };
    for (int i = 0; i < COUNT; i++) {
        const double along = (i + 1.0) / COUNT, turns = i * 0.190983;
        const double radius = 1 + OCCLUSION_REACH * height / 2 * along * (0.4 + 0.6 * along);
        taps[i % RFX_OCCLUSION_PATTERNS][i / RFX_OCCLUSION_PATTERNS] =
            (OcclusionTap){(int)lround(radius * rfx_cos(turns)),
                           (int)lround(radius * rfx_sin(turns)), (float)(2 * radius)};
    }
}

/* Every pixel near the centre, and then a spiral that thins out as it widens. */
void rfx_focus_taps(FocusTap taps[RFX_FOCUS_TAPS])
{
    enum { DENSE = 4, DENSE_SQUARED = 18 };
    int count = 0;
    for (int squared = 0; squared <= DENSE_SQUARED; squared++)
        for (int y = -DENSE; y <= DENSE; y++)
            for (int x = -DENSE; x <= DENSE; x++)
                if (x * x + y * y == squared)
                    taps[count++] = (FocusTap){x, y, sqrtf((float)squared), 1};
    for (double radius = sqrt(count / M_PI); count < RFX_FOCUS_TAPS; count++) {
        const double spacing = radius / DENSE, turns = count * 0.381966;
        taps[count] =
            (FocusTap){(int)lround(radius * rfx_cos(turns)), (int)lround(radius * rfx_sin(turns)),
                       (float)radius, (float)spacing};
        radius += spacing * spacing / (2 * M_PI * radius);
    }
}

/* The nearness has an empty margin of `reach`, for ambient occlusion's taps. */
static bool alloc_light(rfx_plane planes[RFX_LIGHT_PLANES], int width, int height, int reach,
                        rfx_arena *arena, rfx_error *error)
{
    const int half_width = RFX_CEIL_DIV(width, 2), half_height = RFX_CEIL_DIV(height, 2);
    return rfx_planes_alloc(planes, RFX_FULL_PLANES, width, height, arena, error) &&
           rfx_planes_alloc(planes + RFX_PLANE_LIGHT, RFX_PLANE_NEARNESS - RFX_PLANE_LIGHT,
                            half_width, half_height, arena, error) &&
           rfx_planes_alloc_padded(&planes[RFX_PLANE_NEARNESS], 1, half_width, half_height, reach,
                                   arena, error);
}

bool rfx_postprocess_init(rfx_postprocess *post, const rfx_picture *picture, int antialias,
                          rfx_cpu cpu, rfx_threads threads, rfx_arena *arena, rfx_error *error)
{
    static const rfx_postprocess_stages *const stages_by_cpu[RFX_CPU_COUNT] = {
        RFX_BY_CPU(rfx_postprocess)};
    *post = (rfx_postprocess){.antialias = antialias,
                              .opaque = picture->opaque,
                              .threads = threads,
                              .stages = stages_by_cpu[cpu]};
    const int width = picture->width, height = picture->height;
    rfx_occlusion_taps(height, post->taps);
    const int reach = (int)(OCCLUSION_REACH * height / 2) + 2;
    if (!RFX_NEW(arena, post->scratch, (size_t)threads.count, error) ||
        !rfx_planes_alloc(post->scratch, threads.count, width * RFX_MAX(antialias, 1),
                          RFX_SCRATCH_ROWS, arena, error) ||
        !alloc_light(post->light, width, height, reach, arena, error) ||
        !rfx_planes_alloc(post->occlusion, 2, RFX_CEIL_DIV(width, 2), RFX_CEIL_DIV(height, 2),
                          arena, error))
        return false;
    memcpy(post->samples, post->light, sizeof post->light);
    if (antialias > 1 &&
        !alloc_light(post->samples, width * antialias, height * antialias, 0, arena, error))
        return false;
    post->bloom_levels = rfx_bloom_levels(width, height);
    memcpy(post->bloom[0], &post->light[RFX_PLANE_LIGHT], sizeof post->bloom[0]);
    for (int i = 1; i < post->bloom_levels; i++)
        if (!rfx_planes_alloc(post->bloom[i], 3, rfx_bloom_side(width, i),
                              rfx_bloom_side(height, i), arena, error))
            return false;
    return true;
}

bool rfx_postprocess_add_focus(rfx_postprocess *post, rfx_arena *arena, rfx_error *error)
{
    const rfx_plane *half = &post->light[RFX_PLANE_LIGHT];
    if (!RFX_NEW(arena, post->focus_taps, RFX_FOCUS_TAPS, error))
        return false;
    rfx_focus_taps(post->focus_taps);
    return RFX_NEW(arena, post->near_radii, (size_t)half->height, error) &&
           rfx_planes_alloc_padded(post->unblurred, RFX_UNBLURRED_PLANES, half->width, half->height,
                                   rfx_focus_reach(RFX_WIDEST_BLUR), arena, error) &&
           rfx_planes_alloc(post->blurred, RFX_BLURRED_PLANES, half->width, half->height, arena,
                            error);
}

typedef struct stage_job {
    rfx_postprocess_row row;
    rfx_postprocess_stage *stage;
    int rows;
} stage_job;

static bool run_band(void *context, int worker, int64_t band, rfx_error *error)
{
    (void)error;
    const stage_job *job = context;
    rfx_postprocess_row row = job->row;
    row.scratch = &row.post->scratch[worker];
    for (row.y = (int)band * ROWS_PER_BAND;
         row.y < RFX_MIN(((int)band + 1) * ROWS_PER_BAND, job->rows); row.y++)
        job->stage(&row);
    return true;
}

static bool run_stage(rfx_postprocess_stage *stage, rfx_postprocess_row row, int rows,
                      rfx_error *error)
{
    stage_job job = {row, stage, rows};
    const int bands = RFX_CEIL_DIV(rows, ROWS_PER_BAND);
    rfx_threads threads = row.post->threads;
    threads.count = RFX_MIN(threads.count, RFX_CEIL_DIV(bands, 4));
    return rfx_parallel_for(threads, bands, run_band, &job, error);
}

static bool run_bloom_stage(rfx_postprocess_stage *stage, rfx_postprocess_row row, int level,
                            rfx_error *error)
{
    const rfx_plane *planes = row.post->bloom[level];
    row.level = level;
    if (!run_stage(stage, row, planes->height, error))
        return false;
    for (int c = 0; c < 3; c++)
        rfx_plane_extend(&planes[c], FILTER_MARGIN);
    return true;
}

static bool run_focus_stages(rfx_postprocess_row row, rfx_error *error)
{
    const rfx_postprocess *post = row.post;
    if (!run_stage(post->stages->measure_blur, row, post->blurred->height, error))
        return false;
    RFX_EACH (plane, post->unblurred, RFX_UNBLURRED_PLANES)
        rfx_plane_extend(plane,
                         rfx_focus_reach(fminf(RFX_NEAR_BLUR * row.look->blur, RFX_WIDEST_BLUR)));
    if (!run_stage(post->stages->gather_blur, row, post->blurred->height, error))
        return false;
    RFX_EACH (plane, post->blurred, RFX_BLURRED_PLANES)
        rfx_plane_extend(plane, FILTER_MARGIN);
    return true;
}

bool rfx_postprocess_run(const rfx_postprocess *post, const Look *look, const Lens *lens,
                         const rfx_picture *picture, rfx_error *error)
{
    const rfx_postprocess_stages *stages = post->stages;
    const rfx_postprocess_row row = {.post = post, .look = look, .lens = lens, .picture = picture};
    bool ok = post->antialias < 2 || run_stage(stages->resolve, row, picture->height, error);
    for (int i = 0; ok && look->occlusion > 0 && i < 2; i++) {
        ok = run_stage(i ? stages->blur_occlusion : stages->occlusion, row, post->occlusion->height,
                       error);
        rfx_plane_extend(&post->occlusion[i], FILTER_MARGIN);
    }
    /* The bloom then overwrites the light that this reads. */
    ok = ok && (look->blur == 0 || run_focus_stages(row, error));

    const int levels = look->bloom > 0 ? post->bloom_levels : 0;
    for (int level = 0; ok && level < levels; level++)
        ok = run_bloom_stage(level ? stages->bloom_downsample : stages->bloom_prefilter, row, level,
                             error);
    for (int level = levels - 2; ok && level >= 0; level--)
        ok = run_bloom_stage(stages->bloom_upsample, row, level, error);
    return ok && run_stage(stages->encode, row, picture->height, error);
}
