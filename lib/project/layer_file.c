#include "project/layer_file.h"

#include "effect/scanline.h"
#include "project/nested_film.h"
#include "project/registry.h"
#include "scene/import/import.h"
#include "scene/scene.h"

static const rfx_param EFFECT = {.name = "effect", .type = RFX_TYPE_TEXT};

#define SCENE_TABLES rfx_scene_params, rfx_mirage_params, rfx_look_params

const char *rfx_yaml_keep_place(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena)
{
    return rfx_arena_strdup(arena, rfx_yaml_location(yaml, node).chars, yaml->error);
}

bool rfx_yaml_expect_list(const rfx_yaml *yaml, const yaml_node_t *node, const char *what,
                          size_t most)
{
    return rfx_yaml_expect(yaml, node, YAML_SEQUENCE_NODE, what) &&
           (rfx_yaml_count(node) <= most ||
            rfx_yaml_fail(yaml, node, "%s holds over the limit of %zu", what, most));
}

void rfx_key_set_add_effect(rfx_key_set *keys, const rfx_node_kind *effect)
{
    rfx_key_set_add_tables(keys, RFX_TABLES(effect->info.params), RFX_KEY_LISTED);
    for (size_t i = 0; rfx_effect_at(i); i++)
        for (const rfx_param *param = rfx_effect_at(i)->params; param->name; param++)
            if (!rfx_key_set_has(keys, param->name) && !rfx_is_scene_option(param->name))
                rfx_key_set_add_names(keys, RFX_CHOICES(param->name), RFX_KEY_IF_NULL);
}

/* The input is not open yet, so its name must tell. */
static bool is_named_as_model(const char *input)
{
    const rfx_bytes no_magic = {(uint8_t[]){0}, 1};
    return rfx_model_format_detect(no_magic, input) != RFX_NOT_A_MODEL;
}

void rfx_key_set_add_layer(rfx_key_set *keys, const char *input, const rfx_node_kind *first_effect)
{
    const bool is_model = input && is_named_as_model(input), is_3d = !input || is_model ||
                                                                     first_effect->info.is_mirage ||
                                                                     rfx_path_is_scene_file(input);
    if (input && !is_model)
        rfx_key_set_add_names(keys, RFX_CHOICES("animation", "up"), RFX_KEY_UNLISTED);
    if (!is_3d)
        rfx_key_set_add_names(keys, RFX_CHOICES("sky"), RFX_KEY_UNLISTED);
    rfx_key_set_add_tables(keys, RFX_TABLES(rfx_layer_params), RFX_KEY_LISTED);
    rfx_key_set_add_tables(keys, RFX_TABLES(SCENE_TABLES),
                           is_3d ? RFX_KEY_LISTED : RFX_KEY_UNLISTED);
}

/* NULL if the mapping has none, or an empty list. */
static const yaml_node_t *effect_of(const rfx_yaml *yaml, const yaml_node_t *mapping)
{
    const yaml_node_t *node = rfx_yaml_get(yaml, mapping, EFFECT.name);
    return node && (node->type != YAML_SEQUENCE_NODE || rfx_yaml_count(node)) ? node : NULL;
}

static const rfx_node_kind *read_effect_name(const rfx_yaml *yaml, const yaml_node_t *node)
{
    rfx_param_text joined;
    const char *name = rfx_yaml_value(yaml, node, &EFFECT, &joined);
    const rfx_node_kind *effect = name ? rfx_effect_named(name, yaml->error) : NULL;
    if (name && !effect)
        rfx_yaml_prefix_error(yaml, node);
    return effect;
}

/* Refuses a key of another effect than `own`, unless the mapping has a use for it. */
static bool refuse_others_keys(const rfx_yaml *yaml, const yaml_node_t *mapping,
                               const rfx_key_set *keys, const rfx_node_kind *own, bool is_chain)
{
    for (size_t i = 0; rfx_effect_at(i); i++) {
        for (const rfx_param *param = rfx_effect_at(i)->params; param->name; param++) {
            const yaml_node_t *value = rfx_yaml_get(yaml, mapping, param->name);
            if (!value || rfx_param_find(own->info.params, param->name) ||
                rfx_key_set_has(keys, param->name) || rfx_is_scene_option(param->name))
                continue;
            if (is_chain)
                return rfx_yaml_fail(yaml, value,
                                     "in a chain, %s goes with its effect: {effect: %s, %s: ...}",
                                     param->name, rfx_effect_at(i)->name, param->name);
            return rfx_yaml_fail(yaml, value, "the effect %s has no key '%s'; `effect: %s` has",
                                 own->info.name, param->name, rfx_effect_at(i)->name);
        }
    }
    return true;
}

