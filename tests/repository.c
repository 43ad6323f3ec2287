/* What is generated and committed is up to date, and what is installed works. */
#include "support/harness.h"

static void the_samples_are_what_their_painter_paints(void **state)
{
    static const char *const names[] = {"bg.png",    "stars.png",  "lava.png",  "dusk.png",
                                        "sky.png",   "clouds.png", "peaks.png", "hills.png",
                                        "trees.png", "logo.png",   "road.png",  "track.png",
                                        "stage.png", "rings.png",  "city.png"};
    succeed(BINARY_DIR "/samples/paint_samples .");
    for (size_t i = 0; i < COUNT(names); i++)
        assert_int_equal(
            largest_difference(decode(names[i]), decode(text("$SOURCE/samples/%s", names[i]))), 0);
}

static void the_walker_and_the_theme_are_what_their_makers_make(void **state)
{
    succeed(BINARY_DIR "/samples/make_walker a.glb && cmp a.glb $SOURCE/samples/walker.glb");
    succeed(BINARY_DIR "/samples/make_theme a.wav && cmp a.wav $SOURCE/samples/theme.wav");
}

static void the_man_page_matches_the_option_tables(void **state)
{
    succeed(BINARY_DIR "/man/fill_man_page < $SOURCE/man/rasterfx.1.in | "
                       "diff $SOURCE/man/rasterfx.1 - >&2");
    assert_string_equal(succeed("groff -man -ww -z $SOURCE/man/rasterfx.1 2>&1"), "");
}

static bool is_valid(const char *kind, const char *yaml)
{
    save_text("a.yaml", yaml);
    const result checked =
        run("yq . a.yaml > a.json && /usr/bin/jsonschema -i a.json $SOURCE/schema/%s.schema.json",
            kind);
    assert_in_range(checked.status, 0, 1);
    return checked.status == 0;
}

static void the_schemas_match_the_tables_and_judge_files(void **state)
{
    succeed("for kind in film batch; do " BINARY_DIR
            "/schema/write_schema $kind | cmp - $SOURCE/schema/$kind.schema.json || exit; done");
    assert_true(is_valid("film", succeed("cat $SOURCE/samples/trailer.yaml")));
    assert_false(is_valid("film", "shots: [{layers: [{input: a.png, effect: scroll, depth: 1}]}]"));
    assert_false(is_valid("film", "shots: [{layers: [{input: a.png, opacity: {0s: 2}}]}]"));
    assert_true(is_valid(
        "batch", "[{effect: scroll, input: [a.png, b.png], speed: [1, 9px/s], output: a.gif},"
                 " {film: a.yaml, set: {logo: b.png}, audio: {input: a.wav, loop: true}}]"));
    assert_false(is_valid("batch", "[{effect: xexex, input: a.png, ouput: a.gif}]"));
}

static void the_installed_command_runs(void **state)
{
    succeed("cmake --install " BINARY_DIR " --prefix $PWD/root && "
            "root/bin/rasterfx xexex root/share/rasterfx/samples/bg.png -n 2 -o a.mp4 && "
            "test -s root/share/man/man1/rasterfx.1 -a -s root/include/rasterfx.h");
    assert_int_equal(decode("a.mp4").frames, 2);
    assert_string_equal(
        succeed(
            "nm -D --defined-only root/lib*/librasterfx.so | awk '$2 == \"T\" {print $3}' | "
            "while read -r name; do grep -qw $name root/include/rasterfx.h || echo $name; done"),
        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_samples_are_what_their_painter_paints),
        TEST(the_walker_and_the_theme_are_what_their_makers_make),
        TEST(the_man_page_matches_the_option_tables),
        TEST(the_schemas_match_the_tables_and_judge_files),
        TEST(the_installed_command_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
