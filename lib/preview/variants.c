/* What a preview can switch between: the values of --each, and a film's variants. */
#include "param/yaml_override.h"
#include "preview/preview.h"
#include "project/each.h"
#include "source/yaml_file.h"

typedef struct chooser {
    rfx_preview *preview;
    rfx_variant *variants;
    const size_t *choices;
    size_t choice_count;
    rfx_error *error;
} chooser;

/* The variant's `chosen` is the job's own, until the caller's replaces it. */
static const rfx_variant *add_variant(const chooser *state, rfx_variant variant)
{
    rfx_preview *preview = state->preview;
    const size_t index = preview->info.variant_count++;
    if (index < state->choice_count && state->choices[index] < variant.choices.count)
        variant.chosen = state->choices[index];
    state->variants[index] = variant;
    rfx_variant *kept = &state->variants[index];
    return (kept->name = rfx_arena_strdup(&preview->arena, variant.name, state->error)) &&
                   rfx_arena_copy_names(&preview->arena, variant.choices, &kept->choices,
                                        state->error)
               ? kept
               : NULL;
}

static rfx_job *choose_of_each(const chooser *state, const rfx_job *job)
{
    rfx_each *each = rfx_each_create(job, state->error);
    size_t combination = 0;
    bool going = each != NULL;
    for (size_t i = 0; going && i < each->name_count; i++) {
        const rfx_each_name *name = &each->names[i];
        const rfx_variant *variant = add_variant(
            state, (rfx_variant){name->name, {name->values, name->count}, .is_of_each = true});
        going = variant != NULL;
        combination += going ? variant->chosen * name->stride : 0;
    }
    rfx_job *chosen = going ? rfx_each_create_job(each, combination, state->error) : NULL;
    rfx_each_destroy(&each);
    return chosen;
}

static bool is_listed(const chooser *state, const char *name)
{
    RFX_EACH (variant, state->variants, state->preview->info.variant_count)
        if (strcmp(variant->name, name) == 0)
            return true;
    return false;
}

static bool choose_of_axis(const chooser *state, const rfx_variant_axis *axis)
{
    rfx_job *job = state->preview->job;
    size_t own = 0;
    RFX_EACH_SETTING (setting, &job->settings) {
        const char *typed = strcmp(setting->param->name, "set") == 0
                                ? rfx_override_value(setting->text, axis->name)
                                : NULL;
        if (typed && !rfx_variant_axis_choose(axis, typed, &own, state->error))
            return false;
    }
    const rfx_variant *variant = add_variant(
        state, (rfx_variant){axis->name, {axis->choices, axis->choice_count}, own, false});
    return variant &&
           (variant->chosen == own ||
            rfx_job_set_var(job, axis->name, axis->choices[variant->chosen], state->error));
}

bool rfx_preview_choose_variants(rfx_preview *preview, const rfx_job *job, const size_t *choices,
                                 size_t count, rfx_error *error)
{
    const bool is_film = !job->effect;
    rfx_yaml film;
    if (is_film && !rfx_load_yaml_file(&film, job->inputs.items[0], error))
        return false;
    rfx_variant_axes axes = {0};
    chooser state = {preview, NULL, choices, count, error};
    bool going =
        (!is_film || rfx_variant_axes_init(&axes, &film)) &&
        RFX_NEW(&preview->arena, state.variants, RFX_MOST_EACH_NAMES + axes.count, error) &&
        (preview->job =
             rfx_job_has_each(job) ? choose_of_each(&state, job) : rfx_job_copy(job, error));
    RFX_EACH (axis, axes.items, axes.count)
        going = going && (is_listed(&state, axis->name) || choose_of_axis(&state, axis));
    preview->info.variants = state.variants;
    rfx_variant_axes_free(&axes);
    if (is_film)
        rfx_yaml_free(&film);
    return going;
}
