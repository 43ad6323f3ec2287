#include "scene/import/import.h"

#include "base/path.h"
#include "scene/import/reader.h"
#include "scene/import/serialize.h"
#include "scene/import/stl.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { CANCEL_CHECK_MS = 50 };

rfx_model_format rfx_model_format_detect(rfx_bytes file, const char *path)
{
    if (RFX_HAS_TEXT(file, 0, "glTF"))
        return RFX_GLTF;
    if (RFX_HAS_TEXT(file, 0, "Kaydara FBX") || RFX_HAS_TEXT(file, 0, "; FBX"))
        return RFX_FBX;
    if (RFX_HAS_TEXT(file, 0, "ply\n") || RFX_HAS_TEXT(file, 0, "ply\r"))
        return RFX_PLY;
    if (RFX_HAS_TEXT(file, 0, "solid ") || rfx_stl_binary_size(file) == file.size)
        return RFX_STL;
    const char *extension = rfx_path_extension(path);
    for (rfx_model_format format = RFX_GLTF; format <= RFX_STL; format++)
        if (strcasecmp(extension, rfx_model_format_names[format]) == 0)
            return format;
    return strcasecmp(extension, "glb") == 0 || RFX_HAS_TEXT(file, 0, "{") ? RFX_GLTF
                                                                           : RFX_NOT_A_MODEL;
}

/* The child's first message. The model follows if `read` is set. */
typedef struct child_result {
    bool read;
    rfx_error error, warning;
} child_result;

_Noreturn static void run_child(rfx_bytes file, const char *path, int pipe_end)
{
    /* The parent reports crashes, so drop the host's signal handlers and silence assimp. Signals
     * that the host ignores, as under nohup, stay ignored. */
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_DFL) == SIG_IGN && number != SIGXCPU && number != SIGPIPE)
            signal(number, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    const int dev_null = open("/dev/null", O_WRONLY);
    dup2(dev_null, STDOUT_FILENO);
    dup2(dev_null, STDERR_FILENO);

    rfx_model model = {0};
    child_result result = {0};
    result.read = rfx_model_read(file, path, &model, &result.warning, &result.error);
    rfx_serializer parent = {.stream = fdopen(pipe_end, "w"), .sending = true};
    _exit(!(parent.stream && fwrite(&result, sizeof result, 1, parent.stream) == 1 &&
            (!result.read || rfx_model_serialize(&parent, &model)) && fflush(parent.stream) == 0));
}

static bool receive(FILE *stream, const char *path, const rfx_monitor *monitor, rfx_model *model,
                    rfx_error *error)
{
    struct pollfd pipe_end = {.fd = fileno(stream), .events = POLLIN};
    while (poll(&pipe_end, 1, CANCEL_CHECK_MS) <= 0)
        if (!rfx_monitor_check(monitor, error))
            return false;
    child_result result;
    rfx_serializer child = {.stream = stream, .arena = &model->arena};
    const bool whole = fread(&result, sizeof result, 1, stream) == 1 &&
                       (!result.read || rfx_model_serialize(&child, model));
    /* Ctrl-C kills the child too, so check for a cancel before blaming the model. */
    if (!rfx_monitor_check(monitor, error))
        return false;
    if (!whole)
        return child.out_of_memory
                   ? rfx_out_of_memory(error)
                   : rfx_fail(error, "%s: the model is damaged: reading it crashed or did not end",
                              path);
    if (!result.read)
        return rfx_fail(error, "%s: %s", path, result.error.message);
    if (result.warning.message[0])
        rfx_monitor_note(monitor, "%s: %s", path, result.warning.message);
    return true;
}

bool rfx_model_import(rfx_bytes file, const char *path, const rfx_monitor *monitor,
                      rfx_model *model, rfx_error *error)
{
    *model = (rfx_model){0};
    int ends[2] = {-1, -1};
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        run_child(file, path, ends[1]);
    }
    FILE *stream = child > 0 ? fdopen(ends[0], "r") : NULL;
    if (!stream)
        rfx_error_set(error, "%s: cannot start reading it: %s", path, strerror(errno));
    free(file.data);
    close(ends[1]);

    const bool received = stream && receive(stream, path, monitor, model, error);
    if (stream)
        fclose(stream);
    else
        close(ends[0]);
    if (child > 0 && !received)
        kill(child, SIGKILL);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return received && rfx_model_load_textures(model, path, monitor, error);
}
