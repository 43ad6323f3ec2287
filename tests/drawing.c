/* What frames hold: motion, seams, scaling, alpha and backgrounds. */
#include "support/harness.h"

#define WHITE RGBA(255, 255, 255, 255)
#define BLACK RGBA(0, 0, 0, 255)

static double centre_of_line(clip frames, int frame)
{
    double mass = 0, moment = 0;
    for (int x = 0; x < frames.width; x++) {
        mass += channel(*pixel_at(frames, frame, x, 0), 0);
        moment += channel(*pixel_at(frames, frame, x, 0), 0) * (double)x;
    }
    return moment / mass;
}

static void a_slow_line_moves_evenly(void **state)
{
    const clip line = solid(100, 1, BLACK);
    line.pixels[80] = WHITE;
    save_png("line.png", line);
    /* 0.18 laps of 100 pixels a second is 0.3 pixels a frame. */
    const clip smooth = draw("scroll", "line.png", "speed=0.18 frames=200 filter=linear");
    const clip crisp = draw("scroll", "line.png", "speed=0.18 frames=200 filter=nearest");
    for (int n = 1; n < 200; n++) {
        assert_float_equal(centre_of_line(smooth, n - 1) - centre_of_line(smooth, n), 0.3, 0.02);
        assert_true(centre_of_line(crisp, n) <= centre_of_line(crisp, n - 1));
        assert_float_equal(centre_of_line(crisp, n), 80 - 0.3 * n, 0.51);
    }
}

static void a_solid_picture_stays_solid_across_the_seam(void **state)
{
    static const char *const ways[] = {"left", "right", "up", "down"};
    const clip flat = solid(16, 16, RGBA(201, 77, 3, 255));
    save_png("flat.png", flat);
    for (size_t i = 0; i < COUNT(ways); i++) {
        const char *options = text("filter=linear start=1/32 frames=1 direction=%s", ways[i]);
        assert_int_equal(largest_difference(draw("scroll", "flat.png", options), flat), 0);
    }
}

static void a_day_into_a_loop_is_its_first_lap(void **state)
{
    save_png("in.png", noise(61, 37, 0, 1));
    const clip first = draw("xexex", "in.png", "");
    assert_int_equal(first.frames, 120);
    assert_int_equal(largest_difference(first, draw("xexex", "in.png", "start=86400")), 0);
    assert_int_equal(largest_difference(draw("darius", "in.png", "fps=29.97"),
                                        draw("darius", "in.png", "fps=29.97 start=2002000")),
                     0);
    const clip frame_37 = {61, 37, 1, pixel_at(first, 37, 0, 0)};
    assert_int_equal(largest_difference(frame_37, draw("xexex", "in.png", "start=37/60 frames=1")),
                     0);
}

static void assert_blocks(clip large, clip small, int factor)
{
    for (int y = 0; y < large.height; y++)
        for (int x = 0; x < large.width; x++)
            assert_int_equal(*pixel_at(large, 0, x, y),
                             *pixel_at(small, 0, x / factor, y / factor));
}

static void enlarged_art_keeps_its_blocks(void **state)
{
    const clip checker = solid(2, 2, BLACK);
    checker.pixels[0] = checker.pixels[3] = WHITE;
    save_png("checker.png", checker);
    const clip large = draw("scroll", "checker.png", "scale=4 frames=1");
    assert_int_equal(large.width, 8);
    assert_int_equal(large.height, 8);
    assert_blocks(large, checker, 4);
}

static void ties_fall_one_way_along_a_whole_row(void **state)
{
    const clip stripes = solid(2000, 1, BLACK);
    for (int x = 0; x < 2000; x += 2)
        stripes.pixels[x] = WHITE;
    save_png("stripes.png", stripes);
    /* A sixth of a texel on, every third pixel's centre lies on a border. */
    const clip row = draw("scroll", "stripes.png", "scale=3 start=1/12000 frames=1");
    for (int x = 0; x < 6000; x++)
        assert_int_equal(row.pixels[x], (x + 1) / 3 % 2 ? BLACK : WHITE);
}

