/* Holds the rasterizer to the same bits at every instruction set and thread count, on random
 * triangles, and prints a digest of each scene. It needs no importer, so that it also runs under an
 * emulator.
 *
 *   check_rasterizer [LEVEL]   fails unless LEVEL was among those checked
 */
#include "base/common.h"
#include "require.h"
#include "scene/model/cluster.h"
#include "scene/postprocess/postprocess.h"
#include "scene/raster/raster.h"
#include "scene/water.h"
#include "support/digest.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCENES = 20, SHAPES = 6, TRIANGLES = 150, TEXTURE_SIDE = 37, SHADOW_SIDE = 128 };

static rfx_vec4 random_vec4(generator *random, double low, double high)
{
    rfx_vec4 v = {0};
    for (int i = 0; i < 4; i++)
        v[i] = (float)random_real(random, low, high);
    return v;
}

/* A Look, a Finish and a Gradient are nothing but floats. */
static void fill_randomly(generator *random, void *uniforms, size_t size)
{
    for (size_t i = 0; i < size / sizeof(float); i++)
        memcpy((char *)uniforms + i * sizeof(float), &(float){(float)random_real(random, 0, 1)},
               sizeof(float));
}

/* From specks to sheets that reach behind the camera and past the guard band. */
static void make_mesh(generator *random, rfx_arena *arena, rfx_mesh *mesh)
{
    *mesh = (rfx_mesh){.vertex_count = 3 * TRIANGLES,
                       .triangle_count = TRIANGLES,
                       .flat = random_int(random, 0, 1)};
    require(RFX_NEW(arena, mesh->positions, 3 * TRIANGLES, &error) &&
            RFX_NEW(arena, mesh->normals, 3 * TRIANGLES, &error) &&
            RFX_NEW(arena, mesh->colors, 3 * TRIANGLES, &error) &&
            RFX_NEW(arena, mesh->second_uvs, 3 * TRIANGLES, &error) &&
            RFX_NEW(arena, mesh->triangles, TRIANGLES, &error));
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        const rfx_vec4 centre = random_vec4(random, -20, 20) - (rfx_vec4){0, 0, 25, 0};
        const double size = i == 0 ? 900 : i % 10 == 0 ? 12 : random_real(random, 0.05, 2);
        for (uint32_t k = 0; k < 3; k++) {
            mesh->triangles[i].corners[k] = 3 * i + k;
            mesh->positions[3 * i + k] = centre + random_vec4(random, -size, size);
            mesh->normals[3 * i + k] = random_vec4(random, -1, 1);
            mesh->second_uvs[3 * i + k] = random_vec4(random, -2, 2);
            mesh->colors[3 * i + k] = random_vec4(random, 0.2, 1);
        }
    }
    require(rfx_mesh_build_clusters(mesh, arena, &error));
}

static rfx_texture_map random_map(generator *random, bool opaque, rfx_arena *arena)
{
    static rfx_pixel pixels[TEXTURE_SIDE * TEXTURE_SIDE];
    random_pixels(random, pixels, TEXTURE_SIDE * TEXTURE_SIDE);
    rfx_texture_map map = {0};
    fill_randomly(random, &map.mapping, offsetof(UvMapping, uses_second_set));
    map.mapping.uses_second_set = random_int(random, 0, 1);
    map.style.edges.across = (rfx_edge)random_int(random, RFX_EDGE_WRAP, RFX_EDGE_MIRROR);
    map.style.blocky = random_int(random, 0, 1);
    map.texture = rfx_texture_create(
        arena, &(rfx_picture){.pixels = pixels, .width = TEXTURE_SIDE, .height = TEXTURE_SIDE},
        map.style, opaque, &error);
    require(map.texture);
    return map;
}

static rfx_material random_material(generator *random, rfx_arena *arena)
{
    rfx_material material = {.color = random_vec4(random, 0.7, 1), .cutoff = 0.4f};
    material.alpha = (rfx_alpha_mode)random_int(random, RFX_ALPHA_OPAQUE, RFX_ALPHA_BLEND);
    material.sides = (rfx_sides)random_int(random, RFX_FRONT_ONLY, RFX_BOTH_SIDES);
    material.unlit = random_int(random, 0, 4) == 0;
    const bool has_finish = random_int(random, 0, 1);
    if (has_finish) {
        fill_randomly(random, &material.finish, sizeof material.finish);
        material.finish.transmission *= (float)(random_int(random, 0, 3) == 0);
        material.finish.reflect *= (float)random_int(random, 0, 1);
        material.finish.ripple *= (float)random_int(random, 0, 1) / 4;
    }
    for (int kind = 0; kind < (has_finish ? RFX_MAP_KINDS : RFX_MAP_COLOR + 1); kind++)
        if (random_int(random, 0, 1))
            material.maps[kind] = random_map(
                random, kind != RFX_MAP_COLOR || material.alpha == RFX_ALPHA_OPAQUE, arena);
    Gradient *gradients;
    require(RFX_NEW(arena, gradients, RFX_DIRECTIONS, &error));
    fill_randomly(random, gradients, RFX_DIRECTIONS * sizeof *gradients);
    material.gradients = random_int(random, 0, 1) ? gradients : NULL;
    return material;
}

