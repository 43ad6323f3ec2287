/* Scenes as users meet them: cameras, lengths, pictures, and the rasterizer's promises. */
#include "support/harness.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define STILL_AND_PLAIN "look=plain wobble=0 dissolve=0 unit=1 frames=1 "

/* An eight-sided cone, with its tip along +Z or +Y. */
static void save_cone(const char *path, double scale, bool z_up)
{
    FILE *file = fopen(path, "w");
    for (int i = 0; i <= 8; i++) {
        const double out = i < 8 ? scale : 0, across = out * cos(i * M_PI / 4),
                     up = i < 8 ? 0 : 3 * scale;
        const double towards = -out * sin(i * M_PI / 4);
        fprintf(file, "v %.9g %.9g %.9g\n", across, z_up ? -towards : up, z_up ? up : towards);
    }
    for (int i = 1; i <= 8; i++)
        fprintf(file, "f %d %d 9\n", i, i % 8 + 1);
    fclose(file);
}

static int covered_in_row(clip frame, int y)
{
    int covered = 0;
    for (int x = 0; x < frame.width; x++)
        covered += *pixel_at(frame, 0, x, y) != 0;
    return covered;
}

static void scale_does_not_matter(void **state)
{
    const char *options = "size=320x180 fps=1 background=transparent";
    save_cone("one.obj", 1, false);
    save_cone("tiny.obj", 0.001, false);
    save_cone("huge.obj", 1000, false);
    const clip frames = draw("mirage", "one.obj", options);
    assert_true(share_within(frames, draw("mirage", "tiny.obj", options), 2) > 0.999);
    assert_true(share_within(frames, draw("mirage", "huge.obj", options), 2) > 0.999);
}

static void a_fixed_camera_sees_from_very_near_and_very_far(void **state)
{
    /* A small triangle on a vast ground. */
    save_text("a.obj",
              "v -1 1 0\nv 1 1 0\nv 0 2 0\nv -900 0 9\nv 900 0 9\nv 0 0 -200\nf 1 2 3\nf 4 5 6\n");
    const char *options = "look=plain wobble=0 dissolve=0 size=64x64 frames=1";
    assert_int_not_equal(
        *pixel_at(draw("mirage", "a.obj", text("%s eye=0,1.4,3 target=0,1.4,0", options)), 0, 32,
                  29),
        0);
    save_cone("cone.obj", 1, false);
    assert_true(
        share_covered(draw("mirage", "cone.obj", text("%s eye=0,1,300 fov=1", options)), 0) > 0.05);
}

static void z_up_puts_the_tip_on_top(void **state)
{
    save_cone("y.obj", 1, false);
    save_cone("z.obj", 1, true);
    const char *options = "size=160x120 start=6 frames=1 look=plain";
    const clip frame = draw("mirage", "z.obj", text("%s up=z", options));
    assert_true(share_within(frame, draw("mirage", "y.obj", options), 0) > 0.999);
    assert_in_range(covered_in_row(frame, 20), 1, covered_in_row(frame, 90) / 3);
}

static void an_approach_goes_from_shreds_to_whole_and_holds(void **state)
{
    save_cone("cone.obj", 1, false);
    const char *options = "size=320x180 fps=2 look=plain";
    const clip frames = draw("mirage", "cone.obj", options);
    assert_int_equal(frames.frames, 14);

    /* The same camera with no mirage. */
    const char *plan =
        succeed("rasterfx mirage cone.obj -s 320x180 --dry-run --json -o a.mp4 | jq -j "
                "'.outputs[0] | \"mirage-start=\\(.mirage_start)\"'");
    const clip solid_frames =
        draw("mirage", "cone.obj", text("%s %s dissolve=0 wobble=0", options, plan));
    assert_true(share_covered(frames, 0) > 0);
    assert_true(share_covered(frames, 0) < 0.5 * share_covered(solid_frames, 0));
    for (int n = 12; n < 14; n++)
        assert_memory_equal(pixel_at(frames, n, 0, 0), pixel_at(solid_frames, 13, 0, 0),
                            320 * 180 * 4);

    const clip last = {320, 180, 1, pixel_at(frames, 13, 0, 0)};
    int rows = 0;
    for (int y = 0; y < 180; y++)
        rows += covered_in_row(last, y) > 0;
    assert_in_range(rows, 126, 170);
    assert_int_equal(covered_in_row(last, 0) + covered_in_row(last, 179), 0);
}

