/* Files are whole or absent, keep to their names, and do not depend on how they were made. */
#include "support/harness.h"

#include <string.h>

#define EVERY_FORMAT "-o $d/a.mp4 -o $d/a.gif -o $d/a.y4m -o $d/a.rgba -o $d/seq/"

/* Far more work than any test waits for. */
#define ENDLESS "rasterfx xexex in.png -q -s 640x360 --speed 0.0001 -d 9000"

static void bytes_do_not_depend_on_threads_or_cpu(void **state)
{
    static const char *const jobs[] = {
        "xexex $SOURCE/samples/bg.png -s 320x180 -d 4.3 -r 25",
        "scroll in.png -s 600x400 --direction up --speed 6 -n 12",
        "darius in.png -s 200x40 --crf 25 --preset fast -n 70",
        "darius in.png -s 320x240 --codec-option b=200k -n 40",
    };
    save_png("in.png", noise(50, 40, 0, 1));
    for (size_t i = 0; i < COUNT(jobs); i++)
        succeed("set -e; rm -rf out*; for how in '-j 1' '-j 2' '-j 7' '-j 16 --cpu c'; do"
                "  d=out${how// /}; mkdir $d; rasterfx %s $how " EVERY_FORMAT "; diff -r out-j1 $d;"
                "done",
                jobs[i]);
}

static void each_output_gets_the_bytes_it_would_alone(void **state)
{
    save_png("in.png", noise(32, 32, 9, 2));
    succeed("set -e; mkdir all one; d=all; rasterfx xexex in.png " EVERY_FORMAT " -o $d/a.png;"
            "for name in a.mp4 a.gif a.y4m a.rgba seq/ a.png; do"
            "  rasterfx xexex in.png -o one/$name; done; diff -r all one");
}

static void names_are_literal(void **state)
{
    static const char *const names[] = {"100%/a%d.png", "sc:1.png", "背景 1.PNG", "-x.png"};
    const clip picture = noise(6, 6, 0, 3);
    succeed("mkdir 100%%");
    save_png("100%/a1.png", solid(6, 6, 0));
    for (size_t i = 0; i < COUNT(names); i++) {
        save_png(names[i], picture);
        succeed("rasterfx scroll -n 1 -o '50%%/f%%03d.png' -- '%s' && mv 50%%/f000.png got.png",
                names[i]);
        assert_int_equal(largest_difference(decode("got.png"), picture), 0);
    }
    succeed("rasterfx scroll sc:1.png -n 1 -o 'x:%%d.MP4' -o '100%%.png' -o 'a%%d/f%%d.png' &&"
            "test -s x:%%d.MP4 -a -s 100%%.png -a -s a%%d/f0.png");
}

static void standard_input_is_read_only_when_named(void **state)
{
    save_png("in.png", noise(6, 6, 0, 4));
    succeed("printf 'a\\nb\\nc\\n' | while read -r n; do rasterfx scroll in.png -o $n.mp4; done");
    assert_string_equal(succeed("ls *.mp4 | xargs"), "a.mp4 b.mp4 c.mp4\n");
    succeed("cat in.png | rasterfx scroll - -o d.mp4 && cmp a.mp4 d.mp4");
}

static void an_output_is_never_an_input_or_another_output(void **state)
{
    save_png("f2.png", noise(6, 6, 0, 5));
    const char *before = succeed("ln -s f2.png link.png; ln f2.png hard.png; ls -A; cksum f2.png");
    refuse("overwrite the input", "rasterfx scroll f2.png -q -o ./f2.png");
    refuse("overwrite the input", "rasterfx scroll f2.png -q -o link.png");
    refuse("overwrite the input", "rasterfx scroll f2.png -q -o hard.png");
    refuse("overwrite the input", "rasterfx scroll link.png -q -o f%%d.png");
    refuse("overwrite the input", "rasterfx scroll f2.png -q -n 1 --replace -o f%%d.png");
    refuse("new/ does not exist", "rasterfx scroll f2.png -q -o new/../f%%d.png");
    refuse("two outputs", "rasterfx scroll f2.png -q -o a.mp4 -o ./a.mp4");
    refuse("two outputs", "rasterfx scroll f2.png -q -o g%%d.png -o g3.png");
    refuse("two outputs", "rasterfx scroll f2.png -q -o - -o -");
    refuse("two outputs", "rasterfx scroll f2.png -q -n 11 -o m/f%%d.png -o ./m//f%%02d.png");
    refuse("overwrite the input", "rasterfx scroll - -q -o f2.png < f2.png");
    assert_string_equal(succeed("ls -A; cksum f2.png"), before);
}

