#include "scene/import/reader.h"

#include "scene/import/convert.h"
#include "scene/import/memory_fs.h"
#include "scene/import/ply.h"
#include "scene/import/stl.h"
#include "scene/import/wavefront.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>

const char *const rfx_model_format_names[] = {
    [RFX_GLTF] = "glTF", [RFX_OBJ] = "OBJ", [RFX_FBX] = "FBX", [RFX_PLY] = "PLY", [RFX_STL] = "STL",
};

/* Fixes or rejects what assimp would misread. */
static bool fixup(rfx_import *import, rfx_error *error)
{
    rfx_bytes *file = &import->file;
    if (RFX_HAS_TEXT(*file, 0, "\xef\xbb\xbf"))
        *file = (rfx_bytes){file->data + 3, file->size - 3};
    else if (RFX_HAS_TEXT(*file, 0, "\xff\xfe") || RFX_HAS_TEXT(*file, 0, "\xfe\xff"))
        return rfx_fail(error, "this is UTF-16 text; save it as UTF-8");
    switch (import->format) {
    case RFX_GLTF:
        return rfx_gltf_open(&import->gltf, *file, &import->fs, error) &&
               rfx_gltf_fixup(&import->gltf, error) && rfx_gltf_save(&import->gltf, file, error);
    case RFX_OBJ:
        return rfx_wavefront_fixup(file, error);
    case RFX_PLY:
        return rfx_ply_fixup(file, &import->ply_faces, error);
    case RFX_STL:
        return rfx_stl_fixup(file, error);
    default:
        return rfx_fbx_tree_read(&import->fbx, *file, &import->model->arena, error);
    }
}

bool rfx_model_read(rfx_bytes file, const char *path, rfx_model *model, rfx_model_notes *notes,
                    rfx_error *error)
{
    rfx_import import = {.format = rfx_model_format_detect(file, path),
                         .file = file,
                         .model = model,
                         .omissions = &notes->omissions};
    const char *format = rfx_model_format_names[import.format];
    rfx_rlimits limits = {0};
    rfx_rlimits_raise(&limits, file.size);
    rfx_memory_fs_init(&import.fs, path, &limits);
    const char *name = rfx_asprintf(error, "rasterfx-model.%s", format);
    if (!name || !fixup(&import, error) || !rfx_memory_fs_add(&import.fs, name, import.file, error))
        return false;

    /* assimp's other steps drop animation or bone weights, or triple the time. */
    struct aiFileIO files = rfx_memory_fs_io(&import.fs);
    import.scene =
        aiImportFileEx(name, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &files);
    if (!import.scene)
        return rfx_fail(error, "cannot read this %s: %s", format, aiGetErrorString());
    if (import.fs.missing && import.format == RFX_OBJ)
        rfx_error_set(&notes->warning, "%s is missing, so it is drawn without materials",
                      import.fs.missing);
    notes->omissions.has[RFX_OMITS_FIFTH_BONE] = import.gltf.loses_bones;
    notes->omissions.has[RFX_OMITS_LIGHTS] = import.scene->mNumLights > 0;

    if (!rfx_import_convert_nodes(&import, error) ||
        !rfx_import_convert_materials(&import, error) ||
        !rfx_import_convert_cameras(&import, error))
        return false;
    rfx_memory_fs_clear(&import.fs);
    return rfx_import_convert_meshes(&import, error) && rfx_import_convert_clips(&import, error);
}
