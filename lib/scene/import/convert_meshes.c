#include "base/maths.h"
#include "scene/import/convert.h"

/* What is needed to convert one assimp mesh's vertices. */
typedef struct vertex_source {
    const struct aiMesh *mesh;
    const struct aiVector3D *uvs[2]; /* each NULL unless a map uses it */
    const rfx_vec4 *face_colors;     /* by face, in sRGB; or NULL */
    bool has_normals, has_alpha;
    const float *to_linear; /* by 8-bit level, if colours are sRGB */
    float levels;           /* scales the file's colours to 0..255 */
    uint32_t *remap;        /* each vertex's index in our mesh, plus 1; 0 if no triangle uses it */
} vertex_source;

typedef struct vertex {
    rfx_vec4 position, normal, color, second_uv;
} vertex;

static float linear_channel(const vertex_source *source, float value)
{
    return source->to_linear
               ? source->to_linear[(int)(fminf(fmaxf(value * source->levels, 0), 255) + 0.5f)]
               : value;
}

static vertex vertex_at(const vertex_source *source, unsigned index)
{
    const struct aiMesh *mesh = source->mesh;
    vertex v = {.position = rfx_vec4_from_assimp(mesh->mVertices[index])};
    if (source->has_normals)
        v.normal = rfx_vec4_from_assimp(mesh->mNormals[index]);
    /* assimp has v = 0 at the bottom of the picture; we have it at the top. */
    if (source->uvs[0]) {
        v.position[3] = source->uvs[0][index].x;
        v.normal[3] = 1 - source->uvs[0][index].y;
    }
    if (source->uvs[1])
        v.second_uv = (rfx_vec4){source->uvs[1][index].x, 1 - source->uvs[1][index].y};
    if (mesh->mColors[0]) {
        const struct aiColor4D color = mesh->mColors[0][index];
        v.color = (rfx_vec4){linear_channel(source, color.r), linear_channel(source, color.g),
                             linear_channel(source, color.b), source->has_alpha ? color.a : 1};
    }
    return v;
}

static vertex corner_at(const vertex_source *source, unsigned face, int corner)
{
    vertex v = vertex_at(source, source->mesh->mFaces[face].mIndices[corner]);
    if (source->face_colors) {
        const rfx_vec4 color = source->face_colors[face];
        v.color = (rfx_vec4){linear_channel(source, color[0]), linear_channel(source, color[1]),
                             linear_channel(source, color[2]), 1};
    }
    return v;
}

/* A mesh that lacks the set uses its first. */
static const struct aiVector3D *uv_set(const struct aiMesh *mesh, unsigned channel)
{
    return channel < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[channel]
               ? mesh->mTextureCoords[channel]
               : mesh->mTextureCoords[0];
}

/* The counts differ if assimp could not triangulate a polygon, or the faces are strips. */
static const rfx_vec4 *face_colors_of(const rfx_import *import, const struct aiMesh *mesh)
{
    const rfx_ply_faces *faces = &import->ply_faces;
    if (faces->count == mesh->mNumFaces && !mesh->mColors[0])
        return faces->items;
    import->omissions->has[RFX_OMITS_FACE_COLORS] |= faces->count > 0;
    return NULL;
}

