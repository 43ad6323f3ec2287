/* The command line: options, errors, help, progress and JSON. */
#include "support/harness.h"

#include <string.h>

static void options_stand_anywhere(void **state)
{
    save_png("in.png", noise(8, 8, 4, 1));
    succeed("rasterfx darius in.png --depth -0.2 --fps 10 --output a.gif && "
            "POSIXLY_CORRECT=1 rasterfx -qob.gif --depth=-1/5 darius -r10 -- in.png && cmp a.gif "
            "b.gif");
}

static void mistakes_are_named_with_a_way_out(void **state)
{
    static const char *const cases[][2] = {
        {"xexx in.png -o a.gif", "did you mean 'xexex'?"},
        {"xexex in.png --sped 1", "--sped is not an option; did you mean --speed?"},
        {"xexex in.png --dur=1", "--dur is not an option; did you mean --duration?"},
        {"xexex in.png -speed 1", "did you mean --speed?"},
        {"xexex in.png -x", "-x is not an option"},
        {"xexex in.png -o a.gif --depth 1", "xexex has no option --depth; darius has"},
        {"xexex in.png -o", "--output needs a value"},
        {"xexex in.png --diverge=yes", "--diverge takes no value"},
        {"xexex in.png -o a.gif --speed 0,5", "decimal point, not a comma"},
        {"xexex in.png -o a.gif --speed nan", "'nan' is not a number"},
        {"xexex in.png -o a.gif --speed 1/0", "'1/0' is not a number"},
        {"xexex in.png -o a.gif --speed 1e999", "use -1000 to 1000"},
        {"xexex in.png -o a.gif -d 1:75", "is not a time"},
        {"xexex in.png -o a.gif -d 0", "out of range"},
        {"xexex in.png -o a.gif -n 1.5", "not a whole number"},
        {"xexex in.png -o a.gif -s 1920", "such as 1920x1080"},
        {"xexex in.png -o a.gif -s 0x10", "use 1 to 16384"},
        {"xexex in.png -o a.gif --edge wrap,miror", "did you mean 'mirror'?"},
        {"xexex in.png -o a.gif --fit zzz", "cover, contain, stretch, none"},
        {"xexex in.png -o a.gif --background purpel", "did you mean 'purple'?"},
        {"xexex in.png -o a.gif --background '#12345'", "is not a colour"},
        {"xexex in.png -o a.avi", ".mp4, .gif, .png"},
        {"xexex in.png -o a.mp4 --format null", "applies to no output"},
        {"xexex in.png -o ''", "empty"},
        {"xexex in.png a.gif", "goes after -o"},
        {"xexex in.png", "no output"},
        {"xexex in.png -o - --json", "cannot share standard output"},
        {"xexex", "needs a picture"},
        {"xexex in.png -o a.gif --fov 30", "--fov is for a 3D model or the mirage"},
        {"mirage in.png -o a.gif --eye 1,2", "is not a point"},
        {"mirage in.png -o a.gif --camera orbt", "did you mean 'orbit'?"},
        {"mirage in.png -o a.gif --loops 2", "does not loop"},
        {"mirage in.png -o a.gif --eye 0,0,0", "looks nowhere"},
        {"list --speed 1", "only --json"},
        {"", "--help"},
    };
    save_png("in.png", noise(8, 8, 4, 2));
    for (size_t i = 0; i < COUNT(cases); i++)
        refuse(cases[i][1], "rasterfx %s", cases[i][0]);
    assert_string_equal(succeed("ls -A"), "in.png\n");
}

static void assert_listed(const char *help, const rfx_param *param)
{
    for (; param->name; param++)
        assert_contains(help, text("--%s", param->name));
}

static void help_covers_every_option(void **state)
{
    const char *help = succeed("rasterfx --help"), *list = succeed("rasterfx list");
    for (size_t i = 0; rfx_group_at(i); i++)
        assert_listed(rfx_group_at(i)->scope == RFX_OF_SCENE   ? succeed("rasterfx mirage -h")
                      : rfx_group_at(i)->scope == RFX_OF_BATCH ? succeed("rasterfx batch -h")
                                                               : help,
                      rfx_group_at(i)->params);
    for (size_t i = 0; rfx_effect_at(i); i++) {
        const char *name = rfx_effect_at(i)->name;
        assert_contains(list, name);
        assert_listed(succeed("rasterfx %s -h", name), rfx_effect_at(i)->params);
        assert_string_equal(succeed("rasterfx %s -h | awk 'length > 80'", name), "");
    }
    assert_string_equal(
        succeed("for c in '' render batch join; do rasterfx $c -h; done | awk 'length > 80'"), "");
    assert_contains(succeed("rasterfx gradius --help"), "star field");
    assert_string_equal(succeed("rasterfx --version"), text("rasterfx %s\n", rfx_version()));
}

