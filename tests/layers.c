/* Layers: where they lie, how they blend, chains and keyframes. */
#include "support/harness.h"

#include <math.h>

#define RED RGBA(255, 0, 0, 255)

static void a_film_of_one_layer_is_the_plain_command(void **state)
{
    save_png("a.png", noise(37, 23, 0, 1));
    const clip plain = draw("xexex", "a.png", "xo=0.4 size=50x30 fps=7 background=navy");
    const clip film =
        draw_film("", "{size: 50x30, fps: 7, background: navy,"
                      " shots: [{layers: [{input: a.png, effect: xexex, xo: 0.4}]}]}");
    assert_int_equal(largest_difference(plain, film), 0);
}

static void assert_red_box(clip frame, int left, int top, int width, int height)
{
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < frame.width; x++)
            assert_int_equal(*pixel_at(frame, 0, x, y),
                             x >= left && x < left + width && y >= top && y < top + height ? RED
                                                                                           : 0);
}

static void anchor_offset_zoom_and_tile_place_the_rectangle(void **state)
{
    static const struct {
        const char *keys;
        int left, top, width, height;
    } cases[] = {
        {"fit: none", 16, 8, 8, 4},
        {"fit: none, anchor: bottom", 16, 16, 8, 4},
        {"fit: none, anchor: top-right, offset: [-3, 2]", 29, 2, 8, 4},
        {"fit: none, anchor: bottom-left, zoom: 3", 0, 8, 24, 12},
        {"fit: none, zoom: 2, offset: '1,-1'", 13, 5, 16, 8},
        {"fit: contain, zoom: 0.5, anchor: left", 0, 5, 20, 10},
        {"fit: none, anchor: top, tile: across", 0, 0, 40, 4},
        {"fit: none, offset: [500, 0]", 0, 0, 0, 0},
        {"zoom: 0", 0, 0, 0, 0},
    };
    save_png("a.png", solid(8, 4, RED));
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_red_box(draw_film("frames=1",
                                 "{size: 40x20, shots: [{layers: [{input: a.png, %s}]}]}",
                                 cases[i].keys),
                       cases[i].left, cases[i].top, cases[i].width, cases[i].height);
        assert_red_box(draw(NULL, "film.yaml", "frames=1 size=80x40"), 2 * cases[i].left,
                       2 * cases[i].top, 2 * cases[i].width, 2 * cases[i].height);
    }
}

static double blend_of(const char *mode, double below, double above)
{
    return mode[0] == 'a'   ? fmin(below + above, 1)
           : mode[0] == 'm' ? below * above
           : mode[0] == 's' ? 1 - (1 - below) * (1 - above)
                            : above;
}

/* As "Compositing and Blending Level 1" has it. */
static void assert_blended(const char *mode, uint32_t below, uint32_t above, uint32_t drawn)
{
    const double back = channel(below, 3) / 255.0, front = 0.6 * channel(above, 3) / 255.0;
    const double alpha = front + back * (1 - front);
    assert_true(fabs(channel(drawn, 3) - 255 * alpha) <= 1);
    for (int c = 0; c < 3; c++) {
        const double b = channel(below, c) / 255.0, s = channel(above, c) / 255.0;
        const double own = (1 - back) * s + back * blend_of(mode, b, s);
        assert_true(fabs(channel(drawn, c) * channel(drawn, 3) / 255.0 -
                         255 * (front * own + back * (1 - front) * b)) <= 2);
    }
}

static void blends_follow_their_formulas(void **state)
{
    const clip below = noise(64, 16, 0, 2), above = noise(64, 16, 0, 3);
    for (int i = 0; i < 64 * 16; i++) {
        above.pixels[i] ^= (uint32_t)(i * 7 % 256) << 24;
        below.pixels[i] ^= (uint32_t)(i < 512 ? 0 : i * 11 % 256) << 24;
    }
    save_png("below.png", below);
    save_png("above.png", above);
    static const char *const modes[] = {"normal", "add", "multiply", "screen"};
    for (size_t m = 0; m < COUNT(modes); m++) {
        const clip drawn =
            draw_film("frames=1",
                      "shots: [{layers: [below.png, {input: above.png, blend: %s, opacity: 0.6}]}]",
                      modes[m]);
        for (int i = 0; i < 64 * 16; i++)
            assert_blended(modes[m], below.pixels[i], above.pixels[i], drawn.pixels[i]);
    }
}

static void a_chain_reads_what_the_effect_before_drew(void **state)
{
    save_png("a.png", noise(48, 30, 0, 4));
    const clip chained = draw_film("start=0.3 frames=1",
                                   "shots: [{layers: [{input: a.png, effect: [{effect: scroll, "
                                   "direction: up}, {effect: darius, edge: mirror}, xexex]}]}]");
    save_png("b.png", draw("scroll", "a.png", "direction=up start=0.3 frames=1"));
    save_png("c.png", draw("darius", "b.png", "edge=mirror start=0.3 frames=1"));
    assert_int_equal(largest_difference(chained, draw("xexex", "c.png", "start=0.3 frames=1")), 0);
}