static bool add_effect_keys(rfx_key_set *keys, const rfx_yaml *yaml, const yaml_node_t *mapping)
{
    const yaml_node_t *node = effect_of(yaml, mapping);
    const bool is_chain = node && node->type != YAML_SCALAR_NODE;
    const rfx_node_kind *lone =
        node && !is_chain ? read_effect_name(yaml, node) : &rfx_still_effect;
    if (!lone || !refuse_others_keys(yaml, mapping, keys, lone, is_chain))
        return false;
    rfx_key_set_add_names(keys, RFX_CHOICES(EFFECT.name), RFX_KEY_LISTED);
    rfx_key_set_add_effect(keys, lone);
    return true;
}

bool rfx_key_set_add_frame_effects(rfx_key_set *keys, const rfx_yaml *yaml,
                                   const yaml_node_t *mapping)
{
    rfx_key_set_add_names(keys, RFX_CHOICES("edge"),
                          effect_of(yaml, mapping) ? RFX_KEY_LISTED : RFX_KEY_IF_NULL);
    return add_effect_keys(keys, yaml, mapping);
}

static bool is_source(const rfx_node_kind *kind)
{
    size_t i = 0;
    while (rfx_source_at(i) && rfx_source_at(i) != kind)
        i++;
    return rfx_source_at(i);
}

/* `settings` is the mapping that holds the effect's options, or NULL. */
static bool wrap_in_effect(const rfx_yaml *yaml, const yaml_node_t *name,
                           const yaml_node_t *settings, rfx_arena *arena, rfx_spec *spec)
{
    const rfx_node_kind *effect = read_effect_name(yaml, name);
    if (effect && effect->comes_first && !is_source(spec->kind))
        return rfx_yaml_fail(yaml, name,
                             "the %s works in 3D, so it must come first in a chain, on a layer",
                             effect->info.name);
    return effect && rfx_spec_wrap(spec, effect, arena, yaml->error) &&
           rfx_settings_read(yaml, settings, effect->info.params, arena, &spec->settings);
}

/* In a chain: a name, or {effect: NAME, ...}. */
static bool read_chain_item(const rfx_yaml *yaml, const yaml_node_t *node, rfx_arena *arena,
                            rfx_spec *spec)
{
    if (node->type != YAML_MAPPING_NODE)
        return wrap_in_effect(yaml, node, NULL, arena, spec);
    const yaml_node_t *name = rfx_yaml_get(yaml, node, EFFECT.name),
                      *edge = rfx_yaml_get(yaml, node, "edge");
    if (!name)
        return rfx_yaml_fail(yaml, node, "name this effect, as in {effect: darius, depth: 0.05}");
    const rfx_node_kind *effect = read_effect_name(yaml, name);
    if (!effect)
        return false;
    rfx_key_set keys = {0};
    rfx_key_set_add_names(&keys, RFX_CHOICES("effect", "edge"), RFX_KEY_LISTED);
    rfx_key_set_add_effect(&keys, effect);
    return rfx_yaml_check_key_set(yaml, node, effect->info.name, &keys) &&
           wrap_in_effect(yaml, name, node, arena, spec) &&
           (!edge || rfx_settings_read_node(yaml, edge, rfx_param_find(rfx_layer_params, "edge"),
                                            arena, &spec->other_settings));
}

/* `node` is the mapping's `effect`: a name whose options lie beside it, one item of a chain, a
 * chain, or NULL.
 */
