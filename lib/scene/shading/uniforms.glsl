/* The values that are constant over a frame. Both C and GLSL include this; see prelude.h. */

STRUCT(Float3) {
    float x, y, z;
};

/* Distances are in the scene's unit. */
STRUCT(Mirage) {
    float start;
    float wobble;   /* the depth past `start` where the wobble begins; 0 for none */
    float decay;    /* 1 / the dissolve's distance; 0 for none */
    float sway_phase, depth_phase, drift_x_phase, drift_z_phase; /* 3T, 2T, 1.5T and T, modulo 2 pi */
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

/* How a lit material meets the light, besides its colour. */
STRUCT(Finish) {
    Float3 emission;
    float metal, smoothness; /* smoothness is 1 - roughness */
    float transmission;
    float normal_scale, occlusion; /* the strengths of those maps */
};

/* The camera's axes, the frame's centre in pixels, and a pixel's size at depth 1. */
STRUCT(Lens) {
    Float3 right, up, forward;
    float centre_x, centre_y, per_pixel;
};

/* The shadow map's projection: x / depth and y / depth are in texels from its centre. */
STRUCT(SunView) {
    Float3 x, y, depth, origin;
    float half_size; /* of the map, in texels; 0 for no shadows */
    float texel;     /* a texel's side in the world */
};

/* Colours are linear. */
STRUCT(Look) {
    Float3 eye, forward;
    Float3 tint;
    float saturation;
    Float3 to_sun, sunlight, shadow_color;
    float toon_steps;
    SunView sun;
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
};
