/* Reading OBJ, PLY, STL and FBX; and damaged files of every kind. */
#include "support/harness.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

#define FACING \
    "look=plain wobble=0 dissolve=0 unit=1 eye=0,0,1 target=0,0,0 size=16x16 frames=1 up=y"
#define TEAL RGBA(0, 128, 128, 255)

#define SQUARE_OBJ                                                                              \
    "mtllib my car.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt .5 .5\nusemtl paint\nf 1/1 " \
    "2/1 3/1 4/1\n"
#define SQUARE_PLY                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float " \
    "z\n"                                                                                          \
    "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"              \
    "property list uchar int vertex_indices\nend_header\n-1 -1 0 0 128 128\n1 -1 0 0 128 128\n"    \
    "1 1 0 0 128 128\n-1 1 0 0 128 128\n4 0 1 2 3\n"
#define TRIANGLE_STL                                                                      \
    "solid a\nfacet normal 0 0 0\nouter loop\nvertex -9 -9 0\nvertex 9 -9 0\nvertex 0 9 " \
    "0\nendloop\nendfacet\nendsolid a\n"

static void assert_fills(const char *model, uint32_t color)
{
    assert_int_equal(largest_difference(draw("mirage", model, FACING), solid(16, 16, color)), 0);
}

static void an_obj_finds_its_material_and_texture(void **state)
{
    save_text("my car.obj", SQUARE_OBJ);
    save_text("my car.mtl", "newmtl paint\nmap_Kd my tex.png\n");
    save_png("my tex.png", solid(4, 4, TEAL));
    assert_fills("my car.obj", TEAL);

    succeed("mkdir far; printf '\\xef\\xbb\\xbf' | cat - 'my car.obj' | sed 's/$/ \\r/' > "
            "far/CAR.OBJ; cp my*.png far;"
            "printf '\\xef\\xbb\\xbfnewmtl paint\\r\\n\\tmap_Kd C:\\\\art\\\\MY TEX.png\\r\\n' > "
            "'far/my car.mtl'");
    assert_fills("far/CAR.OBJ", TEAL);

    const result bare = run("rm 'my tex.png'; rasterfx mirage 'my car.obj' -s 16x16 -n 1 -o a.mp4");
    assert_int_equal(bare.status, 0);
    assert_contains(bare.err, "the texture my tex.png is missing");
    assert_contains(
        run("echo junk > 'my tex.png'; rasterfx mirage 'my car.obj' -o a.mp4 --dry-run").err,
        "without the texture my tex.png");
    assert_contains(run("rm 'my car.mtl'; rasterfx mirage 'my car.obj' -o a.mp4 --dry-run").err,
                    "my car.mtl is missing");
}

static void a_models_own_files_are_never_overwritten(void **state)
{
    save_text("my car.obj", SQUARE_OBJ);
    save_text("my car.mtl", "newmtl paint\nmap_Kd car.png\n");
    save_png("car.png", solid(4, 4, TEAL));
    refuse("overwrite", "rasterfx mirage 'my car.obj' -q -o car.png");
    assert_fills("my car.obj", TEAL);
}

static void ply_and_stl_are_read_whatever_their_names(void **state)
{
    save_text("ply.dat", SQUARE_PLY);
    assert_fills("ply.dat", TEAL);
    save_text("stl.dat", TRIANGLE_STL);
    assert_float_equal(share_covered(draw("mirage", "stl.dat", FACING), 0), 1, 0);
    succeed("rasterfx mirage - -s 16x16 -o a.png < ply.dat");
}

static void a_cut_ply_is_refused(void **state)
{
    save_text("whole.ply", SQUARE_PLY);
    refuse("no end_header", "head -c 60 whole.ply > a.ply; rasterfx mirage a.ply -o a.png");
    refuse("cut short", "head -c -4 whole.ply > a.ply; rasterfx mirage a.ply -o a.png");
    refuse("cut short",
           "sed 's/vertex 4/vertex 4000000000/' whole.ply > a.ply; rasterfx mirage a.ply -o a.png");
    refuse("no faces", "sed 's/face 1/face 0/' whole.ply > a.ply; rasterfx mirage a.ply -o a.png");
    refuse("a.ply: ",
           "sed 's/^4 0 1 2 3/4 0 1 2 99/' whole.ply > a.ply; rasterfx mirage a.ply -o a.png");
}

static void a_binary_ply_may_start_with_a_line_feed(void **state)
{
    static const float corners[] = {-9.0000095f, -9, 0, 9, -9, 0, 0, 9, 0};
    assert_int_equal(*(const char *)corners, '\n');
    save_bytes("corners", corners, sizeof corners);
    succeed("printf 'ply\\nformat binary_little_endian 1.0\\nelement vertex 3\\nproperty float x\\n"
            "property float y\\nproperty float z\\nelement face 1\\n"
            "property list uchar uchar vertex_indices\\nend_header\\n' | cat - corners > a.ply;"
            "printf '\\3\\0\\1\\2' >> a.ply");
    assert_float_equal(share_covered(draw("mirage", "a.ply", FACING), 0), 1, 0);
}

static void a_cut_stl_or_obj_is_refused(void **state)
{
    save_text("whole.stl", TRIANGLE_STL);
    save_text("whole.obj", SQUARE_OBJ);
    refuse("cut short", "head -c -12 whole.stl > a.stl; rasterfx mirage a.stl -o a.png");
    refuse("cut short", "head -c -9 whole.obj > a.obj; rasterfx mirage a.obj -o a.png");
}

