/* Film files: the timeline, transitions, variables, previews and mistakes. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

#define RED RGBA(255, 0, 0, 255)
#define BLUE RGBA(0, 0, 255, 255)

/* Frames 10 to 19 are the transition's. */
static clip red_to_blue(const char *transition)
{
    save_png("red.png", solid(40, 20, RED));
    save_png("blue.png", solid(40, 20, BLUE));
    const clip frames =
        draw_film("",
                  "fps: 10\nshots:\n- {duration: 2, layers: [red.png]}\n"
                  "- {duration: 2, transition: {duration: 1, %s}, layers: [blue.png]}\n",
                  transition);
    assert_int_equal(frames.frames, 30);
    for (int n = 0; n < 30; n++)
        if (n <= 10 || n >= 20)
            assert_int_equal(
                largest_difference(frame_of(frames, n), solid(40, 20, n <= 10 ? RED : BLUE)), 0);
    return frames;
}

static void a_fade_rises_evenly_and_never_flashes_back(void **state)
{
    const clip plain = red_to_blue("kind: fade"), through = red_to_blue("kind: fade, color: lime");
    for (int n = 0; n < 10; n++) {
        const uint32_t pixel = *pixel_at(plain, 10 + n, 3, 3),
                       tinted = *pixel_at(through, 10 + n, 3, 3);
        assert_true(fabs(channel(pixel, 2) - 25.5 * n) <= 0.5);
        assert_int_equal(channel(pixel, 0) + channel(pixel, 2), 255);
        assert_int_equal(channel(tinted, 1), 255 - 51 * abs(n - 5));
        assert_int_equal(channel(tinted, n < 5 ? 2 : 0), 0);
    }
    const clip opening = draw_film(
        "", "{fps: 2, shots: [{duration: 2, transition: {duration: 1}, layers: [red.png]}]}");
    assert_int_equal(opening.frames, 4);
    assert_int_equal(*pixel_at(opening, 1, 0, 0), RGBA(255, 0, 0, 128));
}

static void a_wipe_travels_its_way(void **state)
{
    static const char *const ways[] = {"right", "left", "down", "up"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        const clip frames = red_to_blue(text("kind: wipe, direction: %s", ways[i]));
        for (int y = 0; y < 20; y++) {
            for (int x = 0; x < 40; x++) {
                const bool passed[] = {x < 12, x >= 28, y < 6, y >= 14};
                assert_int_equal(*pixel_at(frames, 13, x, y), passed[i] ? BLUE : RED);
            }
        }
    }
}

static void a_dissolve_eats_holes_with_glowing_rims(void **state)
{
    const clip frames = red_to_blue("kind: dissolve, color: lime");
    int left = 800;
    for (int n = 11; n < 20; n++) {
        int blue = 0, glowing = 0;
        for (int i = 0; i < 800; i++) {
            blue += frame_of(frames, n).pixels[i] == BLUE;
            glowing += channel(frame_of(frames, n).pixels[i], 1) > 0;
        }
        assert_true(800 - blue <= left);
        left = 800 - blue;
        if (n == 15)
            assert_true(blue > 100 && left > 100 && glowing > 20);
    }
    assert_true(left < 40);
}

static void a_wave_sways_whole_rows(void **state)
{
    red_to_blue("kind: wave");
    const clip ramp = solid(200, 16, 0);
    for (int i = 0; i < 200 * 16; i++)
        ramp.pixels[i] = RGBA(i % 200, 0, 0, 255);
    save_png("a.png", ramp);
    const clip frames = draw_film("", "{fps: 2, shots: [{duration: 1, layers: [a.png]},"
                                      " {duration: 1, transition: {kind: wave, duration: 1, depth: "
                                      "0.1, waves: 1}, layers: [a.png]}]}");
    for (int y = 0; y < 16; y++)
        assert_int_equal(channel(*pixel_at(frames, 1, 100, y), 0),
                         lround(100 + 20 * sin(2 * M_PI * ((y + 0.5) / 16 - 0.75))));
}

#define THREE_SHOTS                                                                   \
    "size: 48x27\nfps: 10\nshots:\n"                                                  \
    "- {duration: 1, layers: [{input: a.png, effect: scroll}]}\n"                     \
    "- {duration: 1.5, transition: wave, layers: [{input: a.png, effect: darius}]}\n" \
    "- {duration: 1, transition: Dissolve, layers: [{input: a.png, effect: xexex}]}\n"

