#include "project/then.h"

#include "base/path.h"
#include "project/registry.h"

#include <string.h>
#include <strings.h>

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-"

static const rfx_param *find_key(const rfx_node_kind *effect, const char *key, size_t length)
{
    for (const rfx_param *param = effect->info.params; param->name; param++)
        if (strlen(param->name) == length && strncasecmp(param->name, key, length) == 0)
            return param;
    return length == strlen("edge") && strncasecmp(key, "edge", length) == 0
               ? rfx_param_find(rfx_layer_params, "edge")
               : NULL;
}

/* A value may hold a colon too, as the time 1:30 does. */
static char *next_key(const rfx_node_kind *effect, char *text)
{
    for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const size_t length = strspn(colon + 1, KEY_LETTERS);
        const char *after = colon + 1 + length;
        if (length &&
            (*after == '=' || ((!*after || *after == ':') && find_key(effect, colon + 1, length))))
            return colon;
    }
    return NULL;
}

static bool refuse_key(const rfx_node_kind *effect, const char *key, rfx_error *error)
{
    const char *names[RFX_MAX_KNOWN_KEYS] = {"edge"};
    for (size_t i = 0; effect->info.params[i].name; i++)
        names[i + 1] = effect->info.params[i].name;
    rfx_error_set(error, "%s has no key '%s'", effect->info.name, key);
    rfx_error_suggest(error, key, names);
    return false;
}

static bool add_setting(rfx_project *project, rfx_spec *spec, char *pair, rfx_error *error)
{
    char *equals = strchr(pair, '=');
    if (equals)
        *equals = '\0';
    const rfx_param *param = find_key(spec->kind, pair, strlen(pair));
    if (!param)
        return refuse_key(spec->kind, pair, error);
    if (!equals && param->type != RFX_TYPE_FLAG)
        return rfx_fail(error, "%s needs a value, as in %s:%s=%s", param->name,
                        spec->kind->info.name, param->name,
                        param->initial ? param->initial : param->placeholder);
    rfx_param_text seconds;
    const char *text = rfx_param_resolve_time(param, equals ? equals + 1 : "true",
                                              project->time_base, &seconds, error);
    const bool is_own = rfx_param_find(spec->kind->info.params, param->name);
    return text && rfx_param_check(param, text, error) &&
           rfx_settings_put(is_own ? &spec->settings : &spec->other_settings,
                            (rfx_setting){param, .text = text}, &project->arena, error);
}

static bool add_effect(rfx_project *project, const char *given, rfx_error *error)
{
    char *name = rfx_arena_strdup(&project->arena, given, error);
    char *colon = name ? strchr(name, ':') : NULL;
    if (colon)
        *colon = '\0';
    const rfx_node_kind *effect = name ? rfx_effect_named(name, error) : NULL;
    if (effect && effect->comes_first)
        return rfx_fail(error, "the %s works in 3D, so it can only be the main effect",
                        effect->info.name);
    bool going = effect && rfx_spec_wrap(&project->root, effect, &project->arena, error);
    while (going && colon) {
        char *pair = colon + 1;
        if ((colon = next_key(effect, pair)))
            *colon = '\0';
        going = add_setting(project, &project->root, pair, error);
    }
    return going;
}

const char *rfx_then_resolve_paths(const char *given, const char *owner, rfx_arena *arena,
                                   rfx_error *error)
{
    const rfx_text name = rfx_text_format("%.*s", (int)strcspn(given, ":"), given);
    const rfx_node_kind *effect = rfx_effect_named(name.chars, &(rfx_error){0});
    char *text = rfx_arena_strdup(arena, given, error);
    for (char *colon = text && effect ? strchr(text, ':') : NULL; colon;) {
        const size_t key = (size_t)(colon + 1 - text), length = strcspn(text + key, "=:");
        const rfx_param *param = find_key(effect, text + key, length);
        colon = next_key(effect, text + key);
        if (!param || text[key + length] != '=')
            continue;
        const size_t start = key + length + 1, end = colon ? (size_t)(colon - text) : strlen(text);
        rfx_path path;
        snprintf(path.text, sizeof path.text, "%.*s", (int)(end - start), text + start);
        if (start == end || !rfx_param_names_file(param, path.text))
            continue;
        path = rfx_path_resolve(owner, path.text);
        text = rfx_arena_printf(arena, error, "%.*s%s%s", (int)start, text, path.text, text + end);
        colon = text && colon ? text + start + strlen(path.text) : NULL;
    }
    return text;
}

bool rfx_project_add_then(rfx_project *project, rfx_error *error)
{
    const rfx_strings *then = &project->options.frame.then;
    if (then->count > RFX_MOST_EFFECTS)
        return rfx_fail(error, "--then is given over the limit of %d times", RFX_MOST_EFFECTS);
    RFX_EACH (given, then->items, then->count)
        if (!add_effect(project, *given, error))
            return rfx_error_prefix(error, "--then");
    const rfx_setting *filter = rfx_settings_find(&project->job->settings, "filter");
    return !then->count || (rfx_project_add_backdrop(project, &project->root, error) &&
                            (!filter || rfx_settings_put(&project->root.children->settings, *filter,
                                                         &project->arena, error)));
}
