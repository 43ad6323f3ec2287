#include "scene/gpu/device.h"

#include "scene/gpu/records.h"
#include "scene/shading/lattice.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct rfx_gpu_queued_job {
    rfx_gpu_job *job;
    void *context;
    rfx_error *error;
    pthread_cond_t finished;
    bool done, succeeded;
    struct rfx_gpu_queued_job *next;
} queued_job;

static void *run_jobs(void *context)
{
    rfx_gpu *gpu = context;
    pthread_mutex_lock(&gpu->lock);
    while (!gpu->closing) {
        queued_job **queue = &gpu->queues[gpu->queues[RFX_PRIORITY_NORMAL] ? RFX_PRIORITY_NORMAL
                                                                           : RFX_PRIORITY_LOW],
                   *request = *queue;
        if (!request) {
            pthread_cond_wait(&gpu->wake, &gpu->lock);
            continue;
        }
        *queue = request->next;
        pthread_mutex_unlock(&gpu->lock);
        request->succeeded = request->job(request->context, request->error);
        pthread_mutex_lock(&gpu->lock);
        request->done = true;
        pthread_cond_signal(&request->finished);
    }
    pthread_mutex_unlock(&gpu->lock);
    rfx_gl_close(&gpu->gl);
    return NULL;
}

bool rfx_gpu_run(rfx_gpu *gpu, rfx_gpu_priority priority, rfx_gpu_job *job, void *context,
                 rfx_error *error)
{
    queued_job request = {job, context, error, .finished = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&gpu->lock);
    queued_job **last = &gpu->queues[priority];
    while (*last)
        last = &(*last)->next;
    *last = &request;
    pthread_cond_signal(&gpu->wake);
    while (!request.done)
        pthread_cond_wait(&request.finished, &gpu->lock);
    pthread_mutex_unlock(&gpu->lock);
    pthread_cond_destroy(&request.finished);
    return request
        .succeeded; // NOLINT(clang-analyzer-core.StackAddressEscape): it has left the queue
}

/* Opens the context, and sets the state that no frame changes. */
static bool open_context(void *context, rfx_error *error)
{
    rfx_gpu *gpu = context;
    const rfx_gl *gl = &gpu->gl;
    if (!rfx_gl_open(&gpu->gl, error))
        return false;
    snprintf(gpu->name, sizeof gpu->name, "%s", (const char *)gl->glGetString(GL_RENDERER));
    GLuint vertex_array;
    gl->glCreateVertexArrays(1, &vertex_array);
    gl->glBindVertexArray(vertex_array);
    gl->glEnableVertexAttribArray(0);
    gl->glVertexAttribIFormat(0, 3, GL_UNSIGNED_INT, 0);
    gl->glVertexBindingDivisor(0, 1);
    gl->glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);

    gl->glEnable(GL_DEPTH_TEST);
    gl->glDepthFunc(GL_GREATER);
    gl->glBlendFunc(GL_ONE, GL_SRC1_COLOR);
    rfx_lattice_init();
    const GLuint lattice = rfx_gl_create_buffer(gl, sizeof rfx_lattice, rfx_lattice, 0, error);
    gl->glBindBufferBase(GL_SHADER_STORAGE_BUFFER, GPU_LATTICE, lattice);
    return lattice != 0;
}

rfx_gpu *rfx_gpu_create(rfx_error *error)
{
    rfx_gpu *gpu = rfx_alloc(1, sizeof *gpu, error);
    if (!gpu)
        return NULL;
    *gpu = (rfx_gpu){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&gpu->thread, NULL, run_jobs, gpu) != 0) {
        rfx_error_set(error, "cannot start a thread");
        free(gpu);
        return NULL;
    }
    if (rfx_gpu_run(gpu, RFX_PRIORITY_NORMAL, open_context, gpu, error))
        return gpu;
    rfx_gpu_free(gpu);
    return NULL;
}

void rfx_gpu_free(rfx_gpu *gpu)
{
    if (!gpu)
        return;
    pthread_mutex_lock(&gpu->lock);
    gpu->closing = true;
    pthread_cond_signal(&gpu->wake);
    pthread_mutex_unlock(&gpu->lock);
    pthread_join(gpu->thread, NULL);
    free(gpu);
}

const char *rfx_gpu_name(const rfx_gpu *gpu)
{
    return gpu->name;
}
