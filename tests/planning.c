/* Lengths, speeds and sizes, as --dry-run reports them. */
#include "support/harness.h"

typedef struct expectation {
    const char *arguments, *plan;
    const char *note; /* NULL if there must be none */
} expectation;

static void check_plans(const expectation *cases, size_t count)
{
    save_png("in.png", solid(30, 20, RGBA(1, 2, 3, 255)));
    for (size_t i = 0; i < count; i++) {
        const result outcome = run("rasterfx %s --dry-run", cases[i].arguments);
        assert_contains(outcome.out, cases[i].plan);
        if (cases[i].note)
            assert_contains(outcome.err, cases[i].note);
        else
            assert_string_equal(outcome.err, "");
    }
    assert_string_equal(succeed("ls -A"), "in.png\n");
}

static void the_default_is_one_seamless_loop(void **state)
{
    static const expectation cases[] = {
        {"xexex in.png -o a.mp4",
         "120 frames (2 s at 60 frames/s), mp4, nearest filter, speed 0.5, seamless", NULL},
        {"xexex in.png -o a.gif", "100 frames (2 s at 50 frames/s)", NULL},
        {"scroll in.png -o a.mp4 --speed 0.7",
         "86 frames (1.43333 s at 60 frames/s), mp4, nearest filter, speed 30/43, seamless", NULL},
        {"scroll in.png -o a.mp4 --speed -0.7 --loops 3",
         "258 frames (4.3 s at 60 frames/s), mp4, nearest filter, speed -30/43, seamless", NULL},
        {"xexex in.png -o a.mp4 -r 29.97",
         "60 frames (2.002 s at 29.97 frames/s), mp4, nearest filter, speed 500/1001, seamless",
         NULL},
        {"scroll in.png -o a.mp4 --edge mirror", "120 frames", NULL},
        {"scroll in.png -o a.mp4 --edge wrap,mirror", "60 frames", NULL},
        {"scroll in.png -o a.mp4 --edge wrap,mirror --direction up", "120 frames", NULL},
        {"darius in.png -o a.mp4 --edge mirror", "120 frames", NULL},
        {"scroll in.png -o a.mp4 --edge clamp", "not seamless", "jumps back"},
        {"scroll in.png -o a.gif --speed 45", " 1 frame", "laps a second"},
        {"xexex in.png -o a.mp4 --speed 0", "60 frames", NULL},
        {"darius in.png -o a.mp4 --depth 0", "60 frames", NULL},
        {"scroll in.png -o a.mp4 --speed 0.05", "1200 frames", NULL},
        {"scroll in.png -o a.png --speed 0.7", "1 frame, png, nearest filter, speed 0.7", NULL},
    };
    check_plans(cases, COUNT(cases));
}

static void a_long_loop_is_cut_or_sped_up(void **state)
{
    static const expectation cases[] = {
        {"gradius in.png -o a.mp4",
         "600 frames (10 s at 60 frames/s), mp4, nearest filter, speed 0.01, not seamless",
         "--loops 1 gives all of it, and --seamless"},
        {"gradius in.png -o a.mp4 --loops 1", "6000 frames", NULL},
        {"gradius in.png -o a.mp4 --seamless", "speed 0.1, seamless", "speed 0.1 closes"},
        {"gradius in.png -o a.gif",
         "1000 frames (20 s at 50 frames/s), gif, nearest filter, speed 0.05, seamless", "sped up"},
        {"gradius in.png -o a.gif --speed 0.01", "500 frames", "--loops 1"},
    };
    check_plans(cases, COUNT(cases));
}

