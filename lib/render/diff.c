/* rfx_diff: the public interface for comparing two files. */
#include "project/options.h"

#include <stdlib.h>
#include <string.h>

struct rfx_diff {
    char *paths[RFX_SIDES];
    rfx_options options;
    rfx_monitor monitor;
    rfx_thread_pool *pool;
    rfx_comparison comparison;
};

rfx_diff *rfx_diff_create(const char *reference, const char *candidate,
                          const rfx_observer *observer, rfx_error *error)
{
    rfx_diff *diff = rfx_alloc(1, sizeof *diff, error);
    if (diff && observer)
        diff->monitor.observer = *observer;
    if (diff &&
        !((diff->paths[RFX_REFERENCE] = rfx_asprintf(error, "%s", reference)) &&
          (diff->paths[RFX_CANDIDATE] = rfx_asprintf(error, "%s", candidate)) &&
          (diff->pool = rfx_thread_pool_create(error)) && rfx_options_init(&diff->options, error)))
        rfx_diff_destroy(&diff);
    return diff;
}

void rfx_diff_destroy(rfx_diff **diff)
{
    if (!*diff)
        return;
    rfx_comparison_free(&(*diff)->comparison);
    rfx_thread_pool_free((*diff)->pool);
    rfx_options_free(&(*diff)->options);
    for (int i = 0; i < RFX_SIDES; i++)
        free((*diff)->paths[i]);
    free(*diff);
    *diff = NULL;
}

bool rfx_diff_set(rfx_diff *diff, const char *name, const char *value, rfx_error *error)
{
    const bool is_evidence = strcmp(name, "output") == 0 || strcmp(name, "evidence") == 0;
    if (is_evidence && diff->options.compare.evidence)
        return rfx_fail(error, "diff writes its evidence to one output");
    const rfx_param *param = rfx_diff_param(is_evidence ? "evidence" : name);
    return param ? rfx_param_store(param, value, &diff->options, error)
                 : rfx_fail(error, "diff has no option --%s; `rasterfx diff --help` lists its own",
                            name);
}

const rfx_verdict *rfx_diff_run(rfx_diff *diff, rfx_error *error)
{
    rfx_comparison *comparison = &diff->comparison;
    rfx_machine_options machine;
    if (!rfx_choose_machine(&diff->options, &machine, error))
        return NULL;
    rfx_comparison_free(comparison);
    const rfx_comparison_params params = rfx_options_comparison_params(
        &diff->options, rfx_thread_pool_reserve(diff->pool, machine.threads), machine.cpu,
        &diff->monitor);
    if (rfx_comparison_init(comparison, diff->paths[RFX_REFERENCE], diff->paths[RFX_CANDIDATE],
                            params, error) &&
        rfx_comparison_run(comparison, error))
        return &comparison->verdict;
    rfx_comparison_report_failure(comparison, error);
    return NULL;
}

void rfx_diff_cancel(rfx_diff *diff)
{
    diff->monitor.cancelled = true;
}
