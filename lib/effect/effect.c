#include "effect/effect.h"

#include <strings.h>

#define LISTED(name) &rfx_##name##_effect,
static const rfx_effect *const EFFECTS[] = {RFX_EFFECTS(LISTED)};

const rfx_effect *rfx_effect_named(const char *name, rfx_error *error)
{
    const char *names[RFX_COUNT(EFFECTS) + 1] = {NULL};
    for (size_t i = 0; i < RFX_COUNT(EFFECTS); i++) {
        names[i] = EFFECTS[i]->info.name;
        if (strcasecmp(name, names[i]) == 0)
            return EFFECTS[i];
    }
    rfx_set_error(error, "'%s' is not an effect", name);
    rfx_offer_names(error, name, names);
    return NULL;
}

const rfx_effect_info *rfx_effect_find(const char *name, rfx_error *error)
{
    const rfx_effect *effect = rfx_effect_named(name, error);
    return effect ? &effect->info : NULL;
}

const rfx_effect_info *rfx_effect_at(size_t index)
{
    return index < RFX_COUNT(EFFECTS) ? &EFFECTS[index]->info : NULL;
}
