/* A picture converted for texturing: in linear light, with mipmaps. */
#ifndef RFX_SCENE_MODEL_TEXTURE_H
#define RFX_SCENE_MODEL_TEXTURE_H

#include "base/arena.h"
#include "image/sampler.h"
#include "scene/shading/uniforms.h"

typedef struct rfx_texture_style {
    rfx_edges edges;  /* never transparent */
    float sharpening; /* see Sampling for this and `blocky` */
    bool blocky;
    bool is_data; /* its values are not sRGB colours, and are kept as they are */
} rfx_texture_style;

/* Premultiplied RGBA. */
typedef struct rfx_texel {
    uint16_t channels[4];
} rfx_texel;

/* Each level has a one-texel border that follows the edge mode, so bilinear taps never wrap. */
typedef struct rfx_mip {
    float width, height;
    uint32_t offset, stride; /* in bytes */
} rfx_mip;

enum { RFX_MAX_MIPS = 16 };

typedef struct rfx_texture {
    Sampling sampling;
    rfx_mip mips[RFX_MAX_MIPS];
    uint32_t mip_offsets[RFX_MAX_MIPS]; /* again, side by side */
    rfx_texel *texels;
    size_t texel_count;
} rfx_texture;

/* With `opaque`, the picture's alpha is ignored. */
const rfx_texture *rfx_texture_create(rfx_arena *arena, const rfx_picture *picture,
                                      rfx_texture_style style, bool opaque, rfx_error *error);

#endif
