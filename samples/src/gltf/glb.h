/* A small GLB writer. Each function that adds something returns its glTF index. */
#ifndef GLTF_GLB_H
#define GLTF_GLB_H

#include <stddef.h>
#include <stdint.h>

typedef struct glb glb;

enum glb_list {
    GLB_ACCESSORS,
    GLB_ANIMATIONS,
    GLB_BUFFER_VIEWS,
    GLB_BUFFERS,
    GLB_IMAGES,
    GLB_MATERIALS,
    GLB_MESHES,
    GLB_NODES,
    GLB_SAMPLERS,
    GLB_SCENES,
    GLB_SKINS,
    GLB_TEXTURES,
    GLB_LISTS,
};

/* Indices are uint32_t, joints are four uint8_t, and the rest are floats. */
enum glb_element { GLB_INDEX, GLB_JOINTS, GLB_SCALAR, GLB_VEC2, GLB_VEC3, GLB_VEC4, GLB_MAT4 };

/* The inside of a JSON array or object, built an item at a time. It starts zeroed. */
typedef struct json_items {
    char text[4096];
    size_t length;
} json_items;

__attribute__((format(printf, 2, 3))) void json_append(json_items *items, const char *item, ...);

glb *glb_create(void);

/* Adds a JSON object, given its members. They are written with ' in place of ". */
__attribute__((format(printf, 3, 4))) int glb_add(glb *file, enum glb_list list,
                                                  const char *members, ...);

/* Adds an accessor to a copy of `count` elements that lie `stride` bytes apart. */
int glb_add_accessor(glb *file, enum glb_element element, const void *first, size_t stride,
                     size_t count);

#define GLB_ADD_ARRAY(file, element, array) \
    glb_add_accessor(file, element, array, sizeof *(array), sizeof(array) / sizeof *(array))

/* Adds a square RGBA image as a PNG. */
int glb_add_image(glb *file, const uint8_t *pixels, int side);

/* Writes the file, with the last node added as the scene's root, and frees it. */
void glb_finish(glb *file, const char *path);

#endif
