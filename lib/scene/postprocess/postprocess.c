#include "scene/postprocess/postprocess.h"

#include <string.h>

enum { ROWS_PER_BAND = 32, SMALLEST_BLOOM = 4, FILTER_MARGIN = 3 };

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
    if (!RFX_NEW(arena, post->scratch, (size_t)threads.count, error) ||
        !rfx_planes_alloc(post->scratch, threads.count, width * RFX_MAX(antialias, 1),
                          RFX_SCRATCH_ROWS, arena, error) ||
        !rfx_planes_alloc(post->light, RFX_LIGHT_PLANES, width, height, arena, error))
        return false;
    memcpy(post->samples, post->light, sizeof post->light);
    if (antialias > 1 && !rfx_planes_alloc(post->samples, RFX_LIGHT_PLANES, width * antialias,
                                           height * antialias, arena, error))
        return false;
    post->bloom_levels = rfx_bloom_levels(width, height);
    for (int i = 0; i < post->bloom_levels; i++)
        if (!rfx_planes_alloc(post->bloom[i], 3, rfx_bloom_side(width, i),
                              rfx_bloom_side(height, i), arena, error))
            return false;
    return true;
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

bool rfx_postprocess_run(const rfx_postprocess *post, const Look *look, const rfx_picture *picture,
                         rfx_error *error)
{
    const rfx_postprocess_stages *stages = post->stages;
    const rfx_postprocess_row row = {.post = post, .look = look, .picture = picture};
    bool ok = post->antialias < 2 || run_stage(stages->resolve, row, picture->height, error);
    for (int c = 0; c < RFX_LIGHT_PLANES; c++)
        if (c == RFX_PLANE_LUMA ? post->antialias == 1 : c != RFX_PLANE_A || !post->opaque)
            rfx_plane_extend(&post->light[c], c == RFX_PLANE_LUMA ? RFX_PLANE_MARGIN : 1);

    const int levels = look->bloom > 0 ? post->bloom_levels : 0;
    for (int level = 0; ok && level < levels; level++)
        ok = run_bloom_stage(level ? stages->bloom_downsample : stages->bloom_prefilter, row, level,
                             error);
    for (int level = levels - 2; ok && level >= 0; level--)
        ok = run_bloom_stage(stages->bloom_upsample, row, level, error);
    return ok && run_stage(stages->encode, row, picture->height, error);
}
