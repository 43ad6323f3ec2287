/* Sends a model from the child process to its parent. */
#ifndef RFX_SCENE_IMPORT_SERIALIZE_H
#define RFX_SCENE_IMPORT_SERIALIZE_H

#include "scene/model/model.h"

#include <stdio.h>

typedef struct rfx_serializer {
    FILE *stream;
    bool sending;
    rfx_arena *arena; /* the receiver's */
    bool failed, out_of_memory;
} rfx_serializer;

/* Both processes call this, so they agree on the layout. The receiver checks every index. */
bool rfx_model_serialize(rfx_serializer *io, rfx_model *model);

#endif