static void an_interrupt_leaves_earlier_files_and_no_partial_ones(void **state)
{
    static const char *const outputs[] = {"a.mp4", "a.gif", "old/ --replace", "new/deep/"};
    static const char *const signals[] = {"INT", "TERM", "HUP", "INT"};
    save_png("in.png", noise(64, 64, 16, 6));
    succeed("rasterfx scroll in.png -n 3 -o a.mp4 -o a.gif -o old/");
    const char *survey = "find . | sort; find . -type f | sort | xargs cksum";
    const char *before = succeed("%s", survey);
    for (size_t i = 0; i < COUNT(outputs); i++) {
        refuse("interrupted",
               ENDLESS " -o %s & until [ -n \"$(find . -type f -size +0 -path '*.rasterfx-*')\" ];"
                       "do kill -0 $! || exit; sleep 0.02; done; kill -%s $!; wait $!",
               outputs[i], signals[i]);
        assert_string_equal(succeed("%s", survey), before);
    }
}

static void ctrl_c_ends_a_shell_loop(void **state)
{
    save_png("in.png", noise(8, 8, 0, 7));
    const result screen =
        run("echo 'for n in 1 2; do rasterfx xexex in.png -n 9999999 --speed "
            "1e-6 -q -o $n.gif; echo went on; exit; done' > loop;"
            "{ until ls -A | grep -q part || ((SECONDS > 60)); do sleep 0.02; done; "
            "printf '\\3'; } "
            "| script -qec 'bash loop' /dev/null");
    assert_contains(screen.out, "interrupted");
    assert_null(strstr(screen.out, "went on"));
    assert_string_equal(succeed("ls -A | xargs"), "in.png loop\n");
}

static void an_interrupt_stops_a_stalled_write(void **state)
{
    save_png("in.png", noise(8, 8, 0, 7));
    refuse("interrupted", "mkfifo pipe.y4m; " ENDLESS " -o pipe.y4m & exec 3< pipe.y4m;"
                          "head -c 1 <&3; sleep 0.2; kill -INT $!; wait $!");
}

static void a_closed_pipe_stops_every_output(void **state)
{
    save_png("in.png", noise(8, 8, 0, 8));
    refuse("closed the pipe", ENDLESS " -o - -o a.gif | head -c 100");
    refuse("closed the pipe", ENDLESS " -o - --format gif | head -c 100");
    refuse("standard output", "rasterfx scroll in.png -q -o - >&-");
    assert_string_equal(succeed("ls -A"), "in.png\n");
}

static void a_failed_write_keeps_the_earlier_file(void **state)
{
    static const char *const outputs[] = {"a.mp4", "a.gif", "a.png", "a.y4m", "s/"};
    save_png("in.png", noise(200, 200, 0, 9));
    succeed("for f in a.mp4 a.gif a.png a.y4m; do echo earlier > $f; done");
    for (size_t i = 0; i < COUNT(outputs); i++)
        refuse("File too large", "ulimit -f 20; rasterfx darius in.png -o %s", outputs[i]);
    assert_string_equal(succeed("ls -A | xargs; cat a.* | uniq"),
                        "a.gif a.mp4 a.png a.y4m in.png\nearlier\n");
    refuse("No space left", "rasterfx darius in.png -o /dev/full --format gif");
    refuse("the folder missing/ does not exist", "rasterfx darius in.png -o missing/a.mp4");
    refuse("Not a directory", "rasterfx darius in.png -o in.png/f%%d.png");
    refuse("add a slash", "rasterfx darius in.png -o .");
}

static void links_pipes_and_permissions_survive(void **state)
{
    save_png("in.png", noise(8, 8, 4, 10));
    succeed("set -e; rasterfx darius in.png -o a.gif; mkdir d; ln -s real.gif d/link.gif;"
            "rasterfx darius in.png -o d/link.gif; test -L d/link.gif; cmp a.gif d/real.gif;"
            "mkfifo fifo.gif; rasterfx darius in.png -o fifo.gif & cmp a.gif fifo.gif; wait $!;"
            "test -p fifo.gif; rasterfx darius in.png -o /dev/stdout --format gif | cmp - a.gif");
    assert_string_equal(
        succeed("chmod 640 a.gif; umask 022; rasterfx scroll in.png -o a.gif -o b.gif;"
                "stat -c %%a a.gif b.gif"),
        "640\n644\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bytes_do_not_depend_on_threads_or_cpu),
        TEST(each_output_gets_the_bytes_it_would_alone),
        TEST(names_are_literal),
        TEST(standard_input_is_read_only_when_named),
        TEST(an_output_is_never_an_input_or_another_output),
        TEST(an_interrupt_leaves_earlier_files_and_no_partial_ones),
        TEST(ctrl_c_ends_a_shell_loop),
        TEST(an_interrupt_stops_a_stalled_write),
        TEST(a_closed_pipe_stops_every_output),
        TEST(a_failed_write_keeps_the_earlier_file),
        TEST(links_pipes_and_permissions_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