static vertex_source source_of(const rfx_import *import, const struct aiMesh *mesh,
                               const float *to_linear)
{
    const rfx_uv_sets *sets = &import->uv_sets[mesh->mMaterialIndex];
    vertex_source source = {
        .mesh = mesh,
        .face_colors = face_colors_of(import, mesh),
        /* STL has only face normals, and they are often zero. */
        .has_normals = mesh->mNormals && import->format != RFX_STL,
        .to_linear = import->format == RFX_GLTF ? NULL : to_linear,
    };
    for (unsigned i = 0; i < sets->count; i++)
        source.uvs[i] = uv_set(mesh, sets->channels[i]);
    source.levels = 255;
    for (unsigned i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++)
        if (fmaxf(fmaxf(mesh->mColors[0][i].r, mesh->mColors[0][i].g), mesh->mColors[0][i].b) >= 2)
            source.levels = 1;
    /* If only some faces of an OBJ have normals, assimp gives the others zeros. */
    for (unsigned i = 0; source.has_normals && import->format == RFX_OBJ && i < mesh->mNumVertices;
         i++)
        source.has_normals =
            rfx_vec3_length(rfx_vec4_xyz(rfx_vec4_from_assimp(mesh->mNormals[i]))) > 0;
    /* assimp sets alpha to 0 in colours that have none. */
    for (unsigned i = 0; import->format == RFX_GLTF && mesh->mColors[0] && i < mesh->mNumVertices;
         i++)
        source.has_alpha = source.has_alpha || mesh->mColors[0][i].a != 0;
    return source;
}

static void store_vertex(rfx_mesh *mesh, vertex v)
{
    mesh->positions[mesh->vertex_count] = v.position;
    if (mesh->normals)
        mesh->normals[mesh->vertex_count] = v.normal;
    if (mesh->colors)
        mesh->colors[mesh->vertex_count] = v.color;
    if (mesh->second_uvs)
        mesh->second_uvs[mesh->vertex_count] = v.second_uv;
    mesh->vertex_count++;
}

static bool equal(const rfx_vec4 *stored, uint32_t index, rfx_vec4 value)
{
    return !stored || (stored[index][0] == value[0] && stored[index][1] == value[1] &&
                       stored[index][2] == value[2] && stored[index][3] == value[3]);
}

/* Returns the index of an equal vertex, adding one if needed. `table` holds indices plus 1. */
static uint32_t weld_vertex(rfx_mesh *mesh, vertex v, uint32_t *table, size_t table_size)
{
    uint32_t words[sizeof v / sizeof(uint32_t)];
    memcpy(words, &v, sizeof v);
    uint64_t hash = 0;
    for (size_t i = 0; i < RFX_COUNT(words); i++)
        hash = (hash + words[i]) * UINT64_C(0x9e3779b97f4a7c15) + (hash >> 32);
    size_t slot = (size_t)((hash >> 32) * table_size >> 32);
    for (uint32_t known; (known = table[slot]); slot = slot + 1 < table_size ? slot + 1 : 0)
        if (equal(mesh->positions, known - 1, v.position) &&
            equal(mesh->normals, known - 1, v.normal) && equal(mesh->colors, known - 1, v.color) &&
            equal(mesh->second_uvs, known - 1, v.second_uv))
            return known - 1;
    store_vertex(mesh, v);
    table[slot] = mesh->vertex_count;
    return mesh->vertex_count - 1;
}

static uint32_t keep_vertex(rfx_mesh *mesh, const vertex_source *source, unsigned index)
{
    if (!source->remap[index]) {
        store_vertex(mesh, vertex_at(source, index));
        source->remap[index] = mesh->vertex_count;
    }
    return source->remap[index] - 1;
}

