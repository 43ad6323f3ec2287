/* Videos, animations, sequences and pipes as inputs. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FFMPEG "ffmpeg -v error -y "

/* Frame n is a flat grey of 16 + 4 (n mod 56), so that it can be told after lossy coding too. */
#define COUNTER(rate, frames)                                                                    \
    FFMPEG "-f lavfi -i 'color=s=32x32:r=" rate                                                  \
           ",format=gbrp,geq=r=16+4*mod(N\\,56):g=16+4*mod(N\\,56):b=16+4*mod(N\\,56),trim=end_" \
           "frame=" frames "' "

static int number_in(clip frames, int frame)
{
    return (int)lround((channel(*pixel_at(frames, frame, 5, 5), 1) - 16) / 4.0);
}

static clip shown(const char *path, const char *options)
{
    return draw("still", path, options);
}

static void every_frame_shows_once_at_the_nominal_rate(void **state)
{
    static const char *const kinds[] = {"a.mp4", "a.mkv",  "a.ts", "a.flv",
                                        "a.avi", "a.h264", "a.nut"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        succeed(COUNTER("30000/1001", "40") "-c:v libx264 -qp 1 -pix_fmt yuv444p %s", kinds[i]);
        assert_contains(succeed("rasterfx still %s -o b.mp4 --dry-run", kinds[i]),
                        "40 frames (1.33467 s at 29.97 frames/s)");
        const clip frames = shown(kinds[i], "loops=2");
        for (int n = 0; n < 80; n++)
            if (number_in(frames, n) != n % 40)
                fail_msg("%s: frame %d is %d", kinds[i], n, number_in(frames, n));
    }
}

static void streams_with_few_times_or_with_joins_are_whole(void **state)
{
    succeed(COUNTER(
        "25",
        "40") "-c:v libx264 -qp 1 -pix_fmt yuv420p h264.mpg -q:v 1 mpeg1.mpg && " FFMPEG
              "-i h264.mpg -q:v 1 -f avi - > streamed.avi && " COUNTER(
                  "25",
                  "20") "-q:v 1 1.ts && " COUNTER("25",
                                                  "40") "-ss 0.8 -output_ts_offset 0.84 -q:v 1 "
                                                        "2.ts && cat 1.ts 2.ts > joined.ts");
    static const char *const kinds[] = {"h264.mpg", "mpeg1.mpg", "streamed.avi", "joined.ts"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const clip frames = shown(kinds[i], "");
        assert_int_equal(frames.frames, 40);
        for (int n = 0; n < 40; n++)
            if (number_in(frames, n) != n)
                fail_msg("%s: frame %d is %d", kinds[i], n, number_in(frames, n));
    }
}

static void frames_are_picked_by_their_times(void **state)
{
    /* Frame n starts at n * n / 100 s. */
    succeed(COUNTER("100", "10") "-vf setpts=N*N -fps_mode passthrough -c:v libx264 -qp 1 a.mp4 "
                                 "-vf setpts=N*N -fps_mode passthrough -c:v ffv1 a.mkv");
    for (const char *const *name = (const char *const[]){"a.mp4", "a.mkv", NULL}; *name; name++) {
        const clip frames = shown(*name, "fps=50 frames=41");
        for (int n = 0; n < 41; n++)
            assert_int_equal(number_in(frames, n), (int)(sqrt(2 * n) + 1e-9));
    }
}

static void an_animation_holds_its_last_frame_and_loops(void **state)
{
    succeed(COUNTER("10",
                    "3") "f%%d.png && " FFMPEG
                         "-r 10 -i f%%d.png -lavfi 'split[a][b];[a]palettegen[p];[b][p]paletteuse' "
                         "-final_delay 50 a.gif && " FFMPEG
                         "-r 10 -i f%%d.png -final_delay 1/2 a.apng && img2webp -d 100 f1.png "
                         "f2.png -d 500 f3.png -o a.webp");
    static const char *const names[] = {"a.gif", "a.apng", "a.webp"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(shown(names[i], "").frames, 42);
        const clip frames = shown(names[i], "fps=20 duration=2");
        for (int n = 0; n < 40; n++)
            assert_int_equal(number_in(frames, n), n % 14 < 4 ? n % 14 / 2 : 2);
    }
    /* Its delays of 1/60 s must not drift. */
    succeed(COUNTER("60", "100") "b.apng");
    const clip fast = shown("b.apng", "");
    assert_int_equal(fast.frames, 100);
    for (int n = 0; n < 100; n++)
        assert_int_equal(number_in(fast, n), n % 56);
}

