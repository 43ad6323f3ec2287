/* Audio: mixing, its length, and the files that it comes from. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 48000 };

typedef struct sound {
    const int16_t *samples;
    int count;
} sound;

/* The left channel, as the ffmpeg command decodes it. */
static sound listen(const char *path)
{
    const result heard = run("ffmpeg -v error -i %s -af 'pan=mono|c0=c0' -f s16le -", path);
    assert_int_equal(heard.status, 0);
    return (sound){(const int16_t *)heard.out, (int)(heard.out_size / 2)};
}

static void make_sound(const char *path, const char *formula, double seconds, const char *options)
{
    succeed("ffmpeg -v error -f lavfi -i 'aevalsrc=%s:s=%d:d=%g' %s '%s'", formula, RATE, seconds,
            options, path);
    save_png("a.png", noise(16, 16, 4, 1));
}

static double loudness(sound heard, double from, double to)
{
    double sum = 0;
    for (int i = (int)(from * RATE); i < to * RATE; i++)
        sum += (double)heard.samples[i] * heard.samples[i];
    return sqrt(2 * sum / ((to - from) * RATE)) / 32768;
}

static void the_picture_sets_the_length(void **state)
{
    make_sound("short.wav", "0.5*sin(2000*t)", 1, "");
    make_sound("long.wav", "0.5*sin(2000*t)", 5, "");
    succeed(
        "rasterfx scroll a.png -d 3 --audio short.wav -o a.mp4 && rasterfx scroll a.png -d 3 "
        "--audio long.wav -o b.mp4 && "
        "rasterfx scroll a.png -d 3 --audio short.wav --audio-loop --audio-fade-out 1 -o c.mp4");
    for (const char *name = "abc"; *name; name++)
        assert_string_equal(succeed("ffprobe -v error -show_entries "
                                    "stream=codec_name,start_time,duration -of csv=p=0 %c.mp4",
                                    *name),
                            "h264,0.000000,3.000000\naac,0.000000,3.000000\n");
    const sound padded = listen("a.mp4"), faded = listen("c.mp4");
    assert_float_equal(loudness(padded, 0.1, 0.9), 0.5, 0.01);
    assert_float_equal(loudness(padded, 1.1, 3), 0, 0.001);
    assert_float_equal(loudness(faded, 1.1, 1.9), 0.5, 0.01);
    assert_float_equal(loudness(faded, 2.45, 2.55), 0.25, 0.01);
    assert_float_equal(loudness(faded, 2.99, 3), 0, 0.01);
    assert_string_equal(succeed("rasterfx scroll a.png --audio short.wav -o e.mp4 && rasterfx "
                                "scroll e.mp4 --mute -o d.mp4 && ffprobe -v error "
                                "-show_entries stream=codec_type -of csv=p=0 d.mp4"),
                        "video\n");
    assert_contains(run("rasterfx scroll a.png --audio short.wav -o a.gif").err,
                    "none of these outputs holds sound");
}

static void tracks_are_mixed_to_the_sample(void **state)
{
    make_sound("ramp.wav", "t", 0.5, "");
    make_sound("level.wav", "0.25", 2, "");
    save_text("f.yaml", "audio:\n- {input: ramp.wav, offset: 0.25, skip: 0.1, loop: true, gain: "
                        "-6dB, to: 1.5, fade-out: 0.25}\n"
                        "- {input: level.wav, fade-in: 0.5, gain: {1s: 1, 2s: 0}}\n"
                        "shots: [{duration: 1, layers: [a.png]}, {duration: 1}]\n");
    succeed("rasterfx render f.yaml -o a.mkv && rasterfx render f.yaml --shot 2 -o b.mkv && "
            "rasterfx render f.yaml --start 1 -o c.mkv");
    const sound mixed = listen("a.mkv"), shot = listen("b.mkv"), tail = listen("c.mkv");
    assert_int_equal(mixed.count, 2 * RATE);
    for (int i = 0; i < mixed.count; i++) {
        const double t = (double)i / RATE;
        const double ramp = t < 0.25 || t >= 1.5 ? 0
                                                 : (i - 12000 + 4800) % 24000 / (double)RATE *
                                                       fmin((1.5 - t) * 4, 1);
        assert_true(fabs(mixed.samples[i] - 32768 * (ramp * pow(10, -0.3) +
                                                     0.25 * fmin(2 * t, 1) * fmin(2 - t, 1))) < 2);
    }
    assert_int_equal(shot.count, RATE);
    assert_memory_equal(shot.samples, mixed.samples + RATE, 2 * RATE);
    assert_memory_equal(tail.samples, mixed.samples + RATE, 2 * RATE);
    succeed("rasterfx render f.yaml --start 1 --loops 2 -o d.mkv");
    assert_memory_equal(listen("d.mkv").samples + RATE, mixed.samples, 4 * RATE);
}

static void any_sound_file_keeps_its_time_and_level(void **state)
{
    static const char *const kinds[][2] = {
        {"a.mp3", "-ar 44100"},
        {"a.ogg", "-ar 22050 -ac 2 -af 'pan=stereo|c0=c0|c1=c0'"},
        {"a.opus", ""},
        {"a.m4a", ""},
        {"a.flac", "-ar 96000"},
        {"a.aiff", ""},
        {"p%d: 8.WAV", "-c:a pcm_u8 -ar 8000"},
        {"f.wav", "-c:a pcm_f32le"},
    };
    for (size_t i = 0; i < COUNT(kinds); i++) {
        make_sound(text("./%s", kinds[i][0]), "0.5*sin(2*PI*200*t)", 1, kinds[i][1]);
        succeed("rasterfx still a.png -d 3 --audio '%s' --audio-loop -o a.mkv", kinds[i][0]);
        const sound heard = listen("a.mkv");
        /* Vorbis may keep a few samples past its end. */
        const int lap = i == 1 ? 0 : 2;
        for (int n = lap * RATE + RATE / 4; n < lap * RATE + RATE / 2; n++)
            assert_true(fabs(heard.samples[n] / 32768.0 - 0.5 * sin(2 * M_PI * 200 * n / RATE)) <
                        0.05);
    }
}

static void bad_sound_is_refused_before_any_frame(void **state)
{
    make_sound("a.wav", "t", 1, "");
    save_text("list.wav", "ffconcat version 1.0\nfile a.wav\n");
    save_text("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.wav\n#EXT-X-ENDLIST\n");
    refuse("not a sound file", "rasterfx still a.png --audio list.wav -o a.mp4");
    refuse("not a sound file", "rasterfx still a.png --audio list.m3u8 -o a.mp4");
    refuse("did you mean 'a.wav'", "rasterfx still a.png --audio a.wva -o a.mp4");
    refuse("leaves nothing", "rasterfx still a.png --audio a.wav --audio-skip 2 -o a.mp4");
    refuse("needs sound", "rasterfx still a.png --audio-loop -o a.mp4");
    refuse("0.5 or -6dB", "rasterfx still a.png --audio a.wav --audio-gain -6 -o a.mp4");
    refuse("would overwrite the input", "rasterfx still a.png --audio a.wav --format mp4 -o a.wav");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_picture_sets_the_length),
        TEST(tracks_are_mixed_to_the_sample),
        TEST(any_sound_file_keeps_its_time_and_level),
        TEST(bad_sound_is_refused_before_any_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
