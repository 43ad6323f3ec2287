/* Passing a model from the importing process to its parent. */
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

/* Both ends call this, so they cannot disagree about the order. The receiver checks every index. */
bool rfx_model_serialize(rfx_serializer *end, rfx_model *model);

#endif
