/* The effects beyond the four originals, users' formulas, and the area filter. */
#include "support/harness.h"

#include <math.h>
#include <string.h>

static clip by_formula(const char *u, const char *v, const char *options)
{
    return draw("custom", "a.png", text("u=%s v=%s %s", u, v, options));
}

static void custom_can_state_the_other_effects(void **state)
{
    static const struct {
        const char *effect, *options, *edge, *u, *v;
    } cases[] = {
        {"scroll", "", "wrap", "u+t", "v"},
        {"scroll", "direction=up", "mirror", "u", "v+t"},
        {"gradius", "", "wrap", "u+t*(mod(floor(v*rows),5)+1)", "v"},
        {"darius", "", "clamp", "u+0.1*sin(2*pi*(v-t))", "v"},
        {"xexex", "", "wrap", "abs(2*v-1)<0.05?nan:(u-0.33)/abs(2*v-1)+t", "v+t"},
        {"xexex", "diverge=true horizon=0", "wrap", "(u-0.33)/abs(2*v-1)+t", "v-t*sign(v-0.5)"},
        {"earthbound", "mode=horizontal", "mirror", "u+0.05*sin(tau*(2*v+t))", "v"},
        {"earthbound", "", "mirror", "u+(-1)^floor(v*rows)*0.05*sin(tau*(2*v+t))", "v"},
        {"earthbound", "mode=vertical", "mirror", "u", "v+0.05*sin(tau*(2*v+t))"},
        {"bands", "bands=0.3,0.5 laps=0,-1,3", "wrap", "u+t*if(v<0.3,0,v<0.5?-1:3)", "v"},
        {"floor", "line=0.45 vanish=0.04", "mirror", "u+0.15*sin(tau*t)*(max(v,0.45)-0.41)/0.59",
         "v"},
        {"haze", "line=0.42 spread=0.2 depth=0.03", "mirror",
         "u+0.03*exp(-((v-0.42)/0.2)^2)*(sin(tau*(18*v+2*t))+sin(tau*(31*v+3*t))/2)", "v"},
        {"water", "color=transparent line=0.5 depth=0.1", "mirror",
         "v<0.5?u:u+0.1*(2*v-0.75)*sin(tau*(8*ln(8*v-3)/ln(5)-t))",
         "v<0.5?v:0.5-1.5*(v-0.5)+0.08*(2*v-1)*cos(tau*(8*ln(8*v-3)/ln(5)-t))"},
        {"road", "zenith=transparent color=transparent line=0.5", "clamp,wrap",
         "v<0.5?nan:0.5+(u-0.5-0.35*sin(tau*t)*(2-2*v)^3)/(4*v-2)", "-1.5/(2*v-1)-16*t"},
    };
    save_png("a.png", noise(53, 37, 0, 1));
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *shared =
            text("size=107x74 fit=stretch filter=nearest speed=0.37 fps=3 frames=9 edge=%s",
                 cases[i].edge);
        const double same =
            share_within(draw(cases[i].effect, "a.png", text("%s %s", cases[i].options, shared)),
                         by_formula(cases[i].u, cases[i].v, shared), 0);
        if (same < 1)
            fail_msg("%s %s: only %g is the same", cases[i].effect, cases[i].options, same);
    }
}

static void formulas_follow_the_usual_rules(void **state)
{
    static const char *const quarters[] = {"1-2*3/8",        "2^3^2/2048",       "-2^2+4.25",
                                           "2**-2",          "-7%2/4",           "2.5e-1",
                                           "1-.5-.25",       "(1<2&&2<=2||0)/4", "0?1:1?1/4:0",
                                           "clamp(9,0,1)/4", "fract(-0.75)",     "4/COLUMNS*4"};
    save_png("a.png", noise(64, 4, 0, 1));
    for (size_t i = 0; i < COUNT(quarters); i++)
        assert_int_equal(
            largest_difference(by_formula(text("u+(%s)", quarters[i]), "v", "frames=1"),
                               draw("scroll", "a.png", "start=0.25 frames=1")),
            0);
    save_png("a.png", noise(20, 20, 9, 1));
    succeed("ffmpeg -v error -i a.png -vf transpose=cclock_flip b.png");
    for (const char *const *filter = (const char *const[]){"nearest", "linear", "area", NULL};
         *filter; filter++)
        assert_int_equal(
            largest_difference(by_formula("v", "u", text("frames=1 filter=%s", *filter)),
                               decode("b.png")),
            0);
    assert_contains(succeed("rasterfx custom a.png --u u+t/3 --dry-run -o a.mp4"), "not seamless");
    assert_contains(succeed("rasterfx custom a.png --u u+t --edge mirror --dry-run -o a.mp4"),
                    "240 frames");
}

