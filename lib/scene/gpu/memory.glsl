/* The shaders' buffers and textures. Arrays have the same layout as in the CPU's memory. */

#define BUFFER(point) layout(std430, binding = point) restrict readonly buffer
BUFFER(GPU_STATIC_HEAP) StaticVec4s { vec4 static_vec4s[]; };
BUFFER(GPU_STATIC_HEAP) StaticWords { uint static_words[]; };
BUFFER(GPU_FRAME_HEAP) FrameVec4s { vec4 frame_vec4s[]; };
BUFFER(GPU_FRAME_HEAP) FrameWords { uint frame_words[]; };
BUFFER(GPU_DRAWS) Draws { Draw draws[]; };
BUFFER(GPU_PASS) Pass { PassUniforms pass; };
BUFFER(GPU_LATTICE) Lattice { uvec2 lattice[]; };
layout(std140, binding = GPU_PASS) uniform PassHead {
    float near, cleared_depth, dissolve_start;
    Address instances;
    Mirage mirage;
} head;

layout(binding = GPU_DEPTHS) uniform sampler2D depth_texture;
layout(binding = GPU_SOURCE) uniform sampler2D source_texture;
layout(binding = GPU_COARSER) uniform sampler2D coarser_texture;
layout(binding = GPU_SHADOWS) uniform sampler2D shadow_map;
layout(binding = GPU_VISIBILITY) uniform usampler2D visibility_buffer;

vec4 vec4_at(Address start, uint index)
{
    return start < GPU_FRAME_BASE ? static_vec4s[start + index] : frame_vec4s[start - GPU_FRAME_BASE + index];
}

uint word_at(Address start, uint index)
{
    return start < GPU_FRAME_BASE ? static_words[4u * start + index] : frame_words[4u * (start - GPU_FRAME_BASE) + index];
}

float float_at(Address start, uint index)
{
    return uintBitsToFloat(word_at(start, index));
}

/* The low or the high 16 bits. */
float unpack_u16(uint word, int which)
{
    return float(bitfieldExtract(word, 16 * which, 16));
}

#define Cell uvec4

Cell lattice_cell(real x, real y, real z)
{
    ivec3 at = ivec3(x, y, z) & 63;
    int surface = (at.x * 64 + at.y) * 65 + at.z;
    return Cell(lattice[surface], lattice[surface + 1]);
}

#define corner_of(cell, corner) unpack_u16(cell[corner / 2], corner % 2)

#define ShadowMap sampler2D
#define ShadowTexels vec3
#define texel_of(texels, index) texels[index]

/* Three texels of a row, from `column` on. Each is 1 / the depth of the nearest occluder. */
vec3 shadow_texels(ShadowMap map, real column, real row)
{
    ivec2 at = ivec2(column, row);
    return vec3(texelFetch(map, at, 0).r, texelFetch(map, at + ivec2(1, 0), 0).r, texelFetch(map, at + ivec2(2, 0), 0).r) * pass.shadow_scale;
}

vec4 pixel_of(sampler2D plane, ivec2 at)
{
    return texelFetch(plane, clamp(at, ivec2(0), textureSize(plane, 0) - 1), 0);
}

/* A position in the lit frame, from which luma_at reads neighbouring pixels. */
#define LumaCursor ivec2
real luma_at(LumaCursor cursor, int dx, int dy);

/* The addresses of a texture's mip table and of its texels. */
#define Texture uvec2

struct Mip {
    float width, height;
    uint offset, stride; /* in words */
};

Mip mip_at(Texture source, real level)
{
    uint at = 4u * uint(level);
    return Mip(float_at(source.x, at), float_at(source.x, at + 1u), word_at(source.x, at + 2u) / 4u, word_at(source.x, at + 3u) / 4u);
}

struct TexelQuad {
    uint words[8];
};

TexelQuad texel_quad(Texture source, Mip mip, real column, real row)
{
    TexelQuad taps;
    for (uint i = 0u; i < 8u; i++)
        taps.words[i] = word_at(source.y, mip.offset + (uint(row) + i / 4u) * mip.stride + 2u * uint(column) + i % 4u);
    return taps;
}

#define channel_of(taps, texel, c) unpack_u16(taps.words[2 * texel + c / 2], c % 2)
