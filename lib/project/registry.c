#include "project/registry.h"

#include <strings.h>

// clang-format off
/* In the order that help lists them. */
#define EFFECTS(X) \
    X(scroll) X(gradius) X(darius) X(xexex) X(earthbound) X(cycle) X(bands) X(floor) X(water) \
    X(haze) X(mode7) X(road) X(twister) X(custom) \
    X(mirage) \
    X(crt) \
    X(blur) X(glow) X(shadow) X(outline) \
    X(mosaic) X(vignette) X(grain) X(shake) X(flash) \
    X(grade) X(palette) \
    X(still)

#define SOURCES(X) \
    X(input) \
    X(text) \
    X(fill) \
    X(layers) \
    X(film)
// clang-format on

#define DECLARE_EFFECT(name) extern const rfx_node_kind rfx_##name##_effect;
#define DECLARE_SOURCE(name) extern const rfx_node_kind rfx_##name##_source;
#define LIST_EFFECT(name) &rfx_##name##_effect,
#define LIST_SOURCE(name) &rfx_##name##_source,
EFFECTS(DECLARE_EFFECT)
SOURCES(DECLARE_SOURCE)
static const rfx_node_kind *const effects[] = {EFFECTS(LIST_EFFECT) NULL};
static const rfx_node_kind *const sources[] = {SOURCES(LIST_SOURCE) NULL};

const rfx_node_kind *rfx_effect_named(const char *name, rfx_error *error)
{
    const char *names[RFX_COUNT(effects)] = {NULL};
    for (size_t i = 0; effects[i]; i++) {
        names[i] = effects[i]->info.name;
        if (strcasecmp(name, names[i]) == 0)
            return effects[i];
    }
    rfx_error_set(error, "'%s' is not an effect", name);
    rfx_error_suggest(error, name, names);
    return NULL;
}

const rfx_effect_info *rfx_effect_find(const char *name, rfx_error *error)
{
    const rfx_node_kind *effect = rfx_effect_named(name, error);
    return effect ? &effect->info : NULL;
}

const rfx_effect_info *rfx_effect_at(size_t index)
{
    return index + 1 < RFX_COUNT(effects) ? &effects[index]->info : NULL;
}

const rfx_node_kind *rfx_source_at(size_t index)
{
    return index < RFX_COUNT(sources) ? sources[index] : NULL;
}
