/* A picture as a model, for the mirage. */
#ifndef RFX_SCENE_MODEL_BILLBOARD_H
#define RFX_SCENE_MODEL_BILLBOARD_H

#include "scene/model/model.h"

/* An unlit rectangle at z = 0 that faces +Z. `model` is empty. */
bool rfx_model_make_billboard(rfx_model *model, const rfx_picture *picture, rfx_bounds rectangle,
                              rfx_texture_style style, rfx_error *error);

#endif
