#include "job.h"

#include "text.h"

#include <string.h>

bool check_inputs(const arguments *given)
{
    const char *effect = given->words[0];
    if (given->word_count > 1)
        return true;
    /* --each may give the text. */
    if (is_film_command(given))
        print_message("render needs a film: rasterfx render trailer.yaml -o out.mp4");
    else if (!has_setting(given, "each", NULL) && !has_setting(given, "text", NULL))
        print_message("%s needs a picture, a model or a scene: rasterfx %s bg.png -o out.mp4",
                      effect, effect);
    else
        return true;
    return false;
}

rfx_job *create_job(const arguments *given, rfx_error *error)
{
    rfx_job *job = is_film_command(given) ? rfx_job_create_film(given->words[1], error)
                                          : rfx_job_create(given->words[0], given->words[1], error);
    bool ready = job != NULL;
    for (size_t i = 2; ready && i < given->word_count; i++)
        ready = rfx_job_add_input(job, given->words[i], error);
    const bool has_each = has_setting(given, "each", NULL);
    for (size_t i = 0; ready && i < given->setting_count; i++) {
        const char *name = given->settings[i].param->name;
        ready = (has_each && strcmp(name, SKIP_EXISTING) == 0) ||
                rfx_job_set(job, name, given->settings[i].value, error);
    }
    const char *cache = cache_from_environment(given);
    if (!ready || (cache && !rfx_job_set(job, "cache", cache, error)))
        rfx_job_destroy(&job);
    return job;
}
