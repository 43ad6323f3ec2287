/* Every shader's main function; a STAGE_ macro picks one. Opaque triangles only fill a visibility
 * buffer. Compute shaders do the rest, since data centre GPUs run those on many more cores. */

#if defined STAGE_TRANSFORM || defined STAGE_TRANSFORM_TRANSLUCENT

layout(location = 0) in uvec3 instance; /* the draw, its first triangle, and this record's index */
flat out uvec3 batch;
out vec3 point;
out float gl_ClipDistance[1]; /* only a mirrored pass enables it */

void main()
{
#ifdef STAGE_TRANSFORM
    vec4 position = position_at(instance.x, uint(gl_VertexID));
#else
    vec4 position = position_at(instance.x, static_words[instance.y + uint(gl_VertexID)]);
#endif
    gl_Position = clip_position(instance.x, position);
    batch = instance;
    point = mul_rows(draws[instance.x].to_world, position);
    gl_ClipDistance[0] = point.y - head_lens().lowest;
}

#elif defined STAGE_VISIBILITY || defined STAGE_VISIBILITY_DISSOLVE || defined STAGE_VISIBILITY_MASKED

flat in uvec3 batch;
in vec3 point;
out uint visible_id;

void main()
{
    visible_id = batch.z << GPU_TRIANGLE_BITS | uint(gl_PrimitiveID);
#ifndef STAGE_VISIBILITY
    int samples = (1 << SAMPLES) - 1;
    /* This is linear on the screen. Drivers disagree about interpolateAtSample. */
    vec4 over_w = vec4(point, 1.0) * gl_FragCoord.w;
    mat2x4 rates = mat2x4(dFdxFine(over_w), dFdyFine(over_w));
    for (int s = 0; s < SAMPLES && may_dissolve(batch.x, point); s++) {
        vec4 at = over_w + rates * sample_offset(s);
        if (!survives(decay_at(batch.x, SAMPLES > 1 ? at.xyz / at.w : point)))
            samples &= ~(1 << s);
    }
#ifdef STAGE_VISIBILITY_MASKED
    /* Shadow maps lie one above the other. */
    vec2 pixel = vec2(gl_FragCoord.x, mod(gl_FragCoord.y, pass.height));
    samples = apply_mask(triangle_at(batch.x, batch.y + 3u * uint(gl_PrimitiveID)), pixel, samples);
#endif
    if (samples == 0)
        discard;
    gl_SampleMask[0] = samples;
#endif
}

#elif defined STAGE_SHADOW

void main()
{
}

#elif defined STAGE_TRANSLUCENT

flat in uvec3 batch;
layout(location = 0, index = 0) out vec4 light;
layout(location = 0, index = 1) out vec4 through;

void main()
{
    Triangle triangle = triangle_at(batch.x, batch.y);
    Dissolved left = dissolve_at(triangle, gl_FragCoord.xy);
    int samples = SAMPLES > 1 ? left.samples & gl_SampleMaskIn[0] : left.samples;
    if (USES(GPU_USES_MASKS) && has_flag(batch.x, GPU_MASKED))
        samples = apply_mask(triangle, gl_FragCoord.xy, samples);
    if (samples == 0 || (is_back_facing(triangle, gl_FragCoord.xy) && !has_flag(batch.x, GPU_TWO_SIDED)))
        discard;
    Shaded shaded = shade(triangle, gl_FragCoord.xy, samples, left.glows);
    through = vec4(as_vec3(shaded.through), transparency_of(shaded.through));
    light = vec4(as_vec3(shaded.color), 1.0 - through.a);
    gl_SampleMask[0] = samples;
}

#else

layout(local_size_x = GPU_GROUP_SIDE, local_size_y = GPU_GROUP_SIDE) in;

vec4 upsample(sampler2D smaller, ivec2 at)
{
    ivec2 near = at / 2, far = near + at % 2 * 2 - 1;
    vec4 a = pixel_of(smaller, near), b = pixel_of(smaller, ivec2(near.x, far.y));
    vec4 c = pixel_of(smaller, ivec2(far.x, near.y)), d = pixel_of(smaller, far);
    for (int i = 0; i < 4; i++)
        a[i] = upsample_x(upsample_y(a[i], b[i]), upsample_y(c[i], d[i]));
    return a;
}

/* How many shaded pixels lie along each side of one in the frame. */
int supersampling()
{
    return max(pass.antialias, 1);
}

#if defined STAGE_SHADE

