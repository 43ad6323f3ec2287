/* MP4, y4m and raw frames, decoded and probed with ffmpeg. */
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static const char *probe(const char *path, const char *entries)
{
    return succeed("ffprobe -v error -count_frames -show_entries %s -of csv=p=0 %s", entries, path);
}

static result planes_of(const char *path)
{
    const result raw = run("ffmpeg -v error -xerror -i %s -vsync passthrough -f rawvideo -", path);
    assert_string_equal(raw.err, "");
    return raw;
}

static void save_smooth_picture(void)
{
    const clip picture = solid(96, 64, 0);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 96; x++)
            *pixel_at(picture, 0, x, y) = RGBA(5 * abs(x - 48), 4 * y, 128, 255);
    save_png("in.png", picture);
}

static void colors_are_bt709_and_tagged(void **state)
{
    save_png("green.png", solid(16, 16, RGBA(0, 255, 0, 255)));
    succeed("rasterfx scroll green.png -n 2 -o a.mp4");
    const uint8_t *planes = (const uint8_t *)planes_of("a.mp4").out;
    assert_in_range(planes[0], 172, 174);
    assert_in_range(planes[256], 41, 43);
    assert_in_range(planes[320], 25, 27);
    assert_string_equal(probe("a.mp4", "stream=codec_name,pix_fmt,color_range,color_space,"
                                       "color_transfer,color_primaries,chroma_location"),
                        "h264,yuv420p,tv,bt709,iec61966-2-1,bt709,center\n");
}

static double luma_of(uint32_t pixel)
{
    return 0.2126 * channel(pixel, 0) + 0.7152 * channel(pixel, 1) + 0.0722 * channel(pixel, 2);
}

static void y4m_follows_the_standard_at_odd_sizes(void **state)
{
    enum { WIDTH = 137, HEIGHT = 89, COLUMNS = 69, ROWS = 45 };
    const clip picture = noise(WIDTH, HEIGHT, 0, 1);
    save_png("in.png", picture);
    succeed("rasterfx scroll in.png --speed 0 -n 40 -o - > a.y4m");
    const result raw = planes_of("a.y4m");
    const size_t frame_size = WIDTH * HEIGHT + 2 * COLUMNS * ROWS;
    assert_int_equal(raw.out_size, 40 * frame_size);

    const uint8_t *luma = (const uint8_t *)raw.out + 39 * frame_size, *u = luma + WIDTH * HEIGHT;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_float_equal(luma[i], 16 + luma_of(picture.pixels[i]) * 219 / 255, 0.52);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        double blue = 0, red = 0;
        for (int k = 0; k < 4; k++) {
            const int x = i % COLUMNS * 2 + k % 2, y = i / COLUMNS * 2 + k / 2;
            const uint32_t pixel = *pixel_at(picture, 0, x - (x == WIDTH), y - (y == HEIGHT));
            blue += (channel(pixel, 2) - luma_of(pixel)) / 1.8556 / 4;
            red += (channel(pixel, 0) - luma_of(pixel)) / 1.5748 / 4;
        }
        assert_float_equal(u[i], 128 + blue * 224 / 255, 0.52);
        assert_float_equal(u[COLUMNS * ROWS + i], 128 + red * 224 / 255, 0.52);
    }
}

static void an_odd_size_is_padded_and_not_resampled(void **state)
{
    const clip picture = noise(137, 89, 16, 2);
    save_png("in.png", picture);
    succeed("rasterfx scroll in.png -n 1 --crf 0 -o a.mp4 -o a.gif -o a.png");
    assert_string_equal(probe("a.mp4", "stream=width,height"), "138,90\n");
    assert_int_equal(largest_difference(decode("a.gif"), picture), 0);
    assert_int_equal(largest_difference(decode("a.png"), picture), 0);
    const uint8_t *luma = (const uint8_t *)planes_of("a.mp4").out;
    for (int y = 0; y < 90; y++) {
        for (int x = 0; x < 138; x++) {
            const uint32_t pixel = *pixel_at(picture, 0, x - (x == 137), y - (y == 89));
            assert_float_equal(luma[y * 138 + x], 16 + luma_of(pixel) * 219 / 255, 0.52);
        }
    }
}

static void hidden_color_never_shows(void **state)
{
    save_png("in.png", solid(16, 16, RGBA(255, 0, 0, 0)));
    succeed("rasterfx scroll in.png -n 1 -o black.mp4");
    succeed("rasterfx scroll in.png -n 1 --background '#00f' -o blue.mp4");
    assert_in_range(largest_difference(decode("black.mp4"), solid(16, 16, RGBA(0, 0, 0, 255))), 0,
                    2);
    assert_in_range(largest_difference(decode("blue.mp4"), solid(16, 16, RGBA(0, 0, 255, 255))), 0,
                    3);
}

