/* PNGs and their sequences. */
#include "support/harness.h"
#include "support/random.h"

static void assert_exact(const char *effect, const char *options, const char *same_options)
{
    succeed("rm -rf out && rasterfx %s in.png -r 3 -o out/%%d.png %s", effect, options);
    succeed("ffmpeg -v error -xerror -err_detect crccheck+explode -i out/0.png -f null -");
    const clip expected = draw(effect, "in.png", text("fps=3 %s", same_options));
    assert_int_equal(largest_difference(decode("out/%d.png"), expected), 0);
}

static void every_kind_of_frame_is_exact(void **state)
{
    static const int color_counts[] = {1, 17, 256, 0};
    for (size_t i = 0; i < COUNT(color_counts); i++) {
        save_png("in.png", noise(53, 31, color_counts[i], i));
        assert_exact("xexex", "--loops 2", "loops=2");
        assert_exact("scroll", "--scale 3 --filter nearest", "scale=3 filter=nearest");
    }
    const clip veiled = solid(13, 11, 0);
    random_pixels(&(generator){5}, veiled.pixels, 13 * 11);
    save_png("in.png", veiled);
    assert_exact("darius", "", "");
    assert_exact("darius", "--filter linear", "filter=linear");
    assert_exact("darius", "--background '#1238' -s 40x20 --fit contain",
                 "background=#1238 size=40x20 fit=contain");
}

static void frames_are_numbered_from_zero(void **state)
{
    save_png("in.png", noise(4, 4, 3, 1));
    succeed("rasterfx scroll in.png -n 2 --start 5 -o a/b/ -o 'c/100%%%%-%%02d.PNG' -o d/%%d.png");
    assert_string_equal(succeed("find a c d -mindepth 1 | LC_ALL=C sort | xargs"),
                        "a/b a/b/frame000000.png a/b/frame000001.png c/100%-00.PNG c/100%-01.PNG "
                        "d/0.png d/1.png\n");
    succeed("rasterfx scroll in.png -o big%%20dragon.png && test -s big%%20dragon.png");
    refuse("not a plain file", "mkdir -p e/1.png && rasterfx scroll in.png -o e/%%d.png");
    refuse("two frame numbers", "rasterfx scroll in.png -o %%d-%%d.png");
}

static void repeated_frames_are_copies(void **state)
{
    save_png("in.png", noise(4, 4, 3, 1));
    succeed(
        "rasterfx scroll in.png -r 4 -n 9 -o f%%d.png && cmp f0.png f8.png && ! cmp f0.png f1.png");
    assert_string_equal(succeed("stat -c %%h f0.png f4.png"), "1\n1\n");
}

static void stale_frames_are_an_error_unless_replaced(void **state)
{
    save_png("in.png", noise(4, 4, 3, 1));
    succeed("rasterfx scroll in.png -n 4 -o s/f%%02d.png && touch s/f9.png s/g09.png s/f09.txt");
    const char *before = succeed("ls -A s; cat s/* | cksum");
    refuse("--replace", "rasterfx xexex in.png -n 2 -o s/f%%02d.png");
    assert_string_equal(succeed("ls -A s; cat s/* | cksum"), before);
    succeed("rasterfx xexex in.png -n 4 -o s/f%%02d.png");
    succeed("rasterfx xexex in.png -n 2 -o s/f%%02d.png --replace");
    assert_string_equal(succeed("LC_ALL=C ls -A s | xargs"),
                        "f00.png f01.png f09.txt f9.png g09.png\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_frame_is_exact),
        TEST(frames_are_numbered_from_zero),
        TEST(repeated_frames_are_copies),
        TEST(stale_frames_are_an_error_unless_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
