/* An FBX file's records, from text or binary, for the properties that assimp does not pass on. */
#ifndef RFX_SCENE_IMPORT_FBX_TREE_H
#define RFX_SCENE_IMPORT_FBX_TREE_H

#include "base/arena.h"
#include "media/bytes.h"

/* A property's record has a name, a type, a label and flags, and then its value. */
enum { RFX_FBX_VALUES = 5 };

typedef struct rfx_fbx_value {
    rfx_bytes bytes; /* as in the file, without quotes; equal ids have equal bytes */
    double number;   /* 0 if it is not one */
} rfx_fbx_value;

typedef struct rfx_fbx_record {
    rfx_bytes name;
    rfx_fbx_value values[RFX_FBX_VALUES]; /* the first few, up to any array */
    struct rfx_fbx_record *children, *next;
} rfx_fbx_record;

/* The records point into `file`. Reading stops at damage, and fails only if memory runs out. */
bool rfx_fbx_tree_read(rfx_fbx_record *root, rfx_bytes file, rfx_arena *arena, rfx_error *error);

/* The first of `record` and its later siblings that has that name, or NULL. */
const rfx_fbx_record *rfx_fbx_find(const rfx_fbx_record *record, const char *name);

/* The first child of that name, or NULL. `parent` may be NULL. */
static inline const rfx_fbx_record *rfx_fbx_child(const rfx_fbx_record *parent, const char *name)
{
    return parent ? rfx_fbx_find(parent->children, name) : NULL;
}

#define RFX_FBX_EACH_CHILD(child, parent, name)                                \
    for (const rfx_fbx_record *(child) = rfx_fbx_child(parent, name); (child); \
         (child) = rfx_fbx_find((child)->next, name))

#endif
