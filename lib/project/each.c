#include "project/each.h"

#include "base/file_info.h"
#include "base/path.h"
#include "param/yaml_vars.h"
#include "project/options.h"
#include "project/path_names.h"
#include "project/variant_axes.h"
#include "source/yaml_file.h"

#include <stdlib.h>
#include <string.h>

/* Of a value, and of a list of them, in a description. */
enum { LONGEST_SHOWN_VALUE = 48, LONGEST_SHOWN_LIST = 400 };

/* All zero for a job that is no film. */
typedef struct film_names {
    rfx_yaml yaml;
    rfx_variant_axes axes;
} film_names;

static bool is_each(const rfx_setting *setting)
{
    return strcmp(setting->param->name, "each") == 0;
}

bool rfx_job_has_each(const rfx_job *job)
{
    return rfx_settings_find(&job->settings, "each");
}

bool rfx_each_refuse_pipe(const char *path, rfx_error *error)
{
    const bool is_standard = path && strcmp(path, "-") == 0;
    return !path || !(is_standard || rfx_file_info_of(path).kind == RFX_FILE_STREAM) ||
           rfx_fail(error, "%s can be read only once, and --each reads it again; save it to a file",
                    is_standard ? "standard input" : path);
}

/* A name that is only in the film's paths tells files apart, and changes nothing in them. */
static bool has_variable(const rfx_yaml *film, const char *name)
{
    for (const yaml_node_t *node = film->document.nodes.start; node < film->document.nodes.top;
         node++)
        if (rfx_text_uses_var(rfx_yaml_text(node), name) && !rfx_is_film_path(film, node))
            return true;
    const yaml_node_t *vars = rfx_yaml_get(film, rfx_yaml_root(film), "vars");
    for (size_t i = 0; vars && vars->type == YAML_MAPPING_NODE && i < rfx_yaml_count(vars); i++)
        if (strcmp(rfx_yaml_text(rfx_yaml_key(film, vars, i)), name) == 0)
            return true;
    return false;
}

/* Splits at commas. A backslash before a comma or a backslash makes that one plain text. */
static bool split_values(rfx_each_name *name, const char *list, rfx_arena *arena, rfx_error *error)
{
    size_t most = 1;
    for (const char *at = list; *at; at++)
        most += *at == ',';
    char *next;
    if (!RFX_NEW(arena, name->values, most, error) ||
        !RFX_NEW(arena, next, strlen(list) + 1, error))
        return false;
    name->values[name->count++] = next;
    for (const char *at = list; *at; at++) {
        if (*at == ',') {
            name->values[name->count++] = ++next;
            continue;
        }
        at += at[0] == '\\' && (at[1] == ',' || at[1] == '\\');
        *next++ = *at;
    }
    return true;
}

/* Takes all the axis's choices, or spells those that were given as it does. */
static bool take_choices(rfx_each_name *name, const rfx_variant_axis *axis, rfx_arena *arena,
                         rfx_error *error)
{
    const bool takes_all = !name->values;
    if (takes_all && !RFX_NEW(arena, name->values, name->count = axis->choice_count, error))
        return false;
    for (size_t i = 0; i < name->count; i++) {
        size_t index = i;
        if (!(takes_all || rfx_variant_axis_choose(axis, name->values[i], &index, error)) ||
            !(name->values[i] = rfx_arena_strdup(arena, axis->choices[index], error)))
            return false;
    }
    return true;
}

static bool refuse_bare_name(const char *name, const film_names *film, rfx_error *error)
{
    if (strchr(name, ','))
        return rfx_fail(error, "give --each once for each name");
    rfx_error_set(error, "only an axis of a film's variants needs no values; write %s=A,B", name);
    RFX_EACH (axis, film->axes.items, film->axes.count)
        rfx_error_append(error, "%s%s", axis == film->axes.items ? ", or name " : " or ",
                         axis->name);
    return false;
}

static bool check_option(const rfx_each_name *name, rfx_error *error)
{
    if (strcmp(name->name, "each") == 0 || strcmp(name->name, "threads") == 0 ||
        rfx_param_find(rfx_cache_params, name->name))
        return rfx_fail(error, "--%s is for all the choices together", name->name);
    RFX_EACH (value, name->values, name->count)
        if (!rfx_param_check(name->option, *value, error))
            return false;
    return true;
}

