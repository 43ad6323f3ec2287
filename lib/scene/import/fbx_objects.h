/* Finds an FBX's objects by the names that assimp gives them, and reads their properties. */
#ifndef RFX_SCENE_IMPORT_FBX_OBJECTS_H
#define RFX_SCENE_IMPORT_FBX_OBJECTS_H

#include "scene/import/fbx_tree.h"

/* A file leaves out the properties that equal its template's. Either may be NULL. */
typedef struct rfx_fbx_object {
    const rfx_fbx_record *own, *template;
} rfx_fbx_object;

rfx_fbx_object rfx_fbx_find_camera(const rfx_fbx_record *root, const char *node_name);
rfx_fbx_object rfx_fbx_find_material(const rfx_fbx_record *root, const char *name);

double rfx_fbx_number(rfx_fbx_object object, const char *property, double fallback);

#endif
