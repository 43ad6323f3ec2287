/* The bytes as an FBX, an MTL and a PLY, to the parsers that are our own and not assimp's. */
#include "fuzz.h"

#include "scene/import/fbx_lens.h"
#include "scene/import/fbx_objects.h"
#include "scene/import/mtl.h"
#include "scene/import/ply.h"

static void read_fbx(rfx_bytes file)
{
    rfx_arena arena = {0};
    rfx_fbx_record root;
    if (rfx_fbx_tree_read(&root, file, &arena, &(rfx_error){0})) {
        char name[] = "lens";
        rfx_fbx_read_lens(&root, false, &(rfx_model_camera){.name = name});
        rfx_fbx_number(rfx_fbx_find_material(&root, "paint"), "EmissiveFactor", 1);
    }
    rfx_arena_free(&arena);
}

static void read_mtl(rfx_bytes file)
{
    rfx_mtl_material material = {0};
    rfx_mtl_find(file, "paint", &material);
    rfx_mtl_color(&material, "Kd", 0);
    rfx_mtl_map_find(&material, "map_Kd", &(rfx_mtl_map){0});
}

static void read_ply(rfx_bytes file)
{
    rfx_bytes fixed = file;
    rfx_ply_faces faces = {0};
    rfx_ply_fixup(&fixed, &faces, &(rfx_error){0});
    if (fixed.data != file.data)
        free(fixed.data);
    free(faces.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const rfx_bytes file = {(uint8_t *)data, size};
    read_fbx(file);
    read_mtl(file);
    read_ply(file);
    return 0;
}
