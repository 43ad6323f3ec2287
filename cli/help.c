#include "help.h"

#include "arguments.h"
#include "describe.h"
#include "list.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, TEXT_COLUMN = 26 };

/* Continues a line that has reached `indent`, and breaks it between words. */
static void put_wrapped(const char *text, int indent)
{
    for (int column = indent; *text;) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void put_params(const char *title, const rfx_param *param)
{
    printf("\n%s:\n", title);
    for (; param->name; param++) {
        const description words = describe(param);
        const int used = printf("  %s%s", param->letter ? "" : "    ", words.usage);
        if (used + 2 > TEXT_COLUMN)
            printf("\n%*s", TEXT_COLUMN, "");
        else
            printf("%*s", TEXT_COLUMN - used, "");
        put_wrapped(words.text, TEXT_COLUMN);
    }
}

void print_help(void)
{
    puts("Usage: rasterfx EFFECT INPUT... [OPTION]... -o OUTPUT\n"
         "       rasterfx EFFECT --text WORDS [OPTION]... -o OUTPUT\n"
         "       rasterfx render FILM.yaml [--set NAME=VALUE]... -o OUTPUT\n"
         "       rasterfx render FILM.yaml [--each NAME]... -o '${NAME}.mp4'\n"
         "       rasterfx batch JOBS.yaml\n"
         "       rasterfx join PART... -o OUTPUT\n"
         "       rasterfx diff REFERENCE CANDIDATE\n"
         "       rasterfx info FILE... [--json]\n"
         "       rasterfx list [--json]\n"
         "       rasterfx EFFECT|COMMAND --help\n"
         "\n"
         "Applies an arcade raster effect to a picture, model or scene. With no other\n"
         "option, the result is one seamless loop at the picture's own size:\n"
         "\n"
         "  rasterfx xexex bg.png -o out.mp4\n"
         "\n"
         "--preview in place of -o plays it in a window, where ? lists the keys.\n"
         "\n"
         "Several inputs are layers, back to front. Give an option once for all, or once\n"
         "for each:\n"
         "\n"
         "  rasterfx scroll sky.png trees.png --speed 0.02 --speed 0.1 -o out.mp4\n"
         "\n"
         "--each renders several values, to a file for each or to one contact sheet:\n"
         "\n"
         "  rasterfx darius bg.png --each depth=0.02,0.05 -o 'd${depth}.gif'\n"
         "  rasterfx darius bg.png --each depth=0.02,0.05 --sheet -o depths.png\n"
         "\n"
         "Effects:");
    print_effects(2);
    for (size_t i = 0; group_at(i); i++)
        if (group_at(i)->scope != RFX_OF_SCENE && group_at(i)->scope != RFX_OF_BATCH)
            put_params(group_at(i)->title, group_at(i)->params);
    puts("\n`rasterfx mirage --help` lists the options of 3D scenes, which any effect takes.\n"
         "Exit status is 0 when done or the same, 1 when different, and 2 on trouble.\n"
         "`man rasterfx` has the rest.");
}

void print_effect_help(const rfx_effect_info *effect)
{
    printf("Usage: rasterfx %s INPUT... [OPTION]... -o OUTPUT\n\n", effect->name);
    put_wrapped(effect->description, 0);
    if (effect->params->name)
        put_params("Options", effect->params);
    for (size_t i = 0; effect->is_mirage && group_at(i); i++)
        if (group_at(i)->scope == RFX_OF_SCENE)
            put_params(group_at(i)->title, group_at(i)->params);
    putchar('\n');
    if (!effect->is_mirage)
        printf("Its --edge is %s by default.\n", effect->edge);
    puts("`rasterfx --help` lists the shared options.");
}

static void put_group_with(const char *name)
{
    for (size_t i = 0; group_at(i); i++)
        if (rfx_param_find(group_at(i)->params, name))
            put_params(group_at(i)->title, group_at(i)->params);
}

void print_render_help(void)
{
    puts("Usage: rasterfx render FILM.yaml [OPTION]... -o OUTPUT\n"
         "\n"
         "Renders shots, layers and sound from one YAML or JSON file. A key is the long\n"
         "option of the same name, and paths count from the file's folder:\n"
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
    put_group_with("shot");
    puts("\nThe options of `rasterfx --help` apply too, over the film's own. --dry-run\n"
         "checks the film and lists its shots.");
}

void print_batch_help(void)
{
    puts("Usage: rasterfx batch JOBS.yaml [OPTION]...\n"
         "\n"
         "Runs a list of jobs side by side. - reads it from standard input. A key is the\n"
         "long option of the same name, and paths count from the file's folder:\n"
         "\n"
         "  - {effect: xexex, input: a.png, scale: 2, output: a.gif}\n"
         "  - {film: trailer.yaml, set: {logo: logo_ja.png}, output: ja.mp4}");
    put_group_with("skip-existing");
    puts("\nThe options of `rasterfx --help` apply to every job. --json prints a line for\n"
         "each. A job that fails does not stop the rest, but the exit status is then 2.");
}

void print_join_help(void)
{
    puts("Usage: rasterfx join PART... -o OUTPUT\n");
    put_wrapped(
        "Joins the parts that --shard K/N made, given in any order: videos, or folders "
        "of PNGs. Pictures are copied, and the sound is encoded once. A part that is "
        "missing, doubled, damaged or of another film is an error. It also takes --replace, "
        "--dry-run, --json and -q.",
        0);
}

void print_diff_help(void)
{
    puts("Usage: rasterfx diff REFERENCE CANDIDATE [OPTION]... [-o EVIDENCE]\n");
    put_wrapped("Compares two clips, frame by frame, and in their sound if the reference has any. "
                "Each is a video, a GIF, a "
                "still, a folder or pattern of stills, or a .framehash or .framemd5 list. With no "
                "limit given, one level in one pixel is a difference.",
                0);
    put_group_with("tolerance");
    put_group_with("threads");
    puts("\n--mute compares the pictures alone.\n"
         "--json lists every differing frame, and -q prints nothing unless they differ.\n"
         "Exit status is 0 when the same, 1 when different, and 2 on trouble.");
}

void print_info_help(void)
{
    puts("Usage: rasterfx info FILE... [--json]\n");
    put_wrapped("Says what each file holds: a picture's size and likely `cells`, a sprite sheet's "
                "tags, a video's rate and length, a model's parts, clips and bounds, or a film's "
                "shots and variants. "
                "For sound it gives the length and the loudness, and if the beat is steady, the "
                "`bpm` and the `skip` to the first beat.",
                0);
    puts("\n--json prints a line for each file. One that cannot be read does not stop the\n"
         "rest, but the exit status is then 2.");
}