static void a_given_length_is_kept(void **state)
{
    static const expectation cases[] = {
        {"xexex in.png -o a.mp4 -d 2.5",
         "150 frames (2.5 s at 60 frames/s), mp4, nearest filter, speed 0.5, not seamless", NULL},
        {"xexex in.png -o a.mp4 -d 2.5s", " 150 frames", NULL},
        {"xexex in.png -o a.mp4 -d 250ms", " 15 frames", NULL},
        {"xexex in.png -o a.mp4 -d 1:30", " 5400 frames", NULL},
        {"xexex in.png -o a.mp4 -d 1:00:00.5", " 216030 frames", NULL},
        {"xexex in.png -o a.mp4 -d 1ms", " 1 frame", NULL},
        {"xexex in.png -o a.mp4 -n 7 -r 30000/1001", " 7 frames (0.233567 s", NULL},
        {"xexex in.png -o a.mp4 -d 5.2 --seamless", "speed 15/26, seamless", "closes the loop"},
        {"xexex in.png -o a.mp4 -d 0.1 --seamless --speed -0.5", "speed -10, seamless", "closes"},
        {"xexex in.png -o a.mp4 -d 10 --speed 0.30000000000000004", "speed 0.3, seamless", NULL},
        {"xexex in.png -o a.mp4 -d 10 --speed 3E-1", "speed 0.3, seamless", NULL},
    };
    check_plans(cases, COUNT(cases));
    refuse("give one", "rasterfx xexex in.png -o a.mp4 -d 1 -n 3");
    refuse("f%04d.png or folder/", "rasterfx xexex in.png -o a.png -d 1");
    refuse("over the limit", "rasterfx xexex in.png -o a.mp4 --speed 1e-9 --loops 1000000");
}

static void extreme_values_stay_exact(void **state)
{
    save_png("in.png", noise(3, 3, 0, 1));
    succeed("rasterfx xexex in.png --format null -n 3 --start 9999999.999999999 -r 999.999 "
            "--speed 999.999999999");
    succeed(
        "rasterfx xexex in.png -o a.png --start 9999999.999999999 -r 1000999/1001 --speed 1e-9");
    succeed("rasterfx xexex in.png --dry-run -o a.y4m --start 9999999.999999999 -r 999.999 "
            "--speed 999.999999999 -d 999999.999999999 --seamless");
}

static void sizes_follow_the_options(void **state)
{
    static const expectation cases[] = {
        {"xexex in.png -o a.png", "30x20,", NULL},
        {"xexex in.png -o a.png --scale 2.5", "75x50,", NULL},
        {"xexex in.png -o a.png --scale 0.001", "1x1,", NULL},
        {"xexex in.png -o a.png -s 1920X1080", "1920x1080,", NULL},
        {"xexex in.png -o a.mp4 -s 137x89", "138x90,", "137x89 is padded to 138x90"},
    };
    check_plans(cases, COUNT(cases));
    refuse("give one", "rasterfx xexex in.png -o a.png -s 4x4 --scale 2");
    refuse("limit of 16384", "rasterfx xexex in.png -o a.png --scale 1000");

    succeed("ffmpeg -v error -f lavfi -i color=s=4000x2200 -frames:v 1 large.bmp");
    const result shrunk = run("rasterfx scroll large.bmp -o a.png --dry-run");
    assert_contains(shrunk.out, "1920x1056");
    assert_contains(shrunk.err, "--scale 1");
    assert_contains(succeed("rasterfx scroll large.bmp -o a.png --dry-run --scale 1"), "4000x2200");
}

static void a_seam_gets_a_note(void **state)
{
    const clip ramp = solid(64, 64, 0);
    for (int i = 0; i < 64 * 64; i++)
        ramp.pixels[i] = RGBA(i % 64 * 4, 0, 0, 255);
    save_png("ramp.png", ramp);
    assert_contains(run("rasterfx scroll ramp.png -o a.gif --dry-run").err, "--edge mirror");
    assert_string_equal(run("rasterfx scroll ramp.png -o a.gif --dry-run --direction up").err, "");
    assert_string_equal(run("rasterfx scroll ramp.png -o a.gif --dry-run --edge wrap").err, "");
    assert_string_equal(run("rasterfx darius ramp.png -o a.gif --dry-run").err, "");
    assert_string_equal(run("rasterfx xexex $SOURCE/samples/bg.png -o a.gif --dry-run").err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_default_is_one_seamless_loop), TEST(a_long_loop_is_cut_or_sped_up),
        TEST(a_given_length_is_kept),           TEST(extreme_values_stay_exact),
        TEST(sizes_follow_the_options),         TEST(a_seam_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