static bool read_effects(const rfx_yaml *yaml, const yaml_node_t *mapping, const yaml_node_t *node,
                         rfx_arena *arena, rfx_spec *spec)
{
    if (!node)
        return rfx_spec_wrap(spec, &rfx_still_effect, arena, yaml->error);
    if (node->type == YAML_SCALAR_NODE)
        return wrap_in_effect(yaml, node, mapping, arena, spec);
    if (node->type == YAML_MAPPING_NODE)
        return read_chain_item(yaml, node, arena, spec);
    bool going = rfx_yaml_expect_list(yaml, node, EFFECT.name, RFX_MOST_EFFECTS);
    for (size_t i = 0; going && i < rfx_yaml_count(node); i++)
        going = read_chain_item(yaml, rfx_yaml_item(yaml, node, i), arena, spec);
    return going;
}

static bool read_layer_key(const rfx_yaml *yaml, const yaml_node_t *mapping, const char *key,
                           rfx_arena *arena, rfx_spec *spec)
{
    const yaml_node_t *node = rfx_yaml_get(yaml, mapping, key);
    return !node || rfx_settings_read_node(yaml, node, rfx_param_find(rfx_layer_params, key), arena,
                                           &spec->settings);
}

bool rfx_read_frame_effects(const rfx_yaml *yaml, const yaml_node_t *mapping, rfx_project *project,
                            rfx_spec *spec)
{
    const yaml_node_t *effect = effect_of(yaml, mapping), *cause = effect;
    rfx_arena *arena = &project->arena;
    for (const char *const *key = RFX_CHOICES(RFX_SHOT_MOVE_KEYS); !cause && *key; key++)
        cause = rfx_yaml_get(yaml, mapping, *key);
    if (!cause)
        return true;
    bool going = read_effects(yaml, mapping, effect, arena, spec) &&
                 rfx_project_add_backdrop(project, spec, yaml->error) &&
                 (spec->children->place = rfx_yaml_keep_place(yaml, cause, arena)) &&
                 read_layer_key(yaml, rfx_yaml_root(yaml), "filter", arena, spec->children);
    for (const char *const *key = RFX_CHOICES("edge", RFX_SHOT_MOVE_KEYS); going && *key; key++)
        going = read_layer_key(yaml, mapping, *key, arena, spec->children);
    return going;
}

/* Gives the node that names the source. A layer that is only a name is an input. */
static const yaml_node_t *find_source(const rfx_yaml *yaml, const yaml_node_t *layer,
                                      const rfx_node_kind **kind)
{
    const yaml_node_t *found = layer->type == YAML_SCALAR_NODE ? layer : NULL;
    *kind = rfx_source_at(0);
    for (size_t i = 0; rfx_source_at(i); i++) {
        const yaml_node_t *node = rfx_yaml_get(yaml, layer, rfx_source_at(i)->info.name);
        if (node && !found) {
            found = node;
            *kind = rfx_source_at(i);
        }
    }
    return found;
}

static bool read_source(const rfx_yaml *yaml, const yaml_node_t *layer, const yaml_node_t *node,
                        const rfx_node_kind *kind, rfx_arena *arena, rfx_spec *spec)
{
    const rfx_param *mapped = kind->mapping_params;
    /* A translation may leave one text empty. */
    const bool is_blank = kind->info.params->type == RFX_TYPE_TEXT &&
                          node->type == YAML_SCALAR_NODE && !rfx_yaml_text(node)[0];
    return rfx_spec_init(spec, kind, 0, arena, yaml->error) &&
           (is_blank ? rfx_settings_append(&spec->settings,
                                           (rfx_setting){kind->info.params, .text = " "}, arena,
                                           yaml->error)
            : mapped && rfx_yaml_is_mapping_of_names(yaml, node)
                ? rfx_yaml_check_keys(yaml, node, kind->info.name, RFX_TABLES(mapped), NULL) &&
                      rfx_settings_read(yaml, node, mapped, arena, &spec->settings)
                : rfx_settings_read_node(yaml, node, kind->info.params, arena, &spec->settings)) &&
           (kind->read
                ? kind->read(yaml, layer, arena, spec)
                : rfx_settings_read(yaml, layer, kind->info.params + 1, arena, &spec->settings));
}

