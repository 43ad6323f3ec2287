/* A parsed glTF or GLB file, which is fixed up before assimp reads it. */
#ifndef RFX_SCENE_IMPORT_GLTF_H
#define RFX_SCENE_IMPORT_GLTF_H

#include "scene/import/memory_fs.h"
#include "scene/maths/vector.h"

#include <jansson.h>

/* The key under which a node keeps its name, once the fixups have numbered it. */
#define RFX_GLTF_NODE_NAME "givenName"

typedef struct rfx_gltf {
    json_t *root;
    rfx_memory_fs *fs; /* its first files are the buffers, in order */
    bool loses_bones;  /* this assimp reads only four on each vertex, and the file has more */
} rfx_gltf;

/* An accessor's contents: `count` items of `width` floats. */
typedef struct rfx_floats {
    float *values;
    size_t count, width;
} rfx_floats;

enum { RFX_GLTF_FLOAT = 5126 };

bool rfx_gltf_open(rfx_gltf *gltf, rfx_bytes file, rfx_memory_fs *fs, rfx_error *error);

/* Rewrites what assimp would silently misread into a form that it reads correctly. */
bool rfx_gltf_fixup(rfx_gltf *gltf, rfx_error *error);
bool rfx_gltf_fixup_nodes(rfx_gltf *gltf, rfx_error *error);

/* Writes the JSON text for assimp, in which each material is only its index as a name. The buffers
 * stay in `fs`. */
bool rfx_gltf_save(const rfx_gltf *gltf, rfx_bytes *file, rfx_error *error);

/* Adds `bytes` to `fs` as a file, and points the buffer's uri at it. */
bool rfx_gltf_add_buffer(rfx_gltf *gltf, json_t *buffer, rfx_bytes bytes, rfx_error *error);

/* Item `index` of the top-level array `list`, or NULL. */
json_t *rfx_gltf_item(const rfx_gltf *gltf, const char *list, const json_t *index);

/* The bytes of the buffer view that `holder` names. False if it is absent or overruns. */
bool rfx_gltf_view_bytes(const rfx_gltf *gltf, const json_t *holder, rfx_bytes *bytes);

/* The base64 text in a data uri; NULL for any other. */
const char *rfx_gltf_inline_data(const char *uri);

/* Reads the accessor whose index is owner[key]. */
bool rfx_gltf_read(const rfx_gltf *gltf, const json_t *owner, const char *key, rfx_floats *floats,
                   rfx_error *error);

/* Adds an accessor that holds `floats`, and sets owner[key] to its index. */
bool rfx_gltf_write(rfx_gltf *gltf, json_t *owner, const char *key, rfx_floats floats,
                    rfx_error *error);

/* A member's value, or "" or 0 if it is absent. */
const char *rfx_json_text(const json_t *object, const char *key);
size_t rfx_json_size(const json_t *object, const char *key);

/* `fallback` stands for a member that is absent, and for the end of a short array. */
double rfx_json_number(const json_t *object, const char *key, double fallback);
rfx_vec4 rfx_json_vec4(const json_t *object, const char *key, rfx_vec4 fallback);

#endif