/* Welds vertices: OBJ, FBX and STL arrive with none shared, which is six times the work to draw. */
static bool convert_surface(vertex_source *source, rfx_mesh *mesh, rfx_arena *arena,
                            rfx_error *error)
{
    const struct aiMesh *from = source->mesh;
    const bool deforms = from->mNumBones > 0 || from->mNumAnimMeshes > 0;
    const bool welds = source->face_colors || (!deforms && from->mNumVertices > from->mNumFaces);
    const size_t capacity = source->face_colors ? 3 * (size_t)from->mNumFaces : from->mNumVertices;
    const size_t table_size = welds ? capacity + capacity / 4 + 1 : 0;
    uint32_t *table;
    if (!RFX_NEW(arena, table, table_size, error) ||
        !RFX_NEW(arena, source->remap, from->mNumVertices, error) ||
        !RFX_NEW(arena, mesh->triangles, from->mNumFaces, error) ||
        !RFX_NEW(arena, mesh->positions, capacity, error) ||
        ((source->has_normals || source->uvs[0] || deforms) &&
         !RFX_NEW(arena, mesh->normals, capacity, error)) ||
        (source->uvs[1] && !RFX_NEW(arena, mesh->second_uvs, capacity, error)) ||
        ((from->mColors[0] || source->face_colors) &&
         !RFX_NEW(arena, mesh->colors, capacity, error)))
        return false;

    for (unsigned i = 0; i < from->mNumFaces; i++) {
        const struct aiFace *face = &from->mFaces[i];
        if (face->mNumIndices != 3)
            continue;
        uint32_t *corners = mesh->triangles[mesh->triangle_count++].corners;
        for (int k = 0; k < 3; k++)
            corners[k] = welds ? weld_vertex(mesh, corner_at(source, i, k), table, table_size)
                               : keep_vertex(mesh, source, face->mIndices[k]);
    }
    rfx_arena_release(arena, table);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (!isfinite(rfx_vec3_length(rfx_vec4_xyz(mesh->positions[i]))))
            return rfx_fail(error, "the model is damaged: a vertex is not a finite number");
    return true;
}

static bool convert_skin(const rfx_import *import, const vertex_source *source, rfx_mesh *mesh,
                         rfx_error *error)
{
    const struct aiMesh *from = source->mesh;
    rfx_arena *arena = &import->model->arena;
    size_t capacity = mesh->vertex_count;
    for (unsigned i = 0; i < from->mNumBones; i++)
        capacity += from->mBones[i]->mNumWeights;
    float *totals;
    mesh->bone_count = from->mNumBones;
    if (!RFX_NEW(arena, totals, mesh->vertex_count, error) ||
        !RFX_NEW(arena, mesh->bones, mesh->bone_count, error) ||
        !RFX_NEW(arena, mesh->influences, capacity, error))
        return false;

    for (uint32_t i = 0; i < mesh->bone_count; i++) {
        const struct aiBone *bone = from->mBones[i];
        mesh->bones[i] = (rfx_bone){rfx_import_find_node(import, bone->mName.data),
                                    rfx_mat4_from_assimp(&bone->mOffsetMatrix)};
        if (mesh->bones[i].node == RFX_NO_INDEX)
            return rfx_fail(error, "the model is damaged: a bone is not in its scene");
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            const struct aiVertexWeight weight = bone->mWeights[k];
            const uint32_t slot =
                weight.mVertexId < from->mNumVertices ? source->remap[weight.mVertexId] : 0;
            if (weight.mWeight > 0 && slot) {
                mesh->influences[mesh->influence_count++] =
                    (rfx_influence){slot - 1, i, weight.mWeight};
                totals[slot - 1] += weight.mWeight;
            }
        }
    }
    for (uint32_t i = 0; i < mesh->influence_count; i++)
        mesh->influences[i].weight /= totals[mesh->influences[i].vertex];
    /* A vertex with no weights would collapse to the origin, so bind it to the first bone. */
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (totals[i] == 0)
            mesh->influences[mesh->influence_count++] = (rfx_influence){i, 0, 1};
    return true;
}