static void lengths_follow_the_camera(void **state)
{
    static const char *const cases[][2] = {
        {"mirage cone.obj -o a.mp4", "1280x720, 420 frames"},
        {"mirage cone.obj -o a.mp4 --camera-time 2", " 180 frames"},
        {"mirage cone.obj -o a.mp4 --camera fixed", "754 frames"},
        {"mirage cone.obj -o a.mp4 --camera orbit --speed 2", "377 frames"},
        {"mirage cone.obj -o a.mp4 --camera orbit --wobble 0 --dissolve 0", "360 frames"},
        {"darius cone.obj -o a.mp4", "120 frames"},
    };
    save_cone("cone.obj", 1, false);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(succeed("rasterfx %s --dry-run", cases[i][0]), cases[i][1]);

    const result still = run("rasterfx mirage cone.obj -s 160x90 -o half.png");
    assert_contains(still.err, "half-formed moment, at 2.");
    assert_string_equal(run("rasterfx mirage cone.obj -s 160x90 --start 0 -o a.png --dry-run").err,
                        "");
}

static void an_orbit_closes_its_loop(void **state)
{
    save_cone("cone.obj", 1, false);
    const clip frames = draw("mirage", "cone.obj", "size=96x54 fps=2 camera=orbit loops=2");
    assert_int_equal(frames.frames, 50);
    assert_memory_equal(frames.pixels, pixel_at(frames, 25, 0, 0), 25 * 96 * 54 * 4);
    assert_memory_not_equal(frames.pixels, pixel_at(frames, 1, 0, 0), 96 * 54 * 4);
}

static void a_picture_ends_exactly_as_itself(void **state)
{
    const clip picture = noise(61, 47, 0, 1);
    random_pixels(&(generator){2}, picture.pixels, 61 * 9);
    save_png("in.png", picture);
    const clip frames = draw("mirage", "in.png", "fps=1");
    assert_int_equal(frames.frames, 7);
    assert_int_equal(largest_difference((clip){61, 47, 1, pixel_at(frames, 6, 0, 0)}, picture), 0);
    assert_true(share_covered(frames, 0) > 0.005 && share_covered(frames, 0) < 0.2);

    /* The plane itself lands there too, so the hand-over cannot be seen. */
    save_png("art.png", noise(61, 47, 40, 3));
    const char *options = "size=366x188 frames=1";
    assert_true(share_within(draw("mirage", "art.png", text("%s start=5.9999", options)),
                             draw("scroll", "art.png", options), 0) > 0.999);
}

static void a_model_is_a_source_for_scanline_effects(void **state)
{
    save_cone("cone.obj", 1, false);
    succeed(
        "rasterfx mirage cone.obj -s 128x72 --camera fixed --wobble 0 --dissolve 0 -o still.png");
    assert_int_equal(
        largest_difference(draw("darius", "cone.obj", "size=128x72 fps=3 filter=linear"),
                           draw("darius", "still.png", "fps=3 filter=linear")),
        0);
}

static void coarse_meshes_wave(void **state)
{
    /* A wall of two triangles, 12 units tall: over three waves. */
    save_text("wall.obj", "v -3 -6 0\nv 3 -6 0\nv 3 6 0\nv -3 6 0\nf 1 2 3 4\n");
    const clip frame = draw("mirage", "wall.obj",
                            "size=400x400 unit=1 eye=0,0,20 wobble=10 dissolve=0 start=1 frames=1 "
                            "background=transparent bloom=0 antialias=0");
    const double zoom = sqrt(3);
    for (int y = 110; y < 290; y++) {
        int left = 0;
        while (*pixel_at(frame, 0, left, y) == 0)
            left++;
        const double clip_y = (1 - (y + 0.5) / 200) * 20;
        assert_float_equal(left, 200 + 200 * (-3 * zoom + sin(clip_y + 3)) / 20, 1);
    }
}