layout(binding = GPU_SAMPLES_TARGET, rgba16f) uniform restrict writeonly SampleImage samples_target;
layout(binding = GPU_EXTRAS_TARGET, rgba32f) uniform restrict writeonly image2D extras_target;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(extras_target))))
        return;
    uvec4 ids;
    for (int s = 0; s < SAMPLES; s++)
        ids[s] = texelFetch(depth_texture, at, s).r > head.cleared_depth ? texelFetch(visibility_buffer, at, s).r : GPU_NULL;
    vec4 extras = vec4(0.0, 0.0, texelFetch(depth_texture, at, 0).r / head.depth_scale, 0.0);
    if (pass.look.blur > 0.0) {
        for (int s = 0; s < SAMPLES; s++)
            extras.w = max(extras.w, texelFetch(depth_texture, at, s).r / head.depth_scale);
        extras.w = blurriness_of(blur_radius(pass.look, pass.lens, extras.w));
    }
    vec2 centre = vec2(at) + 0.5;
    for (int remaining = (1 << SAMPLES) - 1; remaining != 0;) {
        uint id = ids[findLSB(remaining)];
        int samples = 0;
        for (int s = 0; s < SAMPLES; s++)
            samples |= int(ids[s] == id) << s;
        remaining &= ~samples;
        vec3 color;
        float share = float(bitCount(samples)) / float(SAMPLES);
        if (id == GPU_NULL) {
            Look look = pass.look;
            look.floor_shadow = USES(GPU_USES_FLOOR) ? look.floor_shadow : 0.0;
            Background behind = background_at(look, pass.lens, shadow_map, pass.has_sky != 0, float(at.x), float(at.y));
            color = as_vec3(behind.color);
            extras.xy += vec2(behind.nearness > 0.0, behind.alpha) * share;
            extras.z = (samples & 1) != 0 ? behind.nearness : extras.z;
        } else {
            uint record = 3u * (id >> GPU_TRIANGLE_BITS);
            Triangle triangle = triangle_at(word_at(head.instances, record), word_at(head.instances, record + 1u) + 3u * bitfieldExtract(id, 0, GPU_TRIANGLE_BITS));
            Shaded shaded = shade(triangle, centre, samples, dissolve_at(triangle, centre).glows);
            color = as_vec3(shaded.color);
            extras.xy += vec2(shaded.occludable, 1.0) * share;
        }
        for (int s = 0; s < SAMPLES; s++)
            if ((samples >> s & 1) != 0)
                store_sample(samples_target, at, s, vec4(color, 0.0));
    }
    imageStore(extras_target, at, extras);
}

#elif defined STAGE_ENCODE

layout(std430, binding = GPU_PIXELS) restrict writeonly buffer Pixels { uint pixels[]; };

void main()
{
    int side = supersampling();
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = textureSize(extras_texture, 0) / side;
    if (any(greaterThanEqual(at, size)))
        return;
    vec4 light = vec4(0.0);
    float occludable = 0.0, blurriness = 0.0;
    for (int i = 0; i < side * side; i++) {
        ivec2 shaded = at * side + ivec2(i % side, i / side);
        vec4 extras = texelFetch(extras_texture, shaded, 0);
        for (int s = 0; s < SAMPLES; s++) {
            vec4 value = texelFetch(sample_texture, shaded, s);
            light += vec4(as_vec3(tone_map(as_vec(value.rgb))), mix(extras.y, 1.0, value.a));
            occludable += extras.x * (1.0 - value.a);
            blurriness += extras.w;
        }
    }
    float count = float(side * side * SAMPLES);
    Pixel pixel = Pixel(without_backdrop(as_vec(light.rgb / count), light.a / count), light.a / count);
    if (pass.look.blur > 0.0) {
        vec4 blurred = upsample(blurred_texture, at), weights = upsample(blur_weights, at);
        pixel = with_blur(pixel, blurriness / count, Blurred(Pixel(as_vec(blurred.rgb), blurred.a), weights.x, weights.y));
    }
    if (pass.look.occlusion > 0.0)
        pixel = with_occlusion(pixel, upsample(occlusion_texture, at).r * occludable / count);
    if (pass.look.bloom > 0.0)
        pixel = with_bloom(pixel, as_vec(upsample(coarser_texture, at).rgb));
    float alpha = alpha_for_light(pixel), dither = pass.lit != 0 ? dither_at(float(at.x), float(at.y)) : 0.0;
    vec3 color = as_vec3(unpremultiply(pixel.color, alpha));
    uint word = uint(quantize(alpha, 0.0)) << 24;
    for (int c = 0; c < 3; c++)
        word |= uint(quantize(to_srgb(color[c]), dither)) << 8 * c;
    pixels[at.y * size.x + at.x] = word >> 24 == 0u ? 0u : word;
}

#else

