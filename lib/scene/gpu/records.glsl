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
#define GPU_HAS_FINISH 16u
#define GPU_MASKED 32u
#define GPU_BLENDS 64u
#define GPU_REFLECTS 128u
#define GPU_SHAFT 256u

/* What a frame uses. A program is compiled for each set of these, and leaves out the rest. */
#define GPU_USES_SAMPLES 1u
#define GPU_USES_MAPS 2u
#define GPU_USES_MASKS 4u
#define GPU_USES_LIGHT 8u
#define GPU_USES_SHADOWS 16u
#define GPU_USES_FLOOR 32u
#define GPU_USES_FINISHES 64u
#define GPU_USES_MODIFIERS 128u
#define GPU_USES_WATER 256u
#define GPU_FEATURE_SETS 512u

/* Binding points. */
#define GPU_STATIC_HEAP 0
#define GPU_FRAME_HEAP 1
#define GPU_DRAWS 2
#define GPU_PASS 3
#define GPU_LATTICE 4
#define GPU_PIXELS 5
#define GPU_MATERIALS 6

/* Texture units. */
#define GPU_SOURCE 0
#define GPU_COARSER 1
#define GPU_SHADOWS 2
#define GPU_VISIBILITY 3
#define GPU_DEPTHS 4
#define GPU_MOVING_SHADOWS 5
#define GPU_SAMPLES 6
#define GPU_EXTRAS 7
#define GPU_OCCLUSION 8
#define GPU_MIRROR 9
#define GPU_BLURRED 10
#define GPU_BLUR_WEIGHTS 11

/* Image units. */
#define GPU_TARGET 0
#define GPU_EXTRAS_TARGET 1
#define GPU_SAMPLES_TARGET 2

#define GPU_MAP_KINDS 6

STRUCT(MapRecord) {
    Address mips, texels; /* GPU_NULL if there is no such map */
    Sampling sampling;
    UvMapping mapping;
};

STRUCT(MaterialRecord) {
    Finish finish;
    MapRecord maps[GPU_MAP_KINDS];
};

STRUCT(Draw) {
    Float4 to_world[3], to_clip[3], normal_columns[3];
    Float4 color;
    Float3 gradient_origin;
    float cutoff;
    Address positions, normals, colors, second_uvs, gradients;
    Address material; /* an index */
    Address flags, maps;
    Bend bend;
    OwnMirage mirage;
    float brightness;
    float padding[3];
};

/* The fields up to `lens` are also bound as a uniform block, which is faster to read. */
STRUCT(PassUniforms) {
    float depth_scale; /* turns nearness into the depth buffer's 0 to 1 */
    float cleared_depth, dissolve_start;
    Address instances;
    Mirage mirage;
    float padding;
    Lens lens;
    float width, height, unit;
    float still_shadow_scale, moving_shadow_scale; /* these turn the maps' values into nearness */
    int lit, has_sky, antialias;
    Look look;
    OcclusionTap taps[RFX_OCCLUSION_PATTERNS][RFX_OCCLUSION_TAPS];
    FocusTap focus_taps[RFX_FOCUS_TAPS];
};