static void a_shot_a_start_and_loops_cut_the_timeline(void **state)
{
    save_png("a.png", noise(32, 18, 0, 1));
    const clip whole = draw_film("", THREE_SHOTS);
    assert_int_equal(whole.frames, 25);
    assert_int_equal(largest_difference(draw(NULL, "film.yaml", "shot=2"),
                                        draw("darius", "a.png", "size=48x27 fps=10 duration=1.5")),
                     0);
    const clip tail = draw(NULL, "film.yaml", "start=2"),
               twice = draw(NULL, "film.yaml", "loops=2");
    assert_int_equal(tail.frames, 5);
    assert_int_equal(largest_difference(frame_of(tail, 1), frame_of(whole, 21)), 0);
    assert_int_equal(largest_difference(frame_of(twice, 32), frame_of(whole, 7)), 0);
    assert_int_equal(largest_difference(frame_of(draw(NULL, "film.yaml", "loops=1 start=2"), 12),
                                        frame_of(whole, 7)),
                     0);
    assert_contains(succeed("rasterfx render film.yaml --dry-run"),
                    "shot 3: 1.5 s to 2.5 s, 1 layer, dissolve of 0.5 s");
    assert_string_equal(
        succeed("rasterfx render film.yaml --dry-run --json | jq -c '[.shots[].start]'"),
        "[0,0.5,1.5]\n");
    refuse("has 3 shots", "rasterfx render film.yaml --shot 4 -o a.mp4");
    refuse("the film ends at 2.5 s", "rasterfx render film.yaml -d 3 -o a.mp4");
    refuse("the film ends at 2.5 s", "rasterfx render film.yaml --start 3 -o b.png");
    refuse("no output is named", "rasterfx render film.yaml");
}

static void every_output_and_machine_gives_the_same_frames(void **state)
{
    save_png("a.png", noise(32, 18, 0, 1));
    const clip drawn = draw_film("", THREE_SHOTS);
    succeed("rasterfx render film.yaml -j 5 -o a.mkv -o f/ -o a.gif -o a.mp4 && rasterfx render "
            "film.yaml -j 1 --cpu c -o b.mp4 --check f/ && cmp a.mp4 b.mp4");
    assert_int_equal(largest_difference(drawn, decode("a.mkv")), 0);
    assert_int_equal(decode("a.gif").frames, 25);
    refuse("would overwrite the input", "rasterfx render film.yaml -o a.png");
    refuse("would overwrite the input", "rasterfx render film.yaml --format mkv -o film.yaml");
}

static void a_sheet_shows_frames_from_start_to_end(void **state)
{
    red_to_blue("kind: fade");
    succeed("rasterfx render film.yaml --sheet-grid 3x1 -o a.png -o a.mp4 && rasterfx scroll "
            "red.png --sheet -o b.png");
    const clip sheet = decode("a.png");
    assert_int_equal(*pixel_at(sheet, 0, 10, 10), RED);
    assert_int_equal(*pixel_at(sheet, 0, 10 + 136, 10), RGBA(127, 0, 128, 255));
    assert_int_equal(*pixel_at(sheet, 0, 10 + 272, 10), BLUE);
    assert_int_equal(decode("a.mp4").frames, 30);
    assert_int_equal(decode("b.png").width, 8 + 4 * 136);
    refuse("-o sheet.png", "rasterfx render film.yaml --sheet -o a.mp4");
}

static void a_variable_is_only_ever_a_value(void **state)
{
    succeed("mkdir in");
    save_png("in/red.png", solid(2, 2, RED));
    save_png("in/b, opacity: 0} ${x}.png", solid(2, 2, BLUE));
    save_text(
        "in/film.yaml",
        "vars: {name: red, n: 2}\nshots: [{duration: '${n}s', layers: ['${name}.png']}]\nfps: 1\n");
    assert_int_equal(draw(NULL, "in/film.yaml", "").frames, 2);
    succeed("rasterfx render in/film.yaml --set 'name=b, opacity: 0} ${x}' --set n=3 -o a.mkv");
    assert_int_equal(*pixel_at(decode("a.mkv"), 2, 0, 0), BLUE);
    refuse("has no variable 'nmae'; did you mean 'name'?",
           "rasterfx render in/film.yaml --set nmae=a -o a.mp4");
    refuse("film.yaml:2:20: duration: '1\\x0alayers: []s' is not a time",
           "rasterfx render in/film.yaml --set $'n=1\\nlayers: []' -o a.mp4");
}

static void a_film_as_people_save_it_is_the_same_film(void **state)
{
    save_png("a.png", noise(32, 18, 0, 1));
    save_text("a.yaml", THREE_SHOTS);
    succeed("cp a.png A.PNG && rasterfx render a.yaml -o a.framehash && "
            "{ printf '\\xef\\xbb\\xbf'; sed 's/$/\\r/' a.yaml; } > b.yaml && iconv -t UTF-16 "
            "a.yaml > c.yaml && "
            "sed 's/48x27/48X27/; s/a.png/A.PNG/; s/wave/Wave/; s/layers/Layers/; "
            "s/scroll/Scroll/' a.yaml > D.YAML && yq . a.yaml > e.json && "
            "for film in b.yaml c.yaml D.YAML e.json; do rasterfx render $film --check a.framehash "
            "|| exit; done && "
            "rasterfx render - --check a.framehash < a.yaml");
}