static void every_length_has_its_frames_and_duration(void **state)
{
    /* Short clips, then a lap of 60 repeated with tails of 0, 1, 2 and 3 frames. */
    static const int lengths[] = {1, 2, 3, 60, 120, 181, 182, 183};
    save_smooth_picture();
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const int frames = lengths[i];
        succeed("rasterfx scroll in.png --speed 0.5 -r 30 -n %d -o a.mp4", frames);
        assert_string_equal(
            probe("a.mp4", "stream=avg_frame_rate,start_time,duration,nb_read_frames"),
            text("30/1,0.000000,%.6f,%d\n", frames / 30.0, frames));
        assert_float_equal(strtod(probe("a.mp4", "format=duration"), NULL), frames / 30.0, 1e-5);
        const clip expected = draw("scroll", "in.png", text("speed=0.5 fps=30 frames=%d", frames));
        assert_true(mean_difference(decode("a.mp4"), expected) < 2);
    }
}

static void later_laps_repeat_the_first_and_seek_exactly(void **state)
{
    save_smooth_picture();
    succeed("rasterfx darius in.png --loops 3 -o a.mp4");
    const result all = planes_of("a.mp4");
    const size_t lap = all.out_size / 3, frame = lap / 120;
    assert_memory_equal(all.out, all.out + lap, 2 * lap);
    const result sought = run("ffmpeg -v error -ss 4.5 -i a.mp4 -frames:v 1 -f rawvideo -");
    assert_int_equal(sought.out_size, frame);
    assert_memory_equal(sought.out, all.out + 270 * frame, frame);

    succeed("rasterfx darius in.png --speed 0 -d 20 -r 29.97 -o still.mp4");
    assert_string_equal(probe("still.mp4", "stream=avg_frame_rate,nb_read_frames"),
                        "30000/1001,599\n");
}

static void the_index_comes_first_even_through_a_pipe(void **state)
{
    save_smooth_picture();
    succeed(
        "rasterfx xexex in.png -o a.mp4 && rasterfx xexex in.png -o - --format mp4 | cmp - a.mp4");
    const result file = run("cat a.mp4");
    const char *index = memmem(file.out, file.out_size, "moov", 4);
    assert_non_null(index);
    assert_true(index < (const char *)memmem(file.out, file.out_size, "mdat", 4));
}

static void raw_frames_are_the_drawn_frames(void **state)
{
    save_png("in.png", noise(33, 21, 0, 3));
    const clip expected = draw("xexex", "in.png", "frames=500");
    const result raw = run("rasterfx xexex in.png -n 500 -o - --format rgba");
    assert_int_equal(raw.out_size, 33 * 21 * 4 * 500);
    assert_memory_equal(raw.out, expected.pixels, raw.out_size);
}

static void encoder_options_take_effect(void **state)
{
    save_smooth_picture();
    succeed("rasterfx xexex in.png -o fine.mp4 --crf 10.5 && rasterfx xexex in.png -o rough.mp4 "
            "--crf 40");
    assert_true(run("cat fine.mp4").out_size > 2 * run("cat rough.mp4").out_size);
    succeed("rasterfx xexex in.png -o a.mp4 --preset ultrafast --loops 2");
    assert_string_equal(probe("a.mp4", "stream=profile,nb_read_frames"),
                        "Constrained Baseline,240\n");
    succeed(
        "rasterfx xexex in.png -o a.mp4 --codec-option profile=main --codec-option g=1 --loops 2");
    assert_string_equal(probe("a.mp4", "stream=profile,nb_read_frames"), "Main,240\n");
    succeed("rasterfx xexex in.png -o a.mp4 --codec mpeg4 --codec-option bf=2 -d 5");
    assert_string_equal(probe("a.mp4", "stream=codec_name,nb_read_frames"), "mpeg4,300\n");

    refuse("did you mean 'medium'", "rasterfx xexex in.png -o b.mp4 --preset meduim");
    refuse("did you mean 'libx264'", "rasterfx xexex in.png -o b.mp4 --codec x264");
    refuse("has no option 'nonsense'", "rasterfx xexex in.png -o b.mp4 --codec-option nonsense=1");
    refuse("nonsense", "rasterfx xexex in.png -o b.mp4 --codec-option x264-params=nonsense=1");
    refuse("pixel_format cannot be set",
           "rasterfx xexex in.png -o b.mp4 --codec-option pixel_format=yuv422p");
    refuse("did you mean 'animation'", "rasterfx xexex in.png -o b.mp4 --codec-option tune=anim");
    refuse("limit of 50000000 frames", "rasterfx xexex in.png -o b.mp4 -n 1e8 -r 1000 --dry-run");
    refuse("KEY=VALUE", "rasterfx xexex in.png -o b.mp4 --codec-option tune --dry-run");
    refuse("one video output", "rasterfx xexex in.png -o b.mp4 -o c.mp4 --codec mpeg4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(colors_are_bt709_and_tagged),
        TEST(y4m_follows_the_standard_at_odd_sizes),
        TEST(an_odd_size_is_padded_and_not_resampled),
        TEST(hidden_color_never_shows),
        TEST(every_length_has_its_frames_and_duration),
        TEST(later_laps_repeat_the_first_and_seek_exactly),
        TEST(the_index_comes_first_even_through_a_pipe),
        TEST(raw_frames_are_the_drawn_frames),
        TEST(encoder_options_take_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
