#include "help.h"

#include "arguments.h"
#include "describe.h"
#include "text.h"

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

static void put_effects(int indent)
{
    for (size_t i = 0; rfx_effect_at(i); i++)
        printf("%*s%-10s%s\n", indent, "", rfx_effect_at(i)->name, rfx_effect_at(i)->summary);
}

void print_help(void)
{
    puts("Usage: rasterfx EFFECT INPUT [OPTION]... -o OUTPUT\n"
         "       rasterfx EFFECT --help\n"
         "       rasterfx diff REFERENCE CANDIDATE\n"
         "       rasterfx list [--json]\n"
         "\n"
         "Applies an arcade raster effect to a picture, model or scene. With no other\n"
         "option, the result is one seamless loop at the picture's own size:\n"
         "\n"
         "  rasterfx xexex bg.png -o out.mp4\n"
         "\n"
         "Effects:");
    put_effects(2);
    for (size_t i = 0; group_at(i); i++)
        if (!group_at(i)->for_scenes)
            put_params(group_at(i)->title, group_at(i)->params);
    puts("\n`rasterfx mirage --help` lists the options of 3D scenes, which any effect takes.\n"
         "Exit status is 0 when done or the same, 1 when different, and 2 on trouble.\n"
         "`man rasterfx` has the rest.");
}

void print_effect_help(const rfx_effect_info *effect)
{
    printf("Usage: rasterfx %s INPUT [OPTION]... -o OUTPUT\n\n", effect->name);
    put_wrapped(effect->description, 0);
    put_params("Options", effect->params);
    for (size_t i = 0; effect->is_mirage && group_at(i); i++)
        if (group_at(i)->for_scenes)
            put_params(group_at(i)->title, group_at(i)->params);
    putchar('\n');
    if (!effect->is_mirage)
        printf("Its --edge is %s by default. ", effect->edge);
    puts("`rasterfx --help` lists the shared options.");
}

void print_diff_help(void)
{
    puts("Usage: rasterfx diff REFERENCE CANDIDATE [OPTION]... [-o EVIDENCE]\n");
    put_wrapped("Compares two clips, pairing their frames by number. Each is a video, a GIF, a "
                "still, a folder or pattern of stills, or a .framehash or .framemd5 list. With no "
                "limit given, one level in one pixel is a difference.",
                0);
    for (size_t i = 0; group_at(i); i++)
        if (rfx_param_find(group_at(i)->params, "tolerance") ||
            rfx_param_find(group_at(i)->params, "threads"))
            put_params(group_at(i)->title, group_at(i)->params);
    puts("\n--json lists every differing frame, and -q prints nothing unless they differ.\n"
         "Exit status is 0 when the same, 1 when different, and 2 on trouble.");
}

void print_list(void)
{
    put_effects(0);
}

static void put_member(const char *before, const char *key, const char *text)
{
    printf("%s\"%s\": ", before, key);
    put_json_string(stdout, text);
}

static void put_param_as_json(const rfx_param *param)
{
    static const char *const type_names[] = {
        [RFX_TYPE_FLAG] = "flag",    [RFX_TYPE_INTEGER] = "integer", [RFX_TYPE_NUMBER] = "number",
        [RFX_TYPE_EXACT] = "number", [RFX_TYPE_RATE] = "rate",       [RFX_TYPE_TIME] = "time",
        [RFX_TYPE_SIZE] = "size",    [RFX_TYPE_POINT] = "point",     [RFX_TYPE_RANGE] = "range",
        [RFX_TYPE_COLOR] = "color",  [RFX_TYPE_CHOICE] = "choice",   [RFX_TYPE_CHOICES] = "choices",
        [RFX_TYPE_TEXT] = "text",    [RFX_TYPE_TEXTS] = "texts",
    };
    put_member("{", "name", param->name);
    put_member(", ", "type", type_names[param->type]);
    put_member(", ", "unit", param->unit);
    put_member(", ", "default", param->initial);
    if (has_range(param))
        printf(", \"min\": %.10g, \"max\": %.10g", param->min, param->max);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        printf("%s\"%s\"%s", i == 0 ? ", \"choices\": [" : ", ", param->choices[i],
               param->choices[i + 1] ? "" : "]");
    put_member(", ", "help", param->help);
    putchar('}');
}

static void put_params_as_json(const rfx_param *params)
{
    fputs(", \"options\": [", stdout);
    for (size_t i = 0; params[i].name; i++) {
        fputs(i ? ",\n    " : "\n    ", stdout);
        put_param_as_json(&params[i]);
    }
    fputs("]}", stdout);
}

void print_list_as_json(void)
{
    fputs("{\"effects\": [", stdout);
    for (size_t i = 0; rfx_effect_at(i); i++) {
        const rfx_effect_info *effect = rfx_effect_at(i);
        put_member(i ? ",\n  {" : "\n  {", "name", effect->name);
        put_member(", ", "summary", effect->summary);
        put_member(", ", "edge", effect->edge);
        put_params_as_json(effect->params);
    }
    fputs("],\n \"groups\": [", stdout);
    for (size_t i = 0; group_at(i); i++) {
        put_member(i ? ",\n  {" : "\n  {", "title", group_at(i)->title);
        put_params_as_json(group_at(i)->params);
    }
    puts("]}");
}