/* An axis comes first, then a variable, and then an option, which --NAME asks for outright. */
static bool read_name(rfx_each *each, rfx_each_name *name, const char *text, const film_names *film,
                      rfx_error *error)
{
    const bool has_dashes = strncmp(text, "--", 2) == 0;
    char *word = rfx_arena_strdup(&each->arena, text + (has_dashes ? 2 : 0), error);
    if (!word)
        return false;
    char *equals = strchr(word, '=');
    if (equals)
        *equals = '\0';
    name->name = word;
    if (!*word || (equals && !equals[1]))
        return rfx_fail(error, "write NAME, or NAME=A,B");
    if (equals && !split_values(name, equals + 1, &each->arena, error))
        return false;
    const bool may_be_films = !each->job->effect && !has_dashes;
    const rfx_variant_axis *axis = may_be_films ? rfx_variant_axes_find(&film->axes, word) : NULL;
    if (axis)
        return take_choices(name, axis, &each->arena, error);
    if (!equals)
        return refuse_bare_name(word, film, error);
    if (may_be_films && has_variable(&film->yaml, word))
        return true;
    /* What is no option is left to the film, which can suggest one of its variables. */
    name->option = rfx_job_param(each->job, word, error);
    return name->option ? check_option(name, error) : may_be_films;
}

/* A name on a batch's command line replaces the same one in its file. */
static bool add_name(rfx_each *each, rfx_each_name name, rfx_error *error)
{
    RFX_EACH (earlier, each->names, each->name_count) {
        if (strcmp(earlier->name, name.name) != 0)
            continue;
        if (earlier->owner == name.owner)
            return rfx_fail(error, "%s is given twice; list all its values in one", name.name);
        *earlier = name;
        return true;
    }
    if (each->name_count == RFX_MOST_EACH_NAMES)
        return rfx_fail(error, "there are over %d names", RFX_MOST_EACH_NAMES);
    each->names[each->name_count++] = name;
    return true;
}

static bool read_names(rfx_each *each, const film_names *film, rfx_error *error)
{
    rfx_job *job = each->job;
    size_t seen = 0;
    RFX_EACH_SETTING (setting, &job->settings) {
        if (!is_each(setting))
            continue;
        rfx_each_name name = {.owner = seen++ < job->each_in_file ? job->file : NULL};
        if (!read_name(each, &name, setting->text, film, error) || !add_name(each, name, error))
            return rfx_error_prefix(
                error,
                rfx_text_format("--each %.*s", (int)strcspn(setting->text, "="), setting->text)
                    .chars);
    }
    rfx_settings_remove(&job->settings, rfx_settings_find(&job->settings, "each")->param);
    each->count = 1;
    for (size_t i = each->name_count; i-- > 0;) {
        each->names[i].stride = each->count;
        if ((each->count *= each->names[i].count) > RFX_MOST_COMBINATIONS)
            return rfx_fail(error, "--each gives over %d combinations", RFX_MOST_COMBINATIONS);
    }
    return true;
}

rfx_each *rfx_each_create(const rfx_job *job, rfx_error *error)
{
    const char *path = job->effect ? NULL : job->inputs.items[0];
    film_names film = {0};
    if (!rfx_each_refuse_pipe(path, error) ||
        (path && !rfx_load_yaml_file(&film.yaml, path, error)))
        return NULL;
    rfx_each *each = rfx_alloc(1, sizeof *each, error);
    if (each && !((each->job = rfx_job_copy(job, error)) &&
                  (!path || rfx_variant_axes_init(&film.axes, &film.yaml)) &&
                  read_names(each, &film, error)))
        rfx_each_destroy(&each);
    rfx_variant_axes_free(&film.axes);
    if (path)
        rfx_yaml_free(&film.yaml);
    return each;
}

void rfx_each_destroy(rfx_each **each)
{
    if (!*each)
        return;
    rfx_job_destroy(&(*each)->job);
    rfx_arena_free(&(*each)->arena);
    free(*each);
    *each = NULL;
}

static size_t index_in(const rfx_each_name *name, size_t combination)
{
    return combination / name->stride % name->count;
}

static bool give_value(rfx_job *job, const rfx_each_name *name, const char *value, rfx_error *error)
{
    if (name->option && name->owner && rfx_param_names_file(name->option, value))
        return rfx_job_set(job, name->name, rfx_path_resolve(name->owner, value).text, error);
    return (name->option ? rfx_job_set : rfx_job_set_var)(job, name->name, value, error);
}

