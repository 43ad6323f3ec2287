#include "project/path_names.h"

#include "base/file_info.h"
#include "base/hash.h"
#include "base/path.h"
#include "project/variants.h"

#include <stdlib.h>
#include <string.h>

static const char *const KEYS[] = {"output", "check", "evidence", "junit"};

static const char *value_of(const rfx_path_names *names, const char *name, size_t length)
{
    RFX_EACH (choice, names->choices.items, names->choices.count)
        if (strncmp(choice->name, name, length) == 0 && !choice->name[length])
            return choice->value;
    return NULL;
}

static bool add(rfx_path_names *names, const char *name, const char *value, rfx_error *error)
{
    const rfx_choice copy = {rfx_arena_strdup(&names->arena, name, error),
                             rfx_arena_strdup(&names->arena, value, error)};
    return copy.name && copy.value &&
           (RFX_APPEND(names->choices, copy) || rfx_out_of_memory(error));
}

/* The length of a character that may not be in a name, or 0. C1 controls take two bytes. */
static size_t unsafe_length(const unsigned char *at)
{
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return 2;
    return *at < ' ' || *at == 0x7f || strchr("/\\%$", *at);
}

static void put_value(FILE *path, const char *value)
{
    const bool is_special = !value[strspn(value, ".")] || strcmp(value, "-") == 0;
    if (!*value)
        fputc('_', path);
    while (*value) {
        const size_t unsafe = is_special ? 1 : unsafe_length((const unsigned char *)value);
        fputc(unsafe ? '_' : *value, path);
        value += unsafe ? unsafe : 1;
    }
}

static bool refuse_unknown(const rfx_path_names *names, const char *text, const char *reference,
                           rfx_error *error)
{
    rfx_error_set(error, "%s: %.*s is neither an axis nor a name given to --each; it may use", text,
                  (int)strcspn(reference, "}") + 1, reference);
    RFX_EACH (choice, names->choices.items, names->choices.count)
        rfx_error_append(error, " ${%s}", choice->name);
    return false;
}

/* In a film, any other name and each $${ are left for its variables. */
static const char *fill(rfx_path_names *names, const char *text, bool is_in_film, rfx_error *error)
{
    char *filled = NULL;
    size_t size;
    FILE *path = open_memstream(&filled, &size);
    bool going = path || rfx_out_of_memory(error);
    for (const char *at = text; going && *at;) {
        const bool is_reference = strncmp(at, "${", 2) == 0;
        const size_t length = is_reference ? strcspn(at + 2, "}") : 0;
        const char *value = is_reference && at[2 + length] ? value_of(names, at + 2, length) : NULL;
        if (value) {
            put_value(path, value);
            names->used = rfx_hash_text(names->used, value);
            at += length + strlen("${}");
        } else if (strncmp(at, "$${", 3) == 0) {
            fputs(is_in_film ? "$${" : "${", path);
            at += strlen("$${");
        } else {
            going = is_in_film || !is_reference || refuse_unknown(names, text, at, error);
            fputc(*at++, path);
        }
    }
    if (path && fclose(path) != 0)
        going = rfx_out_of_memory(error);
    const char *kept = going ? rfx_arena_strdup(&names->arena, filled, error) : NULL;
    free(filled);
    return kept;
}

bool rfx_path_names_add_job(rfx_path_names *names, const rfx_job *job, rfx_error *error)
{
    RFX_EACH (choice, job->choices, job->choice_count)
        if (!add(names, choice->name, choice->value, error))
            return false;
    return true;
}

static bool add_axis(rfx_path_names *names, const rfx_variant_axis *axis, const rfx_strings *vars,
                     rfx_error *error)
{
    const size_t length = strlen(axis->name);
    size_t index = 0, found;
    /* A choice that the axis lacks is reported as the film is read. */
    RFX_EACH (pair, vars->items, vars->count)
        if (strncmp(*pair, axis->name, length) == 0 && (*pair)[length] == '=' &&
            rfx_variant_axis_choose(axis, *pair + length + 1, &found, error))
            index = found;
    return value_of(names, axis->name, length) ||
           add(names, axis->name, axis->choices[index], error);
}

bool rfx_is_film_path(const rfx_yaml *film, const yaml_node_t *node)
{
    RFX_EACH (key, KEYS, RFX_COUNT(KEYS)) {
        const yaml_node_t *paths = rfx_yaml_get(film, rfx_yaml_root(film), *key);
        if (paths == node)
            return true;
        for (size_t i = 0; i < rfx_yaml_count(paths); i++)
            if (rfx_yaml_item(film, paths, i) == node)
                return true;
    }
    return false;
}

bool rfx_path_names_add_film(rfx_path_names *names, rfx_yaml *film, const char *path,
                             const rfx_strings *vars)
{
    rfx_variant_axes axes = {0};
    bool going = !rfx_yaml_get(film, rfx_yaml_root(film), "variants") || strcmp(path, "-") == 0 ||
                 rfx_file_info_of(path).kind == RFX_FILE_STREAM ||
                 rfx_variant_axes_init(&axes, path, film->error);
    RFX_EACH (axis, axes.items, axes.count)
        going = going && add_axis(names, axis, vars, film->error);
    rfx_variant_axes_free(&axes);
    for (yaml_node_t *node = film->document.nodes.start;
         going && names->choices.count && node < film->document.nodes.top; node++) {
        if (!strstr(rfx_yaml_text(node), "${") || !rfx_is_film_path(film, node))
            continue;
        const char *filled = fill(names, rfx_yaml_text(node), true, film->error);
        /* It stays text, even if it now spells null. */
        node->data.scalar.style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        going = filled && rfx_yaml_set_text(film, node, filled, strlen(filled));
    }
    return going;
}

void rfx_path_names_free(rfx_path_names *names)
{
    free(names->choices.items);
    rfx_arena_free(&names->arena);
}

bool rfx_path_names_fill(rfx_path_names *names, rfx_setting *setting, rfx_error *error)
{
    RFX_EACH (key, KEYS, names->choices.count ? RFX_COUNT(KEYS) : 0)
        if (strcmp(setting->param->name, *key) == 0)
            return (setting->text = fill(names, setting->text, false, error)) != NULL;
    return true;
}
