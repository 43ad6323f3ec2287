/* WebM, QuickTime, APNG and WebP, and other encoders by name. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define PROBE "ffprobe -v error -of csv=p=0 -show_entries "

/* Soft alpha, at an odd size. Three laps take 150 frames. */
static clip make_sprite(void)
{
    const clip sprite = solid(45, 31, 0);
    for (int y = 3; y < 28; y++)
        for (int x = 5; x < 40; x++)
            *pixel_at(sprite, 0, x, y) =
                RGBA(6 * x, 8 * y, 200, x < 20 ? 255 : 255 - 10 * (x - 20));
    save_png("a.png", sprite);
    return draw("scroll", "a.png", "fps=50 loops=3");
}

#define SCROLL "rasterfx scroll a.png -r 50 --loops 3 "

static clip on_grey(const char *input)
{
    succeed("ffmpeg -v error -y %s -lavfi "
            "'format=rgba,split[a][b];[a]lutrgb=99:99:99:255[c];[c][b]overlay=format=rgb' -c:v png "
            "flat.mov",
            input);
    return decode("flat.mov");
}

static void alpha_and_laps_survive_each_format(void **state)
{
    const clip drawn = make_sprite();
    succeed(SCROLL "-o a.webm -o a.mov -o a.apng -o a.webp -o a.mkv && " SCROLL
                   "--crf 0 -o b.webp");
    assert_int_equal(largest_difference(decode("a.apng"), drawn), 0);
    assert_in_range(largest_difference(on_grey("-i a.mov"), on_grey("-i a.mkv")), 0, 8);
    assert_true(mean_difference(on_grey("-c:v libvpx-vp9 -i a.webm"), on_grey("-i a.mkv")) < 3);
    assert_string_equal(succeed(PROBE "stream=codec_tag_string,width,nb_frames a.mov"),
                        "ap4h,45,150\n");
    assert_int_equal(channel(*pixel_at(decode("a.mov"), 0, 10, 10), 3), 255);

    succeed(
        "for name in a b; do mkdir $name && convert $name.webp $name/dump_%%04d.png || exit; done");
    assert_int_equal(largest_difference(decode("b/dump_%04d.png"), drawn), 0);
    assert_true(mean_difference(on_grey("-i a/dump_%04d.png"), on_grey("-i a.mkv")) < 3);
    assert_contains(succeed("webpinfo a.webp"), "Loop count      : 0");
    assert_string_equal(succeed("webpinfo a.webp | awk '/Duration/ {sum += $2} END {print sum}'"),
                        "3000\n");
    assert_string_equal(
        succeed("LC_ALL=C grep -obUaP 'acTL\\x00\\x00\\x00.\\x00\\x00\\x00\\x00' a.apng | wc -l"),
        "1\n");
    succeed("rasterfx diff b.webp a.apng");
}

static void bytes_do_not_depend_on_threads(void **state)
{
    succeed("for j in 1 5; do rasterfx xexex $SOURCE/samples/bg.png -s 528x130 -n 12 -j $j --audio "
            "$SOURCE/samples/theme.wav "
            "-o $j.webm -o $j.mov -o $j.apng -o $j.webp || exit; done; for kind in webm mov apng "
            "webp; do cmp 1.$kind 5.$kind || exit; done");
    assert_string_equal(succeed(PROBE "stream=codec_name 1.webm; " PROBE "stream=codec_name 1.mov"),
                        "vp9\nopus\nprores\npcm_s16le\n");
    assert_int_equal(run("ffmpeg -v error -i 1.webm -vn -f s16le -").out_size, 4 * 9600);
}

static void a_large_reference_takes_few_encoders(void **state)
{
    succeed("for j in 1 12; do /usr/bin/time -f %%M -o peak rasterfx scroll $SOURCE/samples/bg.png "
            "-s 1280x1024 -n 12 -j $j -o $j.mkv || exit; done; cmp 1.mkv 12.mkv");
#ifndef SANITIZED
    succeed("test $(< peak) -lt 1000000");
#endif
}

