/* Scene files: their errors, copies, motion and cameras, and the samples. */
#include "support/harness.h"

#include <limits.h>
#include <math.h>

#define BARE "look: plain\nwobble: 0\ndissolve: 0\n"
/* Nearly without perspective: 20 pixels to the metre in a frame 200 high. */
#define FAR_OFF BARE "eye: [0, 0, 500]\ntarget: [0, 0, 0]\nfov: 1.14588\n"
#define RED RGBA(255, 0, 0, 255)

static clip play(const char *scene, const char *options)
{
    succeed("cp $SOURCE/samples/walker.glb .");
    save_text("a.yaml", scene);
    return draw("mirage", "a.yaml", text("size=200x200 %s", options));
}

typedef struct bounds {
    int left, top, right, bottom; /* the last two are just outside */
} bounds;

static bounds red_bounds(clip frames, int frame)
{
    bounds box = {INT_MAX, INT_MAX, 0, 0};
    for (int y = 0; y < frames.height; y++)
        for (int x = 0; x < frames.width; x++)
            if (*pixel_at(frames, frame, x, y) == RED)
                box = (bounds){x < box.left ? x : box.left, y < box.top ? y : box.top,
                               x < box.right ? box.right : x + 1, y + 1};
    assert_true(box.right > 0);
    return box;
}

static void the_ground_lifts_an_object_once(void **state)
{
#define HILL FAR_OFF "objects:\n  - {shape: box, size: [8, 2, 8], ground: true}\n"
#define PEBBLES "{shape: box, material: red, on-ground: true}"
    const bounds alone = red_bounds(play(HILL "  - " PEBBLES, "frames=1"), 0),
                 grouped = red_bounds(
                     play(HILL "  - {on-ground: true, group: [" PEBBLES "]}", "frames=1"), 0);
    assert_int_equal(alone.bottom, 60);
    assert_memory_equal(&alone, &grouped, sizeof alone);
}

static void naming_the_usual_look_keeps_the_files_own(void **state)
{
    static const char scene[] = "sky-top: red\nobjects: [{shape: box}]";
    assert_int_equal(largest_difference(play(scene, "frames=1"), play(scene, "frames=1 look=dusk")),
                     0);
}

static void errors_give_the_line_and_column(void **state)
{
    static const char *const cases[][3] = {
        {"objects:\n  - {shape: bax}\n", "a.yaml:2:13: ", "box"},
        {"objects:\n  - shape: box\n    sise: [1, 1, 1]\n", "a.yaml:3:5: ", "size"},
        {"objects:\n  - {shape: box, material: stone}\n", "a.yaml:2:28: ", "stone"},
        {"objects:\n  - {model: gone.glb}\n", "a.yaml:2:13: ", "gone.glb"},
        {"bloom: lots\nobjects: [{shape: box}]\n", "a.yaml:1:8: ", "lots"},
        {"objects:\n  - {shape: box\n", "a.yaml:3:1: ", ""},
        {"objects: [{shape: box, repeat: {count: 99, scale: 2}}]\n", "a.yaml:1:32: ", "copy 15"},
        {"look: day\nfov:\u00a040\nobjects: [{shape: box}]\n", "a.yaml:", "no-break space"},
        {"things: {a: {use: a}}\nobjects: [{use: a}]\n", "a.yaml:1:", ""},
        {"objects: [{shape: box, scatter: {count: 3000000}}]\n", "a.yaml:1:41: ", "2000000"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        save_text("a.yaml", cases[i][0]);
        refuse(cases[i][1], "rasterfx mirage a.yaml -o a.png");
        refuse(cases[i][2], "rasterfx mirage a.yaml -o a.png");
    }
}

static void a_shape_stands_on_its_origin_at_its_size(void **state)
{
    static const char *const shapes[] = {"box", "cylinder", "cone", "sphere"};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const bounds box = red_bounds(
            play(text(FAR_OFF "objects: [{shape: %s, size: [4, 3, 1], at: [1, -2, 0], material: "
                              "'#ff0000'}]",
                      shapes[i]),
                 "frames=1"),
            0);
        assert_float_equal(box.left, 80, 1);
        assert_float_equal(box.right, 160, 1);
        assert_float_equal(box.top, 80, 1);
        assert_float_equal(box.bottom, 140, 1);
    }
}

