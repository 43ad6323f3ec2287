/* The GPU's thread, and what it keeps for every scene. */
#ifndef RFX_SCENE_GPU_DEVICE_H
#define RFX_SCENE_GPU_DEVICE_H

#include "scene/gpu/gpu.h"
#include "scene/gpu/programs.h"

#include <pthread.h>

typedef bool rfx_gpu_errand(void *context, rfx_error *error);

/* An errand that waits for the GPU is patient: it lets all others go first, so that the GPU has
 * work meanwhile. */
typedef enum rfx_urgency { RFX_PROMPT, RFX_PATIENT, RFX_URGENCIES } rfx_urgency;

struct rfx_gpu {
    rfx_gl gl;
    rfx_programs programs;
    char renderer[256];
    struct rfx_gpu_set *sets;

    pthread_t thread;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t asked;
    struct rfx_gpu_request *first[RFX_URGENCIES];
    bool closing;
};

/* Runs it on the GPU's thread, and waits. Only such code calls OpenGL. */
bool rfx_on_gpu(rfx_gpu *gpu, rfx_urgency urgency, rfx_gpu_errand *errand, void *context,
                rfx_error *error);

#endif