static void sequences_and_pipes_are_videos_too(void **state)
{
    succeed("mkdir f && " COUNTER(
        "10", "12") "f/%%03d.png -pix_fmt yuv444p a.y4m -c:v libx264 -qp 1 a.mp4 -c:v ffv1 a.nut");
    static const char *const commands[] = {
        "rasterfx still f -r 10",
        "rasterfx still f/%03d.png --sequence-fps 10",
        "cat f/*.png | rasterfx still - -r 10",
        "ffmpeg -v error -i a.nut -q:v 1 -f image2pipe - | rasterfx still - -r 10",
        "cat a.y4m | rasterfx still -",
        "cat a.mp4 | rasterfx still -",
        "rasterfx still <(cat a.nut)",
        "rasterfx still - < a.mp4",
    };
    for (size_t i = 0; i < COUNT(commands); i++) {
        succeed("%s -o b.mkv && %s -d 3 -o c.mkv", commands[i], commands[i]);
        const clip looped = decode("c.mkv");
        assert_int_equal(decode("b.mkv").frames, 12);
        for (int n = 0; n < 30; n++)
            assert_int_equal(number_in(looped, n), n % 12);
    }
    succeed("{ " FFMPEG "-f lavfi -i testsrc=s=32x32 -pix_fmt yuv420p -f yuv4mpegpipe - 2> "
            "/dev/null || true; } | rasterfx scroll - -d 1 -o endless.gif");
    refuse("would overwrite the input", "rasterfx scroll f -n 13 -o f/%%03d.png");
    save_png("f/013.png", solid(3, 3, 0));
    refuse("it is 3x3, but the sequence starts at 32x32", "rasterfx scroll f -o d.mkv");
}

static void seeking_and_threads_change_no_frame(void **state)
{
    static const char *const kinds[] = {"-x264-params open-gop=1 a.mp4", "a.mkv", "a.ts",
                                        "-c:v libvpx-vp9 -cpu-used 8 a.webm"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *name = strstr(kinds[i], "a.");
        succeed(FFMPEG "-f lavfi -i testsrc2=s=64x48:r=10:d=20 -g 15 %s", kinds[i]);
        const clip all = shown(name, "");
        assert_int_equal(all.frames, 200);
        for (int start = 45; start < 200; start += 29)
            assert_int_equal(
                largest_difference(shown(name, text("start=%d/10 frames=1", start + 400)),
                                   frame_of(all, start)),
                0);
        assert_int_equal(shown(name, "start=15").frames, 50);
        succeed("rasterfx darius %s -j 1 -d 25 -o a.gif -o a.framehash && rasterfx darius %s -j 7 "
                "-d 25 -o b.gif --check a.framehash && cmp a.gif b.gif",
                name, name);
    }
}

static void a_video_is_upright_with_square_pixels(void **state)
{
    save_png("a.png", noise(24, 16, 0, 1));
    succeed(FFMPEG "-i a.png -c:v png plain.mov && " FFMPEG
                   "-i a.png -c:v png -vf setsar=2 wide.mov");
    for (int degrees = 90; degrees < 360; degrees += 90) {
        succeed(FFMPEG "-i plain.mov -c copy -metadata:s:v rotate=%d a.mov && " FFMPEG
                       "-i a.mov b.png",
                degrees);
        assert_int_equal(largest_difference(shown("a.mov", ""), decode("b.png")), 0);
    }
    assert_int_equal(shown("wide.mov", "").width, 48);
}

static void assert_color(const char *path, uint32_t color, int levels)
{
    const clip frames = shown(path, "frames=1");
    for (int c = 0; c < 4; c++)
        if (abs(channel(*pixel_at(frames, 0, 7, 7), c) - channel(color, c)) > levels)
            fail_msg("%s: %08x is not %08x", path, *pixel_at(frames, 0, 7, 7), color);
}