static void names_are_unique_within_a_command(void **state)
{
    assert_string_equal(
        succeed(
            "rasterfx list --json | jq -c '[.groups[].options[].name] as $shared | "
            "[.effects[] | $shared + [.options[].name] | length - (unique | length)] | unique'"),
        "[0]\n");
    /* One getopt table serves all effects, so a name is a flag in all of them or in none. */
    assert_string_equal(
        succeed("rasterfx list --json | jq -c '[.effects[].options[]] | group_by(.name)"
                " | map(map(.type == \"flag\") | unique | length) | unique'"),
        "[1]\n");
}

static void json_reports_what_was_written(void **state)
{
    save_png("in.png", noise(8, 6, 4, 3));
    const char *report =
        succeed("rasterfx xexex in.png -o a.mp4 -o a.png --json | jq -c "
                "'.outputs[] | [.path, .format, .width, .height, .frames, .bytes]'");
    assert_string_equal(report,
                        text("[\"a.mp4\",\"mp4\",8,6,120,%zu]\n[\"a.png\",\"png\",8,6,1,%zu]\n",
                             run("cat a.mp4").out_size, run("cat a.png").out_size));
}

static void odd_names_stay_text(void **state)
{
    save_png("in.png", noise(8, 8, 4, 4));
    const result odd = run("rasterfx darius in.png -o $'\"\\\\\\e[2J\\n\\xff\\xc2\\x9b背.gif' "
                           "--json | jq -j '.outputs[0].path'");
    assert_string_equal(odd.out, "\"\\\033[2J\n\xef\xbf\xbd\xc2\x9b背.gif");
    assert_contains(odd.err, "\"\\\\x1b[2J\\x0a\\xff\\xc2\\x9b背.gif: 8x8");
    refuse("\\x1b]0;x\\x07: cannot open", "rasterfx darius $'\\e]0;x\\a' -o a.gif");
}

static void a_log_gets_one_closing_line(void **state)
{
    save_png("in.png", noise(8, 8, 4, 5));
    succeed("rasterfx darius in.png -o a.mp4 2>&1 | grep -Excz "
            "'a.mp4: 8x8, 120 frames \\(2 s at 60 frames/s\\), [0-9.]+ kB, in [0-9.]+ s.'");
    const result quiet = run("rasterfx gradius in.png -q -o a.mp4");
    assert_string_equal(quiet.err, "");
    assert_string_equal(quiet.out, "");
}

static void a_terminal_gets_a_progress_bar(void **state)
{
    save_png("in.png", noise(8, 8, 4, 6));
    /* The reader dawdles, so that the render lasts long enough on any machine. */
    const char *render = "rasterfx darius in.png -s 512x512 -o - | { sleep 0.5; cat > /dev/null; }";
    const char *screen = succeed("TERM=xterm script -qec '%s' /dev/null", render);
    assert_contains(screen, "\r[");
    assert_contains(screen, "/120  ");
    assert_contains(screen, " frames/s  ");
    assert_contains(screen, " left");
    assert_contains(screen, "\r\033[Kstandard output: 512x512");
    assert_null(strchr(run("%s", render).err, '\r'));
    assert_contains(run("script -qec 'rasterfx darius in.png -o -' /dev/null").out,
                    "is a terminal");
}

static void stills_need_no_codecs_and_the_rest_say_so(void **state)
{
    if (run("ldd $(command -v rasterfx) | grep libavformat").status == 0)
        skip();
    succeed("cp $SOURCE/samples/bg.png . && rasterfx xexex bg.png -n 2 -o a.mp4 && mkdir alone && "
            "avutil=$(ldd $(command -v rasterfx) | awk '/libavutil/ {print $3}') && "
            "cp $avutil alone/ && ln -s ${avutil%%/*} rest");
    succeed("LD_LIBRARY_PATH=alone:rest rasterfx xexex bg.png -o a.png");
    static const char *const jobs[] = {
        "xexex bg.png -o b.mp4", "xexex bg.png -o b.gif",
        "xexex bg.png -o b.mkv", "xexex bg.png -o b.apng",
        "xexex a.mp4 -o b.png",  "diff a.mp4 a.mp4",
        "join a.mp4 -o b.mp4",   "xexex bg.png --codec mpeg4 -o b.mp4"};
    for (size_t i = 0; i < COUNT(jobs); i++)
        refuse("cannot load FFmpeg", "LD_LIBRARY_PATH=alone:rest rasterfx %s", jobs[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(stills_need_no_codecs_and_the_rest_say_so),
        TEST(options_stand_anywhere),
        TEST(mistakes_are_named_with_a_way_out),
        TEST(help_covers_every_option),
        TEST(names_are_unique_within_a_command),
        TEST(json_reports_what_was_written),
        TEST(odd_names_stay_text),
        TEST(a_log_gets_one_closing_line),
        TEST(a_terminal_gets_a_progress_bar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