/* The effect that lies on the source, if the name of one can be found. */
static const rfx_node_kind *first_effect(const rfx_yaml *yaml, const yaml_node_t *layer)
{
    const yaml_node_t *node = effect_of(yaml, layer);
    if (node && node->type == YAML_SEQUENCE_NODE)
        node = rfx_yaml_item(yaml, node, 0);
    if (node && node->type == YAML_MAPPING_NODE)
        node = rfx_yaml_get(yaml, node, EFFECT.name);
    const rfx_node_kind *effect = node ? rfx_effect_named(rfx_yaml_text(node), yaml->error) : NULL;
    return effect ? effect : &rfx_still_effect;
}

static bool check_keys(const rfx_yaml *yaml, const yaml_node_t *layer, const yaml_node_t *source,
                       const rfx_node_kind *kind)
{
    rfx_key_set keys = {0};
    rfx_key_set_add_tables(&keys, RFX_TABLES(kind->info.params), RFX_KEY_LISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("mask"), RFX_KEY_LISTED);
    rfx_key_set_add_names(&keys, RFX_CHOICES("set"),
                          kind == &rfx_film_source ? RFX_KEY_LISTED : RFX_KEY_IF_NULL);
    if (!add_effect_keys(&keys, yaml, layer))
        return false;
    for (size_t i = 0; rfx_source_at(i); i++) {
        const rfx_effect_info *other = &rfx_source_at(i)->info;
        const yaml_node_t *second =
            other == &kind->info ? NULL : rfx_yaml_get(yaml, layer, other->name);
        if (second)
            return rfx_yaml_fail(yaml, second,
                                 "a layer shows one thing, so it cannot have both %s and %s",
                                 kind->info.name, other->name);
        rfx_key_set_add_names(&keys, RFX_CHOICES(other->name),
                              source ? RFX_KEY_IF_NULL : RFX_KEY_LISTED);
        rfx_key_set_add_tables(&keys, RFX_TABLES(other->params), RFX_KEY_IF_NULL);
    }
    rfx_key_set_add_layer(
        &keys, source && rfx_param_is_path(kind->info.params) ? rfx_yaml_text(source) : "",
        first_effect(yaml, layer));
    return rfx_yaml_check_key_set(yaml, layer, "a layer", &keys);
}

/* The film's defaults come first, then the source's, and then the layer's own keys. */
static bool read_options(const rfx_yaml *yaml, const yaml_node_t *layer, const rfx_node_kind *kind,
                         rfx_arena *arena, rfx_spec *spec)
{
    bool going = true;
    for (const char *const *key = RFX_CHOICES(RFX_FILM_WIDE_KEYS); going && *key; key++)
        going = read_layer_key(yaml, rfx_yaml_root(yaml), *key, arena, spec);
    const rfx_setting fit = {rfx_param_find(rfx_layer_params, "fit"), .text = kind->default_fit};
    going = going && (!fit.text || rfx_settings_put(&spec->settings, fit, arena, yaml->error)) &&
            rfx_settings_read(yaml, layer, rfx_layer_params, arena, &spec->settings);
    /* A lone effect's options lie beside it, and outrank a scene's of the same name. */
    const yaml_node_t *effect = effect_of(yaml, layer);
    const rfx_node_kind *lone =
        effect && effect->type == YAML_SCALAR_NODE ? spec->children->kind : &rfx_still_effect;
    for (const rfx_param *const *table = RFX_TABLES(SCENE_TABLES); *table; table++) {
        for (const rfx_param *param = *table; going && param->name; param++) {
            const yaml_node_t *node = rfx_yaml_get(yaml, layer, param->name);
            going = !node || rfx_param_find(lone->info.params, param->name) ||
                    rfx_settings_read_node(yaml, node, param, arena, &spec->other_settings);
        }
    }
    if (spec->other_settings.count)
        ((rfx_layer_options *)spec->values)->needs_scene = spec->other_settings.items->param;
    return going;
}

/* Where a layer is being read. */
typedef struct nesting {
    rfx_project *project;
    const rfx_spec *shot;
    size_t first; /* the shot's first among the project's layers */
    int depth;
    bool is_at_the_back;
} nesting;

