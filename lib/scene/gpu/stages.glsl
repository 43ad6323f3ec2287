/* Every shader's main function; STAGE_... picks one. Triangles only record which of them each pixel
 * sees, and compute shaders do the rest: a data centre's GPU runs those on many more of its cores. */

#if defined STAGE_PLACE || defined STAGE_PLACE_VEIL

layout(location = 0) in uvec3 instance; /* the draw, its first triangle, and this record's number */
flat out uvec3 batch;
out vec3 point;

void main()
{
#ifdef STAGE_PLACE
    vec4 given = quad_at(draws[instance.x].positions, uint(gl_VertexID));
#else
    vec4 given = quad_at(draws[instance.x].positions, kept_words[instance.y + uint(gl_VertexID)]);
#endif
    gl_Position = clip_place(instance.x, given);
    batch = instance;
    point = times_rows(draws[instance.x].to_world, given);
}

#elif defined STAGE_COVER || defined STAGE_COVER_FAR || defined STAGE_COVER_MASKED

flat in uvec3 batch;
in vec3 point;
out uint seen;

void main()
{
    seen = batch.z << GPU_TRIANGLE_BITS | uint(gl_PrimitiveID);
#ifndef STAGE_COVER
    if (!survives(decay_at(point, 1.0 / gl_FragCoord.w)))
        discard;
#endif
#ifdef STAGE_COVER_MASKED
    if (!(surface_at(batch.x, batch.y + 3u * uint(gl_PrimitiveID), gl_FragCoord.xy).color.a >= draws[batch.x].cutoff))
        discard;
#endif
}

#elif defined STAGE_SHADOW

void main()
{
}

#elif defined STAGE_VEIL

flat in uvec3 batch;
out vec4 light;

void main()
{
    Surface face = surface_at(batch.x, batch.y, gl_FragCoord.xy);
    if (!survives(face.decay) || (face.back_facing && !has_trait(batch.x, GPU_TWO_SIDED)))
        discard;
    light = vec4(light_from(batch.x, face), 1.0) * saturated(face.color.a);
}

#else

layout(local_size_x = GPU_GROUP_SIDE, local_size_y = GPU_GROUP_SIDE) in;

vec3 enlarged(ivec2 at)
{
    ivec2 near = at / 2, far = near + at % 2 * 2 - 1;
    vec3 a = pixel_of(wider_plane, near).rgb, b = pixel_of(wider_plane, ivec2(near.x, far.y)).rgb;
    vec3 c = pixel_of(wider_plane, ivec2(far.x, near.y)).rgb, d = pixel_of(wider_plane, far).rgb;
    for (int i = 0; i < 3; i++)
        a[i] = enlarged_across(enlarged_down(a[i], b[i]), enlarged_down(c[i], d[i]));
    return a;
}

#ifdef STAGE_PRINT

layout(std430, binding = GPU_PIXELS) restrict writeonly buffer Pixels { uint pixels[]; };

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = textureSize(source_plane, 0);
    if (at.x >= size.x || at.y >= size.y)
        return;
    vec4 light = clamp(pixel_of(source_plane, at), 0.0, 1.0);
    if (exposure.antialias == 1 && is_on_edge(at)) {
        Smoothing edge = smoothing_at(at);
        ivec2 aside = (edge.level ? ivec2(0, 1) : ivec2(1, 0)) * (edge.before ? -1 : 1);
        light = mix(light, clamp(pixel_of(source_plane, at + aside), 0.0, 1.0), edge.share);
    }
    if (exposure.look.bloom > 0.0) {
        light.rgb += enlarged(at);
        for (int c = 0; c < 3; c++)
            light.a = alpha_under(light.a, light[c]);
    }
    vec3 color = as_vec3(straightened(as_vec(light.rgb), light.a));
    float dither = exposure.lit != 0 ? dither_at(float(at.x), float(at.y)) : 0.0;
    uint pixel = uint(level_of(light.a, 0.0)) << 24;
    for (int c = 0; c < 3; c++)
        pixel |= uint(level_of(to_srgb(color[c]), dither)) << 8 * c;
    pixels[at.y * size.x + at.x] = pixel >> 24 == 0u ? 0u : pixel;
}

#else

layout(binding = 0, rgba32f) uniform restrict image2D target;

vec4 mean_of_block(ivec2 at, int side)
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < side * side; i++)
        sum += pixel_of(source_plane, at * side + ivec2(i % side, i / side));
    return sum / float(side * side);
}

vec4 value_at(ivec2 at)
{
#if defined STAGE_SHADE
    if (texelFetch(depth_plane, at, 0).r > head.emptiness) {
        uint seen = texelFetch(seen_triangles, at, 0).r, record = 3u * (seen >> GPU_TRIANGLE_BITS);
        uint draw = word_at(head.instances, record);
        uint triangle = word_at(head.instances, record + 1u) + 3u * bitfieldExtract(seen, 0, GPU_TRIANGLE_BITS);
        return vec4(light_from(draw, surface_at(draw, triangle, vec2(at) + 0.5)), 1.0);
    }
    if (exposure.has_sky == 0)
        return vec4(0.0);
    Vec ray = ray_through(exposure.lens, float(at.x), float(at.y));
    return vec4(bounded_light(sky_color(exposure.look, ray)), 1.0);
#elif defined STAGE_GATHER
    return mean_of_block(at, exposure.antialias);
#elif defined STAGE_START_BLOOM
    return vec4(as_vec3(bloom_source(exposure.look, as_vec(mean_of_block(at, 2).rgb))), 0.0);
#elif defined STAGE_NARROW_BLOOM
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 36; i++)
        sum += pixel_of(source_plane, 2 * at + ivec2(i % 6, i / 6) - 2) * (blur_weight(i % 6) * blur_weight(i / 6));
    return sum;
#elif defined STAGE_WIDEN_BLOOM
    vec3 level = imageLoad(target, at).rgb, wider = enlarged(at);
    return vec4(bloom_mix(level.r, wider.r), bloom_mix(level.g, wider.g), bloom_mix(level.b, wider.b), 0.0);
#endif
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(target))))
        imageStore(target, at, value_at(at));
}

#endif
#endif