static void range_matrix_and_alpha_are_honoured(void **state)
{
    static const char *const codings[] = {
        "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p",
        "-pix_fmt yuv422p",
        "-pix_fmt yuv422p10le",
        "-vf scale=out_color_matrix=bt709,setsar=4/3 -colorspace bt709 -pix_fmt yuv420p",
        "-vf scale=out_range=pc,setsar=4/3 -color_range pc -pix_fmt yuv420p10le",
        "-vf scale=1280:720:out_color_matrix=bt709 -pix_fmt yuv420p",
        "-vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc -pix_fmt "
        "yuv444p",
        "-vf scale=out_color_matrix=bt2020:out_range=pc -colorspace bt2020nc -color_range pc "
        "-pix_fmt yuv420p10le",
    };
    save_png("a.png", solid(16, 16, RGBA(40, 200, 90, 255)));
    for (size_t i = 0; i < COUNT(codings); i++) {
        succeed(FFMPEG "-i a.png %s -c:v ffv1 a.mkv", codings[i]);
        assert_color("a.mkv", RGBA(40, 200, 90, 255), 2);
    }
    save_png("a.png", solid(16, 16, RGBA(40, 200, 90, 128)));
    succeed(FFMPEG "-i a.png -c:v libvpx-vp9 -lossless 1 a.webm -c:v qtrle a.mov -c:v prores_ks "
                   "-pix_fmt yuva444p10le b.mov");
    assert_color("a.webm", RGBA(40, 200, 90, 128), 2);
    assert_color("a.mov", RGBA(40, 200, 90, 128), 0);
    assert_color("b.mov", RGBA(40, 200, 90, 128), 2);

    succeed(FFMPEG
            "-f lavfi -i mandelbrot=s=98x62,gblur=sigma=2 -frames:v 1 -pix_fmt yuv420p "
            "-chroma_sample_location center -c:v ffv1 a.mkv && " FFMPEG "-i a.mkv -vf "
            "zscale=min=170m:rin=limited:cin=center:f=bilinear:m=gbr:r=full,format=gbrp b.png");
    assert_in_range(largest_difference(shown("a.mkv", ""), decode("b.png")), 0, 1);
    succeed(FFMPEG "-i b.png -s 97x61 -pix_fmt yuv420p -c:v ffv1 a.mkv && rasterfx still a.mkv "
                   "--cpu c -o a.framehash && rasterfx still a.mkv --check a.framehash");
}

static void hdr_and_wide_gamuts_are_mapped(void **state)
{
    static const char *const codings[] = {"t=smpte2084:p=2020:m=2020_ncl:npl=203",
                                          "t=arib-std-b67:p=2020:m=2020_ncl:npl=203",
                                          "t=iec61966-2-1:p=smpte432:m=709"};
    save_png("a.png", solid(16, 16, RGBA(150, 110, 70, 255)));
    save_png("b.png", noise(38, 10, 0, 1));
    for (size_t i = 0; i < 2 * COUNT(codings); i++) {
        succeed("for name in a b; do " FFMPEG "-i $name.png -vf "
                "format=gbrp,zscale=tin=iec61966-2-1:pin=709:min=gbr:rin=full:r=limited:%s,"
                "format=yuv444p%dle -c:v ffv1 $name.mkv || exit; done",
                codings[i / 2], i % 2 ? 12 : 10);
        /* zscale applies HLG's gamma to each channel, and the standard to their luminance. */
        assert_color("a.mkv", RGBA(150, 110, 70, 255), i / 2 == 1 ? 10 : 2);
        assert_int_equal(largest_difference(shown("b.mkv", "cpu=c"), shown("b.mkv", "")), 0);
    }
    succeed(FFMPEG "-i a.png -pix_fmt yuv444p -colorspace ycgco -c:v ffv1 a.mkv");
    refuse("rare matrix ycgco", "rasterfx still a.mkv -o a.gif");
}

static void every_effect_reads_the_frame_of_its_moment(void **state)
{
    /* Every frame has the same colours, since cycle takes a video's palette from its first. */
    save_png("noise.png", noise(48, 32, 0, 1));
    succeed(
        FFMPEG
        "-loop 1 -r 2 -t 4 -i noise.png -vf scroll=h=0.125,format=rgb24 -c:v png a.mov && " FFMPEG
        "-i a.mov f%%d.png");
    for (size_t i = 0; rfx_effect_at(i); i++) {
        const char *name = rfx_effect_at(i)->name;
        const char *options = "start=2.5 frames=1 filter=linear";
        assert_int_equal(
            largest_difference(draw(name, "a.mov", options), draw(name, "f6.png", options)), 0);
    }
    const clip film = draw_film(
        "", "shots: [{duration: 1}, {duration: 2, layers: [{input: a.mov, from: 0.5, skip: 2}]}]");
    assert_int_equal(largest_difference(frame_of(film, 4), decode("f6.png")), 0);
}

