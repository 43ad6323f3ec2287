#include "reference/mesh.h"

#include "gltf/require.h"

#include <assimp/cimport.h>
#include <string.h>

enum { INFLUENCES = 4 };

static GLuint upload_buffer(GLenum target, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static void upload_attribute(enum attribute location, const void *floats, int width, size_t count)
{
    upload_buffer(GL_ARRAY_BUFFER, floats, count * width * sizeof(float));
    glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(location);
}

static void upload_indices(const struct aiMesh *source)
{
    unsigned(*triangles)[3] = allocate_zeroed(source->mNumFaces, sizeof *triangles);
    for (unsigned i = 0; i < source->mNumFaces; i++)
        memcpy(triangles[i], source->mFaces[i].mIndices, sizeof *triangles);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, triangles, source->mNumFaces * sizeof *triangles);
    free(triangles);
}

static void upload_colors(const struct aiMesh *source)
{
    const struct aiColor4D *colors = source->mColors[0];
    upload_attribute(AT_COLOR, colors, 4, source->mNumVertices);
    for (unsigned i = 0; i < source->mNumVertices; i++)
        if (colors[i].a != 0)
            return;
    /* assimp gives RGB colours an alpha of 0. Told of three components, OpenGL supplies 1. */
    glVertexAttribPointer(AT_COLOR, 3, GL_FLOAT, GL_FALSE, sizeof *colors, NULL);
}

/* assimp lists the vertices of each joint, and the shader wants the joints of each vertex. */
static void upload_skin(const struct aiMesh *source)
{
    REQUIRE(source->mNumBones <= MAX_JOINTS, "a mesh has more than %d joints", MAX_JOINTS);
    float(*joints)[INFLUENCES] = allocate_zeroed(source->mNumVertices, sizeof *joints);
    float(*weights)[INFLUENCES] = allocate_zeroed(source->mNumVertices, sizeof *weights);
    for (unsigned joint = 0; joint < source->mNumBones; joint++)
        for (unsigned i = 0; i < source->mBones[joint]->mNumWeights; i++) {
            const struct aiVertexWeight pull = source->mBones[joint]->mWeights[i];
            if (pull.mWeight == 0)
                continue;
            int slot = 0;
            while (slot < INFLUENCES && weights[pull.mVertexId][slot] != 0)
                slot++;
            REQUIRE(slot < INFLUENCES, "a vertex has more than %d joints", INFLUENCES);
            joints[pull.mVertexId][slot] = (float)joint;
            weights[pull.mVertexId][slot] = pull.mWeight;
        }
    upload_attribute(AT_JOINTS, joints, INFLUENCES, source->mNumVertices);
    upload_attribute(AT_WEIGHTS, weights, INFLUENCES, source->mNumVertices);
    free(joints);
    free(weights);
}

/* assimp's targets hold whole positions; the shader wants offsets, each vertex's together. */
static GLuint upload_morph_offsets(const struct aiMesh *source)
{
    const size_t targets = source->mNumAnimMeshes, count = targets * source->mNumVertices;
    REQUIRE(targets <= MAX_MORPHS, "a mesh has more than %d morph targets", MAX_MORPHS);
    struct aiVector3D *offsets = allocate_zeroed(count, sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D *morphed = source->mAnimMeshes[i % targets]->mVertices;
        if (morphed) {
            offsets[i] = morphed[i / targets];
            aiVector3Subtract(&offsets[i], &source->mVertices[i / targets]);
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB32F,
                upload_buffer(GL_TEXTURE_BUFFER, offsets, count * sizeof *offsets));
    free(offsets);
    return texture;
}

mesh mesh_upload(const struct aiMesh *source, const material *its_material)
{
    mesh made = {.source = source, .material = its_material, .features = its_material->features};
    glGenVertexArrays(1, &made.vertex_array);
    glBindVertexArray(made.vertex_array);
    upload_indices(source);
    upload_attribute(AT_POSITION, source->mVertices, 3, source->mNumVertices);
    if (made.features & TEXTURED) {
        const unsigned set = its_material->uv_set;
        REQUIRE(set < AI_MAX_NUMBER_OF_TEXTURECOORDS && source->mTextureCoords[set],
                "a textured mesh has no UVs");
        upload_attribute(AT_UV, source->mTextureCoords[set], 3, source->mNumVertices);
    }
    if (source->mColors[0]) {
        made.features |= COLORED;
        upload_colors(source);
    }
    if (source->mNumBones) {
        made.features |= SKINNED;
        upload_skin(source);
    }
    if (source->mNumAnimMeshes) {
        made.features |= MORPHED;
        made.morph_offsets = upload_morph_offsets(source);
    }
    return made;
}

void mesh_draw(const mesh *drawn, const program *current, pose now, const struct aiNode *node,
               const matrix *world)
{
    const struct aiMesh *source = drawn->source;
    if (drawn->features & SKINNED) {
        matrix joints[MAX_JOINTS];
        for (unsigned i = 0; i < source->mNumBones; i++) {
            joints[i] = pose_world_matrix(now, drawn->joints[i]);
            aiMultiplyMatrix4(&joints[i], &source->mBones[i]->mOffsetMatrix);
        }
        glUniformMatrix4fv(current->joints, (GLsizei)source->mNumBones, GL_TRUE, &joints->a1);
    }
    if (drawn->features & MORPHED) {
        float weights[MAX_MORPHS];
        pose_morph_weights(now, node, source, weights);
        glUniform1i(current->morph_count, (GLint)source->mNumAnimMeshes);
        glUniform1fv(current->morph_weights, (GLsizei)source->mNumAnimMeshes, weights);
        glActiveTexture(GL_TEXTURE0 + UNIT_MORPHS);
        glBindTexture(GL_TEXTURE_BUFFER, drawn->morph_offsets);
    }
    material_select(drawn->material, current);
    glUniformMatrix4fv(current->model, 1, GL_TRUE, &world->a1);
    /* Drawing upside down turns front faces clockwise, and a mirrored node turns them back. */
    glFrontFace(aiMatrix4Determinant(world) < 0 ? GL_CCW : GL_CW);
    glBindVertexArray(drawn->vertex_array);
    glDrawElements(GL_TRIANGLES, 3 * (GLsizei)source->mNumFaces, GL_UNSIGNED_INT, NULL);
}