static void a_bad_formula_is_pointed_at(void **state)
{
    static const char *const cases[][2] = {
        {"u + sin(v", "at column 10, a ')' is missing"},
        {"u + * 2", "at column 5, a number or a name is missing"},
        {"u + sine(v)", "at column 5, 'sine' is not known; did you mean 'sin'?"},
        {"2 pi", "at column 3, an operator is missing"},
        {"u + 0,5", "decimal point"},
        {"v = 1 ? u : 0", "write == to compare"},
        {"u \u2212 t", "in ASCII"},
        {"2*\u03c0", "or pi"},
        {"v + u*u", "at column 6, it stops being a straight line"},
        {"v + sin(u)", "at column 5, it stops being"},
        {"1/u", "at column 2, it stops being"},
        {"u ? 1 : 0", "it stops being"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        refuse(cases[i][1], "rasterfx custom a.png --u '%s' -o a.gif", cases[i][0]);
    refuse("too deep", "rasterfx custom a.png --u $(printf '(%%.0s' {1..300}) -o a.gif");
}

static void every_effect_closes_its_loop(void **state)
{
    static const char *const more[][2] = {
        {"mode7", "move=fly edge=mirror"}, {"mode7", "move=spin"}, {"cycle", "mode=rotate"}};
    succeed("cp $SOURCE/samples/road.png r.png");
    assert_contains(succeed("rasterfx road r.png --pace 3 --edge mirror -o a.mp4 --dry-run"),
                    "(8 s");
    assert_contains(succeed("rasterfx custom r.png --v 'v > t ? v : nan' -o a.mp4 --dry-run"),
                    "not seamless");
    succeed("cp $SOURCE/samples/rings.png a.png");
    size_t effects = 0;
    while (rfx_effect_at(effects))
        effects++;
    for (size_t i = 0; i < effects + COUNT(more); i++) {
        const char *name = i < effects ? rfx_effect_at(i)->name : more[i - effects][0];
        if (strcmp(name, "mirage") == 0 || strcmp(name, "still") == 0 ||
            strcmp(name, "custom") == 0)
            continue;
        /* A moment before the lap ends, it must be all but back. */
        const char *options = text("size=64x36 filter=linear speed=0.5 frames=1 %s %s",
                                   i < effects ? "" : more[i - effects][1],
                                   strcmp(name, "cycle") == 0 ? "smooth=true" : "");
        const clip first = draw(name, "a.png", options);
        assert_true(mean_difference(
                        first, draw(name, "a.png", text("%s start=3.9999999", options))) < 0.05);
        assert_true(mean_difference(first, draw(name, "a.png", text("%s start=0.3", options))) >
                    0.5);
    }
}

static void cycle_moves_colours_and_no_pixel(void **state)
{
    const clip ramp = solid(5, 1, 0);
    const uint32_t colours[] = {RGBA(0, 0, 9, 255), RGBA(90, 0, 0, 255), RGBA(0, 90, 0, 255),
                                RGBA(200, 200, 0, 255), RGBA(255, 255, 255, 255)};
    for (int x = 0; x < 5; x++)
        ramp.pixels[x] = colours[4 - x];
    save_png("a.png", ramp);
    const clip round = draw("cycle", "a.png", "mode=rotate range=0.25,1 speed=1 fps=4"),
               bounce = draw("cycle", "a.png", "speed=1 fps=4");
    static const int to_and_fro[] = {2, 3, 4, 3};
    for (int n = 0; n < 4; n++) {
        for (int rank = 0; rank < 5; rank++) {
            assert_int_equal(*pixel_at(round, n, 4 - rank, 0),
                             colours[rank ? 1 + (rank - 1 + n) % 4 : 0]);
            assert_int_equal(*pixel_at(bounce, n, 4 - rank, 0),
                             colours[rank < 2 ? rank : to_and_fro[(rank - 2 + n) % 4]]);
        }
    }
    /* Our own indexed PNG lists colours as they first appear. */
    succeed("rasterfx still a.png -o b.png");
    const clip listed = draw("cycle", "b.png", "entries=0,2 mode=rotate speed=1 fps=3");
    for (int x = 0; x < 5; x++)
        assert_int_equal(*pixel_at(listed, 1, x, 0), ramp.pixels[x < 3 ? (x + 1) % 3 : x]);
    refuse("not an indexed", "rasterfx cycle a.png --entries 0,2 -o a.gif");
    refuse("run from 0 to 4", "rasterfx cycle b.png --entries 0,9 -o a.gif");

    save_png("c.png", noise(40, 40, 0, 2));
    const clip photo = draw("cycle", "c.png", "fps=2");
    assert_int_equal(largest_difference(frame_of(photo, 0), decode("c.png")), 0);
    assert_true(mean_difference(frame_of(photo, 1), decode("c.png")) > 10);
}

static void the_ground_and_the_column_have_their_shapes(void **state)
{
    const clip chart = solid(256, 256, 0);
    for (int i = 0; i < 256 * 256; i++)
        chart.pixels[i] = RGBA(i % 256, i / 256, 0, 255);
    save_png("a.png", chart);
    /* A quarter turn on, it looks towards +x from the picture's centre. */
    const clip ground =
        draw("mode7", "a.png",
             "move=spin start=2 frames=1 filter=nearest fade=0 height=0.1 lens=90 line=0");
    for (int y = 64; y < 256; y += 17) {
        for (int x = 0; x < 256; x += 19) {
            const double ahead = 0.1 * 0.5 / ((y + 0.5) / 256),
                         right = ahead * ((x + 0.5) / 128 - 1);
            assert_int_equal(*pixel_at(ground, 0, x, y),
                             RGBA(floor(128 + 256 * ahead), floor(128 + 256 * right), 0, 255));
        }
    }
    /* Untwisted and an eighth of a turn on, one face looks straight at us. */
    const clip column = draw("twister", "a.png",
                             "twist=0 sway=0 start=0.5 frames=1 filter=nearest width=0.70710678");
    for (int x = 0; x < 256; x++)
        assert_int_equal(*pixel_at(column, 0, x, 9),
                         x < 64 || x >= 192 ? 0 : RGBA(192 + (x - 64) / 2, 9, 0, 255));
}

static double error_against(clip drawn, clip fine)
{
    const int across = fine.width / drawn.width, down = fine.height / drawn.height;
    double error = 0;
    for (int i = 0; i < drawn.width * drawn.height; i++) {
        int sums[3] = {0};
        for (int k = 0; k < across * down; k++)
            for (int c = 0; c < 3; c++)
                sums[c] += channel(*pixel_at(fine, 0, i % drawn.width * across + k % across,
                                             i / drawn.width * down + k / across),
                                   c);
        for (int c = 0; c < 3; c++)
            error += fabs(channel(drawn.pixels[i], c) - (double)sums[c] / (across * down));
    }
    return error;
}

static void the_row_under_the_horizon_is_drawn(void **state)
{
    succeed("cp $SOURCE/samples/track.png a.png");
    assert_true(
        share_covered(draw("mode7", "a.png", "size=128x72 frames=1 line=0.29861 height=100"), 0) ==
        1);
    assert_true(
        share_covered(draw("road", "a.png", "size=128x72 frames=1 stripes=1000 filter=area"), 0) ==
        1);
}

static void area_is_close_to_supersampling(void **state)
{
    static const char *const cases[][3] = {
        {"xexex", "$SOURCE/samples/bg.png", ""},
        {"xexex", "small.png", "edge=mirror"},
        {"mode7", "$SOURCE/samples/track.png", ""},
        {"mode7", "small.png", "edge=mirror"},
        {"mode7", "$SOURCE/samples/bg.png", "move=fly"},
        {"still", "large.png", ""},
        {"scroll", "small.png", "direction=down"},
        {"darius", "small.png", "edge=transparent"},
        {"road", "$SOURCE/samples/road.png", "line=0.5"},
    };
    save_png("small.png", noise(23, 17, 0, 1));
    save_png("large.png", noise(1500, 700, 0, 1));
    for (size_t i = 0; i < COUNT(cases); i++) {
        succeed("cp %s a.png", cases[i][1]);
        const char *options =
            text("fit=stretch start=0.377 frames=1 background=black %s", cases[i][2]);
        const clip fine =
            draw(cases[i][0], "a.png", text("%s size=8192x1280 filter=nearest", options));
        const double area = error_against(
            draw(cases[i][0], "a.png", text("%s size=128x80 filter=area", options)), fine);
        const double nearest = error_against(
            draw(cases[i][0], "a.png", text("%s size=128x80 filter=nearest", options)), fine);
        print_message("%s on %s: %.3f of nearest's error\n", cases[i][0], cases[i][1],
                      area / nearest);
        assert_true(area < nearest / 5);
    }
}

static void area_keeps_enlarged_art_crisp_and_flat_art_flat(void **state)
{
    const clip stripes = solid(4, 1, RGBA(0, 0, 0, 255));
    stripes.pixels[1] = RGBA(200, 200, 200, 255);
    save_png("a.png", stripes);
    const clip moved =
        draw("scroll", "a.png", "scale=8 filter=area speed=0.25px/s start=1 frames=1");
    for (int x = 0; x < 32; x++)
        assert_int_equal(channel(*pixel_at(moved, 0, x, 3), 0), x == 7            ? 50
                                                                : x == 15         ? 150
                                                                : x > 7 && x < 15 ? 200
                                                                                  : 0);

    save_png("a.png", solid(301, 203, RGBA(13, 200, 255, 255)));
    for (size_t i = 0; i < 2; i++) {
        const clip flat =
            draw(i ? "mode7" : "xexex", "a.png",
                 text("size=97x60 filter=area frames=3 %s", i ? "line=-0.01 fade=0" : "horizon=0"));
        for (int n = 0; n < 3; n++)
            assert_int_equal(
                largest_difference(frame_of(flat, n), solid(97, 60, RGBA(13, 200, 255, 255))), 0);
    }
}

static void the_effect_in_contributing_builds_and_draws(void **state)
{
    assert_string_equal(
        succeed(
            "sed -n '/^```c$/,/^```$/{/```/!p}' $SOURCE/CONTRIBUTING.md > flag.c && test $(wc -l < "
            "flag.c) -lt 40 && "
            "echo '#include <stdio.h>\nint main(void) { rfx_span s; values of = {.depth = 0.1}; "
            "rfx_flag_effect.row(&of, &(rfx_moment){.t = 0.25}, 1, &s); printf(\"%%.3f\", s.u); }' "
            ">> flag.c && "
            "cc -Wall -Wextra -Werror -I$SOURCE/lib -I$SOURCE/lib/include flag.c -lsleef && "
            "./a.out"),
        "-0.100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(custom_can_state_the_other_effects),
        TEST(formulas_follow_the_usual_rules),
        TEST(a_bad_formula_is_pointed_at),
        TEST(every_effect_closes_its_loop),
        TEST(cycle_moves_colours_and_no_pixel),
        TEST(the_ground_and_the_column_have_their_shapes),
        TEST(the_row_under_the_horizon_is_drawn),
        TEST(area_is_close_to_supersampling),
        TEST(area_keeps_enlarged_art_crisp_and_flat_art_flat),
        TEST(the_effect_in_contributing_builds_and_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
