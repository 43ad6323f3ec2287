/* The shaders' buffers and textures. Arrays have the same layout as in the CPU's memory. */

#define BUFFER(point) layout(std430, binding = point) restrict readonly buffer
BUFFER(GPU_STATIC_HEAP) StaticVec4s { vec4 static_vec4s[]; };
BUFFER(GPU_STATIC_HEAP) StaticWords { uint static_words[]; };
BUFFER(GPU_FRAME_HEAP) FrameVec4s { vec4 frame_vec4s[]; };
BUFFER(GPU_FRAME_HEAP) FrameWords { uint frame_words[]; };
BUFFER(GPU_DRAWS) Draws { Draw draws[]; };
BUFFER(GPU_MATERIALS) Materials { MaterialRecord materials[]; };
BUFFER(GPU_PASS) Pass { PassUniforms pass; };
BUFFER(GPU_LATTICE) Lattice { uvec2 lattice[]; };
layout(std140, binding = GPU_PASS) uniform PassHead {
    float depth_scale, cleared_depth, dissolve_start;
    Address instances;
    Mirage mirage;
    vec4 lens[5]; /* std140 would pad a Lens */
} head;

Lens head_lens()
{
    vec4 a = head.lens[0], b = head.lens[1], c = head.lens[2], d = head.lens[3], e = head.lens[4];
    return Lens(Float3(a.x, a.y, a.z), Float3(a.w, b.x, b.y), Float3(b.z, b.w, c.x), Float3(c.y, c.z, c.w), d.x, d.y, d.z, d.w, e.x, e.y, e.z);
}

/* The program defines FEATURES. */
#define USES(feature) ((uint(FEATURES) & (feature)) != 0u)
#if FEATURES & 1 /* GPU_USES_SAMPLES; a directive takes no unsigned literal */
#define SAMPLES RFX_MAX_SAMPLES
#define SampleTexture sampler2DMS
#define SampleIds usampler2DMS
#define SampleImage image2DMS
#define store_sample(image, at, index, value) imageStore(image, at, index, value)
#define sample_offset(index) (vec2(RFX_SAMPLE_X(index), RFX_SAMPLE_Y(index)) / 8.0)
#else
#define SAMPLES 1
#define SampleTexture sampler2D
#define SampleIds usampler2D
#define SampleImage image2D
#define store_sample(image, at, index, value) imageStore(image, at, value)
#define sample_offset(index) vec2(0.0)
#endif

layout(binding = GPU_DEPTHS) uniform SampleTexture depth_texture;
layout(binding = GPU_VISIBILITY) uniform SampleIds visibility_buffer;
layout(binding = GPU_SAMPLES) uniform SampleTexture sample_texture; /* alpha counts only translucent layers */
layout(binding = GPU_EXTRAS) uniform sampler2D extras_texture;      /* occludable, opaque alpha, nearness and blurriness */
layout(binding = GPU_OCCLUSION) uniform sampler2D occlusion_texture;
layout(binding = GPU_MIRROR) uniform sampler2D mirror_image;
layout(binding = GPU_BLURRED) uniform sampler2D blurred_texture;
layout(binding = GPU_BLUR_WEIGHTS) uniform sampler2D blur_weights; /* Blurred's weight and cover */
layout(binding = GPU_SOURCE) uniform sampler2D source_texture;
layout(binding = GPU_COARSER) uniform sampler2D coarser_texture;
layout(binding = GPU_SHADOWS) uniform sampler2D shadow_map;
layout(binding = GPU_MOVING_SHADOWS) uniform sampler2D moving_shadow_map;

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
#define Texels vec4
#define texel_of(texels, index) texels[index]

/* Four texels, from `column` on, in the row that is `down` below `row`. */
vec4 shadow_texels(ShadowMap map, real column, real row, int down)
{
    vec4 texels;
    for (int i = 0; i < 4; i++) {
        ivec2 at = ivec2(column, row) + ivec2(i, down);
        texels[i] = max(texelFetch(map, at, 0).r * pass.still_shadow_scale, texelFetch(moving_shadow_map, at, 0).r * pass.moving_shadow_scale);
    }
    return texels;
}

vec4 pixel_of(sampler2D plane, ivec2 at)
{
    return texelFetch(plane, clamp(at, ivec2(0), textureSize(plane, 0) - 1), 0);
}

#define MirrorImage sampler2D
#define mirror_texel(image, column, row) pixel_of(image, ivec2(column, row))

/* The addresses of a texture's mip table and of its texels. */
#define Texture uvec2
#define texture_width(source) float_at(source.x, 0u)
#define texture_height(source) float_at(source.x, 1u)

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
