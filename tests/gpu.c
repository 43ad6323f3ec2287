/* --device gpu against the CPU, on whatever EGL has: llvmpipe, where there is no GPU. */
#include "support/harness.h"

#include <string.h>

#define MAKE_SCENE BINARY_DIR "/tests/reference/make_scene "
#define LANDSCAPE_VIEW "--eye 0,6,0 --target 0,0,-20 --unit 1 --wobble 28 --dissolve 30"

/* Mesa keeps memory that it never frees. */
#define ON_GPU "ASAN_OPTIONS=detect_leaks=0 rasterfx --device gpu "

static void assert_agrees(const char *words)
{
    succeed("rasterfx %s -s 480x270 -o cpu.mkv && " ON_GPU "%s -s 480x270 -j 3 -o gpu.mkv", words,
            words);
    const clip ours = decode("cpu.mkv"), theirs = decode("gpu.mkv");
    for (int n = 0; n < ours.frames; n++) {
        const double agreeing = share_within(frame_of(ours, n), frame_of(theirs, n), 3);
        print_message("%.3f%% agree: %s\n", 100 * agreeing, words);
        assert_true(agreeing >= 0.99);
    }
    assert_true(share_within(frame_of(ours, 0), frame_of(ours, ours.frames - 1), 3) < 0.98);
}

static void the_worlds_agree(void **state)
{
    assert_agrees("mirage $SOURCE/samples/torii.yaml -r 1/3 -n 4");
    assert_agrees("mirage $SOURCE/samples/forest.yaml -r 1/3 -n 2");
    assert_agrees("mirage $SOURCE/samples/forest.yaml -r 1/3 -n 2 --antialias 2");
}

static void every_kind_of_surface_agrees(void **state)
{
    succeed(MAKE_SCENE "textured a.glb && " MAKE_SCENE "shapes b.glb");
    assert_agrees("mirage a.glb --look plain -r 1 -n 2 " LANDSCAPE_VIEW);
    assert_agrees("mirage a.glb -r 1 -n 2 " LANDSCAPE_VIEW);
    assert_agrees("mirage b.glb --look plain -r 1 -n 2 " LANDSCAPE_VIEW);
    assert_agrees("mirage $SOURCE/samples/walker.glb --background transparent -r 1/3 -n 3");
}

static void pictures_and_videos_agree(void **state)
{
    succeed("ffmpeg -v error -f lavfi -i testsrc=s=480x270:r=1:d=8 -c:v png a.mov");
    assert_agrees("mirage a.mov -r 1/2 -n 4");
    assert_agrees("mirage $SOURCE/samples/logo.png -r 1/3 -n 3");
}

static void real_models_agree(void **state)
{
    need_shared();
    char *paths = (char *)succeed(
        "find $SHARED/corpus -name Fox.glb -o -name Duck.glb -o -name CesiumMan.glb");
    int count = 0;
    for (const char *path; (path = strsep(&paths, "\n")) && path[0]; count++)
        assert_agrees(text("mirage '%s' -r 1/3 -n 3", path));
    assert_int_equal(count, 3);
}

/* Threads take turns at one shadow map, which is seldom cleared. */
static void a_frame_keeps_nothing_of_those_before(void **state)
{
    static const char job[] = ON_GPU "mirage $SOURCE/samples/walker.glb -s 160x90 --camera orbit "
                                     "-r 4 --format framemd5 -o -";
    const char *last_hash = "| tail -1 | awk '{print $NF}'";
    for (int frames = 8; frames <= 10; frames += 2)
        assert_string_equal(succeed("%s -j 1 -n %d %s", job, frames, last_hash),
                            succeed("%s --start %f -n 1 %s", job, (frames - 1) / 4.0, last_hash));
}

static void it_says_what_draws_and_what_cannot(void **state)
{
    static const char job[] = "mirage $SOURCE/samples/walker.glb -s 32x32 -n 1";
    assert_string_equal(succeed("rasterfx %s -o a.mkv --json | jq -r .renderer", job), "cpu\n");
    succeed(ON_GPU "%s -o b.mkv --json | jq -e '.renderer | length > 3'", job);
    succeed(
        "echo \"- {effect: mirage, input: $SOURCE/samples/walker.glb, size: 32x32, device: gpu, "
        "output: a.png}\" | ASAN_OPTIONS=detect_leaks=0 rasterfx batch - --json | "
        "jq -e '.renderer | length > 3'");
    assert_contains(run(ON_GPU "%s --check a.mkv", job).err, "an exact --check will fail");
    refuse("--device gpu: ", "__EGL_VENDOR_LIBRARY_FILENAMES=none.json " ON_GPU "%s -o c.mkv", job);
    assert_int_not_equal(run("ldd $(command -v rasterfx) | grep libEGL").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_worlds_agree),
        TEST(every_kind_of_surface_agrees),
        TEST(pictures_and_videos_agree),
        TEST(real_models_agree),
        TEST(a_frame_keeps_nothing_of_those_before),
        TEST(it_says_what_draws_and_what_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
