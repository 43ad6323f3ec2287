/* Reading stills: right against other readers, or refused with the cause. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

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
        "-c:v png -pix_fmt rgb24",
        "-c:v png -pix_fmt rgba64be",
        "-c:v bmp -pix_fmt bgr24",
        "-c:v targa -rle 0",
        "-c:v targa -rle 1",
        "-c:v tiff -pix_fmt rgb24",
        "-c:v tiff -pix_fmt rgba -compression_algo lzw",
        "-c:v qoi",
        "-c:v libwebp -lossless 1 -pix_fmt bgra",
        "-c:v ppm",
        "-c:v pam",
        "-c:v sunrast",
        "-c:v sgi",
        "-c:v pcx",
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
    succeed("convert '%s' v5.bmp", path);
    assert_true(mean_difference(read_with_rasterfx("v5.bmp"), shown) < 1);
}

static void alpha_is_right_however_it_is_stored(void **state)
{
    const clip picture = noise(32, 32, 0, 4);
    for (int i = 0; i < 32 * 32; i++)
        picture.pixels[i] ^= (uint32_t)(i % 128) << 24;
    save_png("a.png", picture);
    succeed("convert a.png -define tiff:alpha=unassociated straight.tif && convert a.png -define "
            "tiff:alpha=associated times.tif && "
            "convert a.png -orient left-top turned.tif && convert a.png -transpose upright.png && "
            "ffmpeg -v error -i a.png -vf format=gbrap,premultiply=inplace=1 -rle 0 times.tga && "
            "size=$(stat -c %%s times.tga) && "
            "{ head -c 494 /dev/zero; printf '\\4'; printf \"$(printf '\\\\x%%02x' $((size %% "
            "256)) $((size / 256)))\"; "
            "printf '\\0\\0\\0\\0\\0\\0TRUEVISION-XFILE.\\0'; } >> times.tga");
    assert_int_equal(largest_difference(read_with_rasterfx("straight.tif"), picture), 0);
    assert_int_equal(largest_difference(read_with_rasterfx("turned.tif"), decode("upright.png")),
                     0);
    assert_in_range(largest_difference(read_with_rasterfx("times.tif"), picture), 0, 2);
    assert_in_range(largest_difference(read_with_rasterfx("times.tga"), picture), 0, 3);

    succeed("convert a.png -colorspace gray -depth 8 grey.png && convert grey.png -depth 16 "
            "grey.tif && "
            "convert a.png -type palettealpha indexed.tif && "
            "convert grey.png -alpha off -depth 16 -define tiff:tile-geometry=48x48 tiled.tif");
    assert_in_range(largest_difference(read_with_rasterfx("grey.tif"), decode("grey.png")), 0, 1);
    refuse("indexed with alpha", "rasterfx still indexed.tif -o a.gif");
    refuse("16-bit grey in tiles", "rasterfx still tiled.tif -o a.gif");

    save_png("b.png", solid(64, 64, RGBA(40, 200, 90, 128)));
    succeed("heif-enc -q 95 b.png -o b.heic && heif-enc -A -q 95 b.png -o b.avif");
    assert_in_range(largest_difference(read_with_rasterfx("b.heic"), decode("b.png")), 0, 3);
    assert_in_range(largest_difference(read_with_rasterfx("b.avif"), decode("b.png")), 0, 3);
}

/* Its first frame, as ImageMagick reads it; or ffmpeg, for the kinds that ImageMagick gets wrong or
 * lacks. Where no frame covers a GIF, it is transparent, as in browsers. */
static clip read_independently(const char *path)
{
    if (strstr(path, "12bit") || strstr(path, "rgb32.bmp") || strstr(path, ".qoi") ||
        strstr(path, "apng/"))
        return frame_of(decode(path), 0);
    const result read = run("convert '%s[0]' %s -auto-orient -set colorspace sRGB -background "
                            "'#0000' -alpha background -depth 8 -print '%%w\\n' rgba:-",
                            path,
                            strstr(path, "cmyk")   ? "-colorspace sRGB"
                            : strstr(path, ".gif") ? "-background none -flatten"
                                                   : "");
    const char *pixels = memchr(read.out, '\n', read.out_size);
    assert_non_null(pixels);
    const int width = (int)strtol(read.out, NULL, 10);
    const size_t size = read.out_size - (size_t)(++pixels - read.out);
    const clip picture = solid(width, (int)(size / 4 / width), 0);
    memcpy(picture.pixels, pixels, size);
    return picture;
}

static void the_whole_corpus_matches_other_readers(void **state)
{
    need_shared();
    char *paths = (char *)succeed("find $SHARED/corpus/{images,art} -type f | grep -v -e /icc/ -e "
                                  "photo_rocket -e mode_16bit -e hpredict_cmyk");
    int count = 0;
    for (const char *path; (path = strsep(&paths, "\n")) && path[0]; count++) {
        const int difference =
            largest_difference(read_with_rasterfx(path), read_independently(path));
        if (difference > 1)
            fail_msg("%s is off by %d", path, difference);
    }
    assert_true(count > 185);
    refuse("rare kind", "rasterfx still %s -o a.gif", in_corpus("images/tiff/hpredict_cmyk.tiff"));
    refuse("rare kind of apng", "rasterfx still %s -o a.gif",
           in_corpus("images/apng/mode_16bit.png"));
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
    succeed("ffmpeg -v error -f lavfi -i testsrc=s=32x32 -frames:v 1 a.exr; ffmpeg -v error -f "
            "lavfi -i sine=d=0.1 a.wav; touch empty.png;"
            "echo 'This is a line of text, and no picture.' > text.png");
    refuse("cannot read OpenEXR", "rasterfx scroll a.exr -o out.gif");
    refuse("it holds no video", "rasterfx scroll a.wav -o out.gif");
    refuse("empty.png: the file is empty", "rasterfx scroll empty.png -o out.gif");
    refuse("text.png: this is not a picture", "rasterfx scroll text.png -o out.gif");
    refuse("none.png: cannot open it: No such file", "rasterfx scroll none.png -o out.gif");
    refuse("no numbered pictures", "rasterfx scroll . -o out.gif");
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
        TEST(alpha_is_right_however_it_is_stored),
        TEST(the_whole_corpus_matches_other_readers),
        TEST(a_cut_file_is_refused),
        TEST(what_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
