/* The per-frame records that shaders read. C and GLSL both include this, and lay it out alike. */

#define GPU_GROUP_SIDE 16

/* An Address is an offset in vec4s into the static heap or, with this bit set, the frame heap. */
#define GPU_FRAME_BASE 0x80000000u
#define GPU_NULL 0xffffffffu

/* A visibility sample holds an instance's index, and in this many low bits its triangle. */
#define GPU_TRIANGLE_BITS 7

#define GPU_MIRRORED 1u
#define GPU_TWO_SIDED 2u
#define GPU_LIT 4u
#define GPU_FLAT 8u

/* Binding points. */
#define GPU_STATIC_HEAP 0
#define GPU_FRAME_HEAP 1
#define GPU_DRAWS 2
#define GPU_PASS 3
#define GPU_LATTICE 4
#define GPU_PIXELS 5

/* Texture units. */
#define GPU_SOURCE 0
#define GPU_COARSER 1
#define GPU_SHADOWS 2
#define GPU_VISIBILITY 3
#define GPU_DEPTHS 4

STRUCT(Draw) {
    Float4 to_world[3], to_clip[3], normal_matrix[3];
    Float4 color;
    Float3 gradient_origin;
    float cutoff;
    Address positions, normals, colors, gradients, mips, texels;
    Address flags, padding;
    Sampling sampling;
};

/* The fields up to `mirage` are also bound as a uniform block, which is faster to read. */
STRUCT(PassUniforms) {
    float near, cleared_depth, dissolve_start;
    Address instances;
    Mirage mirage;
    float width, height, unit;
    float shadow_scale; /* converts the shadow map's values to 1 / depth */
    int lit, has_sky, antialias;
    Lens lens;
    Look look;
};
