/* Our rasterizer against the same scenes on llvmpipe, drawn by the program in reference/. */
#include "support/harness.h"

#include <stdlib.h>

#define REFERENCE BINARY_DIR "/tests/reference/"
#define LANDSCAPE_VIEW "eye=0,6,0 target=0,0,-20 unit=1"

/* Both programs take the same NAME=VALUE options. */
static void assert_agrees(const char *model, const char *view, double least_covered)
{
    static const char *const mirages[] = {"wobble=0 dissolve=0", "wobble=28 dissolve=0",
                                          "wobble=0 dissolve=30", "wobble=28 dissolve=30"};
    clip frames[COUNT(mirages)];
    for (size_t i = 0; i < COUNT(mirages); i++) {
        const char *options =
            text("size=640x360 frames=1 start=%.1f %s %s", 1.3 + (double)i / 5, view, mirages[i]);
        /* Mesa keeps memory that it never frees. */
        succeed("ASAN_OPTIONS=detect_leaks=0 " REFERENCE "gl_mirage '%s' %s out=theirs.png", model,
                options);
        frames[i] = draw("mirage", model, text("look=plain %s", options));
        const double agreeing = share_within(frames[i], decode("theirs.png"), 2);
        print_message("%.3f%% agree: %s %s\n", 100 * agreeing, model, mirages[i]);
        assert_true(agreeing >= 0.998);
        assert_true(share_covered(frames[i], 0) >= least_covered);
        assert_true(i == 0 || share_within(frames[i], frames[0], 2) < 0.995);
    }
}

static void landscapes_agree(void **state)
{
    succeed(REFERENCE "make_scene landscape coarse.glb 3000 && " REFERENCE
                      "make_scene landscape fine.glb 300000");
    assert_agrees("coarse.glb", LANDSCAPE_VIEW, 0.5);
    assert_agrees("fine.glb", LANDSCAPE_VIEW, 0.5);
    assert_agrees("coarse.glb", "eye=3,30,140 target=0,0,-30 fov=25 unit=2 mirage-start=55", 0.1);
}

static void nested_mirrored_and_clipped_shapes_agree(void **state)
{
    succeed(REFERENCE "make_scene shapes a.glb");
    assert_agrees("a.glb", LANDSCAPE_VIEW, 0.08);
}

static void textures_masks_and_blending_agree(void **state)
{
    succeed(REFERENCE "make_scene textured a.glb");
    assert_agrees("a.glb", LANDSCAPE_VIEW, 0.5);
}

static void skin_morphs_and_node_motion_agree(void **state)
{
    succeed(REFERENCE "make_scene skinned a.glb");
    assert_agrees("a.glb", "eye=0,2,6 target=0,2,0 unit=0.18 animation=0", 0.01);
}

static void real_models_agree(void **state)
{
    static const char *const models[][2] = {
        {"Fox/Fox.glb", "eye=170,70,60 target=0,35,0 unit=5.5 animation=2"},
        {"BoxAnimated/BoxAnimated.glb", "eye=2,2.8,2.6 target=0,1.5,0 unit=0.11 animation=0"},
        {"AnimatedMorphCube/AnimatedMorphCube.glb",
         "eye=2,1.4,2.6 target=0,0,0 unit=0.11 animation=0"},
        {"OrientationTest/OrientationTest.glb", "eye=14,10,16 target=0,0,0 unit=0.6"},
    };
    need_shared();
    for (size_t i = 0; i < COUNT(models); i++)
        assert_agrees(text("%s/corpus/scenes/gltf/%s", getenv("SHARED"), models[i][0]),
                      models[i][1], 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(landscapes_agree),
        TEST(nested_mirrored_and_clipped_shapes_agree),
        TEST(textures_masks_and_blending_agree),
        TEST(skin_morphs_and_node_motion_agree),
        TEST(real_models_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