static void parallax_needs_no_file(void **state)
{
    succeed(
        "cp $SOURCE/samples/{sky,hills,trees}.png . && "
        "rasterfx scroll sky.png hills.png trees.png --speed 0.025 --speed 0.05 --speed 0.1 "
        "--start 1 -o a.png && "
        "ffmpeg -v error -i sky.png -i hills.png -i trees.png -lavfi "
        "'[0]format=gbrap,scroll=hpos=0.9749[a];"
        "[1]format=gbrap,scroll=hpos=0.9499[b];[2]format=gbrap,scroll=hpos=0.8999[c];[a][b]overlay="
        "format=gbrp[d];[d][c]overlay=format=gbrp' b.png");
    assert_int_equal(largest_difference(decode("a.png"), decode("b.png")), 0);
    assert_contains(
        succeed("rasterfx scroll sky.png hills.png --speed 1/2 --speed 1/3 -o a.mp4 --dry-run"),
        "360 frames (6 s at 60 frames/s), mp4, nearest filter, speed 0.5, seamless");
    refuse("--speed is given 2 times for 3 inputs",
           "rasterfx scroll sky.png hills.png trees.png --speed 1 --speed 2 -o a.mp4");
}

static int dot_at(clip frames, int frame)
{
    for (int x = 0; x < frames.width; x++)
        if (*pixel_at(frames, frame, x, 0) == RED)
            return x;
    return -1;
}

static void a_keyframed_speed_is_integrated(void **state)
{
    const clip dot = solid(400, 1, RGBA(0, 0, 0, 255));
    dot.pixels[0] = RED;
    save_png("a.png", dot);
    static const char *const speeds[] = {"30px/s", "{0s: 0, 2s: 100px/s}",
                                         "{0s: 0, 2s: 0.25, ease: in}",
                                         "{1s: 40px/s, 2s: -10px/s, ease: hold}"};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        const clip frames = draw_film("",
                                      "{fps: 10, shots: [{duration: 3, layers: [{input: a.png, "
                                      "effect: scroll, direction: right, speed: %s}]}]}",
                                      speeds[i]);
        for (int n = 0; n < frames.frames; n++) {
            const double t = n / 10.0, early = fmin(t, 2), late = t - early;
            const double gone[] = {30 * t, 25 * early * early + 100 * late,
                                   100 * early * early * early / 12 + 100 * late,
                                   40 * early - 10 * late};
            assert_true(fabs(dot_at(frames, n) - gone[i]) <= 0.501);
        }
    }
    refuse("does not scroll", "rasterfx darius a.png --speed 5px/s -o a.mp4");
}

static void keyframes_ease_numbers_and_colours(void **state)
{
    static const struct {
        const char *ease;
        int quarter;
    } cases[] = {{"linear", 64}, {"in", 16}, {"out", 112}, {"in-out", 40}, {"hold", 0}};
    save_png("a.png", solid(4, 4, RED));
    for (size_t i = 0; i < COUNT(cases); i++) {
        const clip frames = draw_film("",
                                      "{fps: 4, shots: [{duration: 3, layers: [{input: a.png, "
                                      "opacity: {1s: 0, 2s: 1, ease: %s}}]}]}",
                                      cases[i].ease);
        assert_int_equal(channel(*pixel_at(frames, 3, 0, 0), 3), 0);
        assert_int_equal(channel(*pixel_at(frames, 5, 0, 0), 3), cases[i].quarter);
        assert_int_equal(*pixel_at(frames, 11, 0, 0), RED);
    }
    const clip colours = draw_film("", "{size: 2x2, fps: 2, background: {0s: transparent, 1s: red, "
                                       "2s: blue}, shots: [{duration: 2}]}");
    assert_int_equal(*pixel_at(colours, 1, 0, 0), RGBA(255, 0, 0, 128));
    assert_int_equal(*pixel_at(colours, 3, 0, 0), RGBA(128, 0, 128, 255));
}

static void a_layer_shows_between_its_times(void **state)
{
    save_png("a.png", solid(4, 4, RED));
    const clip frames = draw_film("", "{fps: 10, shots: [{duration: 1}, {duration: 1, layers: "
                                      "[{input: a.png, from: 0.2, to: 500ms}]}]}");
    for (int n = 0; n < 20; n++)
        assert_int_equal(*pixel_at(frames, n, 1, 1), n >= 12 && n < 15 ? RED : 0);
    const clip late = draw("still", "a.png", "from=2 fps=1");
    assert_int_equal(*pixel_at(late, late.frames - 1, 0, 0), RED);
}

static void a_scene_is_a_layer_with_keyframes_of_its_own(void **state)
{
    succeed("cp $SOURCE/samples/walker.glb .");
    const clip keyed = draw_film(
        "start=2 frames=1",
        "{size: 96x54, shots: [{duration: 3, layers: [{input: walker.glb, effect: mirage, from: 1, "
        "skip: 3,"
        " sun-color: {1s: '#f00000', 3s: '#0000f0'}, sun-elevation: {0s: 10, 4s: 50}}]}]}");
    const clip plain = draw("mirage", "walker.glb",
                            "size=96x54 start=4 frames=1 sun-color=#780078 sun-elevation=30");
    assert_int_equal(largest_difference(keyed, plain), 0);

    save_png("a.png", solid(96, 54, RED));
    const clip over = draw_film("frames=1", "shots: [{layers: [a.png, walker.glb]}]");
    assert_int_equal(
        largest_difference(over, draw("still", "walker.glb", "size=96x54 frames=1 background=red")),
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_film_of_one_layer_is_the_plain_command),
        TEST(anchor_offset_zoom_and_tile_place_the_rectangle),
        TEST(blends_follow_their_formulas),
        TEST(a_chain_reads_what_the_effect_before_drew),
        TEST(parallax_needs_no_file),
        TEST(a_keyframed_speed_is_integrated),
        TEST(keyframes_ease_numbers_and_colours),
        TEST(a_layer_shows_between_its_times),
        TEST(a_scene_is_a_layer_with_keyframes_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
