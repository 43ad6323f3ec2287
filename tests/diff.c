/* rasterfx diff, on clips that the ffmpeg command made. */
#include "support/harness.h"

#include <stdlib.h>

#define FFMPEG "ffmpeg -nostdin -v error -y "
#define PATTERN FFMPEG "-f lavfi -i testsrc=s=163x91:r=30:d=2 "

/* In frame 37, the 3x3 pixels at 100,50 have their red off by 9. */
static void make_twins(void)
{
    succeed(PATTERN "-pix_fmt rgba -f rawvideo a.rgba");
    const result raw = run("cat a.rgba");
    const clip frames = {163, 91, 60, (uint32_t *)raw.out};
    for (int i = 0; i < 9; i++) {
        uint32_t *pixel = pixel_at(frames, 37, 100 + i % 3, 50 + i / 3);
        *pixel += channel(*pixel, 0) < 128 ? 9 : -9;
    }
    save_bytes("b.rgba", raw.out, raw.out_size);
    succeed("for n in a b; do " FFMPEG
            "-f rawvideo -pix_fmt rgba -s 163x91 -r 30 -i $n.rgba -c:v ffv1 -level 3 $n.mkv; done");
}

static const char *ask(const char *arguments, const char *query)
{
    return succeed("{ rasterfx diff %s --json || test $? = 1; } | jq -jc '%s'", arguments, query);
}

static void nine_pixels_are_found_in_any_kind_of_clip(void **state)
{
    static const char *const made[] = {"-c:v qtrle b.mov", "-f apng b.apng",
                                       "-pix_fmt rgb24 png/%d.png", "tga/shot_%04d.tga",
                                       "tif/%d.tif"};
    static const char *const named[] = {"b.mov", "b.apng", "png/%d.png", "tga", "tif/"};
    make_twins();
    succeed("mkdir png tga tif");
    for (size_t i = 0; i < COUNT(made); i++) {
        succeed(FFMPEG "-i b.mkv %s && rasterfx diff b.mkv %s", made[i], named[i]);
        assert_string_equal(
            ask(text("a.mkv %s", named[i]),
                "[.same, .frames, (.different[] | .frame, .time, .pixels, .box, .largest_error)]"),
            "[false,[60,60],37,1.233,9,[100,50,3,3],9]");
    }
    const result outcome = run("rasterfx diff a.mkv b.mkv");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "frame 37 (1.233 s): 9 pixels in 3x3 at 100,50, largest error 9");

    succeed(
        FFMPEG
        "-i b.mkv -pix_fmt rgba -f framehash - | sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' > b.txt");
    assert_string_equal(ask("b.txt a.mkv", "[.different[].frame]"), "[37]");
    refuse("it is YUV", FFMPEG "-i b.mkv -pix_fmt yuv444p b.y4m && rasterfx diff b.txt b.y4m");
    refuse("no pixels", "rasterfx diff b.txt a.mkv --tolerance 1");
    refuse("-pix_fmt rgba", FFMPEG
           "-i b.mkv -pix_fmt yuv420p -f framemd5 b.framemd5 && rasterfx diff a.mkv b.framemd5");
}

static void each_limit_holds_at_its_edge(void **state)
{
    static const struct {
        const char *limit;
        int status;
    } cases[] = {
        {"--tolerance 9", 0},
        {"--tolerance 8", 1},
        {"--max-pixels 9", 0},
        {"--max-pixels 8", 1},
        {"--min-psnr 65.9", 0},
        {"--min-psnr 66.1", 1},
        {"--min-ssim 0.99", 0},
        {"--min-ssim 1", 1},
        {"--min-psnr 60 --max-pixels 8", 1},
        {"--tolerance 9 --min-psnr 70", 1},
    };
    make_twins();
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(run("rasterfx diff a.mkv b.mkv %s", cases[i].limit).status,
                         cases[i].status);
}

static void size_rate_and_length_are_named(void **state)
{
    make_twins();
    succeed(FFMPEG "-i a.mkv -c:v ffv1 -frames:v 50 short.mkv && " FFMPEG
                   "-i a.mkv -c:v ffv1 -s 80x45 small.mkv");
    assert_string_equal(ask("a.mkv short.mkv", "[.same, .mismatch, .frames, .different]"),
                        "[false,[\"length\"],[60,50],[]]");
    assert_string_equal(ask("small.mkv a.mkv", "[.same, .mismatch, .different]"),
                        "[false,[\"size\"],[]]");
    succeed("rasterfx scroll $SOURCE/samples/bg.png -q -s 16x16 -n 5 --speed 0 -r 30 -o 30.mkv -o "
            "30.gif && "
            "rasterfx scroll $SOURCE/samples/bg.png -q -s 16x16 -n 5 --speed 0 -r 29.97 -o 29.mkv");
    assert_string_equal(ask("30.mkv 29.mkv", "[.same, .mismatch, .different]"),
                        "[false,[\"rate\"],[]]");
    assert_string_equal(ask("30.mkv 30.gif", ".mismatch"), "[]");
    assert_contains(run("rasterfx diff a.mkv short.mkv").out,
                    "length: a.mkv has 60 frames, and short.mkv has 50");
}