/* Translucent, so that a pixel drawn twice would show as well as one that is missed. */
static void a_mesh_has_no_cracks_or_overlaps(void **state)
{
    enum { SIDE = 41 };
    save_text("a.mtl", "newmtl veil\nKd 1 1 1\nd 0.6\n");
    for (int seed = 0; seed < 6; seed++) {
        generator random = {seed};
        FILE *file = fopen("a.obj", "w");
        fputs("mtllib a.mtl\nusemtl veil\n", file);
        for (int i = 0; i < SIDE * SIDE; i++) {
            /* With no jitter, edges run through pixel centres. Cubing gives all sizes. */
            const double jitter = seed ? 0.2 : 0;
            const int row = i / SIDE - SIDE / 2;
            const double x = i % SIDE - (SIDE - 1) / 2.0 + random_real(&random, -jitter, jitter);
            const double z = row + random_real(&random, -jitter, jitter);
            fprintf(file, "v %.9g 0 %.9g\n", seed ? x * x * x / 20 + x : x,
                    seed ? z * z * z / 20 + z : z);
        }
        for (int i = 0; i < SIDE * (SIDE - 1); i++)
            if (i % SIDE < SIDE - 1)
                fprintf(file, "f %d %d %d\nf %d %d %d\n", i + 1, i + SIDE + 1, i + 2, i + 2,
                        i + SIDE + 1, i + SIDE + 2);
        fclose(file);
        const char *view =
            seed ? text("eye=0,%d,0 target=%d,0,-%d size=333x211", seed, seed / 2, seed)
                 : "eye=0,10,0 target=0,0,0 fov=90 size=210x210";
        const clip frame = draw("mirage", "a.obj", text(STILL_AND_PLAIN "%s", view));
        assert_int_equal(
            largest_difference(frame, solid(frame.width, frame.height, RGBA(255, 255, 255, 153))),
            0);
    }
}

static void the_earlier_of_two_level_triangles_shows(void **state)
{
    save_text("a.obj", "v -9 -9 0 1 0 0\nv 9 -9 0 1 0 0\nv 0 9 0 1 0 0\n"
                       "v -9 -9 0 0 1 0\nv 9 -9 0 0 1 0\nv 0 9 0 0 1 0\nf 1 2 3\nf 4 5 6\n");
    const clip frame = draw("mirage", "a.obj", STILL_AND_PLAIN "eye=0.3,0.2,2 size=64x64");
    assert_int_equal(largest_difference(frame, solid(64, 64, RGBA(255, 0, 0, 255))), 0);
}

static void files_do_not_depend_on_threads_or_cpu(void **state)
{
    succeed(BINARY_DIR "/tests/reference/make_scene skinned a.glb");
    succeed("set -e; for how in '-j 1' '-j 5' '-j 3 --cpu c'; do d=out${how// /}; mkdir $d;"
            "rasterfx mirage a.glb -s 200x120 -r 3 $how -o $d/a.mp4 -o $d/a.gif -o $d/a.png -o "
            "$d/a.rgba;"
            "diff -r out-j1 $d; done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scale_does_not_matter),
        TEST(a_fixed_camera_sees_from_very_near_and_very_far),
        TEST(z_up_puts_the_tip_on_top),
        TEST(an_approach_goes_from_shreds_to_whole_and_holds),
        TEST(lengths_follow_the_camera),
        TEST(an_orbit_closes_its_loop),
        TEST(a_picture_ends_exactly_as_itself),
        TEST(a_model_is_a_source_for_scanline_effects),
        TEST(coarse_meshes_wave),
        TEST(a_mesh_has_no_cracks_or_overlaps),
        TEST(the_earlier_of_two_level_triangles_shows),
        TEST(files_do_not_depend_on_threads_or_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
