/* Makes the pictures of a material's maps from those that its file has. */
#ifndef RFX_SCENE_IMPORT_MAP_PICTURES_H
#define RFX_SCENE_IMPORT_MAP_PICTURES_H

#include "image/picture.h"
#include "scene/model/model.h"

/* What a map is made from: one picture, or a first and a second. */
typedef enum rfx_packing {
    RFX_PACK_NONE,
    RFX_PACK_OPACITY,         /* colour, and opacity: its alpha if it has any, else its grey */
    RFX_PACK_METAL_ROUGHNESS, /* roughness and metal, each a grey */
    RFX_PACK_SPECULAR_COLOR,  /* diffuse, and specular with glossiness in its alpha */
    RFX_PACK_SPECULAR_FINISH, /* the same two, for the metal and roughness map */
} rfx_packing;

/* The factors of a specular and glossiness material, which its packed maps include. */
typedef struct rfx_specular_factors {
    rfx_vec4 diffuse, specular;
} rfx_specular_factors;

/* A part with no pixels counts as white. The result has the size of the larger part. */
bool rfx_map_picture_pack(rfx_packing packing, const rfx_picture parts[2],
                          const rfx_specular_factors *factors, rfx_picture *packed,
                          rfx_error *error);

/* Whether it holds tangent-space normals, and not heights. */
bool rfx_map_picture_is_normals(const rfx_picture *picture);

/* The alpha mode that suits a colour map, for formats that state none. */
rfx_alpha_mode rfx_map_picture_alpha_mode(const rfx_picture *picture);

#endif