static void psnr_and_ssim_agree_with_ffmpeg(void **state)
{
    static const char *const formats[] = {"yuv420p", "yuv422p", "bgr0"};
    for (size_t i = 0; i < COUNT(formats); i++) {
        succeed(PATTERN "-vf scale=167:91 -frames:v 1 -pix_fmt %s -c:v ffv1 a.mkv && " FFMPEG
                        "-i a.mkv -vf gblur -pix_fmt %s -c:v ffv1 b.mkv",
                formats[i], formats[i]);
        const char *theirs = "ffmpeg -nostdin -cpuflags 0 -i a.mkv -i b.mkv -f null - -lavfi";
        const double psnr =
            strtod(succeed("%s psnr 2>&1 | grep -oP 'average:\\K\\S+'", theirs), NULL);
        const double ssim = strtod(succeed("%s ssim 2>&1 | grep -oP 'All:\\K\\S+'", theirs), NULL);
        assert_float_equal(strtod(ask("a.mkv b.mkv", ".different[0].psnr"), NULL), psnr, 1e-4);
        assert_float_equal(strtod(ask("a.mkv b.mkv", ".different[0].ssim"), NULL), ssim, 1e-5);
        assert_string_equal(ask("a.mkv b.mkv --cpu c -j 1", "."), ask("a.mkv b.mkv", "."));
    }
}

static void a_damaged_side_is_trouble_even_against_itself(void **state)
{
    static const char *const made[][2] = {{"-c:v ffv1", "mkv"},
                                          {"-movflags +faststart", "mp4"},
                                          {"", "mov"},
                                          {"", "gif"},
                                          {"", "apng"},
                                          {"", "avi"},
                                          {"-c:v libx264 -enc_time_base 1/60", "avi"},
                                          {"", "ts"},
                                          {"-pix_fmt yuv444p", "y4m"},
                                          {"-frames:v 1", "png"},
                                          {"-frames:v 1", "jpg"},
                                          {"-pix_fmt rgba -f framemd5", "framemd5"}};
    for (size_t i = 0; i < COUNT(made); i++) {
        const char *cut = text("cut.%s", made[i][1]);
        succeed(PATTERN "%s %s && rasterfx diff %s %s", made[i][0], cut, cut, cut);
        refuse(cut, "truncate -s $(($(wc -c < %s) * 2 / 3 | 1)) %s; rasterfx diff %s %s", cut, cut,
               cut, cut);
        refuse("empty", ": > %s; rasterfx diff %s %s", cut, cut, cut);
    }
    make_twins();
    refuse("damaged", "printf 'oops' | dd of=b.mkv bs=1 seek=50000 conv=notrunc status=none; "
                      "rasterfx diff b.mkv b.mkv");
    refuse("cannot open it", "rasterfx diff a.mkv gone.mkv --junit j.xml");
    assert_contains(succeed("cat j.xml"), "<error message=\"gone.mkv: cannot open it");
    refuse("no numbered pictures", "mkdir f; rasterfx diff f f");
    refuse("f/7.png is missing", FFMPEG "-i a.mkv f/%%d.png; rm f/7.png; rasterfx diff f f");
    refuse(
        "not a video",
        "printf 'ffconcat version 1.0\\nfile a.mkv\\n' > list.mp4; rasterfx diff list.mp4 a.mkv");
}

static void evidence_shows_both_sides_and_the_place(void **state)
{
    make_twins();
    assert_int_equal(run("rasterfx diff a.mkv b.mkv -o e.png").status, 1);
    const clip shown = decode("e.png"), a = decode("a.mkv"), b = decode("b.mkv");
    assert_int_equal(shown.width, 3 * 163);
    assert_int_equal(*pixel_at(shown, 0, 101, 51), *pixel_at(a, 37, 101, 51));
    assert_int_equal(*pixel_at(shown, 0, 163 + 101, 51), *pixel_at(b, 37, 101, 51));
    assert_true(channel(*pixel_at(shown, 0, 326 + 101, 51), 0) > 200);
    assert_true(channel(*pixel_at(shown, 0, 326 + 99, 51), 0) < 70);
    assert_int_equal(*pixel_at(shown, 0, 326 + 97, 51), RGBA(0, 255, 255, 255));

    assert_int_equal(run("rasterfx diff a.mkv b.mkv -o e/").status, 1);
    succeed("cmp e/frame000037.png e.png");
    assert_int_equal(run("rasterfx diff a.mkv b.mkv -o e.mp4").status, 1);
    assert_int_equal(decode("e.mp4").frames, 60);
    refuse("overwrite", "rasterfx diff a.mkv b.mkv -o b.mkv");
    refuse("overwrite", "rasterfx diff a.mkv e -o e/");
}

static void names_stay_text_in_junit_and_on_the_terminal(void **state)
{
    make_twins();
    const result outcome =
        run("n=$'<a>&\"\\e\\xff\\xc3\\xa9'; mv a.mkv \"$n\"; " FFMPEG
            "-i b.mkv -frames:v 1 b.png; rasterfx diff \"$n\" b.png --junit j.xml");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "<a>&\"\\x1b\\xff\xc3\xa9 has 60 frames");
    assert_contains(succeed("cat j.xml"), "name=\"&#60;a&#62;&#38;&#34;&#65533;&#65533;&#233;\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(nine_pixels_are_found_in_any_kind_of_clip),
        TEST(each_limit_holds_at_its_edge),
        TEST(size_rate_and_length_are_named),
        TEST(psnr_and_ssim_agree_with_ffmpeg),
        TEST(a_damaged_side_is_trouble_even_against_itself),
        TEST(evidence_shows_both_sides_and_the_place),
        TEST(names_stay_text_in_junit_and_on_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
