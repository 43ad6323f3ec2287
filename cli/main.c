#include "batch.h"
#include "diff.h"
#include "help.h"
#include "info.h"
#include "interrupt.h"
#include "join.h"
#include "list.h"
#include "render.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* If a standard stream is closed, the next file opened would take its number and its output. */
static void reserve_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static const struct command {
    const char *name;
    exit_status (*run)(const arguments *given);
} COMMANDS[] = {
#define COMMAND(name, summary) {#name, name##_command},
    OTHER_COMMANDS(COMMAND)};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

/* A scene is YAML too, so both ways are offered for that. */
static void refuse_file_as_command(const char *path)
{
    if (has_yaml_extension(path))
        print_message(
            "a command comes before the file: `rasterfx render %s` for a film, `batch` "
            "for a list of jobs, or an effect such as `still` for a scene or sprite sheet",
            path);
    else
        print_message("an effect comes before the file, as in `rasterfx xexex %s`; `rasterfx list` "
                      "names the effects, and `rasterfx info` says what a file holds",
                      path);
}

static exit_status refuse_preview(const char *command)
{
    print_message("--preview is for an effect or `render`, not `%s`", command);
    return EXIT_TROUBLE;
}

static exit_status run_command(const arguments *given)
{
    const char *command = given->word_count ? given->words[0] : NULL;
    if (given->version) {
        printf("rasterfx %s\n", rfx_version());
        return EXIT_DONE;
    }
    if (given->help)
        return print_help(command);
    if (!command) {
        print_message("name an effect and a picture, as in `rasterfx xexex bg.png -o out.mp4`; "
                      "`rasterfx --help` says more");
        return EXIT_TROUBLE;
    }
    const char *names[COMMAND_COUNT + 1] = {NULL};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        names[i] = COMMANDS[i].name;
        if (strcmp(command, names[i]) != 0)
            continue;
        return given->preview && !is_film_command(given) ? refuse_preview(command)
                                                         : COMMANDS[i].run(given);
    }

    rfx_error error;
    const rfx_effect_info *effect = rfx_effect_find(command, &error);
    if (!effect) {
        if (strpbrk(command, "./"))
            refuse_file_as_command(command);
        else if (rfx_suggest(command, names))
            print_message("'%s' is not a command; did you mean '%s'?", command,
                          rfx_suggest(command, names));
        else
            print_message("%s", error.message);
        return EXIT_TROUBLE;
    }
    return render_command(given);
}

int main(int argc, char **argv)
{
    reserve_standard_streams();
    /* Whole lines, so that the messages of parallel runs do not mix. */
    setvbuf(stderr, NULL, _IOLBF, 0);
    /* Both then become write errors, so temporary files are removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catch_signals();
    /* Only this keeps the encoder SVT-AV1 from printing. */
    setenv("SVT_LOG", "0", false);

    arguments given;
    exit_status status = read_arguments(argc, argv, &given) ? run_command(&given) : EXIT_TROUBLE;
    free_arguments(&given);
    reraise_ctrl_c();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno != EPIPE)
            print_message("cannot write to standard output: %s", strerror(errno));
        status = EXIT_TROUBLE;
    }
    return (int)status;
}
