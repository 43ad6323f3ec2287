/* The thread that owns the OpenGL context, and the state that all scenes share. */
#ifndef RFX_SCENE_GPU_DEVICE_H
#define RFX_SCENE_GPU_DEVICE_H

#include "scene/gpu/gpu.h"
#include "scene/gpu/programs.h"

#include <pthread.h>

typedef bool rfx_gpu_job(void *context, rfx_error *error);

/* Fence waits run at low priority, so that other frames are submitted first. */
typedef enum rfx_gpu_priority {
    RFX_PRIORITY_NORMAL,
    RFX_PRIORITY_LOW,
    RFX_PRIORITY_COUNT
} rfx_gpu_priority;

struct rfx_gpu {
    rfx_gl gl;
    rfx_programs programs;
    char name[256];
    struct rfx_gpu_resources *resources;

    pthread_t thread;
    pthread_mutex_t lock; /* guards the fields below */
    pthread_cond_t wake;
    struct rfx_gpu_queued_job *queues[RFX_PRIORITY_COUNT];
    bool closing;
};

/* Runs `job` on the GPU's thread, and waits for it. Only jobs may call OpenGL. */
bool rfx_gpu_run(rfx_gpu *gpu, rfx_gpu_priority priority, rfx_gpu_job *job, void *context,
                 rfx_error *error);

#endif