// NOLINTBEGIN(misc-no-recursion): the depth is limited

static bool read_layer(const rfx_yaml *yaml, const yaml_node_t *node, nesting in, rfx_spec *spec);

static bool read_list(const rfx_yaml *yaml, const yaml_node_t *list, nesting in,
                      const rfx_node_kind *kind, rfx_spec *spec)
{
    bool going = (!list || rfx_yaml_expect_list(yaml, list, "layers", RFX_MOST_LAYERS)) &&
                 rfx_spec_init(spec, kind, rfx_yaml_count(list), &in.project->arena, yaml->error);
    for (size_t i = 0; going && i < rfx_yaml_count(list); i++, in.is_at_the_back = false)
        going = read_layer(yaml, rfx_yaml_item(yaml, list, i), in, &spec->children[i]);
    return going;
}

static nesting deeper(nesting in)
{
    in.depth++;
    return in;
}

static bool read_unmasked(const rfx_yaml *yaml, const yaml_node_t *node, nesting in, rfx_spec *spec)
{
    rfx_arena *arena = &in.project->arena;
    const rfx_node_kind *kind;
    const yaml_node_t *source = find_source(yaml, node, &kind);
    if (node->type != YAML_SCALAR_NODE && !check_keys(yaml, node, source, kind)) {
        if (kind->key_advice)
            rfx_error_append(yaml->error, "; %s", kind->key_advice);
        return false;
    }
    if (!source)
        return rfx_yaml_fail(yaml, node, "a layer needs an input, such as {input: sky.png}");
    if (!(kind == &rfx_layers_source ? read_list(yaml, source, deeper(in), kind, spec)
                                     : read_source(yaml, node, source, kind, arena, spec)))
        return false;
    if (kind == &rfx_film_source && !rfx_nested_film_read(yaml, node, source, in.project, spec))
        return false;
    const rfx_project_layer layer = {
        .spec = spec,
        .shot = in.shot->values,
        .input = rfx_param_is_path(kind->info.params) ? spec->settings.items->text : NULL,
        .is_at_the_back = in.is_at_the_back,
        .is_nested = in.depth > 0,
    };
    return read_effects(yaml, node, effect_of(yaml, node), arena, spec) &&
           rfx_project_add_layer(in.project, layer, yaml->error) &&
           (spec->place = rfx_yaml_keep_place(yaml, source, arena)) &&
           read_options(yaml, node, kind, arena, spec);
}

static bool read_layer(const rfx_yaml *yaml, const yaml_node_t *node, nesting in, rfx_spec *spec)
{
    if (node->type != YAML_SCALAR_NODE &&
        !rfx_yaml_expect(yaml, node, YAML_MAPPING_NODE, "a layer"))
        return false;
    if (in.depth > RFX_MOST_NESTING)
        return rfx_yaml_fail(yaml, node, "groups and masks nest over the limit of %d deep",
                             RFX_MOST_NESTING);
    if (in.project->layers.count - in.first >= RFX_MOST_NESTED_LAYERS)
        return rfx_yaml_fail(yaml, node,
                             "with its groups, this shot is over the limit of %d layers",
                             RFX_MOST_NESTED_LAYERS);
    const yaml_node_t *mask = rfx_yaml_get(yaml, node, "mask");
    if (!mask)
        return read_unmasked(yaml, node, in, spec);
    nesting of_mask = deeper(in);
    of_mask.is_at_the_back = false;
    return rfx_spec_init(spec, &rfx_mask_kind, 2, &in.project->arena, yaml->error) &&
           read_unmasked(yaml, node, in, &spec->children[0]) &&
           read_layer(yaml, mask, of_mask, &spec->children[1]);
}

// NOLINTEND(misc-no-recursion)

bool rfx_read_layers(const rfx_yaml *yaml, const yaml_node_t *list, rfx_project *project,
                     rfx_spec *shot)
{
    ((rfx_shot_options *)shot->values)->layer_count = rfx_yaml_count(list);
    return read_list(yaml, list,
                     (nesting){project, shot, project->layers.count, .is_at_the_back = true},
                     &rfx_stack_kind, shot->children);
}
