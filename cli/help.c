#include "help.h"

#include "arguments.h"
#include "describe.h"
#include "list.h"
#include "text.h"
#include "topics.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PAGE_WIDTH = 80, TEXT_COLUMN = 26 };

/* Breaks lines between words, and starts each new one at `indent`. Returns the column reached. */
static int put_words(const char *text, int column, int indent)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

/* Finishes a line that has reached `indent`. */
static void put_wrapped(const char *text, int indent)
{
    put_words(text, indent, indent);
    putchar('\n');
}

static void put_param(const rfx_param *param)
{
    const description words = describe(param);
    const int used = printf("  %s%s", param->letter ? "" : "    ", words.usage);
    if (used + 2 > TEXT_COLUMN)
        printf("\n%*s", TEXT_COLUMN, "");
    else
        printf("%*s", TEXT_COLUMN - used, "");
    put_wrapped(words.text, TEXT_COLUMN);
}

static void put_params(const char *title, const rfx_param *param)
{
    printf("\n%s:\n", title);
    for (; param->name; param++)
        put_param(param);
}

static void put_group(const char *title)
{
    for (size_t i = 0; group_at(i); i++)
        if (strcmp(group_at(i)->title, title) == 0)
            put_params(title, group_at(i)->params);
}

static void print_first_screen(void)
{
    enum { LIST_INDENT = 9 };
    puts("Usage: rasterfx EFFECT INPUT... [OPTION]... -o OUTPUT\n"
         "       rasterfx render|batch|join|diff|info|list ...\n"
         "\n"
         "  rasterfx xexex bg.png -o out.mp4             one seamless loop of an effect\n"
         "  rasterfx render trailer.yaml -o trailer.mp4  a film: shots, titles and sound\n"
         "\n"
         "  -o, --output PATH       A .mp4, .gif, .webm, .webp or .png, or a folder/\n"
         "      --preview           Play it in a window, in place of -o\n"
         "  -s, --size WxH          The frame's size; by default the input's\n"
         "  -d, --duration TIME     The length, such as 2.5 or 1:30; by default one loop\n"
         "  -r, --fps RATE          Frames per second\n"
         "      --speed N           How many times a second the effect repeats\n"
         "      --text TEXT         Add a title\n"
         "      --audio FILE        Add sound\n"
         "      --max-size BYTES    Make the best file that fits a limit, such as 3MB\n");
    int column = printf("%-*s", LIST_INDENT, "Effects:");
    for (size_t i = 0; rfx_effect_at(i); i++)
        column = put_words(rfx_effect_at(i)->name, column, LIST_INDENT);
    column = printf("\n%-*s", LIST_INDENT, "Topics:") - 1;
    column = put_words("effects", column, LIST_INDENT);
    for (const topic *next = TOPICS; next->name; next++)
        column = put_words(next->name, column, LIST_INDENT);
    puts("\n\n`rasterfx help NAME` explains an effect, command, topic or option, or `all`.");
}

static void print_topic(const topic *chosen)
{
    put_wrapped(chosen->introduction, 0);
    printf("\n  %s\n", chosen->example);
    for (const char *const *title = chosen->groups; *title; title++)
        put_group(*title);
}

static void print_effects_help(void)
{
    puts("Effects:");
    print_effects(2);
    puts("\n`rasterfx help EFFECT` lists an effect's own options.");
}

static void print_all_help(void)
{
    print_first_screen();
    putchar('\n');
    print_effects_help();
    for (size_t i = 0; group_at(i); i++)
        put_params(group_at(i)->title, group_at(i)->params);
    puts("\nExit status is 0 when done or the same, 1 when different, and 2 on an error.\n"
         "`man rasterfx` has the rest.");
}

static void print_effect_help(const rfx_effect_info *effect)
{
    printf("Usage: rasterfx %s INPUT... [OPTION]... -o OUTPUT\n\n", effect->name);
    put_wrapped(effect->description, 0);
    if (effect->params->name)
        put_params("Options", effect->params);
    putchar('\n');
    if (effect->is_mirage) {
        puts("`rasterfx help 3d` lists the options of the camera, the mirage and the look.");
        return;
    }
    printf("Its --edge is %s by default.\n", effect->edge);
    puts("`rasterfx --help` shows the options that all effects share.");
}

static void print_render_help(void)
{
    puts("Usage: rasterfx render FILM.yaml [OPTION]... -o OUTPUT\n"
         "\n"
         "Renders shots, layers and sound from one YAML or JSON file. A key is the long\n"
         "option of the same name, and paths are relative to the file:\n"
         "\n"
         "  size: 1280x720\n"
         "  vars: {logo: logo.png}\n"
         "  audio: {input: music.wav, loop: true, fade-out: 1s}\n"
         "  shots:\n"
         "    - duration: 3s\n"
         "      layers:\n"
         "        - {input: sky.png, effect: scroll, speed: 120px/s}\n"
         "    - duration: 3s\n"
         "      transition: {kind: fade, duration: 0.5s}\n"
         "      layers:\n"
         "        - {input: lava.png, effect: darius, depth: {0s: 0, 2s: 0.1}}\n"
         "        - {input: \"${logo}\", fit: none, opacity: {0s: 0, 0.5s: 1}}\n"
         "\n"
         "A transition is a cut, fade, wipe, slide, iris, mosaic, wave or dissolve.");
    put_group("Films and parts");
    puts("\nOther options, such as --size, override the film's own keys. --dry-run checks\n"
         "the film and lists its shots.");
}

