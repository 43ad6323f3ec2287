/* The values that are constant over a frame. Both C and GLSL include this; see prelude.h. */

STRUCT(Float3) {
    float x, y, z;
};

/* Distances are in the scene's unit. */
STRUCT(Mirage) {
    float start;
    float wobble;   /* the depth past `start` where the wobble begins; 0 for none */
    float decay;    /* 1 / the dissolve's distance; 0 for none */
    float wobble_phase, depth_phase, drift_x_phase, drift_z_phase; /* 3T, 2T, 1.5T and T, modulo 2 pi */
    /* These are one shape's, which is forming; see OwnMirage. */
    float least, grain, waver, waver_rate;
};

/* In dissolve distances: nothing glows before the start, and nothing is left past the end. */
#define RFX_DISSOLVE_START 0.393f
#define RFX_DISSOLVE_END 5.01f

/* How one shape departs from the scene's mirage. All zero is not at all. */
STRUCT(OwnMirage) {
    float ignores_depth;     /* 1 if the scene's mirage leaves it alone */
    float least;             /* it is at least as dissolved as at this depth, in dissolve distances */
    float grain;             /* its noise is this many times as fine; or 0 */
    float waver, waver_rate; /* a wobble at any depth: its amplitude and frequency in clip space */
};

/* A vertex moves by offset * height^2, where the height is dot(up, position) + base. */
STRUCT(Bend) {
    Float3 up, offset;
    float base;
};

/* A smoothstep from 0 at `start` to 1 at start + 1 / rate. */
STRUCT(Ramp) {
    float start, rate;
};

/* A linear gradient: lerp(from, to, dot(direction, point) + offset), clamped. */
STRUCT(Gradient) {
    Float3 from, to;
    Float3 direction;
    float offset;
};

STRUCT(Edge) {
    int wraps, mirrors; /* if neither, it clamps */
};

/* How a texture is read. */
STRUCT(Sampling) {
    Edge across, down;
    int opaque;
    int blocky;       /* magnify with nearest-neighbour */
    float sharpening; /* a mip bias: the squared footprint is scaled by 1 - sharpening */
    float last_mip;
};

/* A map is read at (dot(u, (s, t, 1)), dot(v, (s, t, 1))), for a mesh's coordinates s and t. */
STRUCT(UvMapping) {
    Float3 u, v;
    int uses_second_set;
};

/* A lit material's physically based factors, besides its colour. */
STRUCT(Finish) {
    Float3 emission;
    float metal, smoothness; /* smoothness is 1 - roughness */
    float transmission;
    float normal_scale, occlusion; /* the strengths of those maps */
    float reflect, ripple;         /* of water; these apply to an unlit material too */
};

/* The camera. Lengths are in the pass's unit. */
STRUCT(Lens) {
    Float3 eye, right, up, forward;
    float centre_x, centre_y; /* the frame's centre, in pixels */
    float per_pixel;          /* a pixel's size at depth 1 */
    float ortho_depth;        /* the depth whose scale an orthographic view has; 0 in perspective */
    float near, far;
    float lowest;             /* nothing is drawn under this height */
};

/* One of the shadow maps, which lie one above the other. Positions are on the sun's axes. */
STRUCT(Cascade) {
    Float3 centre; /* of the sphere that it serves */
    float per_radius;
    Float3 origin, scale; /* point * scale + origin is the column, the row and the nearness */
    float texel;          /* a texel's side in the world; 0 if there is no such map */
    float first_row;
};

STRUCT(SunView) {
    Float3 right, up, forward;
    float side;         /* of each map, in texels */
    Cascade near, middle, far; /* `far` is set if there are shadows at all */
    Cascade soft;              /* for the floor, from straight above */
};

/* Its phase at a point is x * across + z * along + phase, in turns. */
STRUCT(Wave) {
    float across, along, phase;
    float frequency; /* the length of (across, along) */
};
#define RFX_WAVES 7

STRUCT(Water) {
    Lens lens;           /* of the mirror image, which is seen from under the surface */
    float width, height; /* of that image; 0 if there is none */
    float tolerance;     /* a surface this near to lens.lowest shows it */
    Wave waves[RFX_WAVES];
};

/* Colours are linear. */
STRUCT(Look) {
    Float3 tint;
    float saturation;
    Float3 to_sun, across_sun; /* the second is level, and at right angles to the first */
    Float3 sunlight, shadow_color;
    float toon_steps;
    SunView sun;
    float floor_height, floor_shadow;
    float occlusion, occlusion_radius;
    Float3 ambient, bounce, rim, glow;
    Float3 sky_top, sky_horizon, sky_bottom;
    float sky_rate;
    Float3 halo, disc;
    float halo_rate;
    Ramp disc_edge;
    Ramp mist, fog, far_fog;
    Float3 mist_color, fog_color, far_fog_color;
    float mist_strength, fog_strength, far_fog_is_sky;
    float bloom, bloom_threshold;
    float focus; /* the depth that is sharp */
    float blur;  /* the radius of the blur far beyond it, at half the frame's size */
    Water water;
};

/* Ambient occlusion compares the pixels this far to either side of one, at half the frame's size. */
STRUCT(OcclusionTap) {
    int dx, dy;
    float distance; /* in the frame's pixels */
};
#define RFX_OCCLUSION_TAPS 10
#define RFX_OCCLUSION_PATTERNS 4 /* which rows take in turn */

/* Depth of field gathers these, at half the frame's size. They are in order of distance. */
STRUCT(FocusTap) {
    int dx, dy;
    float distance, spacing; /* from the centre, and from the taps round it */
};
#define RFX_FOCUS_TAPS 320
#define RFX_WIDEST_BLUR 48.0f /* a radius that the taps cover */
#define RFX_NEAR_BLUR 3.0f    /* near things blur at most this many times as much as far ones */

/* A pixel's coverage samples lie on a rotated grid, as on GPUs. In eighths from its centre. */
#define RFX_MAX_SAMPLES 4
#define RFX_SAMPLE_X(i) ((i) == 0 ? -1 : (i) == 1 ? 3 : (i) == 2 ? -3 : 1)
#define RFX_SAMPLE_Y(i) (2 * (i) - 3)
