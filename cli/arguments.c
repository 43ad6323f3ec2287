#include "arguments.h"

#include "text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_OPTIONS = 256, WORD = 1, FIRST_LONG_ONLY = 256 };

#define FLAG(long_name, short_name, field, text)                                            \
    {                                                                                       \
        .name = (long_name), .letter = (short_name), .type = RFX_TYPE_FLAG, .help = (text), \
        .offset = offsetof(arguments, field)                                                \
    }

static const rfx_param OWN_PARAMS[] = {
    FLAG("preview", 0, preview,
         "In place of -o: play it in a window, and follow each change to its files"),
    FLAG("dry-run", 0, dry_run, "Check everything and print the plan, but write nothing"),
    FLAG("json", 0, json, "Print the result, the plan or the list as JSON on standard output"),
    FLAG("quiet", 'q', quiet, "Print only errors: no progress, notes or closing line"),
    FLAG("help", 'h', help, "Print help on the effect or command, or else the most common options"),
    FLAG("version", 0, version, "Print the version"),
    {0},
};

const rfx_group *group_at(size_t index)
{
    static const rfx_group own = {"Reporting", OWN_PARAMS, RFX_OF_FILM};
    if (rfx_group_at(index))
        return rfx_group_at(index);
    return rfx_group_at(index - 1) ? &own : NULL;
}

/* Options may come before the effect's name, so getopt is told those of every effect. */
typedef struct option_table {
    const rfx_param *params[MOST_OPTIONS];
    const char *names[MOST_OPTIONS + 1];
    struct option long_options[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
    int count;
} option_table;

static const rfx_param *find_name(const option_table *known, const char *name, size_t length)
{
    for (int i = 0; i < known->count; i++)
        if (strlen(known->names[i]) == length && strncmp(known->names[i], name, length) == 0)
            return known->params[i];
    return NULL;
}

static const rfx_param *find_code(const option_table *known, int code)
{
    for (int i = 0; i < known->count; i++)
        if (known->long_options[i].val == code)
            return known->params[i];
    return NULL;
}

static void add_params(option_table *known, const rfx_param *param)
{
    for (; param->name && known->count < MOST_OPTIONS; param++) {
        if (find_name(known, param->name, strlen(param->name)))
            continue;
        const bool takes_value = param->type != RFX_TYPE_FLAG;
        const int index = known->count++;
        known->params[index] = param;
        known->names[index] = param->name;
        known->long_options[index] =
            (struct option){param->name, takes_value ? required_argument : no_argument, NULL,
                            param->letter ? param->letter : FIRST_LONG_ONLY + index};
        if (param->letter) {
            char *end = strchr(known->letters, '\0');
            end[0] = param->letter;
            end[1] = takes_value ? ':' : '\0';
        }
    }
}

/* The shared options and one effect's; or every effect's, if `effect` is NULL. */
static void add_options(option_table *known, const char *effect)
{
    for (size_t i = 0; group_at(i); i++)
        add_params(known, group_at(i)->params);
    for (size_t i = 0; rfx_effect_at(i); i++)
        if (!effect || strcasecmp(effect, rfx_effect_at(i)->name) == 0)
            add_params(known, rfx_effect_at(i)->params);
}

/* If an effect has been named, other effects' options are not suggested. */
static const char *closest_option(const char *name, const arguments *so_far)
{
    option_table offered = {0};
    add_options(&offered, so_far->words[0]);
    return rfx_suggest(name, offered.names);
}

static bool refuse_unknown(const char *word, const arguments *so_far)
{
    char name[64];
    const int length = (int)strcspn(word, "=");
    const int dashes = (int)strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", length - dashes, word + dashes);
    const char *closest = closest_option(name, so_far);
    if (closest)
        print_message("%.*s is not an option; did you mean --%s?", length, word, closest);
    else
        print_message("%.*s is not an option; `rasterfx help all` lists them", length, word);
    return false;
}

/* Refuses getopt's abbreviations, since a new option could make one ambiguous and break a script.
 * getopt would also read `-speed 2` as `-s peed`. */
static bool is_spelled_out(const option_table *known, const char *word)
{
    if (word[0] != '-' || strcmp(word, "--") == 0)
        return true;
    const bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    return is_long == (find_name(known, name, strcspn(name, "=")) != NULL);
}

static bool store_argument(const option_table *known, int code, const char *word, arguments *result)
{
    const rfx_param *param = find_code(known, code == ':' || code == '?' ? optopt : code);
    if (code == WORD) {
        result->words[result->word_count++] = optarg;
    } else if (!param) {
        return refuse_unknown(word, result);
    } else if (code == ':') {
        print_message("--%s needs a value: --%s %s", param->name, param->name, param->placeholder);
        return false;
    } else if (code == '?') {
        print_message("--%s takes no value", param->name);
        return false;
    } else if (param == rfx_param_find(OWN_PARAMS, param->name)) {
        *(bool *)((char *)result + param->offset) = true;
    } else {
        result->settings[result->setting_count++] =
            (setting){param, param->type == RFX_TYPE_FLAG ? "true" : optarg};
    }
    return true;
}

bool read_arguments(int argc, char **argv, arguments *result)
{
    *result = (arguments){
        .line = argv,
        .words = calloc((size_t)argc + 1, sizeof *result->words),
        .settings = calloc((size_t)argc + 1, sizeof *result->settings),
    };
    if (!result->words || !result->settings) {
        print_message("out of memory");
        return false;
    }
    /* "-" returns words in their place, and ":" tells a missing value from an unknown option. */
    option_table known = {.letters = "-:"};
    add_options(&known, NULL);

    while (optind < argc) {
        const char *word = argv[optind];
        /* In `rasterfx help --crf`, the option is what to explain. */
        if (result->word_count == 1 && strcmp(result->words[0], "help") == 0 &&
            strncmp(word, "--", 2) == 0) {
            result->words[result->word_count++] = word;
            return true;
        }
        if (!is_spelled_out(&known, word))
            return refuse_unknown(word, result);
        const int code = getopt_long(argc, argv, known.letters, known.long_options, NULL);
        if (code == -1)
            break;
        if (!store_argument(&known, code, word, result))
            return false;
    }
    while (optind < argc)
        result->words[result->word_count++] = argv[optind++];
    return true;
}

void free_arguments(arguments *result)
{
    free(result->words);
    free(result->settings);
}

bool has_setting(const arguments *given, const char *name, const char *value)
{
    for (size_t i = 0; i < given->setting_count; i++)
        if (strcmp(given->settings[i].param->name, name) == 0 &&
            (!value || strcasecmp(given->settings[i].value, value) == 0))
            return true;
    return false;
}

bool is_film_command(const arguments *given)
{
    return strcmp(given->words[0], "render") == 0;
}

bool has_yaml_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 ||
                   strcasecmp(dot, ".json") == 0);
}

const char *cache_from_environment(const arguments *given)
{
    const char *folder = getenv("RASTERFX_CACHE");
    return folder && folder[0] && !has_setting(given, "cache", NULL) ? folder : NULL;
}

bool writes_to_standard_output(const arguments *given)
{
    static const char *const options[] = {"output", "evidence", "junit"};
    bool writes = false;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        writes = writes || has_setting(given, options[i], "-") ||
                 has_setting(given, options[i], "/dev/stdout") ||
                 has_setting(given, options[i], "/dev/fd/1");
    return writes;
}