rfx_job *rfx_each_create_job(const rfx_each *each, size_t combination, rfx_error *error)
{
    rfx_job *job = rfx_job_copy(each->job, error);
    bool going = job && RFX_NEW(&job->arena, job->choices, each->name_count, error);
    /* A value replaces the option, but for those that hold many NAME=VALUE pairs. */
    RFX_EACH (name, each->names, going ? each->name_count : 0)
        if (name->option && strcmp(name->name, "set") != 0 &&
            strcmp(name->name, "codec-option") != 0)
            rfx_remove_alternatives(&job->settings, name->option);
    RFX_EACH (name, each->names, going ? each->name_count : 0) {
        const char *value = name->values[index_in(name, combination)];
        /* The job may outlast `each`. */
        rfx_choice *choice = &job->choices[job->choice_count++];
        going = going && (choice->name = rfx_arena_strdup(&job->arena, name->name, error)) &&
                (choice->value = rfx_arena_strdup(&job->arena, value, error)) &&
                give_value(job, name, value, error);
    }
    if (!going)
        rfx_job_destroy(&job);
    return job;
}

static bool is_shared(const rfx_each_name *name, const size_t *combinations, size_t count)
{
    RFX_EACH (combination, combinations, count)
        if (index_in(name, *combination) != index_in(name, *combinations))
            return false;
    return true;
}

const char *rfx_each_create_tag(const rfx_each *each, size_t combination,
                                const size_t *combinations, size_t count, rfx_arena *arena,
                                rfx_error *error)
{
    const char *tag = "", *separator = "";
    RFX_EACH (name, each->names, each->name_count) {
        if (count > 1 && is_shared(name, combinations, count))
            continue;
        tag = rfx_arena_printf(arena, error, "%s%s%s", tag, separator,
                               name->values[index_in(name, combination)]);
        if (!tag)
            return NULL;
        separator = "_";
    }
    return tag;
}

size_t rfx_each_shared_choices(const rfx_each *each, const size_t *combinations, size_t count,
                               rfx_choice choices[RFX_MOST_EACH_NAMES])
{
    size_t shared = 0;
    RFX_EACH (name, each->names, each->name_count)
        if (is_shared(name, combinations, count))
            choices[shared++] =
                (rfx_choice){name->name, name->values[index_in(name, *combinations)]};
    return shared;
}

/* A long value is cut between two characters. */
static void append_value(rfx_text *text, const char *value)
{
    int length = (int)strnlen(value, LONGEST_SHOWN_VALUE);
    while (length > 0 && (value[length] & 0xc0) == 0x80)
        length--;
    rfx_text_append(text, "%.*s%s", length, value, value[length] ? "..." : "");
}

/* Gives how many of the name's values these combinations have. */
static size_t append_name(rfx_text *text, const rfx_each_name *name, const size_t *combinations,
                          size_t count)
{
    bool is_taken[RFX_MOST_COMBINATIONS];
    memset(is_taken, 0, name->count);
    size_t taken = 0, shown = 0;
    RFX_EACH (combination, combinations, count) {
        taken += !is_taken[index_in(name, *combination)];
        is_taken[index_in(name, *combination)] = true;
    }
    if (count > 1 && taken == name->count)
        return taken;
    rfx_text_append(text, "%s%s=", text->chars[0] ? " " : "", name->name);
    for (size_t i = 0; i < name->count && (!shown || strlen(text->chars) < LONGEST_SHOWN_LIST);
         i++) {
        if (!is_taken[i])
            continue;
        rfx_text_append(text, "%s", shown++ ? "," : "");
        append_value(text, name->values[i]);
    }
    if (shown < taken)
        rfx_text_append(text, " and %zu more", taken - shown);
    return taken;
}

/* False if the text would cover more combinations than these. */
static bool describe_together(rfx_text *text, const rfx_each *each, const size_t *combinations,
                              size_t count)
{
    size_t covered = 1;
    text->chars[0] = '\0';
    RFX_EACH (name, each->names, each->name_count)
        covered *= append_name(text, name, combinations, count);
    return covered == count;
}

rfx_text rfx_each_describe(const rfx_each *each, const size_t *combinations, size_t count)
{
    rfx_text text, all = {""};
    if (describe_together(&text, each, combinations, count))
        return text;
    size_t shown = 0;
    for (; shown < count && strlen(all.chars) < LONGEST_SHOWN_LIST; shown++) {
        describe_together(&text, each, &combinations[shown], 1);
        rfx_text_append(&all, "%s%s", shown ? "; " : "", text.chars);
    }
    if (shown < count)
        rfx_text_append(&all, " and %zu more", count - shown);
    return all;
}
