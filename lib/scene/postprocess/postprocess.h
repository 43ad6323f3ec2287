/* Turns a lit frame into pixels: supersampling, ambient occlusion, depth of field, bloom, and
 * dithering to sRGB. */
#ifndef RFX_SCENE_POSTPROCESS_POSTPROCESS_H
#define RFX_SCENE_POSTPROCESS_POSTPROCESS_H

#include "base/thread_pool.h"
#include "image/picture.h"
#include "scene/shading/plane.h"
#include "scene/shading/uniforms.h"

enum { RFX_BLOOM_LEVELS = 6 };

/* The number of levels in a frame's bloom pyramid, and the width or height of one. */
int rfx_bloom_levels(int width, int height);
int rfx_bloom_side(int side, int level);

/* The taps for a frame of this height. */
void rfx_occlusion_taps(int height, OcclusionTap taps[RFX_OCCLUSION_PATTERNS][RFX_OCCLUSION_TAPS]);

void rfx_focus_taps(FocusTap taps[RFX_FOCUS_TAPS]);

/* How far from the centre a tap may lie, and still count in a blur of that radius. */
static inline int rfx_focus_reach(float radius)
{
    return (int)(radius * 4 / 3) + 2;
}

/* Both start with red, green, blue and alpha. The rest are a radius, and as in Blurred. */
enum { RFX_PLANE_RADIUS = 4, RFX_UNBLURRED_PLANES };
enum { RFX_PLANE_WEIGHT = 4, RFX_PLANE_COVER, RFX_BLURRED_PLANES };

/* The rasterizer fills `samples`. The other fields are for the stages in postprocess_simd.c. */
typedef struct rfx_postprocess {
    rfx_plane samples[RFX_LIGHT_PLANES];
    int antialias;
    bool opaque;
    rfx_threads threads;
    const struct rfx_postprocess_stages *stages;
    rfx_plane light[RFX_LIGHT_PLANES];    /* resolved; the same as `samples` unless supersampling */
    rfx_plane bloom[RFX_BLOOM_LEVELS][3]; /* level 0 is the half-size light */
    OcclusionTap taps[RFX_OCCLUSION_PATTERNS][RFX_OCCLUSION_TAPS];
    rfx_plane occlusion[2]; /* at half the size: as found, and blurred */
    FocusTap *focus_taps;   /* these four are for depth of field, at half the size */
    rfx_plane unblurred[RFX_UNBLURRED_PLANES], blurred[RFX_BLURRED_PLANES];
    float *near_radii; /* by row: the widest blur of what is before the focus */
    int bloom_levels;
    rfx_plane *scratch; /* a few rows for each thread */
} rfx_postprocess;

enum { RFX_SCRATCH_ROWS = 5 + RFX_BLURRED_PLANES };

/* The arguments of a stage, which makes one row. */
typedef struct rfx_postprocess_row {
    const rfx_postprocess *post;
    const Look *look;
    const Lens *lens;
    const rfx_picture *picture;
    const rfx_plane *scratch;
    int level, y;
} rfx_postprocess_row;

typedef void rfx_postprocess_stage(const rfx_postprocess_row *row);

typedef struct rfx_postprocess_stages {
    rfx_postprocess_stage *resolve, *occlusion, *blur_occlusion, *measure_blur, *gather_blur,
        *bloom_prefilter, *bloom_downsample, *bloom_upsample, *encode;
} rfx_postprocess_stages;

extern const rfx_postprocess_stages rfx_postprocess_c, rfx_postprocess_neon, rfx_postprocess_avx2,
    rfx_postprocess_avx512;

/* For frames of `picture`'s size and opacity. All its memory is in `arena`. */
bool rfx_postprocess_init(rfx_postprocess *post, const rfx_picture *picture, int antialias,
                          rfx_cpu cpu, rfx_threads threads, rfx_arena *arena, rfx_error *error);

/* A look may have a `blur` only after this. */
bool rfx_postprocess_add_focus(rfx_postprocess *post, rfx_arena *arena, rfx_error *error);

bool rfx_postprocess_run(const rfx_postprocess *post, const Look *look, const Lens *lens,
                         const rfx_picture *picture, rfx_error *error);

#endif