static void framing_ignores_stray_vertices_and_far_origins(void **state)
{
    const char *options = "size=96x64 start=6 frames=1 look=plain";
    save_text("near.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nf 1 2 3\n");
    save_text("stray.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nv 9999 0 0\nf 1 2 3\n");
    save_text("far.obj", "v 500000 0 4000000\nv 500008 0 4000000\nv 500000 8 4000000\nf 1 2 3\n");
    const clip near = draw("mirage", "near.obj", options);
    assert_true(share_covered(near, 0) > 0.05);
    assert_int_equal(largest_difference(near, draw("mirage", "stray.obj", options)), 0);
    assert_true(share_within(near, draw("mirage", "far.obj", options), 0) > 0.98);
}

/* Cuts and flipped bytes either draw something or get one line of error. */
static void assert_survives_damage(const char *path, int cases)
{
    const result whole = run("cat \"%s\"", path);
    const char *damaged = text("damaged%s", strrchr(path, '.'));
    char *bytes = scratch_memory(whole.out_size);
    generator random = {1};
    int refused = 0;
    for (int i = 0; i < cases; i++) {
        const int size = (int)whole.out_size;
        memcpy(bytes, whole.out, size);
        for (int flips = i % 4; flips > 0; flips--) {
            const int at = random_int(&random, 0, i % 8 < 4 && size > 3000 ? 3000 : size - 1);
            bytes[at] = (char)(i % 3 ? (int)random_word(&random) : '0' + random_int(&random, 0, 9));
        }
        save_bytes(damaged, bytes, i % 4 ? size : random_int(&random, 1, size - 1));
        const result outcome =
            run("rasterfx mirage %s -q -s 48x32 -r 1 -n 3 --start 4 --format null", damaged);
        if (outcome.status != 0 &&
            (outcome.status != 2 || strncmp(outcome.err, "rasterfx: damaged.", 18) != 0))
            fail_msg("case %d of %s exited %d:\n%s", i, path, outcome.status, outcome.err);
        refused += outcome.status == 2;
    }
    assert_in_range(refused, 1, cases - 1);
}

static void damage_never_crashes_or_hangs(void **state)
{
    succeed(BINARY_DIR "/tests/reference/make_scene skinned a.glb");
    save_text("a.obj", SQUARE_OBJ);
    save_text("a.ply", SQUARE_PLY);
    save_text("a.stl", TRIANGLE_STL);
    assert_survives_damage("a.glb", 24);
    assert_survives_damage("a.obj", 12);
    assert_survives_damage("a.ply", 16);
    assert_survives_damage("a.stl", 12);
}

static void damaged_fbx_never_crashes_or_hangs(void **state)
{
    need_shared();
    assert_survives_damage("$SHARED/corpus/scenes/fbx/skinned_huesitos.fbx", 16);
}

static bool lacks_decoder_for(const char *path)
{
    const bool lacks =
        strstr(path, "Draco") && run("ldd $(command -v rasterfx) | grep libdraco").status != 0;
    if (lacks)
        print_message("Skipped: this assimp was built without Draco\n");
    return lacks;
}

static void every_corpus_model_shows_but_a_point_cloud(void **state)
{
    need_shared();
    char *paths = (char *)succeed(
        "find $SHARED/corpus/scenes -regex '.*\\.\\(glb\\|gltf\\|obj\\|fbx\\|ply\\|stl\\)'");
    int shown = 0;
    for (const char *path; (path = strsep(&paths, "\n")) && path[0];) {
        if (lacks_decoder_for(path))
            continue;
        if (strstr(path, "points.ply")) {
            refuse("holds points", "rasterfx mirage '%s' -o a.png", path);
            continue;
        }
        const clip frame = draw("mirage", path, "size=96x64 start=6 frames=1 look=plain");
        if (share_covered(frame, 0) < 0.02)
            fail_msg("%s is hardly there", path);
        shown++;
    }
    assert_true(shown > 50);
}

static void one_model_in_several_formats_looks_the_same(void **state)
{
    static const char *const twins[][2] = {
        {"kaykit-city/car_taxi.gltf", "kaykit-city/car_taxi.fbx"},
        {"kaykit-city/car_taxi.gltf", "kaykit-city/car_taxi_unity.fbx"},
        {"gltf/Duck/Duck.glb", "gltf/Duck/glTF-Quantized/Duck.gltf"},
        {"gltf/Duck/Duck.glb", "gltf/Duck/glTF-Draco/Duck.gltf"},
    };
    need_shared();
    for (size_t i = 0; i < COUNT(twins); i++) {
        if (lacks_decoder_for(twins[i][1]))
            continue;
        clip frames[2];
        for (int k = 0; k < 2; k++)
            frames[k] = draw("mirage", text("%s/corpus/scenes/%s", getenv("SHARED"), twins[i][k]),
                             "size=200x150 start=6 frames=1 look=plain");
        assert_true(share_within(frames[0], frames[1], 4) > 0.98);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_obj_finds_its_material_and_texture),
        TEST(a_models_own_files_are_never_overwritten),
        TEST(ply_and_stl_are_read_whatever_their_names),
        TEST(a_cut_ply_is_refused),
        TEST(a_binary_ply_may_start_with_a_line_feed),
        TEST(a_cut_stl_or_obj_is_refused),
        TEST(framing_ignores_stray_vertices_and_far_origins),
        TEST(damage_never_crashes_or_hangs),
        TEST(damaged_fbx_never_crashes_or_hangs),
        TEST(every_corpus_model_shows_but_a_point_cloud),
        TEST(one_model_in_several_formats_looks_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
