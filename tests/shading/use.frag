/* Calls the per-pixel shading as a GPU would, for glslangValidator. */
uniform Mirage mirage;
uniform Look look;
uniform Gradient gradient;
uniform sampler2D shadows;
in vec3 world;
out vec4 pixel;

void main()
{
    Vec point = vec(world.x, world.y, world.z);
    Vec drifted = drifted_point(mirage, point);
    real decay = decay_of(mirage, value_noise(cell_around(drifted), drifted), 1.0f / gl_FragCoord.w);
    if (!survives(decay))
        discard;
    Vec paint = gradient_color(gradient, point, point.y);
    Vec color = vec_plus(shaded(look, shadows, paint, point, point, glow_of(decay), true), sky_color(look, point));
    pixel = vec4(to_srgb(bloom_mix(color.x, bloom_source(look, color).x)), contrast_of(color, 1.0f),
                 smoothing_at(Spot(gl_FragCoord.xy)).share, dither_at(gl_FragCoord.x, gl_FragCoord.y));
}
