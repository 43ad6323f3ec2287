#include "command.h"

#include "job.h"
#include "resources.h"
#include "text.h"

#include <string.h>

/* The caller frees its settings. */
static arguments edit_numbers(const controls *all, const edits *changes)
{
    arguments edited = *all->given;
    edited.settings = allocate(edited.setting_count + MOST_NUMBERS, sizeof *edited.settings);
    memcpy(edited.settings, all->given->settings, edited.setting_count * sizeof *edited.settings);
    for (size_t i = 0; i < all->number_count; i++) {
        const number *control = &all->numbers[i];
        if (changes->numbers[i][0])
            edited.settings[control->setting == NOT_GIVEN ? edited.setting_count++
                                                          : control->setting] =
                (setting){control->param, changes->numbers[i]};
    }
    return edited;
}

rfx_job *create_edited_job(const controls *all, const edits *changes, rfx_error *error)
{
    const arguments edited = edit_numbers(all, changes);
    rfx_job *job = create_job(&edited, error);
    free(edited.settings);
    return job;
}

/* The variant that a --set or an --each names, or NULL. */
static const rfx_variant *variant_of(const setting *given, const rfx_preview_info *info)
{
    const bool is_each = strcmp(given->param->name, "each") == 0;
    if (!is_each && strcmp(given->param->name, "set") != 0)
        return NULL;
    const char *name = given->value + strspn(given->value, "-");
    const size_t length = strcspn(name, "=");
    for (size_t i = 0; i < info->variant_count; i++) {
        const rfx_variant *variant = &info->variants[i];
        if (variant->is_of_each == is_each && strlen(variant->name) == length &&
            strncmp(variant->name, name, length) == 0)
            return variant;
    }
    return NULL;
}

/* --each stays, with one value, since the output's name may need it. */
static void put_choice(FILE *stream, const rfx_variant *variant, int dashes)
{
    const char *choice = variant->choices.items[variant->chosen];
    char *pair = allocate((size_t)dashes + strlen(variant->name) + 2 * strlen(choice) + 2, 1);
    char *end = pair + sprintf(pair, "%.*s%s=", dashes, "--", variant->name);
    for (; *choice; choice++) {
        if (variant->is_of_each && strchr(",\\", *choice))
            *end++ = '\\';
        *end++ = *choice;
    }
    fputs(variant->is_of_each ? " --each " : " --set ", stream);
    put_shell_word(stream, pair);
    free(pair);
}

static void put_setting(FILE *stream, const setting *given)
{
    if (given->param->letter)
        fprintf(stream, " -%c", given->param->letter);
    else
        fprintf(stream, " --%s", given->param->name);
    if (given->param->type != RFX_TYPE_FLAG) {
        fputc(' ', stream);
        put_shell_word(stream, given->value);
    }
}

void put_command(FILE *stream, const controls *all, const edits *changes,
                 const rfx_preview_info *info)
{
    const arguments edited = edit_numbers(all, changes);
    fputs("rasterfx", stream);
    for (size_t i = 0; i < edited.word_count; i++) {
        fputs(edited.words[i][0] == '-' ? " ./" : " ", stream);
        put_shell_word(stream, edited.words[i]);
    }
    for (size_t i = 0; i < edited.setting_count; i++) {
        const rfx_variant *variant = variant_of(&edited.settings[i], info);
        if (!variant)
            put_setting(stream, &edited.settings[i]);
        else if (variant->is_of_each)
            put_choice(stream, variant, (int)strspn(edited.settings[i].value, "-"));
    }
    for (size_t i = 0; i < info->variant_count; i++)
        if (!info->variants[i].is_of_each && info->variants[i].chosen > 0)
            put_choice(stream, &info->variants[i], 0);
    if (!rfx_render_has_output(info->render))
        fprintf(stream, " -o out.%s", rfx_render_plan(info->render, 0)->format);
    fputc('\n', stream);
    free(edited.settings);
}
