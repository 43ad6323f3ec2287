/* Shades a triangle at a pixel. A triangle is named by the word offset of its first index. */

vec3 mul_rows(vec4 rows[3], vec4 position)
{
    vec4 point = vec4(position.xyz, 1.0);
    return vec3(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point));
}

Vec as_vec(vec3 v)
{
    return vec(v.x, v.y, v.z);
}

vec3 as_vec3(Vec v)
{
    return vec3(v.x, v.y, v.z);
}

bool has_flag(uint draw, uint flag)
{
    return (draws[draw].flags & flag) != 0u;
}

Mirage mirage_of(uint draw)
{
    if (USES(GPU_USES_MODIFIERS))
        return mirage_for(head.mirage, draws[draw].mirage);
    return mirage_for(head.mirage, OwnMirage(0.0, 0.0, 0.0, 0.0, 0.0));
}

vec4 position_at(uint draw, uint vertex)
{
    vec4 position = vec4_at(draws[draw].positions, vertex);
    if (USES(GPU_USES_MODIFIERS))
        position.xyz = as_vec3(apply_bend(draws[draw].bend, as_vec(position.xyz)));
    return position;
}

/* y is flipped, so that row 0 is the top one. The depth buffer holds scaled nearness. */
vec4 clip_position(uint draw, vec4 position)
{
    vec3 clip = mul_rows(draws[draw].to_clip, position);
    Wobbled moved = apply_wobble(mirage_of(draw), clip.x, clip.y, clip.z);
    return vec4(moved.x, -clip.y, head.depth_scale * clip_nearness(head_lens(), clip.z, moved.depth), divisor_at(head_lens(), clip.z));
}

bool may_dissolve(uint draw, vec3 point)
{
    return dissolve_depth(mirage_of(draw), depth_of(head_lens(), as_vec(point))) >= head.dissolve_start;
}

float decay_at(uint draw, vec3 point)
{
    Vec drifted = drifted_point(mirage_of(draw), as_vec(point));
    return decay_of(mirage_of(draw), value_noise(cell_around(drifted), drifted), depth_of(head_lens(), as_vec(point)));
}

/* Perspective-correct barycentrics, not yet normalized. Their sum is positive on a front face. */
vec3 weights_at(mat3x4 clip, vec2 pixel)
{
    vec2 ray = 2.0 * pixel / vec2(pass.width, pass.height) - 1.0;
    vec2 a = clip[0].xy - ray * clip[0].w, b = clip[1].xy - ray * clip[1].w, c = clip[2].xy - ray * clip[2].w;
    return vec3(c.x * b.y - b.x * c.y, a.x * c.y - c.x * a.y, b.x * a.y - a.x * b.y);
}

vec3 normalize_weights(vec3 weights)
{
    return weights / (weights.x + weights.y + weights.z);
}

Float3 float3_at(Address start, uint index)
{
    return Float3(float_at(start, index), float_at(start, index + 1u), float_at(start, index + 2u));
}

vec3 gradients_at(uint draw, vec3 point, vec3 normal)
{
    Address start = draws[draw].gradients;
    Vec local = as_vec(point * pass.unit - as_vec3(vec_of(draws[draw].gradient_origin)));
    vec3 facing = as_vec3(vec_normalize(as_vec(normal))), sum = vec3(0.0);
    for (uint axis = 0u; axis < 3u; axis++) {
        uint at = 10u * (2u * axis + uint(facing[axis] < 0.0));
        Gradient gradient = Gradient(float3_at(start, at), float3_at(start, at + 3u), float3_at(start, at + 6u), float_at(start, at + 9u));
        sum += as_vec3(gradient_color(gradient, local)) * abs(facing[axis]);
    }
    return sum;
}

struct Triangle {
    uint draw;
    uvec3 vertices;
    mat3x4 clip, normals, uvs; /* both sets of uvs */
    mat3 points;
};