static void any_encoder_gets_the_frames_that_it_takes(void **state)
{
    static const struct {
        const char *codec, *name, *facts;
        double error;
    } cases[] = {
        {"qtrle", "a.mov", "qtrle,45,argb", 0},
        {"png", "a.mov", "png,45,rgba", 0},
        {"libx264", "a.mov", "h264,46,yuv420p", 6},
        {"libx264", "a.mkv", "h264,46,yuv420p", 6},
        {"libx264rgb", "a.mp4", "h264,45,gbrp", 4},
        {"libx265", "a.mp4", "hevc,46,yuv420p", 6},
        {"mjpeg", "a.mov", "mjpeg,46,yuvj420p", 6},
        {"utvideo", "a.mkv", "utvideo,45,gbrap", 0},
        {"prores_ks", "a.mov", "prores,45,yuva444p12le", 1},
        {"prores", "a.mov", "prores,45,yuva444p12le", 1},
        {"ffv1", "a.mkv", "ffv1,45,bgra", 0},
    };
    make_sprite();
    succeed("rasterfx scroll a.png -n 5 -o clear.mkv && rasterfx scroll a.png -n 5 --background "
            "black -o black.mkv");
    for (size_t i = 0; i < COUNT(cases); i++) {
        /* x265 keeps memory that it never frees. */
        succeed("%s rasterfx scroll a.png -n 5 --codec %s -o %s",
                strstr(cases[i].codec, "265") ? "ASAN_OPTIONS=detect_leaks=0" : "", cases[i].codec,
                cases[i].name);
        assert_string_equal(succeed(PROBE "stream=codec_name,width,pix_fmt %s", cases[i].name),
                            text("%s\n", cases[i].facts));
        succeed("ffmpeg -v error -y -i %s -vf format=rgba,crop=45:31:0:0 -c:v png cropped.mov",
                cases[i].name);
        const double error =
            mean_difference(on_grey("-i cropped.mov"),
                            on_grey(cases[i].error <= 1 ? "-i clear.mkv" : "-i black.mkv"));
        if (error > cases[i].error)
            fail_msg("%s is off by %g", cases[i].codec, error);
    }
    succeed("ASAN_OPTIONS=detect_leaks=0 timeout 60 rasterfx scroll a.png -s 64x64 -n 3 --codec "
            "libsvtav1 -o av1.webm");
    assert_int_equal(decode("av1.webm").frames, 3);
    refuse("a webm file cannot hold h264", "rasterfx scroll a.png --codec libx264 -o a.webm");
    refuse("libvpx-vp9", "rasterfx scroll a.png --codec nothing -o a.webm");
    refuse("one video output", "rasterfx scroll a.png --codec libx264 -o b.mp4 -o b.mov");
}

static void a_gif_of_many_colours_does_not_flicker(void **state)
{
    const clip sprite = solid(96, 64, 0);
    for (int x = 0; x < 96; x++)
        *pixel_at(sprite, 0, x, 3) = RGBA(x * 2, 255 - x, x * x % 256, 255);
    save_png("sprite.png", sprite);
    succeed("ffmpeg -v error -f lavfi -i mandelbrot=s=96x64 -frames:v 1 a.png && rasterfx scroll "
            "a.png sprite.png --speed 0 --speed 2 -o a.gif");
    const clip frames = decode("a.gif");
    for (int n = 1; n < frames.frames; n++)
        assert_memory_equal(pixel_at(frames, n, 0, 4), pixel_at(frames, 0, 0, 4),
                            96 * 60 * sizeof(uint32_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_large_reference_takes_few_encoders),
        TEST(alpha_and_laps_survive_each_format),
        TEST(bytes_do_not_depend_on_threads),
        TEST(any_encoder_gets_the_frames_that_it_takes),
        TEST(a_gif_of_many_colours_does_not_flicker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
