/* GIFs, decoded with ffmpeg and walked block by block for their delays. */
#include "support/harness.h"

#include <stdlib.h>

typedef struct delays {
    int count, total, shortest, longest;
    bool loops_forever;
} delays;

/* ffmpeg would tidy short delays, so read them from the file. */
static delays delays_of(const char *path)
{
    enum { EXTENSION = 0x21, CONTROL = 0xf9, APPLICATION = 0xff, TRAILER = 0x3b, HAS_TABLE = 0x80 };
    const result file = run("cat %s", path);
    const uint8_t *at = (const uint8_t *)file.out;
    delays found = {.shortest = INT32_MAX};
    for (at += 13 + (at[10] & HAS_TABLE ? 6 << (at[10] & 7) : 0); *at != TRAILER; at++) {
        if (at[0] == EXTENSION && at[1] == CONTROL) {
            const int delay = at[4] | at[5] << 8;
            found.count++;
            found.total += delay;
            found.shortest = delay < found.shortest ? delay : found.shortest;
            found.longest = delay > found.longest ? delay : found.longest;
        } else if (at[0] == EXTENSION && at[1] == APPLICATION) {
            found.loops_forever = at[16] == 0 && at[17] == 0;
        }
        at += at[0] == EXTENSION ? 2 : 11 + (at[9] & HAS_TABLE ? 6 << (at[9] & 7) : 0);
        while (*at)
            at += 1 + *at;
    }
    assert_ptr_equal(at + 1, file.out + file.out_size);
    return found;
}

static void assert_delays(const char *options, int count, int total, int shortest, int longest)
{
    succeed("rasterfx scroll in.png -o a.gif %s", options);
    const delays found = delays_of("a.gif");
    assert_true(found.loops_forever);
    assert_int_equal(found.count, count);
    assert_int_equal(found.total, total);
    assert_int_equal(found.shortest, shortest);
    assert_int_equal(found.longest, longest);
}

static void delays_add_up(void **state)
{
    save_png("in.png", noise(256, 4, 4, 1));
    assert_delays("-d 2 --fps 60", 100, 200, 2, 2);
    assert_contains(run("rasterfx scroll in.png -o a.gif -d 2 --fps 60").err, "using 50 frames/s");
    assert_delays("-d 3 --fps 30", 90, 300, 3, 4);
    assert_delays("-n 4 --fps 2", 4, 200, 50, 50);
    assert_delays("-n 1 --fps 2", 1, 50, 50, 50);
    assert_delays("--speed 0", 1, 100, 100, 100);
}

static void assert_exact(const char *effect, const char *options, const char *same_options)
{
    succeed("rasterfx %s in.png -o a.gif -r 10 %s", effect, options);
    const clip expected = draw(effect, "in.png", text("fps=10 %s", same_options));
    assert_int_equal(largest_difference(decode("a.gif"), expected), 0);
}

static void few_colors_are_exact(void **state)
{
    save_png("in.png", noise(137, 89, 200, 2));
    assert_exact("xexex", "", "background=black");
    assert_exact("xexex", "--background transparent", "");
    assert_exact("darius", "-d 7.3 --depth 0.004", "duration=7.3 depth=0.004");
    assert_exact("gradius", "--speed 0 --scale 2 --pixel 2", "speed=0 scale=2 pixel=2 frames=1");
    save_png("in.png", noise(137, 89, 256, 2));
    assert_exact("scroll", "--loops 3", "loops=3");
    assert_exact("darius", "--depth 0.004", "depth=0.004");
}

static void blended_colors_are_exact_when_they_fit(void **state)
{
    const clip stripes = solid(31, 7, RGBA(0, 0, 0, 255));
    for (int i = 0; i < 31 * 7; i += 3)
        stripes.pixels[i] = RGBA(255, 255, 255, 255);
    save_png("in.png", stripes);
    assert_exact("darius", "--filter linear", "filter=linear");
}