static void pixel_draws_small_and_enlarges(void **state)
{
    save_png("in.png", noise(40, 30, 0, 2));
    assert_blocks(draw("xexex", "in.png", "size=120x90 pixel=3 start=0.3 frames=1"),
                  draw("xexex", "in.png", "start=0.3 frames=1"), 3);

    const clip flat = solid(41, 31, WHITE);
    save_png("flat.png", flat);
    assert_int_equal(largest_difference(draw("gradius", "flat.png", "pixel=8 frames=1"), flat), 0);
}

static void soft_edges_do_not_darken(void **state)
{
    const clip veil = solid(9, 9, RGBA(255, 255, 255, 128));
    save_png("veil.png", veil);
    succeed(
        "rasterfx darius veil.png -o a.png && rasterfx darius veil.png --filter linear -o b.png");
    assert_int_equal(largest_difference(decode("a.png"), veil), 0);
    assert_int_equal(largest_difference(decode("b.png"), veil), 0);

    const clip edge = solid(2, 1, RGBA(255, 0, 0, 0));
    edge.pixels[0] = WHITE;
    save_png("edge.png", edge);
    const clip blended = draw("scroll", "edge.png", "filter=linear start=0.25 frames=1");
    assert_in_range(channel(blended.pixels[0], 3), 127, 128);
    assert_int_equal(blended.pixels[0] | BLACK, WHITE);
}

static void backgrounds_lie_under_the_picture(void **state)
{
    save_png("veil.png", solid(20, 1, RGBA(200, 100, 0, 102)));
    /* 40% of the picture, and 60% of the background. */
    assert_int_equal(draw("scroll", "veil.png", "background=#0000fa frames=1").pixels[0],
                     RGBA(80, 40, 150, 255));
    /* Alpha is 0.4 + 0.6 * 0.6 = 0.76, of which the picture has 10/19. */
    assert_int_equal(draw("scroll", "veil.png", "background=#0000be99 frames=1").pixels[0],
                     RGBA(105, 53, 90, 194));

    const clip boxed = draw("scroll", "veil.png", "size=20x3 fit=contain background=Teal frames=1");
    assert_int_equal(*pixel_at(boxed, 0, 5, 0), RGBA(0, 128, 128, 255));
    assert_int_equal(*pixel_at(boxed, 0, 5, 1), RGBA(80, 117, 77, 255));
}

static void auto_is_nearest_only_for_few_colors_unshrunk(void **state)
{
    save_png("few.png", noise(64, 64, 256, 3));
    save_png("many.png", noise(64, 64, 257, 3));
    assert_contains(succeed("rasterfx scroll few.png --dry-run -o a.gif"), "nearest");
    assert_contains(succeed("rasterfx scroll few.png --dry-run -o a.gif -s 64x63"), "nearest");
    assert_contains(succeed("rasterfx scroll few.png --dry-run -o a.gif -s 63x63"), "area");
    assert_contains(succeed("rasterfx scroll few.png --dry-run -o a.gif --pixel 2"), "area");
    assert_contains(succeed("rasterfx scroll many.png --dry-run -o a.gif"), "area");
}

static void a_horizon_of_zero_is_safe(void **state)
{
    save_png("in.png", solid(5, 5, WHITE));
    const clip frame = draw("xexex", "in.png", "horizon=0 frames=1");
    assert_int_equal(*pixel_at(frame, 0, 0, 2), 0);
    assert_int_equal(*pixel_at(frame, 0, 0, 1), WHITE);
    assert_int_equal(
        *pixel_at(draw("xexex", "in.png", "horizon=0 yo=0.500000000001 frames=1"), 0, 0, 2), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_slow_line_moves_evenly),
        TEST(a_solid_picture_stays_solid_across_the_seam),
        TEST(a_day_into_a_loop_is_its_first_lap),
        TEST(enlarged_art_keeps_its_blocks),
        TEST(ties_fall_one_way_along_a_whole_row),
        TEST(pixel_draws_small_and_enlarges),
        TEST(soft_edges_do_not_darken),
        TEST(backgrounds_lie_under_the_picture),
        TEST(auto_is_nearest_only_for_few_colors_unshrunk),
        TEST(a_horizon_of_zero_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