static void a_repeat_is_its_copies_written_out(void **state)
{
    const clip repeated = play(FAR_OFF "things: {post: {shape: box, size: [1, 2, 0.5]}}\n"
                                       "objects: [{use: post, at: [-3, -1, 0], repeat: {count: 3, "
                                       "step: [3, 1, 0], turn: 90}}]",
                               "frames=1");
    const clip written =
        play(FAR_OFF "objects:\n- {shape: box, size: [1, 2, 0.5], at: [-3, -1, 0]}\n"
                     "- {shape: box, size: [0.5, 2, 1]}\n"
                     "- {shape: box, size: [1, 2, 0.5], at: [3, 1, 0]}",
             "frames=1");
    assert_float_equal(share_covered(repeated, 0), 0.05, 1e-6);
    assert_int_equal(largest_difference(repeated, written), 0);
}

static void a_repeat_scales_each_copy_from_the_one_before(void **state)
{
    const clip frame = play(FAR_OFF "objects: [{shape: box, size: [2, 2, 0.1], repeat: {count: 3, "
                                    "step: [2, 0, 0], scale: 0.5}}]",
                            "frames=1");
    assert_float_equal(share_covered(frame, 0), (4 + 1 + 0.25) / 100, 1e-6);
}

static clip scatter_from(int seed)
{
    return play(text(FAR_OFF
                     "objects: [{shape: box, size: [0.2, 0.2, 0.2], material: '#ff0000', "
                     "scatter: {count: 300, area: [8, 4, 0], clear: 2, turn: 0, seed: %d}}]",
                     seed),
                "frames=1");
}

static void a_scatter_follows_its_seed_and_keeps_its_strip_clear(void **state)
{
    const clip frame = scatter_from(1);
    assert_int_equal(largest_difference(frame, scatter_from(1)), 0);
    assert_int_equal(largest_difference(frame, scatter_from(2)), 255);
    assert_float_equal(red_bounds(frame, 0).left, 20, 3);
    assert_float_equal(red_bounds(frame, 0).right, 180, 3);
    for (int i = 0; i < 34 * 200; i++)
        assert_int_equal(*pixel_at(frame, 0, 83 + i % 34, i / 34), 0);
}

static void a_traveller_keeps_its_speed_and_stays_on_the_ground(void **state)
{
    const clip frames =
        play(FAR_OFF "objects:\n- {shape: box, size: [12, 0.01, 2], roll: 20, ground: true}\n"
                     "- {shape: box, size: [0.2, 1, 0.2], material: '#ff0000', speed: 2, path: "
                     "[[-4, 0, 0], [4, 0, 0]]}",
             "fps=2");
    for (int n = 1; n < frames.frames - 1; n++) {
        const bounds box = red_bounds(frames, n), before = red_bounds(frames, n - 1);
        const double x = (box.left + box.right) / 2.0 - 100;
        assert_float_equal(100 - box.top, 20 + x * tan(20 * M_PI / 180), 1.5);
        assert_float_equal(box.left - before.left, 19.4, 1.5);
    }
    assert_in_range(frames.frames, 8, 9);
}

/* Seen from ground level, the lowest row holds only the soles that are down. */
static void feet_do_not_slide_at_any_speed(void **state)
{
    static const double speeds[] = {0.5, 1, 2};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        const clip frames = play(
            text(FAR_OFF
                 "objects: [{model: walker.glb, speed: %g, path: [[-1.5, 0, 0], [1.5, 0, 0]]}]",
                 speeds[i]),
            text("size=400x100 eye=0,0,50 fps=%g", 30 * speeds[i]));
        int touched = 0;
        for (int x = 0; x < frames.width; x++) {
            bool is_touched = false;
            for (int n = 0; n < frames.frames; n++)
                is_touched |= *pixel_at(frames, n, x, 49) != 0;
            touched += is_touched;
        }
        /* Six footprints of about 25 cm; a sliding foot would smear over all 3 m. */
        assert_in_range(touched, 100, 200);
    }
}

