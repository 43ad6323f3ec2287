#include "scene/import/rlimits.h"

#include "base/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Far above what valid models need: Draco, the densest format, expands a few hundred times. */
enum { BASE_SECONDS = 4, BYTES_PER_SECOND = 250000, BASE_MEMORY = 1 << 30, MEMORY_PER_BYTE = 400 };

static void set_limit(unsigned resource, rlim_t wanted)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return;
    limit.rlim_cur = RFX_MIN(wanted, limit.rlim_max);
    setrlimit(resource, &limit);
}

/* The size of this process's address space, or 0 if the system does not say. */
static size_t memory_in_use(void)
{
    char pages[32] = "0";
    FILE *status = fopen("/proc/self/statm", "r");
    if (status && !fgets(pages, sizeof pages, status))
        pages[0] = '\0';
    if (status)
        fclose(status);
    return strtoull(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

void rfx_rlimits_raise(rfx_rlimits *limits, size_t size)
{
    if (limits->model_bytes == 0)
        limits->memory_at_start = memory_in_use();
    limits->model_bytes += size;
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, BASE_SECONDS + limits->model_bytes / BYTES_PER_SECOND);
    if (limits->memory_at_start)
        set_limit(RLIMIT_AS,
                  limits->memory_at_start + BASE_MEMORY + limits->model_bytes * MEMORY_PER_BYTE);
}
