/* A 3D model: meshes on a tree of nodes, with their materials, cameras and clips. */
#ifndef RFX_SCENE_MODEL_MODEL_H
#define RFX_SCENE_MODEL_MODEL_H

#include "base/arena.h"
#include "media/bytes.h"
#include "scene/maths/vector.h"
#include "scene/model/texture.h"
#include "scene/shading/uniforms.h"

enum { RFX_MAX_TRIANGLES = 50000000 };

#define RFX_NO_INDEX UINT32_MAX

typedef enum rfx_alpha_mode {
    RFX_ALPHA_OPAQUE,
    RFX_ALPHA_MASK,
    RFX_ALPHA_BLEND,
    RFX_ALPHA_FROM_TEXTURE, /* for formats with no alpha mode; replaced when the texture loads */
} rfx_alpha_mode;

typedef enum rfx_sides { RFX_FRONT_ONLY, RFX_BOTH_SIDES, RFX_SIDES_UNSTATED } rfx_sides;

/* The directions that a surface can face: +X, -X, +Y, -Y, +Z and -Z. */
enum { RFX_DIRECTIONS = 6 };

/* Each map multiplies the material's factor of the same name. The channels are glTF's. */
typedef enum rfx_map_kind {
    RFX_MAP_COLOR, /* with the opacity in its alpha */
    RFX_MAP_EMISSION,
    RFX_MAP_NORMAL,          /* red is along +u, and green along -v */
    RFX_MAP_OCCLUSION,       /* in red */
    RFX_MAP_METAL_ROUGHNESS, /* roughness in green, and metal in blue */
    RFX_MAP_TRANSMISSION,    /* in red */
    RFX_MAP_KINDS
} rfx_map_kind;

typedef struct rfx_texture_map {
    uint32_t image; /* its index in the model plus 1, or 0 for none */
    rfx_texture_style style;
    UvMapping mapping;
    const rfx_texture *texture; /* once loaded; else NULL */
} rfx_texture_map;

/* All zero but for its colour is opaque and matte. */
typedef struct rfx_material {
    rfx_vec4 color; /* linear RGBA */
    rfx_alpha_mode alpha;
    float cutoff;
    rfx_sides sides;
    bool unlit, shadowless;
    const Gradient *gradients; /* one for each direction, or NULL */
    bool local;                /* the gradients are relative to each object, not to the world */
    Finish finish;
    rfx_texture_map maps[RFX_MAP_KINDS];
    float flicker;    /* the share of its emitted light that may flicker off */
    uint32_t varying; /* if it has keyframes: its index among the frame's materials, plus 1 */
    bool fades;       /* its opacity is among those */
} rfx_material;

#define RFX_UV_IDENTITY ((UvMapping){.u = {1, 0, 0}, .v = {0, 1, 0}})

/* Clears a map that cannot be read, and its factor, which would otherwise apply everywhere. */
void rfx_material_drop_map(rfx_material *material, rfx_map_kind kind);

typedef enum rfx_loose_kind {
    RFX_LOOSE_OPACITY,
    RFX_LOOSE_ROUGHNESS,
    RFX_LOOSE_METAL,
    RFX_LOOSE_SPECULAR, /* with the glossiness in its alpha */
    RFX_LOOSE_KINDS
} rfx_loose_kind;

/* The maps that a file keeps apart. They are packed into the material's when its textures load. */
typedef struct rfx_loose_maps {
    rfx_texture_map maps[RFX_LOOSE_KINDS];
    bool is_specular_glossiness; /* the material's colour and its map are then the diffuse ones */
    rfx_vec4 specular;           /* the factor of that map */
    bool normal_may_be_height;   /* the normal map was given as a bump map */
} rfx_loose_maps;

typedef struct rfx_texture_options {
    bool color_only; /* the other maps are not decoded */
    bool blocky;     /* every map is magnified with nearest-neighbour */
    int threads;     /* for decoding; 0 counts as 1 */
} rfx_texture_options;

typedef struct rfx_model_image {
    char *name;
    rfx_bytes embedded; /* empty if the image is in the file `name`, and once it is decoded */
} rfx_model_image;

typedef struct rfx_triangle {
    uint32_t corners[3];
} rfx_triangle;

typedef struct rfx_bone {
    uint32_t node;
    rfx_mat4 inverse_bind;
} rfx_bone;

typedef struct rfx_influence {
    uint32_t vertex, bone;
    float weight; /* a vertex's weights add up to 1 */
} rfx_influence;

/* A morph target: an offset for every vertex. */
typedef struct rfx_morph {
    rfx_vec4 *positions, *normals;
    float rest_weight;
} rfx_morph;

/* A vertex that subdivision added: it stays halfway between two earlier ones. */
typedef struct rfx_midpoint {
    uint32_t ends[2];
} rfx_midpoint;

