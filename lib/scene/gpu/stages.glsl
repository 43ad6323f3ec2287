/* Every shader's main function; a STAGE_ macro picks one. Opaque triangles only fill a visibility
 * buffer. Compute shaders do the rest, since data centre GPUs run those on many more cores. */

#if defined STAGE_TRANSFORM || defined STAGE_TRANSFORM_TRANSLUCENT

layout(location = 0) in uvec3 instance; /* the draw, its first triangle, and this record's index */
flat out uvec3 batch;
out vec3 point;

void main()
{
#ifdef STAGE_TRANSFORM
    vec4 position = vec4_at(draws[instance.x].positions, uint(gl_VertexID));
#else
    vec4 position = vec4_at(draws[instance.x].positions, static_words[instance.y + uint(gl_VertexID)]);
#endif
    gl_Position = clip_position(instance.x, position);
    batch = instance;
    point = mul_rows(draws[instance.x].to_world, position);
}

#elif defined STAGE_VISIBILITY || defined STAGE_VISIBILITY_DISSOLVE || defined STAGE_VISIBILITY_MASKED

flat in uvec3 batch;
in vec3 point;
out uint visible_id;

void main()
{
    visible_id = batch.z << GPU_TRIANGLE_BITS | uint(gl_PrimitiveID);
#ifndef STAGE_VISIBILITY
    if (!survives(decay_at(point, 1.0 / gl_FragCoord.w)))
        discard;
#endif
#ifdef STAGE_VISIBILITY_MASKED
    if (!(surface_at(batch.x, batch.y + 3u * uint(gl_PrimitiveID), gl_FragCoord.xy).color.a >= draws[batch.x].cutoff))
        discard;
#endif
}

#elif defined STAGE_SHADOW

void main()
{
}

#elif defined STAGE_TRANSLUCENT

flat in uvec3 batch;
out vec4 light;

void main()
{
    Surface surface = surface_at(batch.x, batch.y, gl_FragCoord.xy);
    if (!survives(surface.decay) || (surface.back_facing && !has_flag(batch.x, GPU_TWO_SIDED)))
        discard;
    light = vec4(shade(batch.x, surface), 1.0) * saturate(surface.color.a);
}

#else

layout(local_size_x = GPU_GROUP_SIDE, local_size_y = GPU_GROUP_SIDE) in;

vec3 upsample_coarser(ivec2 at)
{
    ivec2 near = at / 2, far = near + at % 2 * 2 - 1;
    vec3 a = pixel_of(coarser_texture, near).rgb, b = pixel_of(coarser_texture, ivec2(near.x, far.y)).rgb;
    vec3 c = pixel_of(coarser_texture, ivec2(far.x, near.y)).rgb, d = pixel_of(coarser_texture, far).rgb;
    for (int i = 0; i < 3; i++)
        a[i] = upsample_x(upsample_y(a[i], b[i]), upsample_y(c[i], d[i]));
    return a;
}

#ifdef STAGE_ENCODE

layout(std430, binding = GPU_PIXELS) restrict writeonly buffer Pixels { uint pixels[]; };

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = textureSize(source_texture, 0);
    if (at.x >= size.x || at.y >= size.y)
        return;
    vec4 light = clamp(pixel_of(source_texture, at), 0.0, 1.0);
    if (pass.antialias == 1 && is_on_edge(at)) {
        EdgeBlend edge = edge_blend_at(at);
        ivec2 aside = (edge.horizontal ? ivec2(0, 1) : ivec2(1, 0)) * (edge.before ? -1 : 1);
        light = mix(light, clamp(pixel_of(source_texture, at + aside), 0.0, 1.0), edge.weight);
    }
    if (pass.look.bloom > 0.0) {
        light.rgb += upsample_coarser(at);
        for (int c = 0; c < 3; c++)
            light.a = bloom_alpha(light.a, light[c]);
    }
    vec3 color = as_vec3(unpremultiply(as_vec(light.rgb), light.a));
    float dither = pass.lit != 0 ? dither_at(float(at.x), float(at.y)) : 0.0;
    uint pixel = uint(quantize(light.a, 0.0)) << 24;
    for (int c = 0; c < 3; c++)
        pixel |= uint(quantize(to_srgb(color[c]), dither)) << 8 * c;
    pixels[at.y * size.x + at.x] = pixel >> 24 == 0u ? 0u : pixel;
}

#else

layout(binding = 0, rgba32f) uniform restrict image2D target;

vec4 mean_of_block(ivec2 at, int side)
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < side * side; i++)
        sum += pixel_of(source_texture, at * side + ivec2(i % side, i / side));
    return sum / float(side * side);
}

vec4 value_at(ivec2 at)
{
#if defined STAGE_SHADE
    if (texelFetch(depth_texture, at, 0).r > head.cleared_depth) {
        uint visible_id = texelFetch(visibility_buffer, at, 0).r, record = 3u * (visible_id >> GPU_TRIANGLE_BITS);
        uint draw = word_at(head.instances, record);
        uint triangle = word_at(head.instances, record + 1u) + 3u * bitfieldExtract(visible_id, 0, GPU_TRIANGLE_BITS);
        return vec4(shade(draw, surface_at(draw, triangle, vec2(at) + 0.5)), 1.0);
    }
    if (pass.has_sky == 0)
        return vec4(0.0);
    Vec ray = ray_through(pass.lens, float(at.x), float(at.y));
    return vec4(clamp_light3(sky_color(pass.look, ray)), 1.0);
#elif defined STAGE_RESOLVE
    return mean_of_block(at, pass.antialias);
#elif defined STAGE_BLOOM_PREFILTER
    return vec4(as_vec3(bloom_bright_pass(pass.look, as_vec(mean_of_block(at, 2).rgb))), 0.0);
#elif defined STAGE_BLOOM_DOWNSAMPLE
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 36; i++)
        sum += pixel_of(source_texture, 2 * at + ivec2(i % 6, i / 6) - 2) * (blur_weight(i % 6) * blur_weight(i / 6));
    return sum;
#elif defined STAGE_BLOOM_UPSAMPLE
    vec3 level = imageLoad(target, at).rgb, coarser = upsample_coarser(at);
    return vec4(bloom_mix(level.r, coarser.r), bloom_mix(level.g, coarser.g), bloom_mix(level.b, coarser.b), 0.0);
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
