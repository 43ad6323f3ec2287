/* What the GPU is told of a frame. Both C and GLSL read this, and lay it out alike. */

#define GPU_GROUP_SIDE 16

/* An Address counts quads from the start of the kept store; or from here on, of the fresh one. */
#define GPU_FRESH 0x80000000u
#define GPU_NOWHERE 0xffffffffu

/* A sample records its instance, and in so many bits its triangle within that. */
#define GPU_TRIANGLE_BITS 7

#define GPU_MIRRORED 1u
#define GPU_TWO_SIDED 2u
#define GPU_LIT 4u
#define GPU_FLAT 8u

/* Binding points. */
#define GPU_KEPT_STORE 0
#define GPU_FRESH_STORE 1
#define GPU_DRAWS 2
#define GPU_EXPOSURE 3
#define GPU_LATTICE 4
#define GPU_PIXELS 5

/* Texture units. */
#define GPU_SOURCE 0
#define GPU_WIDER 1
#define GPU_SHADOWS 2
#define GPU_SEEN 3
#define GPU_DEPTHS 4

STRUCT(Draw) {
    Quad to_world[3], to_clip[3], turn_normals[3];
    Quad color;
    Triple gradient_origin;
    float cutoff;
    Address positions, normals, colors, gradients, mips, texels;
    Address traits, padding;
    Sampling sampling;
};

/* Up to its mirage it is also a uniform block, which is quicker to read. */
STRUCT(Exposure) {
    float near, emptiness, untouched_depth;
    Address instances;
    Mirage mirage;
    float width, height, unit;
    float shadow_scale; /* from the map's values to 1 / depth */
    int lit, has_sky, antialias;
    Lens lens;
    Look look;
};
