/* Uploads a draw queue, and any meshes and textures that the GPU does not have yet. */
#ifndef RFX_SCENE_GPU_UPLOAD_H
#define RFX_SCENE_GPU_UPLOAD_H

#include "scene/gpu/draw_queue.h"
#include "scene/gpu/heap.h"

typedef struct rfx_instance_record {
    uint32_t draw, first_word, number;
} rfx_instance_record;

/* As glMultiDrawElementsIndirect reads it. */
typedef struct rfx_indirect_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} rfx_indirect_command;

/* Uploads for one target, on the GPU's thread. The lists are scratch space. */
typedef struct rfx_uploader {
    const rfx_gl *gl;
    rfx_gpu_heap *static_heap, frame_heap;
    const rfx_texture *dynamic_texture;
    RFX_LIST(Draw) draws;
    RFX_LIST(MaterialRecord) materials;
    RFX_LIST(rfx_instance_record) instances;
    RFX_LIST(rfx_indirect_command) commands;
} rfx_uploader;

/* Addresses in the frame heap. The translucent instances follow the opaque ones. */
typedef struct rfx_uploaded_pass {
    Address pass, draws, materials, instances, commands;
    float cleared_depth;
    unsigned features; /* the GPU_USES_ flags */
    size_t draw_count, material_count, opaque_count, translucent_count;
    size_t command_counts[RFX_STATE_COUNT];
} rfx_uploaded_pass;

void rfx_uploader_init(rfx_uploader *up, const rfx_gl *gl, rfx_gpu_heap *static_heap);
void rfx_uploader_free(rfx_uploader *up);

bool rfx_uploader_upload(rfx_uploader *up, const rfx_draw_queue *queue, PassUniforms *pass,
                         rfx_uploaded_pass *uploaded, rfx_error *error);

#endif
