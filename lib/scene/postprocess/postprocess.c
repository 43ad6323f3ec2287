#include "scene/postprocess/postprocess.h"

#include <string.h>

enum { ROWS_PER_TURN = 32, SMALLEST_BLOOM = 4, FILTER_MARGIN = 3 };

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

bool rfx_darkroom_init(rfx_darkroom *room, const rfx_picture *picture, int antialias, rfx_cpu cpu,
                       rfx_threads threads, rfx_error *error)
{
    static const rfx_darkroom_stages *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_darkroom)};
    *room = (rfx_darkroom){.antialias = antialias,
                           .opaque = picture->opaque,
                           .threads = threads,
                           .stages = builds[cpu]};
    rfx_arena *arena = &room->arena;
    const int width = picture->width, height = picture->height;
    if (!RFX_NEW(arena, room->scratch, (size_t)threads.count, error) ||
        !rfx_planes_alloc(room->scratch, threads.count, width * RFX_MAX(antialias, 1),
                          RFX_SCRATCH_ROWS, arena, error) ||
        !rfx_planes_alloc(room->light, RFX_LIGHT_PLANES, width, height, arena, error))
        return false;
    memcpy(room->samples, room->light, sizeof room->light);
    if (antialias > 1 && !rfx_planes_alloc(room->samples, RFX_LIGHT_PLANES, width * antialias,
                                           height * antialias, arena, error))
        return false;
    room->bloom_levels = rfx_bloom_levels(width, height);
    for (int i = 0; i < room->bloom_levels; i++)
        if (!rfx_planes_alloc(room->bloom[i], 3, rfx_bloom_side(width, i),
                              rfx_bloom_side(height, i), arena, error))
            return false;
    return true;
}

typedef struct sweep {
    rfx_darkroom_row row;
    rfx_darkroom_stage *stage;
    int rows;
} sweep;

static bool sweep_band(void *context, int worker, int64_t turn, rfx_error *error)
{
    (void)error;
    const sweep *whole = context;
    rfx_darkroom_row row = whole->row;
    row.scratch = &row.room->scratch[worker];
    for (row.y = (int)turn * ROWS_PER_TURN;
         row.y < RFX_MIN(((int)turn + 1) * ROWS_PER_TURN, whole->rows); row.y++)
        whole->stage(&row);
    return true;
}

static bool run_stage(rfx_darkroom_stage *stage, rfx_darkroom_row row, int rows, rfx_error *error)
{
    sweep whole = {row, stage, rows};
    const int turns = RFX_CEIL_DIV(rows, ROWS_PER_TURN);
    rfx_threads threads = row.room->threads;
    threads.count = RFX_MIN(threads.count, RFX_CEIL_DIV(turns, 4));
    return rfx_parallel_for(threads, turns, sweep_band, &whole, error);
}

static bool run_bloom_stage(rfx_darkroom_stage *stage, rfx_darkroom_row row, int level,
                            rfx_error *error)
{
    const rfx_plane *planes = row.room->bloom[level];
    row.level = level;
    if (!run_stage(stage, row, planes->height, error))
        return false;
    for (int c = 0; c < 3; c++)
        rfx_plane_extend(&planes[c], FILTER_MARGIN);
    return true;
}

bool rfx_darkroom_print(const rfx_darkroom *room, const Look *look, const rfx_picture *picture,
                        rfx_error *error)
{
    const rfx_darkroom_stages *stages = room->stages;
    const rfx_darkroom_row row = {.room = room, .look = look, .picture = picture};
    bool going = room->antialias < 2 || run_stage(stages->gather, row, picture->height, error);
    for (int c = 0; c < RFX_LIGHT_PLANES; c++)
        if (c == RFX_CONTRAST ? room->antialias == 1 : c != RFX_ALPHA || !room->opaque)
            rfx_plane_extend(&room->light[c], c == RFX_CONTRAST ? RFX_PLANE_MARGIN : 1);

    const int levels = look->bloom > 0 ? room->bloom_levels : 0;
    for (int level = 0; going && level < levels; level++)
        going =
            run_bloom_stage(level ? stages->narrow_bloom : stages->start_bloom, row, level, error);
    for (int level = levels - 2; going && level >= 0; level--)
        going = run_bloom_stage(stages->widen_bloom, row, level, error);
    return going && run_stage(stages->print, row, picture->height, error);
}
