/* Lossless outputs and hash lists against the ffmpeg command, and --check. */
#include "support/harness.h"

#define XEXEX "rasterfx xexex $SOURCE/samples/bg.png -q -s 97x55 --filter nearest -r 10 "
#define FFMPEG "ffmpeg -nostdin -v error -y "

static void lossless_outputs_agree_with_ffmpeg(void **state)
{
    static const char *const options[] = {"", "--background navy -d 5", "-s 3x1 -r 29.97 -n 70"};
    for (size_t i = 0; i < COUNT(options); i++) {
        succeed(XEXEX "%s -o a.mkv -o a.framemd5 -o a.framehash -o a.rgba", options[i]);
        succeed(FFMPEG "-i a.mkv -pix_fmt rgba -f rawvideo - | cmp - a.rgba");
        succeed(FFMPEG "-i a.mkv -pix_fmt rgba -fflags +bitexact -f framemd5 - | grep -v sar | "
                       "diff - <(grep -v sar a.framemd5) >&2");
        succeed(FFMPEG "-i a.mkv -pix_fmt rgba -f framehash -hash murmur3 - | grep -v '#' | diff - "
                       "<(grep -v '#' a.framehash) >&2");
        succeed(XEXEX
                "%s -j 5 --cpu c -o b.mkv && cmp a.mkv b.mkv && rasterfx diff a.mkv a.framehash",
                options[i]);
    }
}

static void every_exact_format_checks_clean_and_catches_a_change(void **state)
{
    static const char *const references[] = {"a.mkv", "a.framehash", "a.framemd5", "a.gif",
                                             "a.y4m", "a.png",       "a/",         "f%03d.png"};
    for (size_t i = 0; i < COUNT(references); i++) {
        refuse("--update writes it", XEXEX "--check %s", references[i]);
        succeed(XEXEX "--check %s --update && " XEXEX "--check %s", references[i], references[i]);
        const result changed = run(XEXEX "--xo 0.34 --check %s", references[i]);
        assert_int_equal(changed.status, 1);
        assert_contains(changed.out, "frame 0");
    }
    succeed(XEXEX "--check a && " XEXEX "-n 3 --check a/ --update && test $(ls a | wc -l) = 3");
}

static void a_lossy_reference_needs_a_limit(void **state)
{
    succeed(XEXEX "-o a.mp4 && " XEXEX "--check a.mp4 --min-psnr 25");
    assert_int_equal(run(XEXEX "--check a.mp4").status, 1);
    assert_int_equal(run(XEXEX "--check a.mp4 --min-psnr 25 --diverge").status, 1);
}

static void a_check_writes_only_what_it_is_asked_to(void **state)
{
    succeed(XEXEX "-o a.mkv && cp a.mkv kept");
    assert_int_equal(run(XEXEX "--diverge --check a.mkv").status, 1);
    assert_string_equal(succeed("ls -A"), "a.mkv\nkept\n");
    refuse("overwrite", XEXEX "--diverge --check a.mkv -o a.mkv");
    refuse("overwrite", XEXEX "--diverge --check a.mkv --evidence a.mkv");
    refuse("overwrite", XEXEX "--diverge --check a.mkv --junit a.mkv");
    refuse("use a .mkv", XEXEX "--check a.rgba --update");
    refuse("not named as ours", XEXEX "-o f/%%d.png; " XEXEX "--check f/ --update");
    refuse("name one with --check", XEXEX "--update -o b.mkv");
    refuse("name one with --check", XEXEX "--tolerance 3 -o b.mkv");
    assert_string_equal(succeed("cmp a.mkv kept && { " XEXEX
                                "--diverge --check a.mkv -o b.mkv --evidence e.gif --json || true; "
                                "} | jq -c '[.same, .frames, .outputs[].path]'"),
                        "[false,[20,20],\"b.mkv\"]\n");
    assert_int_equal(decode("e.gif").frames, 20);
}

static void the_manuals_recipe_passes_and_then_fails(void **state)
{
    succeed("cp $SOURCE/samples/bg.png . && awk '/^```$/ {taking = 0} taking {print > \"step\" n} "
            "/^```sh/ {taking = ++n}' $SOURCE/docs/references.md");
    succeed("sh -e step1 && sh -e step2 && grep 'failures=\"0\"' report.xml");
    assert_int_equal(run("cp $SOURCE/samples/dusk.png bg.png && sh -e step2").status, 1);
    succeed("grep 'failures=\"1\"' report.xml && test -s worst.png");
}

/* A change that moves a pixel breaks users' references too. If it is meant, rewrite these with
 * tests/pins/check --update, and say so in the changelog. */
static void pinned_frames_hold_at_every_cpu_level(void **state)
{
    static const char *const levels[] = {"c", "neon", "avx2", "avx512"};
    int checked = 0;
    for (size_t i = 0; i < COUNT(levels); i++) {
        if (run(XEXEX "--cpu %s --format null --dry-run", levels[i]).status == 0) {
            succeed("$SOURCE/tests/pins/check --cpu %s >&2", levels[i]);
            checked++;
        }
    }
    assert_true(checked > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lossless_outputs_agree_with_ffmpeg),
        TEST(every_exact_format_checks_clean_and_catches_a_change),
        TEST(a_lossy_reference_needs_a_limit),
        TEST(a_check_writes_only_what_it_is_asked_to),
        TEST(the_manuals_recipe_passes_and_then_fails),
        TEST(pinned_frames_hold_at_every_cpu_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