Triangle triangle_at(uint draw, uint first_word)
{
    Triangle triangle;
    triangle.draw = draw;
    for (int k = 0; k < 3; k++) {
        uint vertex = triangle.vertices[k] = static_words[first_word + uint(k)];
        vec4 position = position_at(draw, vertex);
        triangle.clip[k] = clip_position(draw, position);
        triangle.points[k] = mul_rows(draws[draw].to_world, position);
        triangle.normals[k] = draws[draw].normals == GPU_NULL ? vec4(0.0) : vec4_at(draws[draw].normals, vertex);
        triangle.uvs[k] = vec2(position.w, triangle.normals[k].w).xyxy;
        if (draws[draw].second_uvs != GPU_NULL)
            triangle.uvs[k].zw = vec4_at(draws[draw].second_uvs, vertex).xy;
    }
    return triangle;
}

/* 1 if it is anticlockwise on the screen, and otherwise -1. */
float winding_at(Triangle triangle, vec2 pixel)
{
    vec3 weights = weights_at(triangle.clip, pixel);
    return weights.x + weights.y + weights.z < 0.0 ? -1.0 : 1.0;
}

bool is_back_facing(Triangle triangle, vec2 pixel)
{
    return (winding_at(triangle, pixel) < 0.0) != has_flag(triangle.draw, GPU_MIRRORED);
}

/* Vertex snapping can put a sample just outside a thin triangle, so this clamps. */
vec3 barycentrics_at(Triangle triangle, vec2 pixel)
{
    return normalize_weights(max(weights_at(triangle.clip, pixel) * winding_at(triangle, pixel), 1e-30));
}

Maps maps_at(Triangle triangle, vec3 barycentrics, vec2 pixel, uint kinds)
{
    const float STEP = 0.125;
    vec3 here = normalize_weights(weights_at(triangle.clip, pixel));
    vec4 at = triangle.uvs * barycentrics;
    vec4 dx = triangle.uvs * (normalize_weights(weights_at(triangle.clip, pixel + vec2(STEP, 0.0))) - here) / STEP;
    vec4 dy = triangle.uvs * (normalize_weights(weights_at(triangle.clip, pixel + vec2(0.0, STEP))) - here) / STEP;
    return read_maps(draws[triangle.draw].material, draws[triangle.draw].maps & kinds, Uv(at.x, at.y, dx.x, dx.y, dy.x, dy.y), Uv(at.z, at.w, dx.z, dx.w, dy.z, dy.w));
}

vec4 color_at(Triangle triangle, vec3 barycentrics, Maps maps)
{
    vec4 color = draws[triangle.draw].color;
    Address colors = draws[triangle.draw].colors;
    if (colors != GPU_NULL)
        color *= mat3x4(vec4_at(colors, triangle.vertices.x), vec4_at(colors, triangle.vertices.y), vec4_at(colors, triangle.vertices.z)) * barycentrics;
    if (has_map(maps, RFX_MAP_COLOR)) {
        Rgba texel = map_at(maps, RFX_MAP_COLOR);
        color *= vec4(as_vec3(rgb_of(texel)), texel.channels[3]);
    }
    return color;
}

/* Those of `samples` that the material's mask leaves. */
int apply_mask(Triangle triangle, vec2 centre, int samples)
{
    for (int left = samples; left != 0; left &= left - 1) {
        int s = findLSB(left);
        vec2 pixel = centre + sample_offset(s);
        vec3 barycentrics = barycentrics_at(triangle, pixel);
        if (!(color_at(triangle, barycentrics, maps_at(triangle, barycentrics, pixel, 1u << RFX_MAP_COLOR)).a >= draws[triangle.draw].cutoff))
            samples &= ~(1 << s);
    }
    return samples;
}

struct Dissolved {
    int samples; /* those that are not in a hole */
    vec4 glows;
};

Dissolved dissolve_at(Triangle triangle, vec2 centre)
{
    Dissolved left = Dissolved((1 << SAMPLES) - 1, vec4(0.0));
    if (!may_dissolve(triangle.draw, triangle.points * normalize_weights(weights_at(triangle.clip, centre))))
        return left;
    float least = 1e30, most = -1e30;
    vec4 decays;
    for (int s = 0; s < SAMPLES; s++) {
        decays[s] = decay_at(triangle.draw, triangle.points * normalize_weights(weights_at(triangle.clip, centre + sample_offset(s))));
        least = min(least, decays[s]);
        most = max(most, decays[s]);
    }
    for (int s = 0; s < SAMPLES; s++) {
        left.glows[s] = filtered_glow(decays[s], glow_sharpness(least, most));
        if (!survives(decays[s]))
            left.samples &= ~(1 << s);
    }
    return left;
}