/* Any depths will do, so the map is drawn from the pass's own view. */
static void draw_shadows(rfx_render_pass pass, rfx_rasterizer *rasterizer, const rfx_plane *plane)
{
    rfx_shadow_map map;
    require(rfx_shadow_map_init(&map, *plane, &error));
    pass.kind = RFX_PASS_SHADOW;
    pass.mirage = (Mirage){0};
    pass.view.ortho_distance = 30;
    pass.far = 40;
    pass.noise_scale = 1;
    for (int i = 0; i < 2; i++, pass.is_overlay = true)
        require(rfx_rasterizer_draw(rasterizer, &pass, (rfx_render_target){.shadow_map = &map},
                                    &error));
    rfx_shadow_map_free(&map);
}

/* Every surface counts as lying at the water's level, so that all look the image up. */
static void draw_mirror(rfx_render_pass *pass, rfx_rasterizer *rasterizer, rfx_plane *image)
{
    const rfx_water water = {.exists = true, .shape = SIZE_MAX, .level = -6};
    image->width /= 4;
    rfx_render_pass mirrored;
    require(
        rfx_water_prepare(&water, (rfx_size){image->width, image->height}, pass, &mirrored) &&
        rfx_rasterizer_draw(rasterizer, &mirrored, (rfx_render_target){.mirror = image}, &error));
    pass->look.water.tolerance = 12;
    pass->mirror = image;
}

/* A lit pass is also postprocessed. */
static void draw(rfx_render_pass pass, int antialias, rfx_cpu level, int thread_count,
                 const rfx_picture *picture)
{
    rfx_thread_pool *pool = rfx_thread_pool_create(&error);
    require(pool);
    const rfx_threads threads = rfx_thread_pool_reserve(pool, thread_count);
    rfx_rasterizer *rasterizer = rfx_rasterizer_create(level, threads, &error),
                   *shadow_rasterizer = rfx_rasterizer_create(level, threads, &error),
                   *mirror_rasterizer = rfx_rasterizer_create(level, threads, &error);
    rfx_postprocess post;
    rfx_plane shadows, mirror;
    rfx_arena arena = {0};
    require(rasterizer && shadow_rasterizer && mirror_rasterizer &&
            rfx_postprocess_init(&post, picture, antialias, level, threads, &arena, &error) &&
            rfx_postprocess_add_focus(&post, &arena, &error) &&
            rfx_planes_alloc(&mirror, 1, 4 * picture->width, picture->height, &arena, &error) &&
            rfx_planes_alloc(&shadows, 1, SHADOW_SIDE, SHADOW_SIDE, &arena, &error));
    if (pass.kind == RFX_PASS_PLAIN) {
        require(rfx_rasterizer_draw(rasterizer, &pass, (rfx_render_target){.picture = picture},
                                    &error));
    } else {
        draw_shadows(pass, shadow_rasterizer, &shadows);
        pass.shadows = &shadows;
        pass.multisampled = antialias == 1;
        draw_mirror(&pass, mirror_rasterizer, &mirror);
        const Lens lens = rfx_render_pass_lens(&pass, picture->width, picture->height);
        require(rfx_rasterizer_draw(rasterizer, &pass, (rfx_render_target){.planes = post.samples},
                                    &error) &&
                rfx_postprocess_run(&post, &pass.look, &lens, picture, &error));
    }
    rfx_rasterizer_free(rasterizer);
    rfx_rasterizer_free(shadow_rasterizer);
    rfx_rasterizer_free(mirror_rasterizer);
    rfx_arena_free(&arena);
    rfx_thread_pool_free(pool);
}

static Look random_look(generator *random)
{
    Look look;
    fill_randomly(random, &look, sizeof look);
    look.floor_height = -12;
    look.water = (Water){.width = 0};
    look.focus = 20;
    look.blur *= (float)random_int(random, 0, 1) * 5;
    look.occlusion_radius = 4;
    look.toon_steps = (float)random_int(random, 0, 3);
    look.far_fog = (Ramp){20, 0.01f};
    const Cascade far = {.centre = {0, 0, 25},
                         .per_radius = 0.04f,
                         .origin = {SHADOW_SIDE / 2.0f, SHADOW_SIDE / 2.0f, 40},
                         .scale = {3, -3, -1},
                         .texel = 0.3f};
    look.sun = (SunView){{1, 0, 0},   {0, 1, 0},  {0, 0, -1}, SHADOW_SIDE,
                         .near = far, .far = far, .soft = far};
    look.sun.near.per_radius *= 2;
    look.sun.near.origin.x += 5;
    return look;
}