static void a_videos_sound_stays_in_step(void **state)
{
    /* A click 0.25 s into sound that starts 0.5 s into the pictures, and ends before them. */
    succeed(FFMPEG "-f lavfi -i testsrc=s=32x32:r=10:d=2 -itsoffset 0.5 -f lavfi -i "
                   "'aevalsrc=eq(n\\,12000)/2:s=48000:d=1' -c:v ffv1 -c:a flac a.mkv");
    static const char *const commands[] = {"rasterfx scroll a.mkv --loops 2",
                                           "cat a.mkv | rasterfx scroll - --loops 2"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        const result heard = run(
            "%s -q -o b.mkv && " FFMPEG "-i b.mkv -af 'pan=mono|c0=c0' -f s16le -", commands[i]);
        assert_int_equal(heard.out_size, 2 * 4 * 48000);
        for (int n = 0; n < 4 * 48000; n++)
            assert_int_equal(((const int16_t *)heard.out)[n], n % 96000 == 36000 ? 16384 : 0);
    }
    succeed(
        FFMPEG
        "-f lavfi -i testsrc=s=32x32:r=10:d=2 -f lavfi -i 'aevalsrc=eq(n\\,36000)/2:s=48000:d=2' "
        "-c:v libx264 -c:a pcm_s16le reordered.avi && rasterfx still reordered.avi -o b.mkv");
    const result heard = run(FFMPEG "-i b.mkv -af 'pan=mono|c0=c0' -f s16le -");
    assert_int_equal(((const int16_t *)heard.out)[36000], 16384);
    assert_string_equal(
        succeed("rasterfx scroll a.mkv --mute -o c.mp4 --json | jq .outputs[0].sound"), "false\n");
}

static void a_gif_that_starts_opaque_keeps_its_later_alpha(void **state)
{
    succeed("convert -delay 10 -dispose background -size 8x8 xc:red \\( xc:none -fill blue -draw "
            "'point 0,0' \\) a.gif && rasterfx still a.gif -r 10 -o b.gif -o b.apng");
    assert_true(share_covered(decode("b.gif"), 1) == 1.0 / 64);
    assert_true(share_covered(decode("b.apng"), 1) == 1.0 / 64);
}

static void corpus_animations_match_other_readers(void **state)
{
    need_shared();
    static const char *const names[] = {"art/campfire.gif",
                                        "art/car_turntable.gif",
                                        "images/gif/mixed-disposal.gif",
                                        "images/gif/dispose_prev.gif",
                                        "images/apng/ball.png",
                                        "images/apng/dispose_op_previous.png"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path = text("%s/corpus/%s", getenv("SHARED"), names[i]);
        const clip theirs = decode(path), ours = shown(path, "fps=50");
        int frame = 0;
        for (int n = 0; n < ours.frames; n++)
            while (largest_difference(frame_of(ours, n), frame_of(theirs, frame)) > 0)
                frame++;
        assert_int_equal(largest_difference(frame_of(ours, ours.frames - 1),
                                            frame_of(theirs, theirs.frames - 1)),
                         0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_gif_that_starts_opaque_keeps_its_later_alpha),
        TEST(every_frame_shows_once_at_the_nominal_rate),
        TEST(streams_with_few_times_or_with_joins_are_whole),
        TEST(frames_are_picked_by_their_times),
        TEST(an_animation_holds_its_last_frame_and_loops),
        TEST(sequences_and_pipes_are_videos_too),
        TEST(seeking_and_threads_change_no_frame),
        TEST(a_video_is_upright_with_square_pixels),
        TEST(range_matrix_and_alpha_are_honoured),
        TEST(hdr_and_wide_gamuts_are_mapped),
        TEST(every_effect_reads_the_frame_of_its_moment),
        TEST(a_videos_sound_stays_in_step),
        TEST(corpus_animations_match_other_readers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
