/* What the shading is told for a whole frame. Both C and GLSL read this; see prelude.glsl. */

STRUCT(Triple) {
    float x, y, z;
};

/* Distances are in the scene's unit. */
STRUCT(Mirage) {
    float start;
    float wobble;   /* the depth, after `start`, where it begins; 0 for none */
    float decay;    /* 1 / the dissolve's distance; 0 for none */
    float sway_phase, depth_phase, drift_x_phase, drift_z_phase; /* 3T, 2T, 1.5T and T, less whole turns */
};

/* Colours are linear. */
STRUCT(Look) {
    Triple eye;
    Triple to_sun, sunlight;
    Triple skylight, groundlight;
    Triple rim;
    Triple zenith, horizon, nadir;
};