Vec bumped_normal(Triangle triangle, Maps maps, Vec facing, float side)
{
    UvMapping mapping = materials[draws[triangle.draw].material].maps[RFX_MAP_NORMAL].mapping;
    vec4 first = triangle.uvs[1] - triangle.uvs[0], second = triangle.uvs[2] - triangle.uvs[0];
    if (mapping.uses_second_set != 0) {
        first.xy = first.zw;
        second.xy = second.zw;
    }
    Tangents tangents = tangents_of(mapping, as_vec(triangle.points[1] - triangle.points[0]), vec(first.x, first.y, 0.0),
                                    as_vec(triangle.points[2] - triangle.points[0]), vec(second.x, second.y, 0.0));
    return mapped_normal(maps, materials[draws[triangle.draw].material].finish, facing, tangents, side);
}

/* Shades once, at the centroid of `samples`. */
Shaded shade(Triangle triangle, vec2 centre, int samples, vec4 glows)
{
    vec3 sum = vec3(0.0);
    for (int s = 0; s < SAMPLES; s++)
        if ((samples >> s & 1) != 0)
            sum += vec3(sample_offset(s), glows[s]);
    sum /= float(bitCount(samples));
    uint draw = triangle.draw;
    vec2 pixel = centre + sum.xy;
    vec3 barycentrics = barycentrics_at(triangle, pixel), point = triangle.points * barycentrics;
    float side = is_back_facing(triangle, pixel) ? -1.0 : 1.0;
    vec4 columns[3] = draws[draw].normal_columns;
    vec3 normal = has_flag(draw, GPU_FLAT) ? cross(triangle.points[1] - triangle.points[0], triangle.points[2] - triangle.points[0]) * winding_at(triangle, pixel)
                                           : mat3(columns[0].xyz, columns[1].xyz, columns[2].xyz) * (triangle.normals * barycentrics).xyz * side;
    Maps maps = maps_at(triangle, barycentrics, pixel, ~0u);
    vec4 color = color_at(triangle, barycentrics, maps);
    if (draws[draw].gradients != GPU_NULL)
        color.rgb *= gradients_at(draw, point, normal);
    float opacity = has_flag(draw, GPU_BLENDS) ? color.a : 1.0;
    if (has_flag(draw, GPU_SHAFT))
        opacity *= shaft_opacity(pass.lens, as_vec(point), vec_normalize(as_vec(normal)));
    if (!USES(GPU_USES_LIGHT))
        return with_opacity(plain_fragment(as_vec(color.rgb), sum.z), opacity);

    Radiance light = unlit_radiance(as_vec(color.rgb));
    if (has_flag(draw, GPU_LIT)) {
        SurfacePoint surface = SurfacePoint(as_vec(color.rgb), vec_normalize(as_vec(normal)), as_vec(point), 1.0);
        if (USES(GPU_USES_SHADOWS))
            surface.sun = sun_visibility(pass.look.sun, pass.lens, shadow_map, surface.point, surface.facing);
        if (has_map(maps, RFX_MAP_NORMAL))
            surface.facing = bumped_normal(triangle, maps, surface.facing, side);
        if (USES(GPU_USES_FINISHES) && has_flag(draw, GPU_HAS_FINISH))
            light = finished_radiance(pass.look, pass.lens, surface, reflectance_at(maps, materials[draws[triangle.draw].material].finish));
        else
            light = matte_radiance(pass.look, pass.lens, surface);
    }
    light.emitted = vec_scale(light.emitted, draws[draw].brightness);
    if (USES(GPU_USES_WATER) && has_flag(draw, GPU_REFLECTS))
        light = with_reflection(pass.look, pass.lens, mirror_image, materials[draws[draw].material].finish, light, as_vec(point), vec_normalize(as_vec(normal)));
    return with_opacity(shade_fragment(pass.look, pass.lens, light, as_vec(point), sum.z), opacity);
}