static void black_in_the_art_may_equal_the_background(void **state)
{
    const clip art = noise(20, 20, 3, 3);
    art.pixels[77] = art.pixels[200] = RGBA(0, 0, 0, 255);
    save_png("in.png", art);
    assert_exact("xexex", "", "background=black");
}

static void a_sprite_leaves_no_trail(void **state)
{
    /* A triangle, whose lowest row is its widest. */
    const clip sprite = solid(40, 24, 0);
    for (int y = 5; y < 15; y++)
        for (int x = 20 - y; x < 12 + y; x++)
            *pixel_at(sprite, 0, x, y) = RGBA(255, y * 16, 0, 255);
    save_png("in.png", sprite);
    succeed("rasterfx scroll in.png -r 20 -d 2.5 -o a.gif -o f%%02d.png");
    assert_int_equal(largest_difference(decode("a.gif"), decode("f%02d.png")), 0);
}

static void an_opaque_frame_does_not_show_through_later_ones(void **state)
{
    save_png("in.png", noise(20, 10, 5, 4));
    assert_exact("scroll", "--edge transparent --background transparent --loops 3",
                 "edge=transparent loops=3");
}

static void partial_alpha_is_on_or_off(void **state)
{
    const clip veil = solid(2, 1, RGBA(10, 20, 30, 127));
    veil.pixels[1] = RGBA(40, 50, 60, 128);
    save_png("in.png", veil);
    succeed("rasterfx scroll in.png -n 1 -o a.gif");
    const clip frame = decode("a.gif");
    assert_int_equal(frame.pixels[0], 0);
    assert_int_equal(frame.pixels[1], RGBA(40, 50, 60, 255));
}

static void many_colors_come_close_and_do_not_flicker(void **state)
{
    /* The top half is constant along its rows, so scrolling must not change it. */
    const clip photo = solid(128, 128, 0);
    for (int y = 0; y < 128; y++)
        for (int x = 0; x < 128; x++)
            *pixel_at(photo, 0, x, y) =
                RGBA(y < 64 ? 90 : 4 * abs(x - 64) * 255 / 256, 2 * y, 99, 255);
    save_png("in.png", photo);
    succeed("rasterfx scroll in.png -r 10 -o a.gif");
    const clip frames = decode("a.gif");
    assert_true(mean_difference(frames, draw("scroll", "in.png", "fps=10")) < 2);
    for (int n = 1; n < frames.frames; n++)
        assert_memory_equal(pixel_at(frames, n, 0, 0), frames.pixels, 128 * 64 * sizeof(uint32_t));
}

static void a_lone_star_keeps_its_color(void **state)
{
    static const uint32_t stars[] = {RGBA(0, 255, 0, 255), RGBA(0, 0, 255, 255),
                                     RGBA(255, 0, 0, 255)};
    const clip night = noise(640, 480, 0, 5);
    for (int i = 0; i < 640 * 480; i++)
        night.pixels[i] &= RGBA(31, 31, 63, 255);
    for (size_t i = 0; i < COUNT(stars); i++)
        night.pixels[70001 * (i + 1)] = stars[i];
    save_png("in.png", night);
    succeed("rasterfx scroll in.png -r 4 -o a.gif");
    const clip frames = decode("a.gif");
    for (size_t i = 0; i < COUNT(stars); i++)
        assert_in_range(
            largest_difference(solid(1, 1, frames.pixels[70001 * (i + 1)]), solid(1, 1, stars[i])),
            0, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(delays_add_up),
        TEST(few_colors_are_exact),
        TEST(blended_colors_are_exact_when_they_fit),
        TEST(black_in_the_art_may_equal_the_background),
        TEST(a_sprite_leaves_no_trail),
        TEST(an_opaque_frame_does_not_show_through_later_ones),
        TEST(partial_alpha_is_on_or_off),
        TEST(a_lone_star_keeps_its_color),
        TEST(many_colors_come_close_and_do_not_flicker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