layout(binding = GPU_TARGET, rgba32f) uniform restrict image2D target;
layout(binding = GPU_EXTRAS_TARGET, rgba32f) uniform restrict writeonly image2D second_target;

/* Outside the frame it is 0. */
float nearness_at(ivec2 at)
{
    return all(equal(at, clamp(at, ivec2(0), textureSize(source_texture, 0) - 1))) ? texelFetch(source_texture, at, 0).a : 0.0;
}

vec4 value_at(ivec2 at)
{
#if defined STAGE_HALVE
    /* The bloom's first level, with the nearness in its alpha; and all the light, to be blurred. */
    int side = supersampling();
    vec4 sum = vec4(0.0);
    float alpha = 0.0;
    for (int i = 0; i < side * side; i++) {
        float nearest = 0.0;
        for (int k = 0; k < 4; k++) {
            ivec2 shaded = min(2 * (at * side + ivec2(i % side, i / side)) + ivec2(k % 2, k / 2), textureSize(extras_texture, 0) - 1);
            vec4 extras = texelFetch(extras_texture, shaded, 0), mean = vec4(0.0);
            for (int s = 0; s < SAMPLES; s++)
                mean += texelFetch(sample_texture, shaded, s) / float(SAMPLES);
            sum.rgb += as_vec3(without_backdrop(as_vec(mean.rgb), mix(extras.y, 1.0, mean.a))) / 4.0;
            alpha += mix(extras.y, 1.0, mean.a) / float(4 * side * side);
            nearest = max(nearest, extras.z);
        }
        sum.a += nearest;
    }
    sum /= float(side * side);
    if (pass.look.blur > 0.0)
        imageStore(second_target, at, vec4(sum.rgb, alpha));
    return vec4(as_vec3(bloom_bright_pass(pass.look, as_vec(sum.rgb))), sum.a);
#elif defined STAGE_MIRROR
    vec4 mean = vec4(0.0);
    for (int s = 0; s < SAMPLES; s++)
        mean += texelFetch(sample_texture, at, s) / float(SAMPLES);
    return mean;
#elif defined STAGE_FOCUS
    float centre = blur_radius(pass.look, pass.lens, nearness_at(at)), widest = min(RFX_NEAR_BLUR * pass.look.blur, RFX_WIDEST_BLUR);
    Gathered sum = nothing_gathered(0.0);
    for (int i = 0; i < RFX_FOCUS_TAPS && pass.focus_taps[i].distance - pass.focus_taps[i].spacing < widest; i++) {
        FocusTap tap = pass.focus_taps[i];
        vec4 light = pixel_of(coarser_texture, at + ivec2(tap.dx, tap.dy));
        float radius = blur_radius(pass.look, pass.lens, pixel_of(source_texture, at + ivec2(tap.dx, tap.dy)).a);
        sum = gather_tap(sum, centre, tap, Pixel(as_vec(light.rgb), light.a), radius);
    }
    Blurred blurred = finish_gathering(sum, centre);
    imageStore(second_target, at, vec4(blurred.weight, blurred.cover, 0.0, 0.0));
    return vec4(as_vec3(blurred.pixel.color), blurred.pixel.alpha);
#elif defined STAGE_OCCLUSION
    Lens lens = pass.lens;
    lens.per_pixel *= float(supersampling());
    OcclusionCentre centre = occlusion_centre(pass.look, lens, nearness_at(at));
    float sum = 0.0, deepest = 0.0;
    for (int i = 0; i < RFX_OCCLUSION_TAPS; i++) {
        OcclusionTap tap = pass.taps[at.y % RFX_OCCLUSION_PATTERNS][i];
        ivec2 offset = ivec2(tap.dx, tap.dy);
        float one = concavity(centre, tap.distance, nearness_at(at + offset), nearness_at(at - offset));
        sum += one;
        deepest = max(deepest, one);
    }
    return vec4(without_deepest(sum, deepest));
#elif defined STAGE_BLUR_OCCLUSION
    float sum = 0.0;
    for (int i = 0; i < 15; i++)
        sum += occlusion_row_weight(i / 3 - 2) * pixel_of(source_texture, at + ivec2(i % 3 - 1, i / 3 - 2)).r;
    return vec4(occlusion_from(pass.look, sum));
#elif defined STAGE_BLOOM_DOWNSAMPLE
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 36; i++)
        sum += pixel_of(source_texture, 2 * at + ivec2(i % 6, i / 6) - 2) * (blur_weight(i % 6) * blur_weight(i / 6));
    return sum;
#elif defined STAGE_BLOOM_UPSAMPLE
    vec3 level = imageLoad(target, at).rgb, coarser = upsample(coarser_texture, at).rgb;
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
