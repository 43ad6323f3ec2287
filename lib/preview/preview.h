/* A preview's parts, which the files beside this one share. */
#ifndef RFX_PREVIEW_PREVIEW_H
#define RFX_PREVIEW_PREVIEW_H

#include "audio/mixer.h"
#include "render/render.h"

struct rfx_preview {
    rfx_preview_info info;
    rfx_context *context;
    rfx_arena arena;
    rfx_job *job; /* with its variants chosen */
    rfx_render *render;
    rfx_node canvas; /* a draft's root */
    rfx_mixer mixer;

    /* Its own, so that it outlasts a render that fails. */
    rfx_dependency_index index;
    /* What that held after the load. */
    RFX_LIST(const rfx_dependencies *) inputs;
    RFX_LIST(const char *) files;
};

/* Lists the job's variants, and makes the preview's job of those chosen. */
bool rfx_preview_choose_variants(rfx_preview *preview, const rfx_job *job, const size_t *choices,
                                 size_t count, rfx_error *error);

/* Plans the sound and gives it its key, but decodes none. */
bool rfx_preview_plan_sound(rfx_preview *preview, rfx_error *error);

#endif
