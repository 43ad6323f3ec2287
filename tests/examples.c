/* The documents' examples run, against an installed copy. */
#include "support/harness.h"

#include <string.h>

/* Prints a document's blocks in one language. */
#define BLOCKS "blocks() { sed -n \"/^\\`\\`\\`$1$/,/^\\`\\`\\`$/{/^\\`\\`\\`/!p}\" $SOURCE/$2; }; "

#define INSTALLED                                                                     \
    "export PATH=$PWD/quick:$PATH PKG_CONFIG_PATH=$(echo $PWD/root/lib*/pkgconfig); " \
    "export LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..; "

/* Renders take one frame a second, so that they are quick. */
static void install(void)
{
    succeed("cmake --install " BINARY_DIR " --prefix $PWD/root && mkdir quick frames && "
            "cp -r root/share/rasterfx/samples . && cp samples/* .");
    save_text("quick/rasterfx", "#!/bin/sh\n[ $1 = join ] || set -- \"$@\" -r 1\n"
                                "exec \"${0%/*}/../root/bin/rasterfx\" \"$@\"\n");
    succeed("chmod +x quick/rasterfx");
}

/* But for the lines that build, benchmark or need Slurm. */
static void every_command_runs(void **state)
{
    install();
    succeed(BLOCKS "cp walker.glb model.glb && rasterfx xexex bg.png -s 64x36 -n 2 -o clip.mp4 && "
                   "blocks yaml docs/scenes.md | sed '/walker.glb/q' > first.yaml && blocks c "
                   "docs/library.md > frames.c");
    char *pages = (char *)succeed(
        "cd $SOURCE && ls README.md CONTRIBUTING.md docs/*.md | grep -v performance");
    for (const char *page; (page = strsep(&pages, "\n")) && page[0];)
        succeed(BLOCKS INSTALLED "rm -rf frames && %s; "
                                 "blocks sh %s | { grep -vE 'scripts/|cmake|--wrap|sbatch' || "
                                 "true; } > page.sh && bash -e page.sh < /dev/null",
                strstr(page, "videos") ? "rasterfx scroll bg.png -n 2 -o frames/f%04d.png" : "true",
                page);
    succeed(INSTALLED "rm -rf frames && sed -n 's/\\\\-/-/g; /^\\.EX/,/^\\.EE/{/^rasterfx/p}' "
                      "$SOURCE/man/rasterfx.1 > page.sh && "
                      "test -s page.sh && bash -e page.sh");
}

static void the_film_and_the_batch_render(void **state)
{
    install();
    succeed(BLOCKS INSTALLED
            "blocks yaml docs/films.md | sed '/${logo}\", fit/q' > film.yaml && "
            "rasterfx render film.yaml -o film.mp4 && cp logo.png logo_ja.png && "
            "blocks yaml docs/batches.md > jobs.yaml && rasterfx batch jobs.yaml --dry-run");
}

static void the_program_draws_what_the_command_does(void **state)
{
    install();
    succeed(
        BLOCKS INSTALLED
        "blocks c docs/library.md > frames.c && blocks cmake docs/library.md > CMakeLists.txt && "
        "cmake -B b -DCMAKE_PREFIX_PATH=$PWD/root && cmake --build b && "
        "root/bin/rasterfx xexex bg.png -s 320x180 --format rgba -o - | cmp - <(b/frames)");
}

static void each_shell_completes(void **state)
{
    install();
    static const char bash[] =
        ". root/share/bash-completion/completions/rasterfx; COMP_WORDS=(rasterfx %s); "
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rasterfx; echo ${COMPREPLY[*]}";
    assert_string_equal(succeed(bash, "xex"), "xexex\n");
    assert_string_equal(succeed(bash, "xexex --div"), "--diverge\n");
    assert_string_equal(succeed(bash, "scroll --div"), "\n");
    assert_string_equal(succeed(bash, "cycle --mode r"), "rotate\n");
    assert_string_equal(succeed("fish -c 'source root/share/fish/*/rasterfx.fish; complete -C "
                                "\"rasterfx xexex --filter ne\"' | cut -f1"),
                        "nearest\n");
    assert_contains(succeed("zsh -c '_arguments() { print -l $@ }; words=(rasterfx cycle); . "
                            "root/share/zsh/*/_rasterfx'"),
                    "]:value:(bounce rotate)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_command_runs),
        TEST(the_film_and_the_batch_render),
        TEST(the_program_draws_what_the_command_does),
        TEST(each_shell_completes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