/* Neighbouring triangles, which are culled, sorted and transformed together. */
enum { RFX_CLUSTER_TRIANGLES = 128, RFX_CLUSTER_VERTICES = 192 };
typedef struct rfx_cluster {
    rfx_vec4 sphere; /* centre and radius */
    uint32_t first_vertex, vertex_count;
    uint32_t first_triangle, triangle_count;
} rfx_cluster;

/* The uint32_t arrays are padded, so SIMD loads may run past their ends. */
typedef struct rfx_clusters {
    rfx_cluster *items;
    uint32_t count, vertex_count, triangle_count;
    uint32_t *vertices;     /* indices into the mesh */
    uint32_t *corners;      /* for each triangle, three bytes that index its cluster's vertices */
    uint32_t *triangle_ids; /* each triangle's index in the mesh, which breaks depth ties */
    rfx_vec4 sphere;
} rfx_clusters;

typedef struct rfx_mesh {
    uint32_t vertex_count, triangle_count, material;
    rfx_vec4 origin;      /* the positions are relative to this */
    rfx_vec4 *positions;  /* w is the texture's u */
    rfx_vec4 *normals;    /* w is the texture's v; NULL if flat and untextured */
    rfx_vec4 *colors;     /* linear RGBA, or NULL */
    rfx_vec4 *second_uvs; /* in x and y; NULL unless a map uses them */
    bool flat;            /* each triangle is lit by its own normal */
    bool is_shaft;        /* of light, which fades towards its outline */
    rfx_triangle *triangles;

    /* Bones and morphs move only the original vertices. Midpoints come last, and follow them. */
    uint32_t bone_count, influence_count, morph_count, midpoint_count;
    rfx_bone *bones;
    rfx_influence *influences;
    rfx_morph *morphs;
    rfx_midpoint *midpoints;

    uint32_t use_index;    /* its rfx_mesh_use's index plus 1, while the world is prepared */
    rfx_clusters clusters; /* replaces `triangles` */
    rfx_clusters fine;     /* subdivided for the wobble; empty if that is not needed */
} rfx_mesh;

typedef struct rfx_model_node {
    char *name;      /* may be empty; NULL in a model that was not imported */
    uint32_t parent; /* an earlier node, or RFX_NO_INDEX */
    rfx_mat4 rest;
    /* `rest` decomposed, since a clip may animate only some of these. */
    rfx_vec4 translation, rotation, scale;
} rfx_model_node;

typedef struct rfx_mesh_instance {
    uint32_t node, mesh;
} rfx_mesh_instance;

typedef struct rfx_model_camera {
    char *name;
    uint32_t node;
    rfx_vec3 forward, up;
    double fov;          /* vertical, in degrees; 0 if it is orthographic */
    double ortho_height; /* if so, the view's full height, before the node's scale */
} rfx_model_camera;

typedef enum rfx_track_kind {
    RFX_TRACK_TRANSLATION,
    RFX_TRACK_ROTATION,
    RFX_TRACK_SCALE,
    RFX_TRACK_MORPH
} rfx_track_kind;

/* Keys are interpolated linearly. Two keys at the same time make a step. */
typedef struct rfx_animation_track {
    uint32_t node;
    rfx_track_kind kind;
    uint32_t morph; /* for RFX_TRACK_MORPH: the target whose weight is each value's x */
    uint32_t key_count;
    double *seconds;
    rfx_vec4 *values;
} rfx_animation_track;

typedef struct rfx_animation {
    char *name;
    double seconds;
    uint32_t track_count;
    rfx_animation_track *tracks;
} rfx_animation;

/* All zero is an empty model. Everything in it lives in its arena. */
typedef struct rfx_model {
    rfx_arena arena;
    bool z_up;
    uint32_t node_count, instance_count, mesh_count, material_count, image_count, camera_count,
        clip_count;
    rfx_model_node *nodes;
    rfx_mesh_instance *instances;
    rfx_mesh *meshes;
    rfx_material *materials;
    rfx_loose_maps *loose_maps; /* by material, in an imported model */
    rfx_model_image *images;
    rfx_model_camera *cameras;
    rfx_animation *clips;
} rfx_model;

static inline rfx_bounds rfx_mesh_bounds(const rfx_mesh *mesh)
{
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        rfx_bounds_extend(&bounds, rfx_vec4_xyz(mesh->positions[i]));
    return bounds;
}

/* Replaces its vertices and triangles with copies, which subdividing and clustering may release. */
bool rfx_mesh_copy_arrays(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error);

/* Interpolates a vertex attribute for the midpoints, which follow the original vertices. */
void rfx_mesh_fill_midpoints(const rfx_mesh *mesh, rfx_vec4 *values);

static inline bool rfx_mesh_deforms(const rfx_mesh *mesh)
{
    return mesh->bone_count > 0 || mesh->morph_count > 0;
}

/* Makes `model` an unlit rectangle at z = 0 that faces +Z. */
bool rfx_model_make_billboard(rfx_model *model, const rfx_picture *picture, rfx_bounds rectangle,
                              rfx_texture_style style, rfx_error *error);

#endif
