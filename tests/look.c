/* Materials, light, fog and the darkroom, against values worked out from docs/scenes.md. */
#include "support/harness.h"

#include <math.h>

/* 10 pixels to the metre at z = 0, with the origin in the middle, and no light but a white ambient.
 */
#define STUDIO                                                                                    \
    "eye: [0, 0, 10]\ntarget: [0, 0, 0]\nfov: 90\nwobble: 0\ndissolve: 0\nbloom: 0\nrim: black\n" \
    "sun-strength: 0\nsun-color: white\nambient: white\nbounce: white\nantialias: 0\n"            \
    "sky-top: black\nsky-horizon: black\nsky-bottom: black\n"
#define WALL "shape: box, size: [16, 16, 1], at: [0, -8, -0.5]"

static clip shoot(const char *objects, const char *options)
{
    save_text("a.yaml", text(STUDIO "objects: [%s]\n", objects));
    return draw("mirage", "a.yaml", text("size=200x200 frames=1 %s", options));
}

static double level_of(double light)
{
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

static int red_at(clip frame, int x, int y)
{
    return channel(*pixel_at(frame, 0, x, y), 0);
}

/* Dithering and rounding each move a level by up to a half. */
#define assert_light(frame, x, y, light) \
    assert_float_equal(red_at(frame, x, y), level_of(light), 1.3)

#define GRADED_WALL(angle)                                                                         \
    "{" WALL                                                                                       \
    ", material: {all: blue, front: {from: black, to: white, origin: -4, length: 8, angle: " angle \
    "}}}"
#define CARD(z, material) \
    "{shape: box, size: [2, 2, 0.01], at: [0, -1, " z "], material: {" material "}}"

static void gradients_run_along_their_lines(void **state)
{
    const clip upward = shoot(GRADED_WALL("0"), ""), across = shoot(GRADED_WALL("90"), "");
    for (int i = 30; i < 170; i++) {
        const double share = fmin(fmax(((i + 0.5 - 100) / 10 + 4) / 8, 0), 1);
        assert_light(across, i, 77, share);
        assert_light(upward, 77, 199 - i, share);
    }
}

static void each_way_has_its_own_colour(void **state)
{
    static const char *const eyes[] = {"9,0,0",     "-9,0,0", "0,9,0.01",
                                       "0,-9,0.01", "0,0,9",  "0,0,-9"};
    for (int i = 0; i < 6; i++) {
        const clip frame = shoot(
            "{shape: box, at: [0, -0.5, 0], material: {right: '#200000', left: '#400000', top: "
            "'#600000', bottom: '#800000', front: '#a00000', back: '#c00000'}}",
            text("eye=%s", eyes[i]));
        assert_float_equal(red_at(frame, 100, 100), 0x20 * (i + 1), 1);
    }
}

#define SUNLIT "ambient=black bounce=black sun-strength=1 "

static void sunlight_is_half_lambert_or_in_steps(void **state)
{
    for (int angle = 0; angle < 170; angle += 25) {
        const char *sun = text(SUNLIT "shadow-distance=0 sun-elevation=0 sun-azimuth=%d", angle);
        const double light = pow(0.5 * cos(angle * M_PI / 180) + 0.5, 2);
        assert_light(shoot("{" WALL "}", sun), 100, 100, light);
        assert_light(shoot("{" WALL "}", text("%s toon=2", sun)), 100, 100, round(2 * light) / 2);
    }
}

static void a_shadow_falls_away_from_the_sun_in_its_colour(void **state)
{
    const char *sun = SUNLIT "sun-elevation=0 sun-azimuth=45 shadow-color=#808080";
    const double light = pow(0.5 * sqrt(0.5) + 0.5, 2), grey = 0.2159;
    const clip frame = shoot("{" WALL "}, " CARD("3", "shadow: true"), sun);
    assert_light(frame, 70, 100, light * grey);
    assert_light(frame, 55, 100, light);
    assert_light(frame, 70, 85, light);
    assert_light(frame, 130, 100, light);
    assert_light(shoot("{" WALL "}, " CARD("3", "shadow: false"), sun), 70, 100, light);
}

static void fog_thickens_with_depth_and_mist_thins_with_height(void **state)
{
    const char *wall = "{" WALL ", material: black}";
    assert_light(shoot(wall, "fog=11,20 fog-color=white fog-strength=0.6"), 100, 100, 0);
    assert_light(shoot(wall, "fog=5,15 fog-color=white fog-strength=0.6"), 100, 100, 0.3);
    assert_light(shoot(wall, "far-fog=2,9 far-fog-color=white"), 100, 100, 1);
    const clip misty = shoot(wall, "mist=-2,2 mist-color=white mist-strength=0.5");
    assert_light(misty, 100, 130, 0.5);
    assert_light(misty, 100, 70, 0);
}

static void only_bright_things_bloom(void **state)
{
    const clip bright = shoot(CARD("0", "emit: 4"), "bloom=1");
    assert_true(red_at(bright, 113, 100) > red_at(bright, 125, 100));
    assert_true(red_at(bright, 125, 100) > 10);
    assert_float_equal(red_at(bright, 113, 100), red_at(bright, 86, 100), 6);
    assert_int_equal(red_at(shoot(CARD("0", "emit: 0.2"), "bloom=1"), 113, 100), 0);
}

static void smoothing_comes_nearer_to_many_samples(void **state)
{
    const char *slab = "{shape: box, size: [9, 7, 0.01], at: [0, -3, 0], roll: 17}";
    const clip best = shoot(slab, "antialias=4");
    const double hard = mean_difference(shoot(slab, "antialias=0"), best);
    assert_true(mean_difference(shoot(slab, "antialias=1"), best) < 0.7 * hard);
    assert_true(mean_difference(shoot(slab, "antialias=2"), best) < 0.7 * hard);
}

static void dither_keeps_what_lies_between_two_levels(void **state)
{
    const clip frame = shoot("{" WALL ", material: {emit: 0.101}}", "");
    double sum = 0;
    for (int i = 0; i < 100 * 100; i++)
        sum += red_at(frame, 50 + i % 100, 50 + i / 100);
    assert_float_equal(sum / (100 * 100), level_of(0.101), 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(gradients_run_along_their_lines),
        TEST(each_way_has_its_own_colour),
        TEST(sunlight_is_half_lambert_or_in_steps),
        TEST(a_shadow_falls_away_from_the_sun_in_its_colour),
        TEST(fog_thickens_with_depth_and_mist_thins_with_height),
        TEST(only_bright_things_bloom),
        TEST(smoothing_comes_nearer_to_many_samples),
        TEST(dither_keeps_what_lies_between_two_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
