/* What the shading is told for a whole frame. Both C and GLSL read this; see prelude.h. */

STRUCT(Float3) {
    float x, y, z;
};

/* Distances are in the scene's unit. */
STRUCT(Mirage) {
    float start;
    float wobble;   /* the depth, after `start`, where it begins; 0 for none */
    float decay;    /* 1 / the dissolve's distance; 0 for none */
    float sway_phase, depth_phase, drift_x_phase, drift_z_phase; /* 3T, 2T, 1.5T and T, less whole turns */
};

/* A smooth step from 0 to 1, which starts at `start` and takes 1 / `rate`. */
STRUCT(Ramp) {
    float start, rate;
};

/* A colour that slides along a line: it is `to` where dot(direction, point) + offset reaches 1. */
STRUCT(Gradient) {
    Float3 from, to;
    Float3 direction;
    float offset;
};

STRUCT(Edge) {
    int wraps, mirrors; /* or else it clamps */
};

/* How a texture is read. */
STRUCT(Sampling) {
    Edge across, down;
    int opaque;
    int blocky;       /* enlarged by nearest */
    float sharpening; /* from 0 to 1: how much of its squared footprint a pixel disregards */
    float last_mip;
};

/* The camera's axes, and the frame's centre and scale in pixels. */
STRUCT(Lens) {
    Float3 right, up, forward;
    float centre_x, centre_y, per_pixel;
};

/* The sun's view. Its x and y, over its depth, count texels of the shadow map from the centre. */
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
