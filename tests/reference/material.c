#include "reference/material.h"

#include "gltf/require.h"

#include <assimp/GltfMaterial.h>
#include <stb_image.h>
#include <string.h>

static GLint wrap_mode(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Clamp    ? GL_CLAMP_TO_EDGE
           : mode == aiTextureMapMode_Mirror ? GL_MIRRORED_REPEAT
                                             : GL_REPEAT;
}

static GLuint upload_picture(const struct aiScene *scene, const char *path,
                             const enum aiTextureMapMode wraps[2])
{
    REQUIRE(path[0] == '*', "%s: only embedded textures are supported", path);
    const struct aiTexture *file = scene->mTextures[strtoul(path + 1, NULL, 10)];
    int width, height;
    stbi_uc *pixels = stbi_load_from_memory((const stbi_uc *)file->pcData, (int)file->mWidth,
                                            &width, &height, NULL, 4);
    REQUIRE(pixels, "texture %s: %s", path, stbi_failure_reason());

    GLuint picture;
    glGenTextures(1, &picture);
    glBindTexture(GL_TEXTURE_2D, picture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    stbi_image_free(pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(wraps[0]));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(wraps[1]));
    return picture;
}

material material_upload(const struct aiScene *scene, const struct aiMaterial *source)
{
    material made = {.base_color = {1, 1, 1, 1}, .cutoff = 0.5f};
    struct aiString alpha_mode = {0}, path;
    aiGetMaterialColor(source, AI_MATKEY_BASE_COLOR, &made.base_color);
    aiGetMaterialFloatArray(source, AI_MATKEY_GLTF_ALPHACUTOFF, &made.cutoff, NULL);
    aiGetMaterialIntegerArray(source, AI_MATKEY_TWOSIDED, &made.double_sided, NULL);
    aiGetMaterialString(source, AI_MATKEY_GLTF_ALPHAMODE, &alpha_mode);
    if (strcmp(alpha_mode.data, "MASK") == 0)
        made.features |= MASKED;
    if (strcmp(alpha_mode.data, "BLEND") == 0)
        made.features |= BLENDED;

    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(source, aiTextureType_BASE_COLOR, 0, &path, NULL, &made.uv_set, NULL,
                             NULL, wraps, NULL) == aiReturn_SUCCESS) {
        made.features |= TEXTURED;
        made.picture = upload_picture(scene, path.data, wraps);
    }
    return made;
}

void material_select(const material *chosen, const program *current)
{
    const bool blended = chosen->features & BLENDED;
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
    (chosen->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    glActiveTexture(GL_TEXTURE0 + UNIT_PICTURE);
    glBindTexture(GL_TEXTURE_2D, chosen->picture);
    glUniform4fv(current->base_color, 1, &chosen->base_color.r);
    glUniform1f(current->cutoff, chosen->cutoff);
}
