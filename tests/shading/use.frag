/* Calls the per-pixel shading as a GPU would, for glslangValidator. */
uniform Mirage mirage;
uniform Look look;
in vec3 world;
out vec4 pixel;

void main()
{
    Vec point = vec(world.x, world.y, world.z);
    Vec drifted = drifted_point(mirage, point);
    real decay = decay_of(mirage, value_noise(cell_around(drifted), drifted), 1.0f / gl_FragCoord.w);
    if (!survives(decay))
        discard;
    Vec color = lit_color(look, sky_color(look, point), point, point);
    pixel = vec4(to_srgb(color.x + glow_of(decay)), dither_at(gl_FragCoord.x, gl_FragCoord.y), 0.0f, 1.0f);
}
