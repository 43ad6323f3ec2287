/* The shading's tables and textures, which lie in buffers just as they do in the CPU's memory. */

#define BUFFER(point) layout(std430, binding = point) restrict readonly buffer
BUFFER(GPU_KEPT_STORE) KeptQuads { vec4 kept_quads[]; };
BUFFER(GPU_KEPT_STORE) KeptWords { uint kept_words[]; };
BUFFER(GPU_FRESH_STORE) FreshQuads { vec4 fresh_quads[]; };
BUFFER(GPU_FRESH_STORE) FreshWords { uint fresh_words[]; };
BUFFER(GPU_DRAWS) Draws { Draw draws[]; };
BUFFER(GPU_EXPOSURE) Exposed { Exposure exposure; };
BUFFER(GPU_LATTICE) Lattice { uvec2 lattice[]; };
layout(std140, binding = GPU_EXPOSURE) uniform Head {
    float near, emptiness, untouched_depth;
    Address instances;
    Mirage mirage;
} head;

layout(binding = GPU_DEPTHS) uniform sampler2D depth_plane;
layout(binding = GPU_SOURCE) uniform sampler2D source_plane;
layout(binding = GPU_WIDER) uniform sampler2D wider_plane;
layout(binding = GPU_SHADOWS) uniform sampler2D shadow_map;
layout(binding = GPU_SEEN) uniform usampler2D seen_triangles;

vec4 quad_at(Address start, uint index)
{
    return start < GPU_FRESH ? kept_quads[start + index] : fresh_quads[start - GPU_FRESH + index];
}

uint word_at(Address start, uint index)
{
    return start < GPU_FRESH ? kept_words[4u * start + index] : fresh_words[4u * (start - GPU_FRESH) + index];
}

float float_at(Address start, uint index)
{
    return uintBitsToFloat(word_at(start, index));
}

/* The low or the high 16 bits. */
float half_of(uint word, int which)
{
    return float(bitfieldExtract(word, 16 * which, 16));
}

#define Cell uvec4

Cell lattice_cell(real x, real y, real z)
{
    ivec3 at = ivec3(x, y, z) & 63;
    int face = (at.x * 64 + at.y) * 65 + at.z;
    return Cell(lattice[face], lattice[face + 1]);
}

#define corner_of(cell, corner) half_of(cell[corner / 2], corner % 2)

#define ShadowMap sampler2D
#define ShadowTexels vec3
#define texel_of(texels, index) texels[index]

/* Three texels in a row, from a column on. Each is 1 / the depth of what is nearest the sun. */
vec3 shadow_texels(ShadowMap map, real column, real row)
{
    ivec2 at = ivec2(column, row);
    return vec3(texelFetch(map, at, 0).r, texelFetch(map, at + ivec2(1, 0), 0).r, texelFetch(map, at + ivec2(2, 0), 0).r) * exposure.shadow_scale;
}

vec4 pixel_of(sampler2D plane, ivec2 at)
{
    return texelFetch(plane, clamp(at, ivec2(0), textureSize(plane, 0) - 1), 0);
}

/* A pixel of the lit frame, from which its neighbours are reached. */
#define Spot ivec2
real contrast_at(Spot spot, int across, int down);

/* The addresses of its mips and of its texels. */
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

struct TexelSquare {
    uint words[8];
};

TexelSquare texel_square(Texture source, Mip mip, real column, real row)
{
    TexelSquare square;
    for (uint i = 0u; i < 8u; i++)
        square.words[i] = word_at(source.y, mip.offset + (uint(row) + i / 4u) * mip.stride + 2u * uint(column) + i % 4u);
    return square;
}

#define channel_of(square, texel, c) half_of(square.words[2 * texel + c / 2], c % 2)
