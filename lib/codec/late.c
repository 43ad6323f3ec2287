#include "codec/late.h"

#ifdef RFX_LATE_CODECS

#include "base/path.h"

#include <dlfcn.h>
#include <pthread.h>

static void *library;
static rfx_error failure;

/* From beside the libavutil that is in use. It stays loaded. */
static void load(void)
{
    Dl_info avutil = {.dli_fname = ""};
    dladdr(av_version_info(), &avutil);
    const rfx_path path = rfx_path_beside(
        avutil.dli_fname, "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR));
    if (!(library = dlopen(path.text, RTLD_LAZY)))
        rfx_set_error(&failure, "cannot load FFmpeg: %s", dlerror());
}

static bool is_loaded(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return library != NULL;
}

bool rfx_av_load(rfx_error *error)
{
    return is_loaded() || rfx_fail(error, "%s", failure.message);
}

static void free_nothing(void)
{
}

rfx_av_function *rfx_av_find(const char *name)
{
    return is_loaded() ? __extension__(rfx_av_function *) dlsym(library, name) : free_nothing;
}

#else

bool rfx_av_load(rfx_error *error)
{
    (void)error;
    return true;
}

#endif
