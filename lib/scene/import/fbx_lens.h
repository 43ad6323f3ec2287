/* An FBX camera's projection. assimp's versions disagree about the field of view, and none tells
 * an orthographic camera. */
#ifndef RFX_SCENE_IMPORT_FBX_LENS_H
#define RFX_SCENE_IMPORT_FBX_LENS_H

#include "scene/import/fbx_tree.h"
#include "scene/model/model.h"

/* Sets `fov` or `ortho_height`, from the file's camera of the same name. */
void rfx_fbx_read_lens(const rfx_fbx_record *root, bool from_blender, rfx_model_camera *camera);

#endif
