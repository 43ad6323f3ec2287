/* Reading stills: right against ffmpeg, or refused with the cause. */
#include "support/harness.h"

#include <stdlib.h>

static clip read_with_rasterfx(const char *path)
{
    return draw("scroll", path, "frames=1 filter=nearest");
}

static const char *in_corpus(const char *name)
{
    return text("%s/corpus/%s", getenv("SHARED"), name);
}

static void each_format_is_read_whatever_its_name(void **state)
{
    static const char *const encodings[] = {
        "-c:v png -pix_fmt rgb24", "-c:v png -pix_fmt rgba64be", "-c:v bmp -pix_fmt bgr24",
        "-c:v targa -rle 0",       "-c:v targa -rle 1",
    };
    const clip picture = noise(19, 11, 0, 1);
    save_png("in.png", picture);
    for (size_t i = 0; i < COUNT(encodings); i++) {
        succeed("ffmpeg -v error -y -i in.png %s -f image2 picture.dat", encodings[i]);
        assert_in_range(largest_difference(read_with_rasterfx("picture.dat"), picture), 0, i == 1);
    }
    succeed("ffmpeg -v error -i in.png -pix_fmt yuvj444p a.jpg");
    assert_in_range(largest_difference(read_with_rasterfx("a.jpg"), decode("a.jpg")), 0, 3);
}

static void exif_orientation_is_applied(void **state)
{
    static const char *const turns[] = {"null",        "hflip",       "hflip,vflip", "vflip",
                                        "transpose=0", "transpose=1", "transpose=3", "transpose=2"};
    save_png("in.png", noise(80, 72, 0, 2));
    succeed("ffmpeg -v error -i in.png a.jpg && rasterfx scroll a.jpg -o plain.png");
    for (int orientation = 1; orientation <= 8; orientation++) {
        succeed("{ printf '\\xff\\xd8\\xff\\xe1\\0\\x22Exif\\0\\0MM\\0*\\0\\0\\0\\x08\\0\\x01"
                "\\x01\\x12\\0\\x03\\0\\0\\0\\x01\\0\\x0%d\\0\\0\\0\\0\\0\\0'; tail -c +3 a.jpg; } "
                "> b.jpg;"
                "ffmpeg -v error -y -i plain.png -vf %s upright.png",
                orientation, turns[orientation - 1]);
        assert_int_equal(largest_difference(read_with_rasterfx("b.jpg"), decode("upright.png")), 0);
    }
}

static void a_color_profile_is_applied(void **state)
{
    need_shared();
    /* This profile says that the stored red, green and blue are really green, blue and red. */
    const char *path = in_corpus("images/icc/rgb-to-gbr-test.jpg");
    succeed("ffmpeg -v error -i '%s' -vf format=gbrp,shuffleplanes=2:0:1 expected.png", path);
    const clip shown = read_with_rasterfx(path);
    assert_true(mean_difference(shown, decode("expected.png")) < 2);
    assert_true(mean_difference(shown, decode(path)) > 50);
}

static void the_corpus_art_matches_ffmpeg(void **state)
{
    static const char *const names[] = {
        "art/backgrounds/beach.png",  "art/backgrounds/mesa.png",
        "art/stars_alpha.png",        "art/parallax/3_forest.png",
        "images/bmp/pal8topdown.bmp", "images/tga/rgb32rle_top_right.tga",
    };
    need_shared();
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path = in_corpus(names[i]);
        assert_int_equal(largest_difference(read_with_rasterfx(path), decode(path)), 0);
    }
}

static void a_cut_file_is_refused(void **state)
{
    static const char *const names[] = {"a.png", "a.jpg", "a.bmp", "a.tga", "raw.tga"};
    save_png("a.png", noise(64, 64, 0, 3));
    succeed("ffmpeg -v error -i a.png a.jpg a.bmp a.tga -rle 0 raw.tga");
    for (size_t i = 0; i < COUNT(names); i++) {
        refuse("is cut short", "head -c -100 %s > cut && rasterfx scroll cut -o out.gif", names[i]);
        refuse("cut: ", "head -c 12 %s > cut && rasterfx scroll cut -o out.gif", names[i]);
    }
}

static void what_cannot_be_read_is_named(void **state)
{
    succeed("ffmpeg -v error -f lavfi -i testsrc=d=0.2:s=32x32 a.gif a.mp4 a.apng; touch empty.png;"
            "echo 'This is a line of text, and no picture.' > text.png");
    refuse("cannot read GIF", "rasterfx scroll a.gif -o out.gif");
    refuse("cannot read MP4", "rasterfx scroll a.mp4 -o out.gif");
    refuse("animated PNG", "rasterfx scroll a.apng -o out.gif");
    refuse("empty.png: the file is empty", "rasterfx scroll empty.png -o out.gif");
    refuse("text.png: this is not a picture", "rasterfx scroll text.png -o out.gif");
    refuse("none.png: cannot open it: No such file", "rasterfx scroll none.png -o out.gif");
    refuse("Is a directory", "rasterfx scroll . -o out.gif");
    refuse("16000x16000 is over the limit",
           "printf '\\0\\0\\2\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x80\\x3e\\x80\\x3e\\x18\\0' > huge.tga;"
           "rasterfx scroll huge.tga -o out.gif");
    succeed("test ! -e out.gif");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_format_is_read_whatever_its_name),
        TEST(exif_orientation_is_applied),
        TEST(a_color_profile_is_applied),
        TEST(the_corpus_art_matches_ffmpeg),
        TEST(a_cut_file_is_refused),
        TEST(what_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
