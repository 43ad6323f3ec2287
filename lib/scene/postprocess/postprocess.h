/* Turns a lit frame into pixels: gathers its samples or smooths its edges, adds bloom, and dithers
 * to sRGB. */
#ifndef RFX_SCENE_POSTPROCESS_POSTPROCESS_H
#define RFX_SCENE_POSTPROCESS_POSTPROCESS_H

#include "base/thread_pool.h"
#include "kernel/picture.h"
#include "scene/shading/plane.h"
#include "scene/shading/uniforms.h"

enum { RFX_BLOOM_LEVELS = 6 };

/* The blur pyramid of a frame. */
int rfx_bloom_levels(int width, int height);
int rfx_bloom_side(int side, int level);

/* The rasterizer fills `samples`. The rest is for the stages in darkroom_simd.c. */
typedef struct rfx_darkroom {
    rfx_plane samples[RFX_LIGHT_PLANES];
    int antialias;
    bool opaque;
    rfx_threads threads;
    const struct rfx_darkroom_stages *stages;
    rfx_plane
        light[RFX_LIGHT_PLANES]; /* one value a pixel: `samples`, unless there are more of those */
    rfx_plane bloom[RFX_BLOOM_LEVELS][3]; /* from half size down */
    int bloom_levels;
    rfx_plane *scratch; /* a few rows for each thread */
    rfx_arena arena;
} rfx_darkroom;

enum { RFX_SCRATCH_ROWS = 4 };

/* One row's work. */
typedef struct rfx_darkroom_row {
    const rfx_darkroom *room;
    const Look *look;
    const rfx_picture *picture;
    const rfx_plane *scratch;
    int level, y;
} rfx_darkroom_row;

typedef void rfx_darkroom_stage(const rfx_darkroom_row *row);

typedef struct rfx_darkroom_stages {
    rfx_darkroom_stage *gather, *start_bloom, *narrow_bloom, *widen_bloom, *print;
} rfx_darkroom_stages;

extern const rfx_darkroom_stages rfx_darkroom_c, rfx_darkroom_neon, rfx_darkroom_avx2,
    rfx_darkroom_avx512;

/* For frames shaped like `picture`. `room` is all zero. After a failure too, free its arena. */
bool rfx_darkroom_init(rfx_darkroom *room, const rfx_picture *picture, int antialias, rfx_cpu cpu,
                       rfx_threads threads, rfx_error *error);

bool rfx_darkroom_print(const rfx_darkroom *room, const Look *look, const rfx_picture *picture,
                        rfx_error *error);

#endif
