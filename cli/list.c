#include "list.h"

#include "describe.h"
#include "destinations.h"
#include "text.h"

void print_effects(int indent)
{
    for (size_t i = 0; rfx_effect_at(i); i++)
        printf("%*s%-12s%s\n", indent, "", rfx_effect_at(i)->name, rfx_effect_at(i)->summary);
}

static void put_member(const char *before, const char *key, const char *text)
{
    printf("%s\"%s\": ", before, key);
    put_json_string(stdout, text);
}

static void put_param_as_json(const rfx_param *param)
{
    static const char *const type_names[] = {
        [RFX_TYPE_FLAG] = "flag",       [RFX_TYPE_INTEGER] = "integer",
        [RFX_TYPE_NUMBER] = "number",   [RFX_TYPE_EXACT] = "number",
        [RFX_TYPE_RATE] = "rate",       [RFX_TYPE_TIME] = "time",
        [RFX_TYPE_SIZE] = "size",       [RFX_TYPE_POINT] = "point",
        [RFX_TYPE_RANGE] = "range",     [RFX_TYPE_COLOR] = "color",
        [RFX_TYPE_CHOICE] = "choice",   [RFX_TYPE_CHOICES] = "choices",
        [RFX_TYPE_TEXT] = "text",       [RFX_TYPE_TEXTS] = "texts",
        [RFX_TYPE_SPEED] = "speed",     [RFX_TYPE_LIST] = "list",
        [RFX_TYPE_FORMULA] = "formula", [RFX_TYPE_GAIN] = "gain",
        [RFX_TYPE_SHARD] = "shard",     [RFX_TYPE_OFFSET] = "offset",
        [RFX_TYPE_PATH] = "path",       [RFX_TYPE_PATHS] = "paths",
        [RFX_TYPE_INDICES] = "indices", [RFX_TYPE_LENGTH] = "length",
        [RFX_TYPE_PAIR] = "pair",       [RFX_TYPE_BOX] = "box",
        [RFX_TYPE_TIMES] = "times",     [RFX_TYPE_PALETTE] = "palette",
        [RFX_TYPE_BYTES] = "bytes",     [RFX_TYPE_BOXES] = "boxes",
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

static void print_list_as_json(void)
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
    fputs("],\n \"destinations\": ", stdout);
    put_destinations_as_json();
    puts("}");
}

exit_status list_command(const arguments *given)
{
    if (given->word_count > 1 || given->setting_count > 0) {
        print_message("list takes only --json");
        return EXIT_TROUBLE;
    }
    if (given->json) {
        print_list_as_json();
        return EXIT_DONE;
    }
    print_effects(0);
    puts("\nDestinations, for --for:");
    print_destinations();
    return EXIT_DONE;
}