static void print_batch_help(void)
{
    puts("Usage: rasterfx batch JOBS.yaml [OPTION]...\n"
         "\n"
         "Runs a list of jobs side by side. - reads it from standard input. A key is the\n"
         "long option of the same name, and paths are relative to the file:\n"
         "\n"
         "  - {effect: xexex, input: a.png, scale: 2, output: a.gif}\n"
         "  - {film: trailer.yaml, set: {logo: logo_ja.png}, output: ja.mp4}");
    put_group("Batches");
    puts("\nOther options, such as --size, apply to every job. --json prints a line for\n"
         "each. A job that fails does not stop the rest, but the exit status is then 2.");
}

static void print_join_help(void)
{
    puts("Usage: rasterfx join PART... -o OUTPUT\n");
    put_wrapped(
        "Joins the parts that --shard K/N made, given in any order: videos, or folders "
        "of PNGs. Pictures are copied, and the sound is encoded once. A part that is "
        "missing, doubled, damaged or of another film is an error. It also takes --replace, "
        "--dry-run, --json and -q.",
        0);
}

static void print_diff_help(void)
{
    puts("Usage: rasterfx diff REFERENCE CANDIDATE [OPTION]... [-o EVIDENCE]\n");
    put_wrapped("Compares two clips, frame by frame, and in their sound if the reference has any. "
                "Each is a video, a GIF, a still, a folder or pattern of stills, or a .framehash "
                "or .framemd5 list. With no "
                "limit given, one level in one pixel is a difference.",
                0);
    put_group("Comparing");
    put_group("Machine");
    puts("\n--mute compares the pictures alone.\n"
         "--json lists every differing frame, and -q prints nothing unless they differ.\n"
         "Exit status is 0 when the same, 1 when different, and 2 on an error.");
}

static void print_info_help(void)
{
    puts("Usage: rasterfx info FILE... [--json]\n");
    put_wrapped("Says what each file holds: a picture's size and likely `cells`, a sprite sheet's "
                "tags, a video's rate and length, a model's parts, clips and bounds, or a film's "
                "shots and variants. For sound it gives the length and the loudness, and if the "
                "beat is steady, the "
                "`bpm` and the `skip` to the first beat.",
                0);
    puts("\n--json prints a line for each file. One that cannot be read does not stop the\n"
         "rest, but the exit status is then 2.");
}

static void print_list_help(void)
{
    puts("Usage: rasterfx list [--json]\n");
    put_wrapped(
        "Lists the effects, and the rules of each destination that --for takes. --json adds "
        "every option, with its type, range and default.",
        0);
}

static void print_help_help(void)
{
    print_first_screen();
}

static const struct {
    const char *name;
    void (*print)(void);
} PAGES[] = {{"all", print_all_help},
             {"effects", print_effects_help},
#define PAGE(name, summary) {#name, print_##name##_help},
             OTHER_COMMANDS(PAGE)};
enum { PAGE_COUNT = sizeof PAGES / sizeof *PAGES };

static bool put_param_from(const char *title, const rfx_param *params, const char *name)
{
    const rfx_param *param = rfx_param_find(params, name);
    if (param) {
        printf("%s:\n", title);
        put_param(param);
    }
    return param != NULL;
}

/* Several effects may have an option of that name. */
static bool print_option_help(const char *name)
{
    bool found = false;
    for (size_t i = 0; group_at(i); i++)
        found |= put_param_from(group_at(i)->title, group_at(i)->params, name);
    for (size_t i = 0; rfx_effect_at(i); i++)
        found |= put_param_from(rfx_effect_at(i)->name, rfx_effect_at(i)->params, name);
    return found;
}

static bool print_named_help(const char *name)
{
    if (strncmp(name, "--", 2) == 0)
        return print_option_help(name + 2);
    for (size_t i = 0; i < PAGE_COUNT; i++) {
        if (strcasecmp(name, PAGES[i].name) == 0) {
            PAGES[i].print();
            return true;
        }
    }
    for (const topic *next = TOPICS; next->name; next++) {
        if (strcasecmp(name, next->name) == 0) {
            print_topic(next);
            return true;
        }
    }
    rfx_error error;
    const rfx_effect_info *effect = rfx_effect_find(name, &error);
    if (effect)
        print_effect_help(effect);
    return effect || print_option_help(name);
}

static const char *closest_page(const char *name)
{
    enum { MOST_PAGES = 128 };
    const char *names[MOST_PAGES + 1] = {NULL};
    size_t count = 0;
    for (; count < PAGE_COUNT; count++)
        names[count] = PAGES[count].name;
    for (const topic *next = TOPICS; next->name; next++)
        names[count++] = next->name;
    for (size_t i = 0; rfx_effect_at(i) && count < MOST_PAGES; i++)
        names[count++] = rfx_effect_at(i)->name;
    return rfx_suggest(name, names);
}

exit_status print_help(const char *name)
{
    if (!name)
        print_first_screen();
    if (!name || print_named_help(name))
        return EXIT_DONE;
    if (closest_page(name))
        print_message("there is no help on '%s'; did you mean '%s'?", name, closest_page(name));
    else
        print_message("there is no help on '%s'; `rasterfx --help` lists the topics", name);
    return EXIT_TROUBLE;
}

exit_status help_command(const arguments *given)
{
    return print_help(given->words[1]);
}