static bool matches_c(rfx_cpu level, int seed)
{
    generator random = {seed};
    rfx_arena arena = {0};
    rfx_mesh meshes[SHAPES];
    rfx_material materials[SHAPES];
    rfx_shape shapes[SHAPES];
    const rfx_modifier modifiers[] = {
        {.root = {0, -20, 0, 0}, .reach = {0, 40, 0, 0}, .sway = 0.1f, .hertz = 0.5f, .bob = 1},
        {.flicker = 0.5f, .cue = 1, .radius = 10}};
    for (int i = 0; i < SHAPES; i++) {
        make_mesh(&random, &arena, &meshes[i]);
        materials[i] = random_material(&random, &arena);
        /* The last repeats the first's triangles, so that depths tie. */
        rfx_mesh *mesh = &meshes[i % (SHAPES - 1)];
        shapes[i] = (rfx_shape){.mesh = mesh,
                                .material = &materials[i],
                                .transform = RFX_MAT4_IDENTITY,
                                .mirrored = i == 2,
                                .moves = i >= SHAPES / 2,
                                .modifiers = i == 3 || i == 4 ? &modifiers[i - 3] : NULL};
    }
    const rfx_render_pass pass = {
        .shapes = shapes,
        .shape_count = SHAPES,
        .view = {.right = {1, 0, 0},
                 .up = {0, 1, 0},
                 .forward = {0, 0, -1},
                 .zoom = 1.7,
                 .ortho_distance = seed % 7 ? 0 : 25},
        .near = RFX_NEAR_PLANE,
        .far = RFX_FAR_PLANE,
        .unit = 1,
        .ambient = {.lap = 0.3, .seconds = RFX_AMBIENT_SECONDS, .wind = {1, 0, 0}},
        .reveals = &(const float){0.6f},
        .mirage = {.wobble = seed % 2 ? 20 : 0,
                   .decay = seed % 3 ? 0.04f : 0,
                   .wobble_phase = 1,
                   .drift_x_phase = 2},
        .kind = seed % 4 < 2 ? RFX_PASS_LIT : RFX_PASS_PLAIN,
        .has_sky = seed % 4 == 0,
        .look = seed % 4 < 2 ? random_look(&random) : (Look){.bloom = 0},
    };
    const int width = random_int(&random, 70, 260), height = random_int(&random, 40, 150);
    rfx_picture expected, actual;
    require(rfx_picture_alloc(&expected, width, height, &error) &&
            rfx_picture_alloc(&actual, width, height, &error));
    expected.opaque = actual.opaque = pass.has_sky;
    const int antialias = (const int[]){1, 0, 1, 2, 1, 3}[seed / 4];
    draw(pass, antialias, RFX_CPU_C, 1, &expected);
    draw(pass, antialias, level, 1 + seed % 5, &actual);

    if (level == RFX_CPU_C)
        printf("scene %d %016llx\n", seed,
               digest_of(EMPTY_DIGEST, expected.pixels,
                         rfx_picture_area(&expected) * sizeof(rfx_pixel)));

    size_t changes = 0;
    for (size_t i = 1; i < rfx_picture_area(&expected); i++)
        changes += expected.pixels[i] != expected.pixels[i - 1];
    const bool same =
        memcmp(expected.pixels, actual.pixels, rfx_picture_area(&actual) * sizeof(rfx_pixel)) == 0;
    if (!same || changes < 100)
        printf("%s: scene %d %s\n", rfx_cpu_names[level], seed,
               same ? "is blank" : "differs from C");
    rfx_picture_free(&expected);
    rfx_picture_free(&actual);
    rfx_arena_free(&arena);
    return same && changes >= 100;
}

int main(int argc, char **argv)
{
    bool passed = true, saw_required = argc < 2;
    for (rfx_cpu level = RFX_CPU_C; level < RFX_CPU_COUNT; level++) {
        if (!rfx_cpu_has(level))
            continue;
        saw_required = saw_required || strcmp(argv[1], rfx_cpu_names[level]) == 0;
        for (int seed = 1; seed <= SCENES; seed++)
            passed = matches_c(level, seed) && passed;
        fprintf(stderr, "%s checked\n", rfx_cpu_names[level]);
    }
    return passed && saw_required ? EXIT_SUCCESS : EXIT_FAILURE;
}