static void mistakes_have_a_place_and_a_way_out(void **state)
{
    static const char *const cases[][2] = {
        {"shots:\n- duraton: 1",
         "f.yaml:2:3: a shot has no key 'duraton'; did you mean 'duration'?"},
        {"shots:\n- layers: [{input: skye.png}]", "f.yaml:2:20: skye.png: cannot open it: No such "
                                                  "file or directory; did you mean 'sky.png'?"},
        {"shots: [{duration: 1}, {duration: 1, layers: [sky.png, f.yaml]}]",
         "f.yaml:1:56: f.yaml:1:1: this is a film"},
        {"vars: {logo: a}\nshots: [{layers: ['${lgo}']}]",
         "f.yaml:2:19: 'lgo' is not in vars, nor given by --set; did you mean 'logo'?"},
        {"shots: [{layers: [{input: ${a}}]}]", "quote a variable"},
        {"shots:\n- {duration: 1}\n- {duration: 3, transition: {duration: 2}}",
         "f.yaml:3:29: this transition lasts 2 s, but the shot before has only 1 s"},
        {"shots:\n- {duration: 3}\n- {duration: 1, transition: {duration: 2}}",
         "f.yaml:3:29: this transition lasts 2 s, but its shot only 1 s"},
        {"shots: [{duration: 1}, {duration: 0.8, transition: fade}, {duration: 1, transition: "
         "fade}]",
         "0.3 s left after its own"},
        {"shots: [{duration: 1}, {layers: [sky.png]}]", "f.yaml:1:24: this shot needs a duration"},
        {"shots: [{duration: 1, layers: [{input: sky.png, from: 1}]}]", "never shows"},
        {"shots: [{layers: [{input: sky.png, from: 2, to: 1}]}]", "never shows"},
        {"shots: [{transition: {kind: wipe, color: red}}]", "a wipe takes no color"},
        {"shots: [{transition: fdae}]", "did you mean 'fade'?"},
        {"shots: [{layers: [{input: sky.png, effect: scroll, depth: 1}]}]",
         "the effect scroll has no key 'depth'"},
        {"shots: [{layers: [{input: sky.png, effect: [scroll, mirage]}]}]", "must come first"},
        {"shots: [{layers: [{input: sky.png, fov: 30}]}]", "f.yaml:1:27: fov is for a 3D model"},
        {"shots: [{layers: [{input: sky.png, zoom: {1s: 1, 1.0: 2}}]}]", "two keys at 1 s"},
        {"shots:\n- duration: 2,5s", "decimal point"},
        {"shots: [{duration: 2,5s}]", "decimal point"},
        {"shots: [{layers: [{input: sky.png, opacity: {0s: 0,5, 1s: 1}}]}]", "decimal point"},
        {"shots: [{layers: [{input: sky.png, opacity: {0,5s: 1}}]}]", "decimal point"},
        {"shots: [{layers: [{input: sky.png, effect: scroll, speed: 1,5px/s}]}]", "decimal point"},
        {"background: #102030\nshots: [{}]", "an unquoted # starts a comment"},
        {"shots:\n\t- {}", "indent with spaces"},
        {"shots: &a [*a]", "holds itself"},
        {"shots: [{layers: [{input: sky.png, zoom: {0s:1, 1s:2}}]}]", "a space after the colon"},
        {"shots: [{layers: [{input: sky.png, speed: 1}]}]", "`effect: scroll` has"},
        {"size: 4x4", "a film needs shots"},
        {"audio: {input: a.wav, ofset: 1}\nshots: [{}]", "did you mean 'offset'?"},
        {"audio: sky.png\nshots: [{}]", "f.yaml:1:8: sky.png: it holds no sound"},
    };
    save_png("sky.png", solid(4, 4, RED));
    for (size_t i = 0; i < COUNT(cases); i++) {
        save_text("f.yaml", cases[i][0]);
        refuse(cases[i][1], "rasterfx render f.yaml -o a.mp4");
    }
    assert_string_equal(succeed("ls -A"), "f.yaml\nsky.png\n");
}

static long kilobytes_for(int shots)
{
    return strtol(succeed("{ echo 'shots:'; for i in $(seq %d); do ln -f a.png $i.png; echo \"- "
                          "{duration: 0.1, layers: [$i.png]}\"; done; } > f.yaml && "
                          "ASAN_OPTIONS=quarantine_size_mb=1 /usr/bin/time -f %%M rasterfx render "
                          "f.yaml -q -r 10 -s 64x36 --format null 2>&1",
                          shots),
                  NULL, 10);
}

static void a_long_film_holds_only_the_sources_in_use(void **state)
{
    save_png("a.png", solid(640, 360, RED));
    /* All 300 would take 276 MB. */
    assert_true(kilobytes_for(300) < kilobytes_for(60) + 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_fade_rises_evenly_and_never_flashes_back),
        TEST(a_wipe_travels_its_way),
        TEST(a_dissolve_eats_holes_with_glowing_rims),
        TEST(a_wave_sways_whole_rows),
        TEST(a_shot_a_start_and_loops_cut_the_timeline),
        TEST(every_output_and_machine_gives_the_same_frames),
        TEST(a_sheet_shows_frames_from_start_to_end),
        TEST(a_variable_is_only_ever_a_value),
        TEST(a_film_as_people_save_it_is_the_same_film),
        TEST(mistakes_have_a_place_and_a_way_out),
        TEST(a_long_film_holds_only_the_sources_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
