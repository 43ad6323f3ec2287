#include "scene/import/import.h"

#include "base/path.h"
#include "scene/import/reader.h"
#include "scene/import/serialize.h"
#include "scene/import/stl.h"
#include "scene/import/textures.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { CANCEL_CHECK_MS = 50, FIRST_STALL_MS = 1000 };

/* Less CPU time than this is no sign of progress, since a host's timer thread may use it. */
enum { PROGRESS_MS = 10 };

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
    rfx_error error;
    rfx_model_notes notes;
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
    result.read = rfx_model_read(file, path, &model, &result.notes, &result.error);
    rfx_serializer parent = {.stream = fdopen(pipe_end, "w"), .sending = true};
    _exit(!(parent.stream && fwrite(&result, sizeof result, 1, parent.stream) == 1 &&
            (!result.read || rfx_model_serialize(&parent, &model)) && fflush(parent.stream) == 0));
}

typedef struct child_process {
    pid_t id;
    FILE *stream;
} child_process;

static bool start_child(child_process *child, rfx_bytes file, const char *path, rfx_error *error)
{
    int ends[2] = {-1, -1};
    child->id = pipe(ends) == 0 ? fork() : -1;
    if (child->id == 0) {
        close(ends[0]);
        run_child(file, path, ends[1]);
    }
    child->stream = child->id > 0 ? fdopen(ends[0], "r") : NULL;
    if (!child->stream) {
        rfx_error_set(error, "%s: cannot start reading it: %s", path, strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child->stream != NULL;
}

static void end_child(child_process *child, bool is_done)
{
    if (child->stream)
        fclose(child->stream);
    if (child->id > 0 && !is_done)
        kill(child->id, SIGKILL);
    while (child->id > 0 && waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    *child = (child_process){0};
}

static int64_t cpu_milliseconds(pid_t process)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &used);
    return (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* Returns once the child has something to say. A lock that another thread held at the fork stays
 * locked in the child, which then sleeps for ever. So one that stops using the CPU is replaced.
 * Each gets twice as long as the last, in case it only waits for a slow disk. */
static bool await_child(child_process *child, rfx_bytes file, const char *path,
                        const rfx_monitor *monitor, rfx_error *error)
{
    for (int64_t stall_ms = FIRST_STALL_MS; start_child(child, file, path, error); stall_ms *= 2) {
        struct pollfd pipe_end = {.fd = fileno(child->stream), .events = POLLIN};
        int64_t used_when_busy = 0;
        for (int64_t idle_ms = 0; idle_ms < stall_ms; idle_ms += CANCEL_CHECK_MS) {
            if (poll(&pipe_end, 1, CANCEL_CHECK_MS) > 0)
                return true;
            if (!rfx_monitor_check(monitor, error))
                return false;
            const int64_t used = cpu_milliseconds(child->id);
            if (used >= used_when_busy + PROGRESS_MS) {
                used_when_busy = used;
                idle_ms = 0;
            }
        }
        end_child(child, false);
    }
    return false;
}

static bool receive(FILE *stream, const char *path, const rfx_monitor *monitor, rfx_model *model,
                    rfx_omissions *omissions, rfx_error *error)
{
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
    if (result.notes.warning.message[0])
        rfx_monitor_note(monitor, "%s: %s", path, result.notes.warning.message);
    *omissions = result.notes.omissions;
    return true;
}

bool rfx_model_import(rfx_bytes file, const char *path, rfx_texture_options options,
                      const rfx_monitor *monitor, rfx_model *model, rfx_error *error)
{
    *model = (rfx_model){0};
    child_process child = {0};
    const bool answered = await_child(&child, file, path, monitor, error);
    free(file.data);
    rfx_omissions omissions;
    const bool received =
        answered && receive(child.stream, path, monitor, model, &omissions, error);
    end_child(&child, received);
    if (!received || !rfx_model_load_textures(model, path, options, monitor, &omissions, error))
        return false;
    rfx_omissions_note(&omissions, path, monitor);
    return true;
}