static void follow_and_side_keep_the_traveller_in_place(void **state)
{
    static const char *const cameras[] = {"follow", "side"};
    for (size_t i = 0; i < COUNT(cameras); i++) {
        const clip frames =
            play(BARE "objects: [{shape: box, material: '#ff0000', path: [[0, 0, 0], [12, 0, 0]]}]",
                 text("camera=%s fps=1", cameras[i]));
        assert_int_equal(frames.frames, 10);
        for (int n = 3; n < 8; n++) {
            assert_float_equal(red_bounds(frames, n).left, red_bounds(frames, 2).left, 1);
            assert_float_equal(red_bounds(frames, n).top, red_bounds(frames, 2).top, 1);
        }
    }
}

static void keyframes_move_the_camera_and_options_override_them(void **state)
{
    const char *scene = BARE "fov: 1.14588\neye: {0s: [0, 0, 500], 2s: [4, 0, 500], ease: linear}\n"
                             "target: {0s: [0, 0, 0], 2s: [4, 0, 0], ease: linear}\n"
                             "objects: [{shape: box, material: '#ff0000'}]";
    const clip moving = play(scene, "fps=2"),
               still = play(scene, "fps=2 frames=4 eye=0,0,500 target=0,0,0");
    assert_int_equal(moving.frames, 4);
    for (int n = 0; n < 4; n++) {
        assert_int_equal(red_bounds(moving, n).left, 90 - 20 * n);
        assert_int_equal(red_bounds(still, n).left, 90);
    }
}

static void a_file_saved_on_windows_gives_the_same(void **state)
{
    const clip clean =
        play(FAR_OFF "objects:\n  - shape: cone\n    material: '#ff0000'\n", "frames=1");
    succeed("printf '\\xef\\xbb\\xbf' | cat - a.yaml | sed 's/$/\\r/' > B.YML; iconv -t UTF-16 "
            "a.yaml > c.yaml");
    assert_int_equal(largest_difference(clean, draw("mirage", "B.YML", "size=200x200 frames=1")),
                     0);
    assert_int_equal(largest_difference(clean, draw("mirage", "c.yaml", "size=200x200 frames=1")),
                     0);
}

static void the_manuals_first_scene_renders(void **state)
{
    succeed(
        "cp $SOURCE/samples/walker.glb . && "
        "awk '/^```$/ {exit} taking; /^```yaml/ {taking = 1}' $SOURCE/docs/scenes.md > first.yaml");
    const clip frames = draw("mirage", "first.yaml", "size=160x90 fps=1/4");
    assert_int_equal(frames.frames, 2);
    const clip second = {frames.width, frames.height, 1, pixel_at(frames, 1, 0, 0)};
    assert_true(share_within(second, (clip){frames.width, frames.height, 1, frames.pixels}, 2) <
                0.9);
}

static void the_samples_have_the_same_bits_everywhere(void **state)
{
    static const char *const names[] = {"torii", "forest"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *command =
            text("rasterfx mirage $SOURCE/samples/%s.yaml -s 213x121 --start 3 -n 2 -q", names[i]);
        succeed("%s --cpu c --threads 1 -o a.rgba && %s --threads 3 -o b.rgba && cmp a.rgba b.rgba",
                command, command);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_ground_lifts_an_object_once),
        TEST(naming_the_usual_look_keeps_the_files_own),
        TEST(errors_give_the_line_and_column),
        TEST(a_shape_stands_on_its_origin_at_its_size),
        TEST(a_repeat_is_its_copies_written_out),
        TEST(a_repeat_scales_each_copy_from_the_one_before),
        TEST(a_scatter_follows_its_seed_and_keeps_its_strip_clear),
        TEST(a_traveller_keeps_its_speed_and_stays_on_the_ground),
        TEST(feet_do_not_slide_at_any_speed),
        TEST(follow_and_side_keep_the_traveller_in_place),
        TEST(keyframes_move_the_camera_and_options_override_them),
        TEST(a_file_saved_on_windows_gives_the_same),
        TEST(the_manuals_first_scene_renders),
        TEST(the_samples_have_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