/* assimp's targets hold whole positions, not offsets. */
static bool convert_morphs(const vertex_source *source, rfx_mesh *mesh, rfx_arena *arena,
                           rfx_error *error)
{
    const struct aiMesh *from = source->mesh;
    mesh->morph_count = from->mNumAnimMeshes;
    if (!RFX_NEW(arena, mesh->morphs, mesh->morph_count, error))
        return false;
    for (uint32_t m = 0; m < mesh->morph_count; m++) {
        const struct aiAnimMesh *target = from->mAnimMeshes[m];
        rfx_morph *morph = &mesh->morphs[m];
        morph->rest_weight = target->mWeight;
        if (!RFX_NEW(arena, morph->positions, mesh->vertex_count, error) ||
            !RFX_NEW(arena, morph->normals, mesh->vertex_count, error))
            return false;
        for (uint32_t i = 0; i < RFX_MIN(from->mNumVertices, target->mNumVertices); i++) {
            const uint32_t slot = source->remap[i];
            if (slot && target->mVertices)
                morph->positions[slot - 1] = rfx_vec4_from_assimp(target->mVertices[i]) -
                                             rfx_vec4_from_assimp(from->mVertices[i]);
            if (slot && target->mNormals && from->mNormals)
                morph->normals[slot - 1] = rfx_vec4_from_assimp(target->mNormals[i]) -
                                           rfx_vec4_from_assimp(from->mNormals[i]);
        }
    }
    return true;
}

/* Moves a mesh that is far from the origin to it, so that floats are fine enough to subdivide. */
static void recentre(rfx_mesh *mesh)
{
    const rfx_bounds bounds = rfx_mesh_bounds(mesh);
    if (rfx_mesh_deforms(mesh) ||
        !(rfx_vec3_length(rfx_bounds_centre(&bounds)) > 100 * rfx_bounds_radius(&bounds)))
        return;
    mesh->origin = rfx_vec4_make(rfx_bounds_centre(&bounds), 0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->positions[i] -= mesh->origin;
}

static bool convert_mesh(const rfx_import *import, const struct aiMesh *from,
                         const float *to_linear, rfx_mesh *mesh, rfx_error *error)
{
    rfx_model *model = import->model;
    vertex_source source = source_of(import, from, to_linear);
    *mesh = (rfx_mesh){.material = from->mMaterialIndex, .flat = !source.has_normals};
    if (!convert_surface(&source, mesh, &model->arena, error) ||
        (from->mNumBones && !convert_skin(import, &source, mesh, error)) ||
        !convert_morphs(&source, mesh, &model->arena, error))
        return false;
    recentre(mesh);
    /* assimp gives every FBX target a weight of 1, where files almost always mean 0. */
    for (uint32_t m = 0; import->format == RFX_FBX && m < mesh->morph_count; m++)
        mesh->morphs[m].rest_weight = 0;
    /* assimp's default grey material would dim the vertex colours. */
    if (mesh->colors && import->format != RFX_GLTF && import->format != RFX_FBX &&
        !(source.uvs[0] && model->materials[mesh->material].maps[RFX_MAP_COLOR].image))
        model->materials[mesh->material].color =
            (rfx_vec4){1, 1, 1, model->materials[mesh->material].color[3]};
    return true;
}

bool rfx_import_convert_meshes(rfx_import *import, rfx_error *error)
{
    rfx_model *model = import->model;
    uint64_t drawn = 0;
    for (uint32_t i = 0; i < model->instance_count; i++)
        drawn += import->scene->mMeshes[model->instances[i].mesh]->mNumFaces;
    if (drawn > RFX_MAX_TRIANGLES)
        return rfx_fail(error, "it has %llu triangles, over the limit of %d",
                        (unsigned long long)drawn, RFX_MAX_TRIANGLES);

    float to_linear[256];
    for (int i = 0; i < 256; i++)
        to_linear[i] = (float)rfx_srgb_to_linear(i / 255.0);
    model->mesh_count = import->scene->mNumMeshes;
    if (!RFX_NEW(&model->arena, model->meshes, model->mesh_count, error))
        return false;
    for (uint32_t i = 0; i < model->mesh_count; i++)
        if (!convert_mesh(import, import->scene->mMeshes[i], to_linear, &model->meshes[i], error))
            return false;

    /* Points and lines are not drawn, so they must not count towards the framing either. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < model->instance_count; i++)
        if (model->meshes[model->instances[i].mesh].triangle_count > 0)
            model->instances[kept++] = model->instances[i];
    model->instance_count = kept;
    return kept > 0 || rfx_fail(error, "it has no triangles to draw");
}
